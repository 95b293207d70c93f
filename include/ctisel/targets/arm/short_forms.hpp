// Which 16-bit instruction does the work of each 32-bit one, and the peepholes.
#pragma once

#include <ctisel/post_ra.hpp>
#include <ctisel/targets/arm/conditions.hpp>

namespace ctisel::inline v1::arm {

using post_ra::peephole, post_ra::replaces, post_ra::short_form;

// clang-format off
using short_forms = group<
    short_form<rr<ADD>, tADDS>,  short_form<ri<ADD>, tADDSi3>,  short_form<ri<ADD>, tADDSi8>,
    short_form<rr<ADD>, tADD>,   short_form<rr<BIC>, tBICS>,    short_form<REV, tREV>,
    short_form<rr<SUB>, tSUBS>,  short_form<ri<SUB>, tSUBSi3>,  short_form<ri<SUB>, tSUBSi8>,
    short_form<rr<ADDS>, tADDS>, short_form<ri<ADDS>, tADDSi3>, short_form<ri<ADDS>, tADDSi8>,
    short_form<rr<SUBS>, tSUBS>, short_form<ri<SUBS>, tSUBSi3>, short_form<ri<SUBS>, tSUBSi8>,
    short_form<rr<ADC>, tADCS>,  short_form<rr<SBC>, tSBCS>,    short_form<rr<SBCS>, tSBCS>,
    short_form<rr<AND>, tANDS>,  short_form<rr<ORR>, tORRS>,    short_form<rr<EOR>, tEORS>,
    short_form<LSLi, tLSLSi>,    short_form<LSRi, tLSRSi>,      short_form<ASRi, tASRSi>,
    short_form<LSLr, tLSLS>,     short_form<LSRr, tLSRS>,       short_form<ASRr, tASRS>,       short_form<RORr, tRORS>,
    short_form<MOVi, tMOVSi>,    short_form<MVNr, tMVNS>,       short_form<MUL, tMULS>,
    short_form<SXTH, tSXTH>,     short_form<SXTB, tSXTB>,       short_form<UXTH, tUXTH>,       short_form<UXTB, tUXTB>,
    short_form<test_i<CMP>, tCMPi>, short_form<test_r<CMP>, tCMP>, short_form<test_r<TST>, tTST>,
    short_form<at_offset<LDR>, tLDRi>,   short_form<at_offset<LDRH>, tLDRHi>, short_form<at_offset<LDRB>, tLDRBi>,
    short_form<at_offset<STR>, tSTRi>,   short_form<at_offset<STRH>, tSTRHi>, short_form<at_offset<STRB>, tSTRBi>,
    short_form<at_index<LDR>, tLDRr>,    short_form<at_index<LDRH>, tLDRHr>,  short_form<at_index<LDRB>, tLDRBr>,
    short_form<at_index<STR>, tSTRr>,    short_form<at_index<STRH>, tSTRHr>,  short_form<at_index<STRB>, tSTRBr>,
    short_form<at_index<LDRSH>, tLDRSHr>, short_form<at_index<LDRSB>, tLDRSBr>>;

using k = any_word;

struct short_negation : peephole<replaces<emit<ri<RSB>, rd, rn, lit<0>>>, emit<tNEGS, rd, rn>> {};
struct short_reload   : peephole<replaces<emit<at_offset<LDR>, rd, sp, k>>, emit<tLDRsp, rd, k>> {};
struct short_spill    : peephole<replaces<emit<at_offset<STR>, sp, k, rt>>, emit<tSTRsp, k, rt>> {};

// Only the stack is sure to be aligned, and to be no device's registers.
template <int Step> using next = op::add<k, lit<Step>>;

struct reload_upwards : peephole<replaces<emit<at_offset<LDR>, rd, sp, k>, emit<at_offset<LDR>, rd2, sp, next<4>>>,
    emit<LDRD, rd, rd2, sp, k>> {};
struct reload_downwards : peephole<replaces<emit<at_offset<LDR>, rd2, sp, k>, emit<at_offset<LDR>, rd, sp, next<-4>>>,
    emit<LDRD, rd, rd2, sp, next<-4>>> {};
struct spill_upwards : peephole<replaces<emit<at_offset<STR>, sp, k, rt>, emit<at_offset<STR>, sp, next<4>, rt2>>,
    emit<STRD, sp, k, rt, rt2>> {};
struct spill_downwards : peephole<replaces<emit<at_offset<STR>, sp, k, rt2>, emit<at_offset<STR>, sp, next<-4>, rt>>,
    emit<STRD, sp, next<-4>, rt, rt2>> {};

/// `Setter` has set N and Z as a comparison of the result with zero would.
template <class Compare, class Plain, class Setter, class... Inputs>
struct compared_already : peephole<replaces<emit<Plain, rd, Inputs...>, emit<Compare, rd, lit<0>>>,
    emit<Setter, rd, Inputs...>, clobbers<CF, VF>> {};

template <class Plain, class Setter, class... Inputs>
using sets_flags = compared_already<test_i<CMP>, Plain, Setter, Inputs...>;
template <class Setter, class... Inputs> using has_set_flags = compared_already<tCMPi, Setter, Setter, Inputs...>;

template <class Code, class Branch>
struct branch_on_register : peephole<replaces<emit<test_i<CMP>, rn, lit<0>>, emit<Bcc, emit<Code>, destination>>,
    emit<Branch, rn, destination>> {};

struct skipped_move : peephole<replaces<emit<Bcc, cc, destination>, emit<tMOV, rd, rm>, destination>,
    emit<MOVunless, rd, cc, rd, rm>> {};
struct skipped_constant : peephole<replaces<emit<Bcc, cc, destination>, emit<MOVi, rd, k>, destination>,
    emit<MOVunlessi, rd, cc, rd, k>> {};

/// Either half of a long constant may turn out to be short.
template <class X, class... Moves> using not_pooled = group<short_form<LDR_CONSTANT<X>, Moves>...>;

template <class X>
using wide_peepholes = group<short_forms, not_pooled<X, tMOVSi, MOVi, MOVW>, short_negation, short_reload, short_spill,
    reload_upwards, reload_downwards, spill_upwards, spill_downwards, skipped_move, skipped_constant,
    branch_on_register<EQ, CBZ>, branch_on_register<NE, CBNZ>,
    sets_flags<ri<ADD>, ri<ADDS>, rn, k>, sets_flags<rr<ADD>, rr<ADDS>, rn, rm>,
    sets_flags<ri<SUB>, ri<SUBS>, rn, k>, sets_flags<rr<SUB>, rr<SUBS>, rn, rm>,
    sets_flags<rr<AND>, tANDS, rn, rm>,   sets_flags<rr<ORR>, tORRS, rn, rm>,
    sets_flags<LSLi, tLSLSi, rn, k>,      sets_flags<LSRi, tLSRSi, rn, k>>;

template <class X>
using narrow_peepholes = group<not_pooled<X, tMOVSi>, has_set_flags<tADDS, rn, rm>, has_set_flags<tSUBS, rn, rm>,
    has_set_flags<tADDSi3, rn, k>, has_set_flags<tSUBSi3, rn, k>, has_set_flags<tADDSi8, rn, k>,
    has_set_flags<tSUBSi8, rn, k>, has_set_flags<tANDS, rn, rm>, has_set_flags<tORRS, rn, rm>,
    has_set_flags<tLSLSi, rn, k>, has_set_flags<tLSRSi, rn, k>>;
// clang-format on

} // namespace ctisel::inline v1::arm
