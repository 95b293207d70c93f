// Finds out, before any IR is built, which locals may need a phi at each label: those that are
// assigned inside its construct and read after control arrives there.
#pragma once

#include "decode/body.hpp"

namespace wasmjit {

class local_flow {
public:
    /// False if SSA form would be out of proportion to the body, as when thousands of locals each
    /// differ along thousands of branches. Such a function keeps its locals in its frame.
    bool analyse(const function_body& body);

    /// Appends the locals that may need a phi at a label.
    void merged_locals(std::uint32_t label, std::vector<std::uint32_t>& into) const;

private:
    using word = std::uint64_t;
    using local_set = std::span<word>;

    struct label_facts {
        std::uint32_t enclosing_loop = 0; ///< The function's label stands for none.
        std::uint32_t edges = 0;
    };

    void walk_backward(const function_body& body);
    void enter_from_end(std::uint32_t label, bool is_loop);
    void leave_by_start(const instruction& opener, bool has_else);
    void follow_branch(std::uint32_t depth);
    std::size_t phi_operand_bound() const;

    local_set live_at(std::uint32_t label) { return {live_.data() + label * words_, words_}; }
    local_set assigned_in(std::uint32_t label) {
        return {assigned_.data() + label * words_, words_};
    }

    std::size_t words_ = 0; ///< In each set.
    std::vector<word> live_;
    std::vector<word> assigned_;
    std::vector<label_facts> facts_;

    // The state of a walk.
    std::vector<word> live_now_;
    std::vector<std::uint32_t> open_;
    std::uint32_t loop_ = 0;
};

} // namespace wasmjit
