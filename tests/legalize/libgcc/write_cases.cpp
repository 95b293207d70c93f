// Writes each operation that calls libgcc on a RISC-V without M, F or D as a function in
// `functions.o`, and cases for them in `cases.inc`. tools/riscv-libgcc links those with `check.c`.
//
// With `LEGALIZED`, the floats and the narrow integers come from the library of expansions.
// Otherwise the target's own rules make every call.
#include "targets/common/luck.hpp"

#include <ctisel/legalize.hpp>
#include <ctisel/object.hpp>
#include <ctisel/semantics.hpp>
#include <ctisel/targets/riscv.hpp>
#include <fstream>
#include <iostream>
#include <set>
#include <string>

#ifndef XLEN
#define XLEN 32
#endif

namespace {

using namespace ctisel::dsl;
namespace detail = ctisel::detail;
namespace rv = ctisel::riscv;
using ctisel::type_id;

using pointer = std::conditional_t<XLEN == 32, i32, i64>;

#ifdef LEGALIZED
struct core : rv::isa<XLEN> {};
struct machine : target<extends<legalized<rv::machine<core>>>, every_integer_operation<pointer>,
                        ctisel::shared::float_coverage<pointer, f32, f64>,
                        ctisel::shared::precision_coverage> {};
#else
struct core : rv::isa<XLEN, rv::soft_float> {};
using machine = rv::machine<core>;
#endif

constexpr unsigned cases_for_each = 200;

/// It takes four 64-bit cells: two operands, and then room for the results.
ctisel::function applying(const detail::signature& typed) {
    ctisel::function f(ctisel::signature<void(pointer)>, {.pointer = ctisel::type_id_of<pointer>});
    const auto cell = [&](unsigned number) {
        return f.make<op::add>(f.parameter(0), f.constant<pointer>(8 * number));
    };
    std::vector<ctisel::ir_value> given;
    for (unsigned i = 0; i != typed.operation->operand_count; ++i)
        given.push_back(f.make(ctisel::operation_id::load, typed.operand(i).id, cell(i)));
    const ctisel::ir_value made = f.make(typed.operation->id, typed.types[0]->id, given);
    for (unsigned i = 0; i != typed.operation->result_count; ++i)
        f.make<op::store>(cell(2 + i), f.result(made, i));
    f.ret();
    return f;
}

class case_writer {
public:
    ctisel::object_file object{ctisel::object_format_of<machine>};
    std::set<std::string_view> routines;

    void add(const detail::signature& typed) {
        const detail::operation_row& row = detail::row_of(typed.operation->id);
        if (!is_expandable(row) || row.kind == detail::operation_kind::memory ||
            typed.operation->operand_count > 2)
            return;
        ctisel::function f = applying(typed);
        const ctisel::owned_code made = ctisel::compile<machine, ctisel::allocator::thorough>(f);
        std::set<std::string_view> called;
        for (const ctisel::relocation& each : made.relocations)
            called.insert(ctisel::object_format_of<machine>.routine_name(each.symbol));
        const auto is_from_libm = [](std::string_view name) { return !name.starts_with("__"); };
        if (made && (called.empty() || std::ranges::any_of(called, is_from_libm))) return;
        routines.merge(called);

        std::string name(typed.operation->name.view());
        for (std::size_t i = 0; i != typed.operation->signature.size; ++i)
            (name += '_') += typed.types[i]->name.view();
        if (!names_.insert(name).second) return;
        object.define(object.declare(name), made);
        out_ << "BEGIN(" << name << ", "
             << (typed.types[0]->kind == type_kind::floating ? typed.types[0]->bits : 0) << ")\n";
        for (unsigned i = 0; i != cases_for_each; ++i) add_case(f);
        out_ << "END\n";
    }

private:
    void add_case(ctisel::function& f) {
        ctisel::environment world{.arguments = {{ctisel::type_id_of<pointer>, 0}}};
        for (unsigned cell = 0; cell != 4; ++cell)
            world.memory.store(8 * cell, 8, cell < 2 ? random_.value() : 0);
        const ctisel::run_result expected = ctisel::interpret_ir<machine>(f.finish(), world);
        if (expected.end != ctisel::run_end::finished) return;
        out_ << "{";
        for (unsigned cell = 0; cell != 4; ++cell)
            out_ << expected.memory.load(8 * cell, 8) << "U,";
        out_ << "},\n";
    }

    std::ofstream out_{"cases.inc"};
    std::set<std::string> names_;
    harness::luck random_{1};
};

} // namespace

int main() {
    case_writer writer;
    for_each_legal_list(
        detail::members_of<machine>,
        [&](const detail::term& legal, detail::list<const detail::term*> operations) {
            for (const detail::term* each : operations)
                detail::signature_enumerator(legal, *each->operation)
                    .for_each(
                        [&](const detail::signature& typed) { return writer.add(typed), true; });
        });
    const ctisel::object_bytes file = writer.object.write();
    if (!file) return std::cerr << describe(file.error).view() << '\n', 1;
    std::ofstream("functions.o", std::ios::binary)
        .write(reinterpret_cast<const char*>(file.bytes.data()),
               static_cast<std::streamsize>(file.bytes.size()));
    std::cout << writer.routines.size() << " routines:";
    for (const std::string_view each : writer.routines) std::cout << ' ' << each;
    std::cout << '\n';
}
