#include "cross/executable.hpp"

#include "cross/platform.hpp"

#include <cstring>
#include <elf.h>

namespace cross {
namespace {

template <class FileHeader, class SegmentHeader>
std::vector<std::byte> write(architecture isa, segment code, segment data, std::uint32_t entry) {
    struct {
        FileHeader file;
        SegmentHeader text, data;
    } headers{};

    std::memcpy(headers.file.e_ident, ELFMAG, SELFMAG);
    headers.file.e_ident[EI_CLASS] = pointer_bytes(isa) == 4 ? ELFCLASS32 : ELFCLASS64;
    headers.file.e_ident[EI_DATA] = ELFDATA2LSB;
    headers.file.e_ident[EI_VERSION] = EV_CURRENT;
    headers.file.e_type = ET_EXEC;
    headers.file.e_machine = platform_of(isa).elf_machine;
    headers.file.e_version = EV_CURRENT;
    headers.file.e_entry = static_cast<std::uint32_t>(callable(isa, entry));
    headers.file.e_flags = is_thumb(isa) ? EF_ARM_EABI_VER5 : 0;
    headers.file.e_phoff = headers.file.e_ehsize = sizeof(FileHeader);
    headers.file.e_phentsize = sizeof(SegmentHeader);
    headers.file.e_phnum = 2;

    std::vector<std::byte> file(sizeof headers);
    const auto add = [&](SegmentHeader& header, segment given, std::uint32_t access) {
        const auto size = static_cast<std::uint32_t>(given.bytes.size());
        if (size != 0) file.resize((file.size() / segment_alignment + 1) * segment_alignment);
        header.p_type = PT_LOAD;
        header.p_flags = access;
        header.p_align = segment_alignment;
        header.p_offset = size != 0 ? static_cast<std::uint32_t>(file.size()) : 0;
        header.p_vaddr = given.address;
        header.p_filesz = size;
        header.p_memsz = size + given.zeros;
        file.insert(file.end(), given.bytes.begin(), given.bytes.end());
    };
    add(headers.text, code, PF_R | PF_X);
    add(headers.data, data, PF_R | PF_W);
    std::memcpy(file.data(), &headers, sizeof headers);
    return file;
}

} // namespace

std::vector<std::byte> make_executable(architecture isa, segment code, segment data,
                                       std::uint32_t entry) {
    return pointer_bytes(isa) == 4 ? write<Elf32_Ehdr, Elf32_Phdr>(isa, code, data, entry)
                                   : write<Elf64_Ehdr, Elf64_Phdr>(isa, code, data, entry);
}

} // namespace cross
