// Where pooled constants go. A load of the test machine reaches ten instructions.
#include "post_ra/machine.hpp"

namespace post_ra_test::constant_pool_test {

using code = listing<>;

void add_copies(code& list, unsigned count) {
    while (count-- != 0) list.add<MOV>(code::def(0), code::use(1));
}

TEST_CASE("equal constants share an entry after the code") {
    code list;
    for (const int value : {5, 6, 5}) list.add<LI>(code::def(0), code::number(value));
    list.add<RET>();
    CHECK(list.text() == "load r0, .L1|load r0, .L2|load r0, .L1|ret|.L1:|.word 5|.L2:|.word 6|");
}

TEST_CASE("a jump goes over an island that cannot wait") {
    code list;
    list.add<LI>(code::def(0), code::number(5));
    add_copies(list, 9);
    list.add<LI>(code::def(0), code::number(5));
    list.add<RET>();
    std::string expected = "load r0, .L1|";
    for (int i = 0; i < 7; ++i) expected += "mov r0, r1|";
    CHECK(list.text() == expected + "b .L2|.L1:|.word 5|.L2:|mov r0, r1|mov r0, r1|"
                                    "load r0, .L3|ret|.L3:|.word 5|");
}

TEST_CASE("an island takes no jump where control does not fall through") {
    code list;
    list.add<LI>(code::def(0), code::number(5));
    add_copies(list, 5);
    list.add<RET>();
    list.begin_block(1);
    add_copies(list, 9);
    list.add<RET>();
    const std::string text = list.text();
    CHECK(text.find("ret|.L2:|.word 5|") != std::string::npos);
    CHECK(text.find("|b ") == std::string::npos);
}

} // namespace post_ra_test::constant_pool_test
