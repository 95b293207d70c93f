// Checks the form of a target's short forms, peepholes and constant pool.
#pragma once

#include <ctisel/model/constant_pool.hpp>
#include <ctisel/model/findings.hpp>
#include <ctisel/model/peephole.hpp>

namespace ctisel::inline v1::detail {

constexpr void check_post_ra_member(reporter& out, const term& member) {
    using enum post_ra_word;
    const auto which = static_cast<post_ra_word>(member.which);
    const target_members& members = out.target.members;
    if (which == short_encoding) {
        const term& named = *member.children[0];
        if (member.instruction->name.empty() ||
            (out.target.number_of(*member.instruction) == not_found &&
             !out.target.has_dropped(named)))
            out.report_unwaivable(members.blame(tag::not_in_target, named.name));
    } else if (which != peephole && which != short_form && which != constant_pool) {
        out.report_unwaivable(members.blame(tag::misplaced_attribute,
                                            make_text(production_of(member.kind).spelling),
                                            text_of<"target">));
    }
}

template <class Target>
struct post_ra_check {
    static constexpr finding_list run() {
        reporter out{model_of<Target>};
        for (const term* each : members_of<Target>.attributes)
            if (each->kind == word::post_ra) check_post_ra_member(out, *each);
        for (const peephole_model* each : peephole_models_of<Target>)
            if (each->alternative == 0) out.report_unwaivable(each->problem);
        out.report_unwaivable(pool_model_of<Target>.problem);
        return out.found;
    }
};

} // namespace ctisel::inline v1::detail
