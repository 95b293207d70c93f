// A program of our functions and of C, which runs here or under qemu.
#pragma once

#include "harness/catch.hpp"
#include "targets/common/probe.hpp"
#include "targets/random_programs/repertoire.hpp"
#include <ctisel/object.hpp>

namespace harness {

class mixed_program {
public:
    const subject& tested;
    const random_programs::repertoire offered{tested};
    /// C, in which `CHECK` ends the program with the status `current`, unless its condition holds.
    std::string declarations;
    std::string statements;

    explicit mixed_program(const subject& target)
        : tested(target), assembly_(target.isa.assembly_preamble) {}

    /// `facts` needs neither the count of registers nor the parameters.
    allocated_code allocate(const graph& ir, const std::vector<type_id>& parameters,
                            allocator_kind kind, function_info facts = {}) const {
        const selected_code selected = tested.select(ir, {.features = tested.alignment_features});
        REQUIRE(describe(selected.outcome.error) == describe(select_error::none));
        std::vector<std::uint8_t> classes;
        for (const type_id type : parameters) classes.push_back(offered.parameter_class(type));
        facts.register_count = selected.outcome.register_count;
        facts.parameters = classes;
        return tested.allocate(selected, facts, kind);
    }

    /// Its symbol 0 is `callee`.
    void add(const std::string& name, const allocated_code& function,
             const std::string& callee = {}) {
        REQUIRE(describe(function.outcome.error) == describe(allocation_error::none));
        if (tested.isa.is_bare()) return add_to_object(name, function, callee);
        std::string text = tested.print(function, ".L" + name + "_");
        for (std::size_t at = 0; (at = text.find("sym0", at)) != std::string::npos;
             at += callee.size())
            text.replace(at, 4, callee);
        assembly_ += ".globl " + name + "\n" + name + ":\n" + text;
    }

    /// Gives the exit status, which is 0 if every check held.
    int run() const {
        const work_folder folder;
        folder.write("theirs.c", R"(
            #define CAST(type, value) ((union { __typeof__(value) given; type taken; }){value}).taken
            #define CHECK(condition) require(condition, current)
            static word current = 1;
            #ifdef __x86_64__ // No call has pushed a return address.
            __attribute__((force_align_arg_pointer))
            #endif
            void _start(void);
        )" + declarations + "void _start(void) {\n" +
                                     statements + "require(0, 0); }\n");
        build(folder);
        folder.run("(" + command_for(tested.isa, "program") + "; echo $? > status)");
        return std::stoi(folder.read("status"));
    }

private:
    void add_to_object(const std::string& name, const code& function, const std::string& callee) {
        binary encoded = tested.encode(function);
        REQUIRE(encoded.outcome);
        for (relocation& each : encoded.relocations)
            if (each.symbol == 0) each.symbol = object_.declare(callee);
        object_.define(object_.declare(name),
                       compiled{.code = encoded.bytes, .relocations = encoded.relocations});
    }

    /// GCC and GNU ld take our object file. Elsewhere, Clang takes our assembly text.
    void build(const work_folder& folder) const {
        const std::string theirs = " -include '" BARE_LINUX_HEADER "' theirs.c";
        if (tested.isa.is_bare()) {
            const object_bytes ours = object_.write();
            folder.write("ours.o",
                         {reinterpret_cast<const char*>(ours.bytes.data()), ours.bytes.size()});
            folder.run(bare_gcc(tested.isa) +
                       " -O1 -ffreestanding -nostdlib -Wl,--fatal-warnings,-z,noexecstack ours.o" +
                       theirs + " -lgcc -o program");
        } else {
            folder.write("ours.s", assembly_);
            build_bare_program(folder, tested.isa, "program",
                               std::string(tested.clang_options) +
                                   " -fno-omit-frame-pointer ours.s" + theirs);
        }
    }

    object_file object_{tested.format};
    std::string assembly_;
};

} // namespace harness
