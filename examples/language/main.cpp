// A small language, run by a JIT or compiled to an object file. See docs/language.md.
#include "host_compiler.hpp"
#include "translator.hpp"

#include <cstdio>
#include <ctisel/jit_runtime.hpp>
#include <ctisel/object.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

void require(const auto& result) {
    if (!result) throw std::runtime_error(std::string(describe(result.error).view()));
}

int run(const std::string& source) {
    ctisel::built_jit jit(host_compiler);
    const auto declare = [&](const std::string& name) {
        return name == "putchar" ? jit.add_host(&std::putchar) : jit.declare();
    };
    int (*entry)() = nullptr;
    const auto define = [&](std::uint32_t symbol, ctisel::function& f, const std::string& name) {
        if (name != "main") return require(jit.define(symbol, f, name));
        const auto defined = jit.define<int()>(symbol, f, name);
        require(defined);
        entry = *defined;
    };
    const language::translator program(source, {declare, define});
    for (const auto& [name, routine] : program.routines)
        if (!routine.is_defined && name != "putchar")
            throw std::runtime_error(name + " is not defined");
    if (entry == nullptr) throw std::runtime_error("main is not defined");
    return entry();
}

void write_object(const std::string& source, const char* path) {
    ctisel::object_file object(*host_compiler.format);
    const auto declare = [&](const std::string& name) { return object.declare(name); };
    const auto define = [&](std::uint32_t symbol, ctisel::function& f, const std::string&) {
        object.define(symbol, ctisel::compile(host_compiler, f, {.features = object.features()}));
    };
    const language::translator program(source, {declare, define});
    const ctisel::object_bytes written = object.write();
    require(written);
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(written.bytes.data()), std::ssize(written.bytes));
    if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + path);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2 && argc != 3) throw std::runtime_error("usage: language SOURCE [OBJECT]");
    const std::ifstream file(argv[1]);
    if (!file) throw std::runtime_error(std::string("cannot read ") + argv[1]);
    std::ostringstream source;
    source << file.rdbuf();
    if (argc == 2) return run(source.str());
    write_object(source.str(), argv[2]);
} catch (const std::exception& error) {
    std::cerr << "language: " << error.what() << '\n';
    return 2;
}
