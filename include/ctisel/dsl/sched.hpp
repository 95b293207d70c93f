// Scheduling models. Include <ctisel/sched.hpp>, which also checks and resolves them.
#pragma once

#include <cstdint>
#include <ctisel/dsl/sched_kinds.hpp>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

template <sched_word Kind, fixed_string Text, std::int64_t Number, class... Children>
using sched_syntax =
    syntax<word::scheduling,
           letters_and_numbers<letters<Text>, numbers<static_cast<std::int64_t>(Kind), Number>>,
           Children...>;

template <sched_word Kind, class... Children>
using sched_list = family_word<word::scheduling, Kind, 0, Children...>;

template <sched_word Kind, std::int64_t Number>
using sched_number = family_word<word::scheduling, Kind, Number>;

template <sched_word Kind, class... Attributes>
using sched_declaration = declaration<sched_list<Kind, Attributes...>>;

template <class Function>
struct sched_hook;

} // namespace ctisel::inline v1::detail

/// Each comment starts with the TableGen construct that the word stands for. Attributes come in
/// any order and may be gathered in `group`s. A declaration may take `name<...>` and `waive<...>`.
/// Where TableGen sets `SchedModel = M` on a record, `M` lists the declaration among its members.
namespace ctisel::inline v1::dsl::sched {

/// `SchedMachineModel`. Its members are `issue_width`, `buffer`, `complete` and
/// `unsupported_features`; resources and their groups; `write_res`, `read_advance`, `alias`,
/// `instruction_timing` and `itinerary_timing`; and the writes, reads and variants that it owns.
/// A target that lists a model with members must list a processor that uses it.
template <class... Members>
using model = detail::sched_declaration<detail::sched_word::model, Members...>;

/// `ProcessorModel`, listed in a target. It takes one `model`, or else a model's members.
template <class... ModelOrMembers>
using processor = detail::sched_declaration<detail::sched_word::processor, ModelOrMembers...>;

/// `IssueWidth`: micro-ops in a cycle. Default: 1.
template <std::uint16_t MicroOps>
using issue_width = detail::sched_number<detail::sched_word::issue_width, MicroOps>;

/// A model's `MicroOpBufferSize` (default 0: in order), or a resource's `BufferSize` (default -1).
template <std::int16_t Entries>
using buffer = detail::sched_number<detail::sched_word::buffer, Entries>;

/// `CompleteModel = 1`: every instruction, and `copy`, must be described. Off by default.
using complete = detail::sched_list<detail::sched_word::complete>;

/// `UnsupportedFeatures`: a complete model may skip instructions that `needs` one of these.
template <class... Features>
using unsupported_features =
    detail::sched_list<detail::sched_word::unsupported_features, Features...>;

/// `ProcResource`, or with `of_kind`, `ProcResourceUnits`. Takes `units`, `buffer` and `super`.
template <class... Attributes>
using resource = detail::sched_declaration<detail::sched_word::resource, Attributes...>;

/// `ProcResGroup`. Takes its resources, and `buffer`.
template <class... ResourcesAndAttributes>
using resource_group =
    detail::sched_declaration<detail::sched_word::resource_group, ResourcesAndAttributes...>;

/// `ProcResourceKind`: stands for whichever resource of a model is `of_kind` this.
template <class... Attributes>
using resource_kind = detail::sched_declaration<detail::sched_word::resource_kind, Attributes...>;

/// `NumUnits`. Default: 1.
template <std::uint8_t Count>
using units = detail::sched_number<detail::sched_word::units, Count>;
/// `Super`: using the resource also uses this one.
template <class Resource>
using super = detail::sched_list<detail::sched_word::super, Resource>;
/// `Kind`.
template <class Kind>
using of_kind = detail::sched_list<detail::sched_word::of_kind, Kind>;

/// `SchedWrite`. With any attribute of a `write_res` (`uses<>` will do) it is a `SchedWriteRes`,
/// which some model must list.
template <class... Attributes>
using write = detail::sched_declaration<detail::sched_word::write, Attributes...>;

/// `WriteRes`. Takes the write, and the seven attributes below.
template <class... WriteAndAttributes>
using write_res = detail::sched_list<detail::sched_word::write_res, WriteAndAttributes...>;

/// `ProcResources`: resources, groups and kinds.
template <class... Resources>
using uses = detail::sched_list<detail::sched_word::uses, Resources...>;
/// `ReleaseAtCycles`: none, or one for each of `uses`. Default: 1.
template <std::uint16_t... Cycles>
using release_at = detail::sched_list<detail::sched_word::release_at,
                                      detail::sched_number<detail::sched_word::number, Cycles>...>;
/// `AcquireAtCycles`, likewise. Default: 0.
template <std::uint16_t... Cycles>
using acquire_at = detail::sched_list<detail::sched_word::acquire_at,
                                      detail::sched_number<detail::sched_word::number, Cycles>...>;
/// `Latency`. Default: 1.
template <std::uint16_t Cycles>
using latency = detail::sched_number<detail::sched_word::latency, Cycles>;
/// `NumMicroOps`. Default: 1.
template <std::uint16_t Count>
using micro_ops = detail::sched_number<detail::sched_word::micro_ops, Count>;
/// `RetireOOO = 0`: the instruction waits to start until it cannot finish before the last such one.
using retires_in_order = detail::sched_list<detail::sched_word::retires_in_order>;
/// `Unsupported`, of a write or a read: the instruction is left undescribed.
using unsupported = detail::sched_list<detail::sched_word::unsupported>;

/// `SchedRead`. With any attribute of a `read_advance` it is a `SchedReadAdvance`.
template <class... Attributes>
using read = detail::sched_declaration<detail::sched_word::read, Attributes...>;

/// `ReadDefault`: takes a position, and needs no `read_advance`.
struct read_default : read<detail::sched_list<detail::sched_word::optional>> {};

/// `ReadAdvance`. Takes the read, `advance`, `valid_writes` and `unsupported`.
template <class... ReadAndAttributes>
using read_advance = detail::sched_list<detail::sched_word::read_advance, ReadAndAttributes...>;

/// `Cycles`: the operand is needed this much later than the instruction starts. Default: 0.
template <std::int16_t Cycles>
using advance = detail::sched_number<detail::sched_word::advance, Cycles>;
/// `ValidWrites`: the advance holds only for values from these. Default: from any.
template <class... Writes>
using valid_writes = detail::sched_list<detail::sched_word::valid_writes, Writes...>;

/// `WriteSequence`: one result that takes the sum of the writes. May take `repeat`.
template <class... WritesAndAttributes>
using sequence = detail::sched_declaration<detail::sched_word::sequence, WritesAndAttributes...>;
/// `Repeat`. Default: 1.
template <std::uint16_t Times>
using repeat = detail::sched_number<detail::sched_word::repeat, Times>;

/// `SchedAlias`. In a model it holds for that model; in a target, for all.
template <class Match, class Replacement>
using alias = detail::sched_list<detail::sched_word::alias, Match, Replacement>;

/// `SchedWriteVariant` and `SchedReadVariant`: the first `when` or `otherwise` that holds is taken.
/// One that no model lists holds for all. May take `variadic`.
template <class... Alternatives>
using write_variant = detail::sched_declaration<detail::sched_word::write_variant, Alternatives...>;
template <class... Alternatives>
using read_variant = detail::sched_declaration<detail::sched_word::read_variant, Alternatives...>;

/// `SchedVar`: a predicate, and the writes or reads that it selects.
template <class Predicate, class... Selected>
using when = detail::sched_list<detail::sched_word::when, Predicate, Selected...>;
/// `SchedVar<NoSchedPred, ...>`.
template <class... Selected>
using otherwise = detail::sched_list<detail::sched_word::otherwise, Selected...>;
/// `Variadic = 1`: each selected write is a result of its own, and not part of one sequence.
using variadic = detail::sched_list<detail::sched_word::variadic>;

/// `SchedPredicate`. Takes one of the four tests below; with none it never holds. A test of an
/// operand that the instruction lacks is an error.
template <class... Test>
using predicate = detail::sched_declaration<detail::sched_word::predicate, Test...>;

/// `CheckSameRegOperand`.
template <fixed_string First, fixed_string Second>
using same_register =
    detail::sched_list<detail::sched_word::same_register,
                       detail::syntax<detail::word::string, detail::letters<First>>,
                       detail::syntax<detail::word::string, detail::letters<Second>>>;
/// `CheckImmOperand`, for a range with both ends included.
template <fixed_string Operand, std::int64_t Lowest, std::int64_t Highest = Lowest>
using immediate_in =
    detail::sched_syntax<detail::sched_word::immediate_in, Operand, 0,
                         detail::sched_number<detail::sched_word::number, Lowest>,
                         detail::sched_number<detail::sched_word::number, Highest>>;
/// The operand is written in one of these forms.
template <fixed_string Operand, class... Forms>
using has_form = detail::sched_syntax<detail::sched_word::has_form, Operand, 0, Forms...>;
/// A predicate's C++ text: `Hook{}(opcode, std::span<const operand>)` gives a `bool`.
template <class Hook>
using test = detail::sched_list<detail::sched_word::test, detail::sched_hook<Hook>>;

/// `SchedRW`, an attribute of an instruction. Writes go to the outputs in order, and reads to the
/// inputs that are registers or forms, unless `on` names the operands.
template <class... WritesAndReads>
using timing = detail::sched_list<detail::sched_word::timing, WritesAndReads...>;

/// Binds a write to an output, or a read to an input. Once one output is named, all must be;
/// writes without a name then follow them, and reads without a name take the inputs left over.
template <fixed_string Operand, class WriteOrRead>
using on = detail::sched_syntax<detail::sched_word::on, Operand, 0, WriteOrRead>;

/// `hasNoSchedulingInfo`, an attribute of an instruction.
using no_timing = detail::sched_list<detail::sched_word::no_timing>;

/// `InstrItinClass`. As an attribute of an instruction it is its `Itinerary`.
template <class... Attributes>
using itinerary = detail::sched_declaration<detail::sched_word::itinerary, Attributes...>;

/// `InstRW`: one `timing`, and whom it is for: instructions, `copy` and `matching`.
template <class... TimingAndInstructions>
using instruction_timing =
    detail::sched_list<detail::sched_word::instruction_timing, TimingAndInstructions...>;

/// `instregex`: POSIX extended regular expressions, each anchored at the start of a name.
template <fixed_string... Patterns>
using matching =
    detail::sched_list<detail::sched_word::matching,
                       detail::syntax<detail::word::string, detail::letters<Patterns>>...>;

/// The generic `COPY` instruction, which is also its name for `matching`.
using copy = detail::sched_list<detail::sched_word::copy>;

/// `ItinRW`: one `timing`, and the itineraries that it is for.
template <class... TimingAndItineraries>
using itinerary_timing =
    detail::sched_list<detail::sched_word::itinerary_timing, TimingAndItineraries...>;

} // namespace ctisel::inline v1::dsl::sched
