// Facts for linking, object files and the JIT.
#include <ctisel/build_target.hpp>
#include <ctisel/jit.hpp>
#include <ctisel/jit_runtime.hpp>
#include <ctisel/linking.hpp>
#include <ctisel/object.hpp>

using namespace ctisel::dsl;

namespace own {

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "lr", "sp">, reserved<"sp">> {};
struct distant : feature<> {};
using rd = out<"rd", GPR>;
using global = symbol<"s", i32>;
template <unsigned Opcode, class Register, class Value>
using word = unit<32, field<31, 26, lit<Opcode>>, field<25, 24, Register>, field<23, 0, slice<Value, 23, 0>>>;
template <unsigned Last, class Distance = op::sub<global, here>>
using two_words = encoding<word<1, rd, op::lshr<Distance, lit<24>>>, word<Last, rd, Distance>>;

struct LA : instruction<pattern<set<rd, global>>, two_words<2>> {};
struct CALL : instruction<operands<global>, is_call, no_effects, encoding<word<4, lit<0>, global>>> {};
struct calls : convention<stack_pointer<"sp">, link_register<GPR, "lr">> {};
constexpr std::string_view names[] = {"__divsi3"};

struct elf : linking::facts<linking::elf_machine<999, 32, 7>, linking::code_alignment<4>, linking::padding<0xFF>,
    linking::pointer_relocation<1>, linking::offset_relocation<2>, linking::call<CALL, 3>,
    linking::address<LA, 4, linking::paired<5>>, linking::through_slot<LA, two_words<3>, 4, linking::paired<5>>,
    linking::far_data<distant>, linking::jump_stub<word<5, lit<0>, lit<0>>>, linking::routines<1000, names>,
    linking::dwarf_numbers<0, GPR>, linking::return_address_column<2>> {};
struct chip : target<LA, CALL, distant, calls, elf> {};
// clang-format on

constexpr const ctisel::object_format& format = ctisel::object_format_of<chip>;
static_assert(format.elf_machine == 999 && format.elf_flags == 7 && format.pointer_bytes == 4);
static_assert(format.code_alignment == 4 && format.padding == std::byte{0xFF});
static_assert(format.far_data == ctisel::features_of<chip, distant>);
static_assert(format.routine_name(format.first_routine) == "__divsi3");

} // namespace own

struct adder : target<extends<ctisel::host_machine>,
                      restricted_to<operations<op::add, op::ret>, types<i32>>> {};
constinit const ctisel::built_compiler<> built =
    ctisel::built_from<adder, ctisel::allocator::quick>;

using enum ctisel::link_error;
constexpr ctisel::link_error errors[] = {
    none,         unknown_symbol, undefined_symbol,   duplicate_definition, invalid_name,
    invalid_data, out_of_reach,   unknown_relocation, conflicting_linkage,  unknown_register,
    too_large,    out_of_memory,  wrong_signature,    foreign_target};
static_assert(!describe(errors[1]).empty());

bool writes_an_object(const ctisel::compiled& code) {
    using ctisel::data_section, ctisel::linkage;
    ctisel::object_file object(*built.format,
                               ctisel::object_options{.is_position_independent = false});
    const std::uint32_t function = object.declare("f", linkage::global);
    object.define(function, code);
    const ctisel::data_pointer pointers[] = {{.offset = 0, .symbol = function, .addend = 0}};
    object.define(object.declare("a", linkage::hidden),
                  ctisel::data_definition{.section = data_section::read_only,
                                          .bytes = {},
                                          .size = 8,
                                          .alignment = 8,
                                          .pointers = pointers});
    object.define(object.declare("b", linkage::weak), {data_section::writable, code.code});
    object.define(object.declare("c", linkage::local), {data_section::zeroed, {}, 8});
    const ctisel::object_bytes file = object.write();
    return file && file.bytes[1] == std::byte{'E'} && file.error.symbol == ctisel::no_symbol &&
           object.name_of(function) == "f" && object.features() == ctisel::feature_set{} &&
           object.features().empty() && object.features().more_bits == 0;
}

bool links_a_module(const ctisel::compiled& code) {
    ctisel::code_module module(*built.format);
    return module.define(0, code) && module.next_undefined() == ctisel::no_symbol &&
           module.link().linking == none && module.code().size() == code.code.size() &&
           module.offset_of(1) == ctisel::code_module::no_offset;
}

int main() {
    ctisel::function f(ctisel::signature<i32(i32)>);
    f.ret(f.make<op::add>(f.parameter(0), f.constant<i32>(1)));
    const ctisel::owned_code code = compile(built, f);

    ctisel::jit<adder, ctisel::allocator::quick> jit(ctisel::jit_options{
        .code_bytes = 1 << 20, .data_bytes = 1 << 20, .unwinds = true, .tells_debugger = false});
    const ctisel::jit_result<int(int)> added = jit.add<int(int)>(f, "add_one");
    const ctisel::code_location at = jit.locate(jit.address_of(added.symbol));
    if (!added || added.pointer(1) != 2 || !at || at.name != "add_one" || at.offset != 0 ||
        at.mark != nullptr || jit.options.features != ctisel::host_features(*built.format))
        return 1;

    ctisel::built_jit other(built);
    ctisel::jit_runtime& runtime = other;
    const bool works = (*other.define<int(int)>(other.declare(), f))(2) == 3 && runtime.add(code) &&
                       runtime.add_data(8) && runtime.remove(runtime.add_host(&f)) &&
                       runtime.write_perf_map("/dev/null") &&
                       other.add<void()>(f).error.stage == ctisel::compile_stage::linking;
    return works && writes_an_object(code) && links_a_module(code) ? 0 : 1;
}
