// The compressed encodings of each instruction. The encoder takes the first that fits.
#pragma once

#include <ctisel/post_ra.hpp>
#include <ctisel/targets/riscv/floats.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
using post_ra::short_encodings;

template <class Full, class W, class Last, template <class, class, class> class... Forms>
using short_alu = short_encodings<Full, Forms<rd<W>, rs1<W>, Last>...>;
template <class Full, class W, template <class, class, class> class... Forms>
using either_way = short_encodings<Full, Forms<rd<W>, rs1<W>, rs2<W>>..., Forms<rd<W>, rs2<W>, rs1<W>>...>;

template <class Load, class Store, class W, unsigned F3, unsigned Size, class X = isa_of<W>, class K = offset_field<X>>
using short_accesses = group<short_encodings<Load, cl_type<F3, Size, rd<W>, base_field<X>, K>,
        c_load_sp<F3, Size, rd<W>, base_field<X>, K, std::conditional_t<kind<W>::is_in_fpr, always, nonzero<rd<W>>>>>,
    short_encodings<Store, cl_type<F3 + 4, Size, rs2<W>, base_field<X>, K>,
        c_store_sp<F3 + 4, Size, rs2<W>, base_field<X>, K>>>;

template <class X, class N = narrow<X>, class Rd = rd<X>, class Slot = frame_slot<X>>
using short_forms = group<either_way<ADD<X>, X, c_mv, c_add>, short_alu<SUB<X>, X, rs2<X>, c_sub>,
    either_way<XOR<X>, X, c_xor>, either_way<OR<X>, X, c_or>, either_way<AND<X>, X, c_and>,
    short_alu<ADDI<X>, X, imm12<X>, c_addi4spn, c_addi, c_li, c_addi16sp, c_addi_zero>,
    short_alu<ANDI<X>, X, imm12<X>, c_andi>, short_alu<SLLI<X>, X, shamt<X>, c_slli>,
    short_alu<SRLI<X>, X, shamt<X>, c_srli>, short_alu<SRAI<X>, X, shamt<X>, c_srai>,
    short_encodings<ADDI_SLOT<X>, c_addi4spn<Rd, x2, Slot>, c_addi<Rd, x2, Slot>, c_addi16sp<Rd, x2, Slot>,
        c_addi_zero<Rd, x2, Slot>>, short_encodings<LUI<X>, c_lui<Rd, imm20>>,
    short_accesses<LW<X>, SW<X>, X, 0b010, 4>, with<X, D, short_accesses<FLD<X>, FSD<X>, float64<X>, 0b001, 8>>,
    on_rv32<X, with<X, F, short_accesses<FLW<X>, FSW<X>, float32<X>, 0b011, 4>>>,
    on_rv64<X, short_accesses<LD<X>, SD<X>, X, 0b011, 8>, either_way<ADD<N>, N, c_addw>,
               short_alu<SUB<N>, N, rs2<N>, c_subw>, short_alu<ADDI<N>, N, imm12<N>, c_addiw, c_li>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
