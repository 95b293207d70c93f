// Calls between our code and a C compiler's, in both directions, with random signatures.
//
// C calls our relay, which calls C twice and returns the second result. Clang seldom leaves junk
// above a narrow value. So where the ABI allows that, the C side is declared with a whole register
// and supplies the junk itself. What our code passes is read as a whole register too, and must be
// extended as far as the ABI or Clang assumes. If the relay keeps a frame pointer, C walks the
// chain.
#include "targets/common/mixed_program.hpp"

namespace harness::c_calls_test {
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

/// Passes its arguments on in their order, by a variadic call that names so many or by a tail call.
graph forwarder(type_id pointer, const std::vector<type_id>& types,
                std::optional<std::int64_t> named) {
    graph ir;
    std::vector passed{ir.leaf(operation_id::symbol, pointer, 0)};
    if (named) passed.push_back(ir.leaf(operation_id::constant, type_id::i32, *named));
    for (std::size_t i = 0; i < types.size(); ++i)
        passed.push_back(ir.leaf(operation_id::argument, types[i], static_cast<std::int64_t>(i)));
    if (named) {
        ir.make<dsl::op::ret>(ir.add(operation_id::variadic_call, types[0], passed));
    } else {
        ir.add(operation_id::tail_call, type_id::none, passed);
    }
    return ir;
}

enum class call_kind : std::uint8_t { plain, variadic, tail };

class random_calls {
public:
    explicit random_calls(const subject& tested) : program_(tested) {
        program_.declarations = "static void *frame_of_start;\n";
        program_.statements = "frame_of_start = __builtin_frame_address(0);\n";
    }

    /// Gives the number of the first case that fails, or 0.
    int run(call_kind kind) {
        for (unsigned number = 1; number <= 100; ++number) add_case(std::to_string(number), kind);
        return program_.run();
    }

private:
    void add_case(const std::string& number, call_kind kind) {
        // Some signatures are mostly floats, which on RISC-V overflow into the integer registers.
        const std::size_t float_share = random_.below(10);
        const bool is_plain = random_.one_in(3);
        const std::size_t count = 1 + random_.below(24);
        const std::size_t named =
            kind == call_kind::variadic ? 1 + random_.below(1 + random_.below(count)) : count;
        std::vector<type_id> types;
        std::vector<c_value> values;
        std::string own, taken, arguments, checks;
        for (std::size_t i = 0; i < count; ++i) {
            std::size_t choice =
                random_.below(9) < float_share ? 3 + random_.below(2) : random_.below(3);
            if (i >= named && choice % 3 == 0) ++choice; // These are C's promotions.
            const std::string name = "p" + std::to_string(i);
            // C reads these by `va_arg`, or gets them back untouched from a tail call.
            const bool is_direct = i >= named || (i == 0 && kind == call_kind::tail);
            const c_value& made = values.emplace_back(program_.tested.isa, c_types[choice],
                                                      random_.bits(), is_plain || is_direct, name);
            const char* comma = i == 0 ? "" : ", ";
            types.push_back(c_types[choice].id);
            own += comma + made.given_type;
            arguments += comma + made.given;
            const std::string declared = made.taken_type + " " + name;
            if (i >= named) {
                checks += declared + " = __builtin_va_arg(rest, " + made.taken_type + ");\n";
            } else if (kind == call_kind::plain) {
                taken.insert(0, declared + comma);
            } else {
                taken += comma + declared;
            }
            checks += made.check;
        }
        if (kind == call_kind::variadic) {
            taken += ", ...";
            checks.insert(0, "__builtin_va_list rest; __builtin_va_start(rest, p" +
                                 std::to_string(named - 1) + ");\n");
        }
        const bool keeps_frame_pointer =
            random_.one_in(2) && program_.tested.calls.frame_pointer != absent;
        // GCC cannot walk Thumb's frames.
        if (keeps_frame_pointer && !program_.tested.isa.is_bare())
            checks += walk_frames(kind == call_kind::tail ? 1 : 2);

        const c_value& first = values[0];
        program_.declarations += first.taken_type + " relay" + number + "(" + own + ");\n" +
                                 first.given_type + " callee" + number + "(" + taken + ") {\n" +
                                 checks + "return " + first.given + "; }\n";
        program_.statements += "{ current = " + number + "; " + first.taken_type + " p0 = relay" +
                               number + "(" + arguments + ");\n" + first.check + "}\n";

        const type_id pointer = program_.offered.pointer;
        const graph ir = kind == call_kind::plain  ? relay(pointer, types)
                         : kind == call_kind::tail ? forwarder(pointer, types, {})
                                                   : forwarder(pointer, types, named);
        const frame_slot_shape slot{8U << random_.below(13), 8};
        const allocator_kind allocator =
            random_.one_in(2) ? allocator_kind::quick : allocator_kind::thorough;
        program_.add(
            "relay" + number,
            program_.allocate(ir, types, allocator,
                              {.slots = {&slot, 1}, .keeps_frame_pointer = keeps_frame_pointer}),
            "callee" + number);
    }

    /// `_start` is so many frames up, and is the last function in the program.
    static std::string walk_frames(unsigned depth) {
        return "CHECK(__builtin_frame_address(" + std::to_string(depth) +
               ") == frame_of_start);\n" + "CHECK((word)__builtin_return_address(" +
               std::to_string(depth - 1) + ") > (word)_start);\n";
    }

    mixed_program program_;
    luck random_{1};
};

void check_calls(call_kind kind) {
    for (const subject& tested : subjects()) {
        INFO(tested.name);
        if (kind == call_kind::tail && !tested.has_tail_calls()) continue;
        CHECK(random_calls(tested).run(kind) == 0);
    }
}

} // namespace

TEST_CASE("arguments and results pass to and from Clang's code", "[.processor]") {
    check_calls(call_kind::plain);
}

TEST_CASE("Clang's variadic functions find their arguments", "[.processor]") {
    check_calls(call_kind::variadic);
}

TEST_CASE("Clang's functions return in the place of a tail call", "[.processor]") {
    check_calls(call_kind::tail);
}

} // namespace harness::c_calls_test
