// Finds out, before any IR is built, which locals may need a phi at each label: those that are
// assigned inside its construct and read after control arrives there. This is liveness analysis
// on bit sets. Locals do not affect each other, so it is done for one word of the sets at a time.
#pragma once

#include "decode/body.hpp"

#include <bit>

namespace wasmjit {

class local_flow {
public:
    /// False if SSA form would be out of proportion to the body, as when thousands of locals each
    /// differ along thousands of branches. Such a function keeps its locals in its frame.
    bool analyse(const function_body& body);

    /// Appends the locals that may need a phi at a label.
    void merged_locals(std::uint32_t label, std::vector<std::uint32_t>& into) const {
        for (std::uint32_t i = 0; i < words_; ++i) {
            const label_sets& it = sets_[i * facts_.size() + label];
            for (word left = it.live & it.assigned; left != 0; left &= left - 1)
                into.push_back(64 * i + static_cast<std::uint32_t>(std::countr_zero(left)));
        }
    }

private:
    using word = std::uint64_t;

    /// What the straight code before a control point does to some locals.
    struct stretch {
        word read = 0; ///< Before they are written.
        word written = 0;
    };
    struct later_access {
        std::uint32_t access = 0;
        std::uint32_t stretch_number = 0;
        std::uint32_t earlier = 0; ///< The one before it in the same word. Zero ends the list.
    };
    struct label_sets {
        word live = 0;
        word assigned = 0;
    };
    struct label_facts {
        std::uint32_t enclosing_loop = 0; ///< The function's label stands for none.
        std::uint32_t edges = 0;
    };

    void summarise_first_word(const function_body& body);
    void summarise_later_word(std::size_t which_word);
    void walk_backward(const function_body& body, std::size_t which_word);
    std::size_t phi_operand_bound() const;

    std::size_t words_ = 0;          ///< In each set.
    std::vector<stretch> stretches_; ///< For the word in hand.
    std::vector<later_access> later_accesses_;
    std::vector<std::uint32_t> latest_in_word_;
    std::vector<label_sets> sets_; ///< By word, and then by label.
    std::vector<label_facts> facts_;
    scratch_buffer<std::uint32_t> open_;
};

} // namespace wasmjit
