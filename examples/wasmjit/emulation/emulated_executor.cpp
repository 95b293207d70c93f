#include "emulation/guest.hpp"
#include "runtime/executor.hpp"
#include "runtime/traps.hpp"

#include <csignal>
#include <sstream>

namespace wasmjit {
namespace {

/// Each call back from a host function takes some of the host's stack, which has no guard here.
constexpr unsigned most_nested_calls = 1000;

class emulated_executor final : public executor {
public:
    explicit emulated_executor(const executor_setup& setup)
        : setup_(setup), guest_(guest::of_this_thread(setup.code.isa)),
          code_(*guest_, setup.code.functions.code().size()),
          memory_(*guest_, setup.context_bytes + setup.memory_bytes), view_(memory_.view()) {
        // The writable view of the code is gone before the guest may execute it.
        std::ranges::copy(setup.code.functions.code(),
                          reinterpret_cast<std::byte*>(code_.view().data()));
        code_.allow(0, setup.code.functions.code().size(), page_access::read_execute);
        memory_.allow(0, setup.context_bytes, page_access::read_write);
        slot(field::memory_grow) = guest_->program().memory_grow;
        slot(field::memory_copy) = guest_->program().memory_copy;
        slot(field::memory_fill) = guest_->program().memory_fill;
        slot(field::call_import) = guest_->program().call_import;
    }

    std::uint8_t* base() const override { return view_.data() + setup_.context_bytes; }

    void allow(std::size_t offset, std::size_t size) override {
        memory_.allow(setup_.context_bytes + offset, size, page_access::read_write);
    }

    std::uint64_t address_of(std::uint32_t symbol) const override {
        return callable(setup_.code.isa, code_.address() + setup_.code.functions.offset_of(symbol));
    }

    void call(std::uint32_t function) override {
        const std::lock_guard lock(guest_->turn);
        if (guest_->depth == most_nested_calls) throw trap(trap_kind::stack_exhausted);
        guest_message event = guest_->ask(
            {guest_layout::enter,
             {guest_base(), address_of(function), address_of(setup_.code.entry_for(function)),
              guest_layout::message + offsetof(guest_message, resumption)}});
        const guest_message abandon{guest_layout::resume,
                                    {event.resumption[0], event.resumption[1]}};
        ++guest_->depth;
        try {
            while (guest_event(event.subject) != guest_event::returned)
                event = guest_->ask({0, {answer(event)}});
            --guest_->depth;
        } catch (...) {
            --guest_->depth;
            if (guest_->is_running()) guest_->ask(abandon);
            throw;
        }
    }

private:
    std::uint64_t guest_base() const { return memory_.address() + setup_.context_bytes; }

    std::uint64_t answer(const guest_message& event) {
        const auto argument = static_cast<std::uint32_t>(event.words[1]);
        switch (guest_event(event.subject)) {
        case guest_event::grow_memory:
            return static_cast<std::uint64_t>(std::int64_t{setup_.grow_memory(argument)});
        case guest_event::call_import: setup_.call_import(argument); return 0;
        default: throw trap(explain_signal(static_cast<int>(event.words[0]), event.words[1]));
        }
    }

    trap_kind explain_signal(int number, std::uint64_t address) {
        if (number == SIGILL || number == SIGTRAP) {
            if (slot(field::trap) != 0) return trap_kind(std::exchange(slot(field::trap), 0));
        } else if (guest_->stack_guard.contains(address)) {
            return trap_kind::stack_exhausted;
        } else if (guest::range{guest_base(), setup_.memory_bytes}.contains(address)) {
            return trap_kind::memory_access;
        }
        std::ostringstream message;
        message << "internal error (signal " << number << " at 0x" << std::hex << address
                << ", with the code at 0x" << code_.address() << ")";
        throw std::runtime_error(message.str());
    }

    executor_setup setup_;
    std::shared_ptr<guest> guest_;
    guest_mapping code_;
    guest_mapping memory_;
    mapping view_;
};

} // namespace

std::unique_ptr<executor> make_emulated_executor(const executor_setup& setup) {
    return std::make_unique<emulated_executor>(setup);
}

} // namespace wasmjit
