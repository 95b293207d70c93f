// Calls between our code and Clang's, in both directions, with random signatures.
//
// C calls our relay, which calls C twice and returns the second result. Clang seldom leaves junk
// above a narrow value. So where the ABI allows that, the C side is declared with a whole register
// and supplies the junk itself. What our code passes is read as a whole register too, and must be
// extended as far as the ABI or Clang assumes.
#include "harness/catch.hpp"
#include "targets/common/probe.hpp"
#include "targets/random_programs/repertoire.hpp"

namespace harness {
namespace {

struct c_type {
    type_id id;
    std::string name;
    std::string bits; ///< The unsigned type of its size.
};

const c_type c_types[] = {{type_id::i1, "_Bool", "unsigned char"},
                          {type_id::i32, "int", "unsigned"},
                          {type_id::i64, "long long", "u64"},
                          {type_id::f32, "float", "unsigned"},
                          {type_id::f64, "double", "u64"}};

/// One value, as C gives it to our code and as it checks it on its way back.
struct c_value {
    std::string given_type, given, taken_type, check;

    c_value(const architecture& isa, const c_type& type, std::uint64_t bits, bool is_plain,
            const std::string& name) {
        const bool is_bool = type.id == type_id::i1;
        const bool is_narrow = is_bool || (type.id == type_id::i32 && isa.register_bits == 64);
        const auto literal = [](std::uint64_t number) { return std::to_string(number) + "ull"; };
        if (is_plain || !is_narrow) {
            const std::string pattern = "(" + type.bits + ")" + literal(is_bool ? bits & 1U : bits);
            given_type = taken_type = type.name;
            given = "CAST(" + type.name + ", " + pattern + ")";
            check = "CHECK(CAST(" + type.bits + ", " + name + ") == " + pattern + ");\n";
            return;
        }
        const std::uint64_t extended =
            is_bool ? bits & 1U : static_cast<std::uint64_t>(sign_extend(bits, 32));
        const std::uint64_t junk = isa.extends_arguments ? 0 : ~low_mask(is_bool ? 8 : 32);
        const std::uint64_t assumed =
            isa.extends_arguments ? low_mask(isa.register_bits) : low_mask(32);
        given_type = taken_type = "word";
        given = "(word)" + literal((extended & ~junk) | (bits & junk));
        check = "CHECK((" + name + " & " + literal(assumed) +
                ") == " + literal(extended & assumed) + ");\n";
    }
};

/// Calls symbol 0 with its arguments reversed, and then again, so that they must survive a call.
/// The last one waits in a frame slot meanwhile. The first result becomes the second call's last
/// argument, in place of the first parameter.
graph relay(type_id pointer, const std::vector<type_id>& types) {
    graph ir;
    std::vector<dag_value> passed;
    for (const type_id type : types)
        passed.insert(passed.begin(), ir.leaf(operation_id::argument, type, std::ssize(passed)));
    passed.insert(passed.begin(), ir.leaf(operation_id::symbol, pointer, 0));
    const dag_value slot = ir.leaf(operation_id::frame_slot, pointer, 0);
    ir.add(operation_id::store, type_id::none, std::array{slot, passed[1]});
    const dag_value first_result = ir.add(operation_id::call, types[0], passed);
    passed[1] = ir.add(operation_id::load, types.back(), std::array{slot});
    passed.back() = first_result;
    ir.add(operation_id::ret, type_id::none,
           std::array{ir.add(operation_id::call, types[0], passed)});
    return ir;
}

std::string replaced(std::string text, std::string_view old, const std::string& with) {
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
        text.replace(at, old.size(), with);
    return text;
}

class mixed_program {
public:
    explicit mixed_program(const subject& tested)
        : tested_(tested), offered_(tested), assembly_(tested.isa.assembly_preamble) {}

    void add_case(unsigned number) {
        const std::string suffix = std::to_string(number);
        // Some signatures are mostly floats, which on RISC-V overflow into the integer registers.
        const std::size_t float_share = random_.below(10);
        const bool is_plain = random_.one_in(3);
        std::vector<type_id> types;
        std::vector<c_value> values;
        std::string own, reversed, arguments, checks;
        for (std::size_t i = 0, count = 1 + random_.below(24); i < count; ++i) {
            const c_type& type =
                c_types[random_.below(9) < float_share ? 3 + random_.below(2) : random_.below(3)];
            const std::string name = "p" + std::to_string(i);
            const c_value& made =
                values.emplace_back(tested_.isa, type, random_.bits(), is_plain, name);
            const char* comma = i == 0 ? "" : ", ";
            types.push_back(type.id);
            own += comma + made.given_type;
            reversed.insert(0, made.taken_type + " " + name + comma);
            arguments += comma + made.given;
            checks += made.check;
        }
        const c_value& first = values[0];
        declarations_ += first.taken_type + " relay" + suffix + "(" + own + ");\n" +
                         first.given_type + " callee" + suffix + "(" + reversed + ") {\n" + checks +
                         "return " + first.given + "; }\n";
        calls_ += "{ current = " + suffix + "; " + first.taken_type + " p0 = relay" + suffix + "(" +
                  arguments + ");\n" + first.check + "}\n";
        assembly_ +=
            ".globl relay" + suffix + "\nrelay" + suffix + ":\n" +
            replaced(tested_.print(compile(types), ".L" + suffix + "_"), "sym0", "callee" + suffix);
    }

    /// Gives the number of the first case that fails, or 0.
    int run() const {
        const work_folder folder;
        folder.write("ours.s", assembly_);
        folder.write("theirs.c", R"(
            #define CAST(type, value) __builtin_bit_cast(type, value)
            #define CHECK(condition) require(condition, current)
            static word current;
        )" + declarations_ + "void _start(void) {\n" +
                                     calls_ + "require(0, 0); }\n");
        build_bare_program(folder, tested_.isa, "program",
                           std::string(tested_.clang_options) + " -include '" BARE_LINUX_HEADER
                                                                "' ours.s theirs.c");
        folder.run("(" + command_for(tested_.isa, "program") + "; echo $? > status)");
        return std::stoi(folder.read("status"));
    }

private:
    allocated_code compile(const std::vector<type_id>& types) {
        const selected_code selected = tested_.select(relay(offered_.pointer, types), {});
        REQUIRE(selected.outcome);
        std::vector<std::uint8_t> classes;
        for (const type_id type : types) classes.push_back(offered_.parameter_class(type));
        const frame_slot_shape slot{8U << random_.below(13), 8};
        allocated_code allocated =
            tested_.allocate(selected,
                             {.register_count = selected.outcome.register_count,
                              .parameters = classes,
                              .slots = {&slot, 1}},
                             random_.one_in(2) ? allocator_kind::quick : allocator_kind::thorough);
        REQUIRE(allocated.outcome);
        return allocated;
    }

    const subject& tested_;
    random_programs::repertoire offered_;
    luck random_{1};
    std::string assembly_;
    std::string declarations_;
    std::string calls_;
};

} // namespace

TEST_CASE("arguments and results pass to and from Clang's code", "[.processor]") {
    for (const subject& tested : subjects()) {
        INFO(tested.name);
        mixed_program program(tested);
        for (unsigned number = 1; number <= 100; ++number) program.add_case(number);
        CHECK(program.run() == 0);
    }
}

} // namespace harness
