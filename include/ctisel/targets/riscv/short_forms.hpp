// The compressed encodings of each instruction. The encoder takes the first that fits.
#pragma once

#include <ctisel/post_ra.hpp>
#include <ctisel/targets/riscv/floats.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class I, class W, template <class, class, class> class... Forms>
using short_rr = post_ra::short_encodings<I, Forms<rd<W>, rs1<W>, rs2<W>>...>;
template <class I, class W, template <class, class, class> class... Forms>
using short_either_way = post_ra::short_encodings<I, Forms<rd<W>, rs1<W>, rs2<W>>..., Forms<rd<W>, rs2<W>, rs1<W>>...>;
template <class I, class W, template <class> class K, template <class, class, class> class... Forms>
using short_ri = post_ra::short_encodings<I, Forms<rd<W>, rs1<W>, K<W>>...>;
template <class I, class Rd, class Rs, class K>
using short_addi = post_ra::short_encodings<I, c_addi4spn<Rd, Rs, K>, c_addi<Rd, Rs, K>, c_li<Rd, Rs, K>,
    c_addi16sp<Rd, Rs, K>, c_addi_zero<Rd, Rs, K>>;

template <class Load, class Store, class W, unsigned Funct3, unsigned Size, class Base = base_field<isa_of<W>>,
    class K = offset_field<isa_of<W>>>
using short_accesses = group<
    post_ra::short_encodings<Load, cl_type<Funct3, Size, rd<W>, Base, K>,
        c_load_sp<Funct3, Size, rd<W>, Base, K, std::conditional_t<kind<W>::is_in_fpr, always, nonzero<rd<W>>>>>,
    post_ra::short_encodings<Store, cl_type<Funct3 + 4, Size, rs2<W>, Base, K>,
        c_store_sp<Funct3 + 4, Size, rs2<W>, Base, K>>>;

template <class X, class N = narrow<X>>
using short_forms = group<
    short_either_way<ADD<X>, X, c_mv, c_add>,  short_rr<SUB<X>, X, c_sub>,           short_either_way<XOR<X>, X, c_xor>,
    short_either_way<OR<X>, X, c_or>, short_either_way<AND<X>, X, c_and>, short_ri<ANDI<X>, X, imm12, c_andi>,
    short_ri<SLLI<X>, X, shamt, c_slli>, short_ri<SRLI<X>, X, shamt, c_srli>, short_ri<SRAI<X>, X, shamt, c_srai>,
    short_addi<ADDI<X>, rd<X>, rs1<X>, imm12<X>>, short_addi<ADDI_SLOT<X>, rd<X>, x2, frame_slot<X>>,
    post_ra::short_encodings<LUI<X>, c_lui<rd<X>, imm20>>, short_accesses<LW<X>, SW<X>, X, 0b010, 4>,
    with<X, D, short_accesses<FLD<X>, FSD<X>, float64<X>, 0b001, 8>>,
    on_rv32<X, with<X, F, short_accesses<FLW<X>, FSW<X>, float32<X>, 0b011, 4>>>,
    on_rv64<X, short_accesses<LD<X>, SD<X>, X, 0b011, 8>, short_either_way<ADD<N>, N, c_addw>,
               short_rr<SUB<N>, N, c_subw>, short_ri<ADDI<N>, N, imm12, c_addiw, c_li>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
