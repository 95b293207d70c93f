#include "emulation/elf_file.hpp"

#include "emulation/platform.hpp"

#include <cstring>
#include <elf.h>

namespace wasmjit {
namespace {

template <class FileHeader, class SegmentHeader>
void write_headers(std::span<std::uint8_t> text, architecture isa, std::uint32_t entry) {
    struct {
        FileHeader file;
        SegmentHeader text, data;
    } headers{};
    static_assert(guest_layout::text + sizeof headers <= guest_layout::system_call);

    std::memcpy(headers.file.e_ident, ELFMAG, SELFMAG);
    headers.file.e_ident[EI_CLASS] = pointer_bytes(isa) == 4 ? ELFCLASS32 : ELFCLASS64;
    headers.file.e_ident[EI_DATA] = ELFDATA2LSB;
    headers.file.e_ident[EI_VERSION] = EV_CURRENT;
    headers.file.e_type = ET_EXEC;
    headers.file.e_machine = platform_of(isa).elf_machine;
    headers.file.e_version = EV_CURRENT;
    headers.file.e_entry = entry;
    headers.file.e_phoff = headers.file.e_ehsize = sizeof(FileHeader);
    headers.file.e_phentsize = sizeof(SegmentHeader);
    headers.file.e_phnum = 2;

    headers.text.p_type = headers.data.p_type = PT_LOAD;
    headers.text.p_align = headers.data.p_align = 1 << 16;
    headers.text.p_flags = PF_R | PF_X;
    headers.text.p_vaddr = guest_layout::text;
    headers.text.p_filesz = headers.text.p_memsz = static_cast<std::uint32_t>(text.size());
    headers.data.p_flags = PF_R | PF_W;
    headers.data.p_vaddr = guest_layout::message;
    headers.data.p_memsz = guest_layout::end - guest_layout::message;
    std::memcpy(text.data(), &headers, sizeof headers);
}

} // namespace

void write_elf_headers(std::span<std::uint8_t> text, architecture isa, std::uint64_t entry) {
    if (pointer_bytes(isa) == 4)
        write_headers<Elf32_Ehdr, Elf32_Phdr>(text, isa, static_cast<std::uint32_t>(entry));
    else
        write_headers<Elf64_Ehdr, Elf64_Phdr>(text, isa, static_cast<std::uint32_t>(entry));
}

} // namespace wasmjit
