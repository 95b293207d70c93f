// The part of a JIT that needs no target: it places compiled functions and data in this process,
// links them, and frees them again.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/jit/function_linker.hpp>
#include <ctisel/jit/function_notes.hpp>
#include <ctisel/jit/symbol_table.hpp>
#include <ctisel/jit/unwind_tables.hpp>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1 {

struct jit_options {
    /// The address space to reserve, up to 1 GiB of each. Only what is used takes memory.
    std::size_t code_bytes = 256 << 20;
    std::size_t data_bytes = 256 << 20;
    bool unwinds = true; ///< Whether exceptions and `backtrace` can pass through the code.
    bool tells_debugger = true;
};

/// A function or some data in a JIT; true on success.
template <class Type>
struct jit_result {
    Type* pointer = nullptr;
    std::uint32_t symbol = no_symbol;
    compile_error error{};

    explicit operator bool() const { return pointer != nullptr; }
    /// Null on failure.
    Type* operator*() const { return pointer; }
};

/// Where an address lies in a JIT's code; true if it does.
struct code_location {
    std::uint32_t symbol = no_symbol;
    std::string_view name{};
    std::uint32_t offset = 0;        ///< From the start of the function.
    const code_mark* mark = nullptr; ///< The last one at or before the offset, if there is any.

    explicit operator bool() const { return symbol != no_symbol; }
};

/// The features of a target that the processor has, among those that are chosen at run time.
inline feature_set host_features(const object_format& format) {
    feature_set found;
    for (const detail::named_feature& each : format.optional_features)
        if (detail::host::has_feature(each.name)) found |= each.features;
    return found;
}

/// One thread at a time may change it. Meanwhile, any thread may run its code and call `locate`.
class jit_runtime {
public:
    /// The format must outlive it.
    explicit jit_runtime(const object_format& format, const jit_options& options = {})
        : format_(format), unwinds_(options.unwinds && !format.unwind.numbers.empty()),
          tells_debugger_(options.tells_debugger),
          pages_(in_pages(options.code_bytes), in_pages(options.data_bytes)) {}
    jit_runtime(const jit_runtime&) = delete;
    jit_runtime& operator=(const jit_runtime&) = delete;

    ~jit_runtime() {
        for (const detail::heap_slab* slab = code_.newest(); slab != nullptr; slab = slab->older) {
            if (unwinds_) detail::host::deregister_frames(slab->extra.data());
            for (const detail::heap_cell& cell : slab->cells)
                detail::function_notes::destroy(cell.notes);
        }
    }

    /// A symbol for a function that will be defined later. Calling it before that aborts.
    std::uint32_t declare() { return symbols_.add(kind::declared); }

    /// A symbol for a function or a variable of the program, at any distance.
    template <class Type>
    std::uint32_t add_host(Type* pointer) {
        return symbols_.add(
            kind::host, reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(pointer)));
    }

    /// Copies the function. If that failed to compile, the result has its error.
    template <class Signature = void>
        requires std::is_function_v<Signature> || std::is_void_v<Signature>
    jit_result<Signature> add(const compiled& function, std::string_view name = {}) {
        const std::uint32_t symbol = declare();
        jit_result<Signature> made = define<Signature>(symbol, function, name);
        if (!made) take_back(symbol, made.error);
        return made;
    }

    /// The same for a symbol from `declare`, which stays undefined after a failure.
    template <class Signature = void>
        requires std::is_function_v<Signature> || std::is_void_v<Signature>
    jit_result<Signature> define(std::uint32_t symbol, const compiled& function,
                                 std::string_view name = {}) {
        jit_result<Signature> made;
        hand_over(made, symbol, define_function<true>(symbol, function, name, made.error));
        return made;
    }

    /// Writable zeros. The alignment is a power of two up to 4096.
    jit_result<std::byte> add_data(std::size_t size, std::size_t alignment = 16) {
        if (!std::has_single_bit(alignment) || alignment > detail::slab_heap::most_alignment)
            return failure(link_error::invalid_data);
        if (size > detail::slab_heap::most_bytes || !prepare())
            return failure(link_error::out_of_memory);
        const detail::cell_class wanted(detail::round_up(size == 0 ? 1 : size, alignment));
        detail::heap_cell* cell = data_.take(wanted);
        if (cell == nullptr && data_.add_slab(wanted, pages_.data(), 0) != nullptr)
            cell = data_.take(wanted);
        if (cell == nullptr) return failure(link_error::out_of_memory);
        const std::uint32_t symbol = symbols_.add(kind::data);
        if (symbol == no_symbol) {
            data_.give_back(*cell);
            return failure(link_error::out_of_memory);
        }
        // Room that was never used is zero already, and is best left untouched.
        if (std::exchange(cell->was_used, true)) __builtin_memset(cell->start, 0, cell->size);
        symbols_.find(symbol)->body = cell;
        return {cell->start, symbol};
    }

    /// A writable copy of the bytes.
    jit_result<std::byte> add_data(std::span<const std::byte> bytes, std::size_t alignment = 16) {
        const jit_result<std::byte> made = add_data(bytes.size(), alignment);
        if (made && !bytes.empty()) __builtin_memcpy(made.pointer, bytes.data(), bytes.size());
        return made;
    }

    /// The address that code gets for the symbol, or null if there is none.
    void* address_of(std::uint32_t symbol) {
        return prepare() ? const_cast<void*>(place_of(symbol).address) : nullptr;
    }

    /// Frees a symbol and its room, which nothing may use any more. False if there is no such
    /// symbol, or no memory to leave the pages that a `fork` has shared.
    bool remove(std::uint32_t symbol) {
        const detail::jit_symbol* const it = symbols_.find(symbol);
        if (it == nullptr || !prepare()) return false;
        if (it->state == kind::data) data_.give_back(*it->body);
        if (it->state == kind::function) free_code(*it->body);
        if (it->stub != nullptr) free_code(*it->stub);
        symbols_.remove(symbol);
        return true;
    }

    /// A signal handler may call it too. The function that it finds must not be removed meanwhile.
    code_location locate(const void* address) const {
        const detail::heap_cell* const cell = code_.find(address);
        if (cell == nullptr) return {};
        const auto offset =
            static_cast<std::uint32_t>(static_cast<const std::byte*>(address) - cell->start);
        if (offset >= __atomic_load_n(&cell->used, __ATOMIC_ACQUIRE)) return {};
        if (cell->notes == nullptr) return {cell->symbol, {}, offset};
        const std::span<const code_mark> marks = cell->notes->marks;
        const std::size_t after = detail::first_not_before(
            0, marks.size(), [&](std::size_t at) { return marks[at].offset <= offset; });
        return {cell->symbol, cell->notes->name, offset, after == 0 ? nullptr : &marks[after - 1]};
    }

    /// Adds a line for each function to the file that perf reads, or to another. False on failure.
    bool write_perf_map(const char* path = nullptr) const {
        std::FILE* const file = detail::host::open_perf_map(path);
        if (file == nullptr) return false;
        for (const detail::heap_slab* slab = code_.newest(); slab != nullptr; slab = slab->older)
            for (const detail::heap_cell& cell : slab->cells)
                if (cell.used != 0) print_perf_line(file, cell);
        const bool has_failed = std::ferror(file) != 0;
        return std::fclose(file) == 0 && !has_failed;
    }

protected:
    template <class Signature>
    static void hand_over(jit_result<Signature>& to, std::uint32_t symbol, std::byte* address) {
        to.pointer = reinterpret_cast<Signature*>(address);
        if (address != nullptr) to.symbol = symbol;
    }

    /// For a symbol that was declared only for a definition which then failed.
    void take_back(std::uint32_t symbol, compile_error& error) {
        if (symbol == no_symbol) {
            error = detail::link_failure(link_error::out_of_memory);
        } else {
            symbols_.remove(symbol);
            if (error.symbol == symbol) error.symbol = no_symbol;
        }
    }

    /// Returns the function's address, or null with an `error`. Without `MayRefer`, the function
    /// has no relocations, and the program no code for them.
    template <bool MayRefer>
    std::byte* define_function(std::uint32_t symbol, const compiled& function,
                               std::string_view name, compile_error& error) {
        error = function.error;
        detail::link_outcome outcome{{}, symbol};
        if (function) {
            outcome = install<MayRefer>(symbol, function, name);
            if (outcome) return const_cast<std::byte*>(address_of_defined(*symbols_.find(symbol)));
            error.stage = compile_stage::linking;
            error.linking = outcome.error;
        }
        error.symbol = outcome.symbol;
        return nullptr;
    }

    const object_format& format_;

private:
    using kind = detail::jit_symbol::kind;

    static constexpr std::size_t in_pages(std::size_t bytes) {
        return bytes > detail::slab_heap::most_bytes
                   ? detail::slab_heap::most_bytes
                   : detail::round_up(bytes == 0 ? 1 : bytes, detail::host::largest_page);
    }

    static jit_result<std::byte> failure(link_error cause) {
        return {.error = detail::link_failure(cause)};
    }

    static const std::byte* address_of_defined(const detail::jit_symbol& it) {
        return (it.stub != nullptr ? it.stub : it.body)->start;
    }

    template <bool MayRefer>
    detail::link_outcome install(std::uint32_t symbol, const compiled& function,
                                 std::string_view name) {
        detail::jit_symbol* const it = symbols_.find(symbol);
        if (const link_error refusal = check(it, name); refusal != link_error::none)
            return {refusal, symbol};
        detail::byte_cursor program;
        if (!function.frame.events.empty() && !format_.unwind.numbers.empty() &&
            !detail::put_cell_program(program, format_, function))
            return {link_error::unknown_register, symbol};

        // The room for veneers is known only once the function has a place.
        std::size_t size = function.code.size();
        const std::size_t least = unwinds_ ? detail::cell_for_program(program.size) : 0;
        for (;;) {
            detail::heap_cell* const cell = it->body = take_code(size > least ? size : least);
            if (cell == nullptr) return {link_error::out_of_memory, symbol};
            if (size != 0)
                __builtin_memcpy(pages_.writable(cell->start), function.code.data(),
                                 function.code.size());
            detail::link_outcome outcome;
            if constexpr (MayRefer) outcome = link(function, *cell, size);
            if (!MayRefer || (outcome && size <= cell->size)) {
                if (describe(*cell, function, name, program.size))
                    return publish(*it, symbol, size), outcome;
                outcome = {link_error::out_of_memory, symbol};
            }
            it->body = nullptr;
            code_.give_back(*cell);
            if (!outcome) return outcome;
        }
    }

    bool prepare() { return pages_.prepare(code_.used()); }

    link_error check(const detail::jit_symbol* symbol, std::string_view name) {
        if (format_.elf_machine != detail::host::elf_machine ||
            format_.pointer_bytes != sizeof(void*))
            return link_error::foreign_target;
        if (symbol == nullptr) return link_error::unknown_symbol;
        if (symbol->state != kind::declared) return link_error::duplicate_definition;
        for (const char each : name)
            if (each == '\0') return link_error::invalid_name;
        return prepare() ? link_error::none : link_error::out_of_memory;
    }

    detail::heap_cell* take_code(std::size_t size) {
        if (size > detail::slab_heap::most_bytes) return nullptr;
        const detail::cell_class wanted(
            detail::round_up(size == 0 ? 1 : size, format_.code_alignment));
        if (detail::heap_cell* const cell = code_.take(wanted)) return cell;
        detail::heap_slab* const slab = code_.add_slab(
            wanted, pages_.code(), unwinds_ ? detail::unwind_entry_bytes(wanted.size) : 0);
        if (slab != nullptr && unwinds_) detail::register_slab(*slab, format_);
        return code_.take(wanted);
    }

    /// A call through a stale pointer then traps, until the room is used again.
    void free_code(detail::heap_cell& cell) {
        __builtin_memset(pages_.writable(cell.start), static_cast<int>(format_.padding), cell.size);
        detail::host::flush_instructions(cell.start, cell.size);
        if (unwinds_) {
            detail::byte_cursor program{{cell.extra, detail::program_room(cell.size)}};
            detail::end_program(program);
        }
        detail::function_notes::destroy(std::exchange(cell.notes, nullptr));
        code_.give_back(cell);
    }

    /// `size` becomes what the function needs with its veneers.
    detail::link_outcome link(const compiled& function, const detail::heap_cell& cell,
                              std::size_t& size) {
        if (function.relocations.empty()) return {};
        detail::function_linker linker(format_, function, {pages_.writable(cell.start), cell.size},
                                       cell.start);
        const detail::link_outcome outcome =
            linker.link([this](std::uint32_t symbol) { return place_of(symbol); });
        if (linker.size() > size) size = linker.size();
        return outcome;
    }

    detail::symbol_place place_of(std::uint32_t symbol) {
        detail::jit_symbol* const it = symbols_.find(symbol);
        if (it == nullptr) {
            const std::string_view routine = format_.routine_name(symbol);
            if (routine.empty()) return {link_error::unknown_symbol};
            const void* const found = detail::host::find_routine(routine);
            return {found != nullptr ? link_error::none : link_error::undefined_symbol, found,
                    found};
        }
        if (it->body != nullptr) return {{}, address_of_defined(*it), it->body->start};
        if (it->state == kind::declared && it->stub == nullptr) {
            if (format_.jump_stub.empty()) return {link_error::undefined_symbol};
            const std::size_t size = detail::veneer_bytes(format_);
            it->stub = take_code(size);
            if (it->stub == nullptr) return {link_error::out_of_memory};
            detail::write_veneer(
                pages_.writable(it->stub->start), format_,
                reinterpret_cast<std::uintptr_t>(&detail::host::stop_at_undefined_function));
            make_runnable(*it->stub, symbol, size);
        }
        const void* const address = it->stub != nullptr ? it->stub->start : it->host_address;
        return {{}, address, address};
    }

    /// False if there is no memory. A debugger gets through a function without a frame by itself.
    [[gnu::always_inline]] bool describe(detail::heap_cell& cell, const compiled& function,
                                         std::string_view name, std::size_t program_bytes) {
        const bool is_told = tells_debugger_ && (!name.empty() || program_bytes != 0);
        if (is_told || !name.empty() || !function.marks.empty()) {
            cell.notes = detail::function_notes::make(format_, function, cell.start, name,
                                                      is_told ? program_bytes + 1 : 0);
            if (cell.notes == nullptr) return false;
        }
        if (unwinds_ && program_bytes != 0) {
            detail::byte_cursor program{{cell.extra, detail::program_room(cell.size)}};
            detail::put_cell_program(program, format_, function);
        }
        return true;
    }

    static void make_runnable(detail::heap_cell& cell, std::uint32_t symbol, std::size_t size) {
        detail::host::flush_instructions(cell.start, size);
        cell.symbol = symbol;
        __atomic_store_n(&cell.used, static_cast<std::uint32_t>(size), __ATOMIC_RELEASE);
    }

    void publish(detail::jit_symbol& it, std::uint32_t symbol, std::size_t size) {
        it.state = kind::function;
        make_runnable(*it.body, symbol, size);
        if (it.stub == nullptr) return;
        // The stub reads this as data, so no instruction changes under a thread that is in it.
        __atomic_store_n(reinterpret_cast<std::byte**>(pages_.writable(it.stub->start) +
                                                       format_.jump_stub.size()),
                         it.body->start, __ATOMIC_RELEASE);
    }

    void print_perf_line(std::FILE* file, const detail::heap_cell& cell) const {
        const detail::heap_cell* const body = symbols_.find(cell.symbol)->body;
        const bool has_name =
            body != nullptr && body->notes != nullptr && !body->notes->name.empty();
        std::fprintf(file, "%zx %x ", reinterpret_cast<std::uintptr_t>(cell.start), cell.used);
        for (const char each : has_name ? body->notes->name : detail::unnamed_function)
            std::fputc(each == '\n' ? ' ' : each, file);
        std::fputc('\n', file);
    }

    bool unwinds_;
    bool tells_debugger_;
    detail::host::code_pages pages_;
    detail::symbol_table symbols_;
    detail::slab_heap code_;
    detail::slab_heap data_;
};

} // namespace ctisel::inline v1
