// A finished function: a DAG in SSA form, and the rest that `compile` needs to know.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/draft.hpp>
#include <ctisel/ir/dag.hpp>
#include <ctisel/ir/function_type.hpp>
#include <ctisel/model/frame_slot.hpp>
#include <ctisel/support/heap_storage.hpp>
#include <span>

namespace ctisel::inline v1 {

template <class Storage>
class basic_function;

namespace detail::builder {
template <class Storage>
class node_writer;
} // namespace detail::builder

/// It satisfies every adaptor concept, and is true if the function was built without a mistake.
template <class Storage>
class basic_function_ir : public basic_dag<Storage> {
public:
    constexpr explicit operator bool() const { return failure_.cause == build_error::none; }
    constexpr const build_failure& failure() const { return failure_; }
    /// So `select` refuses a function that has a mistake.
    constexpr bool overflowed() const { return !*this; }

    [[gnu::always_inline]] constexpr function_type signature() const {
        return {types_.all().first(parameter_count_), types_.all().subspan(parameter_count_)};
    }
    constexpr std::span<const frame_slot_shape> slots() const { return slots_.all(); }
    constexpr std::span<const std::uint32_t> cold_blocks() const { return cold_blocks_.all(); }

    constexpr bool has_marks() const { return marks_.size() != 0; }
    constexpr std::uint32_t mark(dag_value of) const {
        return has_marks() ? marks_[this->index(of)] : 0;
    }

private:
    friend class basic_function<Storage>;
    friend class detail::builder::node_writer<Storage>;

    detail::builder::array_in<Storage, type_id> types_; ///< The parameters, and then the results.
    detail::builder::array_in<Storage, frame_slot_shape> slots_;
    detail::builder::array_in<Storage, std::uint32_t> cold_blocks_;
    detail::builder::array_in<Storage, std::uint32_t> marks_; ///< By node, if any has one.
    std::size_t parameter_count_ = 0;
    build_failure failure_;
};

using function_ir = basic_function_ir<heap_storage>;

} // namespace ctisel::inline v1
