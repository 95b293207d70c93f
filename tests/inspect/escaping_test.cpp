#include "harness/catch.hpp"
#include <cstddef>
#include <ctisel/inspect/escaping.hpp>
#include <set>
#include <string>
#include <string_view>

namespace escaping_test {

using namespace ctisel::detail::inspection;

namespace {

/// The quoted string, with `?` for each U+FFFD.
std::string readable(std::string quoted) {
    for (std::size_t at = 0; (at = quoted.find(replacement_character)) != std::string::npos;)
        quoted.replace(at, replacement_character.size(), "?");
    return quoted;
}

} // namespace

TEST_CASE("JSON and Graphviz each get their own escapes") {
    CHECK(json_string("a\"\\\n\t&lt;") == R"("a\"\\\n\u0009&lt;")");
    CHECK(readable(graphviz_string("a\"\\N\n\t&lt;")) == R"("a\"\\N\n?09&amp;lt;")");
}

TEST_CASE("valid UTF-8 is kept, and every other byte is marked") {
    const std::string valid = "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80";
    CHECK(json_string(valid) == '"' + valid + '"');
    CHECK(readable(json_string("caf\xE9")) == R"("caf?e9")");
    CHECK(readable(json_string("\xC0\x80")) == R"("?c0?80")");               // Overlong.
    CHECK(readable(json_string("\xED\xA0\x80")) == R"("?ed?a0?80")");        // A surrogate.
    CHECK(readable(json_string("\xF4\x90\x80\x80")) == R"("?f4?90?80?80")"); // Past the last code.
    CHECK(readable(json_string("\xE2\x82")) == R"("?e2?82")");               // Cut short.
}

TEST_CASE("distinct names stay distinct") {
    const std::string pieces[] = {"\t",           " ",  "\n", "\\", "n",   "\xE9",
                                  "\xEF\xBF\xBD", "e9", "09", "&",  "amp;"};
    for (const auto quote : {json_string, graphviz_string}) {
        std::set<std::string> names;
        std::set<std::string> written;
        for (const std::string& first : pieces) {
            for (const std::string& second : pieces) {
                for (const std::string& name : {first, first + second}) {
                    names.insert(name);
                    written.insert(quote(name));
                }
            }
        }
        CHECK(written.size() == names.size());
    }
}

} // namespace escaping_test
