// Adds up plain writes and reads into one scheduling class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/model/class_pool.hpp>
#include <ctisel/sched/model/expand.hpp>

namespace ctisel::inline v1::detail {

class class_builder {
public:
    finding problem{};

    constexpr explicit class_builder(const model_context& context) : context_(context) {}

    /// The draft points into this object.
    constexpr class_draft run(const expansion& expanded) {
        for (const plain_write& each : expanded.writes) add_write(each);
        for (std::size_t use = 0; use < expanded.reads.size; ++use)
            add_read(*expanded.reads.items[use], static_cast<std::uint16_t>(use));
        if (advances_.overflowed) fail(too_large());
        if (is_unsupported_ || writes_.size == 0)
            return {timing_status::undescribed, 1, {}, {}, {}};
        return {timing_status::described, micro_ops_, writes_.view(), uses_.view(),
                advances_.view()};
    }

private:
    constexpr void fail(const finding& mistake) {
        if (!problem) problem = mistake;
    }
    constexpr finding too_large() const {
        return blame_term(*context_.index.model, tag::limit_exceeded,
                          text_of<"65535 cycles or 255 read advances in an instruction">);
    }
    constexpr void increase(std::uint16_t& total, std::int64_t amount) {
        if (total + amount > UINT16_MAX) fail(too_large());
        total = static_cast<std::uint16_t>(total + amount);
    }

    /// Finds the declaration that gives a write's or a read's costs on this model.
    constexpr const term& description_of(const term& access) {
        if (describes_itself(access)) return *access.definition;
        const std::size_t found = context_.index.descriptions.find(access.name.hash);
        if (found != not_found) return *context_.index.descriptions.items[found];
        if (!is_given(find_sched(access, sched_word::optional)))
            fail(blame_term(*context_.index.model, tag::no_resources_for_readwrite, access.name));
        return no_term;
    }

    constexpr std::uint16_t writer_number(const term& write) const {
        const std::size_t found = context_.usage.writers.find(write.name.hash);
        return found == not_found ? any_writer : static_cast<std::uint16_t>(found);
    }

    struct write_attributes {
        std::int64_t latency = 1;
        std::int64_t micro_ops = 1;
        bool retires_in_order = false;
        const term* uses = &no_term;
        list<const term*> release{};
        list<const term*> acquire{};
    };

    constexpr void add_write(const plain_write& added) {
        write_attributes given;
        for_each_attribute(description_of(*added.write), [&](const term& attribute) {
            switch (sched_kind(attribute)) {
            case sched_word::latency: given.latency = attribute.value; return;
            case sched_word::micro_ops: given.micro_ops = attribute.value; return;
            case sched_word::retires_in_order: given.retires_in_order = true; return;
            case sched_word::uses: given.uses = &attribute; return;
            case sched_word::release_at: given.release = attribute.children; return;
            case sched_word::acquire_at: given.acquire = attribute.children; return;
            case sched_word::unsupported: is_unsupported_ = true; return;
            default: return;
            }
        });
        if (added.result >= writes_.size) writes_.push({});
        write_timing& result = writes_.items[writes_.size - 1];
        result.writer = writer_number(*added.write); // A sequence forwards as its last write.
        result.retires_in_order |= given.retires_in_order;
        increase(result.latency, given.latency * added.times);
        increase(micro_ops_, given.micro_ops * added.times);
        add_resources(added, given);
    }

    constexpr void add_resources(const plain_write& added, const write_attributes& given) {
        bounded_list<const term*, max_resources> named{};
        for_each_attribute(*given.uses, [&](const term& resource) { named.push(&resource); });
        if ((given.release.size != 0 && given.release.size != named.size) ||
            (given.acquire.size != 0 && given.acquire.size != named.size))
            return fail(
                blame_term(*added.write, tag::release_cycles_length, context_.index.model->name));

        bounded_list<resource_use, max_resources> direct{};
        for (std::size_t i = 0; i < named.size; ++i) {
            const resource_use use{
                context_.resources.number_of(*named.items[i]),
                static_cast<std::uint16_t>(given.acquire.size == 0 ? 0 : given.acquire[i]->value),
                static_cast<std::uint16_t>(given.release.size == 0 ? 1 : given.release[i]->value)};
            if (use.resource == no_resource)
                return fail(
                    blame_term(*context_.index.model, tag::no_units_for_kind, named[i]->name));
            if (const finding& own = context_.resources.resources.items[use.resource].problem)
                fail(own);
            if (use.acquire > use.release)
                fail(blame_term(*added.write, tag::acquire_after_release, named[i]->name));
            direct.push(use);
            add_use(use, added.times);
        }
        for (const resource_use& use : direct)
            for (const register_unit implied : context_.resources.resources[use.resource].implied)
                add_use({implied, use.acquire, use.release}, added.times);
    }

    /// Uses of one resource follow each other, from the first one's start. They are kept sorted.
    constexpr void add_use(const resource_use& use, std::uint32_t times) {
        std::size_t at = uses_.size;
        while (at != 0 && uses_.items[at - 1].resource >= use.resource) --at;
        if (at == uses_.size || uses_.items[at].resource != use.resource) {
            for (std::size_t i = uses_.size++; i > at; --i) uses_.items[i] = uses_.items[i - 1];
            uses_.items[at] = {use.resource, use.acquire, 0};
        }
        increase(uses_.items[at].release, std::int64_t{use.release} * times);
    }

    constexpr void add_read(const term& read, std::uint16_t use) {
        if (!is_given(read)) return;
        const term& description = description_of(read);
        if (!is_given(description)) return;
        is_unsupported_ |= is_given(find_sched(description, sched_word::unsupported));
        const auto cycles =
            static_cast<std::int16_t>(sched_setting(description, sched_word::advance, 0));
        const std::size_t count = advances_.size;
        for_each_attribute(
            find_sched(description, sched_word::valid_writes),
            [&](const term& write) { advances_.push({use, writer_number(write), cycles}); });
        if (advances_.size == count) advances_.push({use, any_writer, cycles});
    }

    const model_context& context_;
    std::uint16_t micro_ops_ = 0;
    bool is_unsupported_ = false;
    bounded_list<write_timing, max_timed_operands> writes_{};
    bounded_list<resource_use, max_resources> uses_{};
    bounded_list<operand_advance, 255> advances_{};
};

} // namespace ctisel::inline v1::detail
