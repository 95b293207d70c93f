// The JIT among the rest of a process: pages, threads, `fork`, unwinding, signals and tools.
#include "harness/catch.hpp"
#include "jit/host.hpp"
#include "targets/common/work_folder.hpp"
#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <ctime>
#include <execinfo.h>
#include <set>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>

namespace jit_test::process_test {
namespace {

using unary = int(int);

int throw_it(int x) { throw x; }

int thrown_by(unary* thrower, int x) {
    try {
        thrower(x);
    } catch (int caught) {
        return caught;
    }
    return -1;
}

pid_t start_child(const auto& body) {
    const pid_t child = fork();
    if (child == 0) _exit(body());
    return child;
}

int status_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

TEST_CASE("small functions share pages, none of which is writable and executable") {
    ctisel::built_jit jit(host_compiler);
    std::set<std::uintptr_t> pages;
    pages.insert(number_of(*jit.add<unary>(calling(jit.add_host(&throw_it)))) / 4096);
    pages.insert(number_of(*jit.add<unary>(adding(0))) / 4096);
    CHECK(pages.size() == 1);
    for (int i = 0; i < 1000; ++i) pages.insert(number_of(*jit.add<unary>(adding(i))) / 4096);
    CHECK(pages.size() <= 6);

    std::ifstream maps("/proc/self/maps");
    std::set<std::string> accesses;
    for (std::string range, access, rest; maps >> range >> access && std::getline(maps, rest);)
        if (rest.find("ctisel-jit") != std::string::npos) accesses.insert(access);
    CHECK(accesses == std::set<std::string>{"r-xs", "rw-s"});
}

TEST_CASE("freed room is used again") {
    ctisel::built_jit jit(host_compiler, {.code_bytes = 1, .data_bytes = 1});
    const ctisel::owned_code code = compile(host_compiler, calling(jit.add_host(&throw_it)));
    int failures = 0;
    for (int i = 0; i < 5000; ++i) {
        const auto thrower = jit.add<unary>(code, "thrower");
        const auto plain = jit.add<unary>(adding(i));
        const auto data = jit.add_data(1000);
        failures +=
            !thrower || !plain || !data || thrown_by(*thrower, i) != i || (*plain)(1) != i + 1 ||
            std::exchange((*data)[999], std::byte{1}) != std::byte{} ||
            !jit.remove(thrower.symbol) || !jit.remove(plain.symbol) || !jit.remove(data.symbol);
    }
    CHECK(failures == 0);

    std::vector<ctisel::jit_result<unary>> added;
    while (added.emplace_back(jit.add<unary>(code))) {
    }
    CHECK(added.size() > 500);
    CHECK(added.back().error.linking == link_error::out_of_memory);
    CHECK(jit.remove(added[0].symbol));
    CHECK(!jit.remove(added[0].symbol));
    CHECK(!jit.locate(reinterpret_cast<void*>(*added[0])));
    CHECK(*jit.add<unary>(code) == *added[0]);
}

TEST_CASE("calling what is not defined stops with a message") {
    ctisel::built_jit jit(host_compiler);
    unary* const caller = *jit.add<unary>(calling(jit.declare()));
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    const int status = status_of(start_child([&] {
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        dup2(ends[1], STDERR_FILENO);
        std::signal(SIGABRT, SIG_DFL);
        return caller(1);
    }));
    close(ends[1]);
    std::string message(200, ' ');
    CHECK(read(ends[0], message.data(), message.size()) > 0);
    close(ends[0]);
    CHECK(WTERMSIG(status) == SIGABRT);
    CHECK(message.find("declared but not defined") != std::string::npos);
}

TEST_CASE("after a fork, neither process sees what the other changes") {
    ctisel::built_jit jit(host_compiler);
    const auto first = jit.add<unary>(adding(1)), second = jit.add<unary>(adding(2));
    const auto data = jit.add_data(1);
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    const pid_t child = start_child([&] {
        char go = 0;
        if (read(ends[0], &go, 1) != 1 || (*first)(0) != 1 || **data != std::byte{}) return 1;
        jit.remove(second.symbol);
        return (*jit.add<unary>(adding(20)))(0) == 20 && (*first)(0) == 1 ? 0 : 2;
    });
    jit.remove(first.symbol);
    const auto replacement = jit.add<unary>(adding(10));
    CHECK(*replacement == *first);
    **data = std::byte{1};
    CHECK(write(ends[1], "x", 1) == 1);
    CHECK(status_of(child) == 0);
    CHECK((*replacement)(0) == 10);
    CHECK((*second)(0) == 2);
    for (const int each : ends) close(each);
}

TEST_CASE("other threads run, throw through and locate code while more is added") {
    ctisel::built_jit jit(host_compiler);
    const ctisel::owned_code code = compile(host_compiler, calling(jit.add_host(&throw_it)));
    std::atomic<unary*> latest = *jit.add<unary>(code);
    std::atomic<int> runs = 0, failures = 0;
    {
        const auto run = [&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); ++runs) {
                unary* const thrower = latest;
                failures +=
                    thrown_by(thrower, 5) != 5 || !jit.locate(reinterpret_cast<void*>(thrower));
            }
        };
        const std::jthread one(run), other(run);
        for (int i = 0; i < 20000 || (runs < 2000 && i < 1000000); ++i) {
            latest = *jit.add<unary>(code);
            jit.remove(jit.add<unary>(code).symbol);
            // The next change then moves all the code to new pages.
            if (i % 5000 == 0) status_of(start_child([] { return 0; }));
        }
    }
    CHECK(runs > 0);
    CHECK(failures == 0);
}

void* trace[32];
int trace_depth = 0;
int take_trace(int x) { return trace_depth = backtrace(trace, 32), x; }

/// The call comes after an epilogue, in a frame that takes several probes.
function with_large_frame(std::uint32_t callee) {
    function f(signature<i32(i32)>);
    const auto slot = f.slot(100000, 8);
    const auto late = f.new_label();
    f.branch(f.make<op::ne>(f.parameter(0), f.constant<i32>(0)), late);
    f.ret(f.constant<i32>(0));
    f.place(late);
    f.make<op::store>(slot, f.parameter(0));
    const auto result = f.call<i32>(f.symbol(callee), f.parameter(0));
    f.ret(f.make<op::add>(result, f.make<op::load, i32>(slot)));
    return f;
}

TEST_CASE("backtrace passes through generated frames") {
    ctisel::built_jit jit(host_compiler);
    take_trace(0);
    const int own_depth = trace_depth;
    const auto inner = jit.add<unary>(with_large_frame(jit.add_host(&take_trace)), "inner");
    const auto outer = jit.add<unary>(calling(inner.symbol), "outer");
    CHECK((*outer)(1) == 3);
    std::string names;
    for (void* each : std::span(trace, static_cast<std::size_t>(trace_depth)))
        names += jit.locate(each).name;
    CHECK(names == "innerouter");
    CHECK(trace_depth == own_depth + 2);
}

TEST_CASE("adding and throwing in turn takes linear time") {
    ctisel::built_jit jit(host_compiler, {.tells_debugger = false});
    const ctisel::owned_code code = compile(host_compiler, calling(jit.add_host(&throw_it)));
    int failures = 0;
    const auto time_for = [&](int count) {
        const std::clock_t start = std::clock();
        for (int i = 0; i < count; ++i) failures += thrown_by(*jit.add<unary>(code), i) != i;
        return std::clock() - start;
    };
    const std::clock_t first_tenth = time_for(10000);
    time_for(80000);
    // If the whole were quadratic, it would be 19 times as long.
    CHECK(time_for(10000) < 5 * first_tenth);
    CHECK(failures == 0);
}

sigjmp_buf after_trap;
const ctisel::jit_runtime* trapping_jit = nullptr;
ctisel::code_location trapped_at;

TEST_CASE("a trap handler finds the function and the mark") {
    ctisel::built_jit jit(host_compiler);
    function f(signature<void(i32)>);
    const auto second = f.new_label();
    f.branch(f.make<op::ne>(f.parameter(0), f.constant<i32>(0)), second);
    f.mark(100);
    f.trap();
    f.place(second);
    f.mark(200);
    f.trap();
    const auto trapping = jit.add<void(int)>(f, "trapping");
    REQUIRE(trapping);

    struct sigaction action{}, before{};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int, siginfo_t* about, void*) {
        trapped_at = trapping_jit->locate(about->si_addr);
        siglongjmp(after_trap, 1);
    };
    trapping_jit = &jit;
    sigaction(SIGILL, &action, &before);
    const auto mark_for = [&](int argument) {
        if (sigsetjmp(after_trap, 1) == 0) (*trapping)(argument);
        return trapped_at.mark != nullptr ? trapped_at.mark->number : 0;
    };
    CHECK(mark_for(0) == 100);
    CHECK(mark_for(1) == 200);
    sigaction(SIGILL, &before, nullptr);
    CHECK(trapped_at.symbol == trapping.symbol);
    CHECK(trapped_at.name == "trapping");
    CHECK(!jit.locate(&jit));
}

TEST_CASE("a perf map lists each function") {
    ctisel::built_jit jit(host_compiler);
    const ctisel::owned_code code = compile(host_compiler, adding(1));
    const auto named = jit.add<unary>(code, "two\nlines");
    jit.remove(jit.add<unary>(code, "gone").symbol);
    REQUIRE(jit.write_perf_map());
    const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
    std::ostringstream wanted, written;
    wanted << std::hex << number_of(*named) << ' ' << code.code.size() << " two lines\n";
    written << std::ifstream(path).rdbuf();
    std::remove(path.c_str());
    CHECK(written.str() == wanted.str());
    CHECK(!jit.write_perf_map("/dev/null/nowhere"));
}

TEST_CASE("what gdb is to run", "[.debuggee]") {
    ctisel::built_jit jit(host_compiler);
    const std::uint32_t callee = jit.add_host(&take_trace);
    jit.remove(jit.add<unary>(calling(callee), "generated_and_removed").symbol);
    const auto inner = jit.add<unary>(with_large_frame(callee), "generated_inner");
    const auto unnamed = jit.add<unary>(calling(inner.symbol));
    CHECK((*jit.add<unary>(calling(unnamed.symbol), "generated_outer"))(1) == 4);
}

TEST_CASE("gdb shows the names of generated functions, and unwinds them", "[.gdb]") {
    const harness::work_folder folder;
    folder.run("gdb -batch -nx -iex 'set debuginfod enabled off'"
               " -ex 'break backtrace' -ex run -ex backtrace"
               " -ex 'info functions ^generated_' --args '" +
               std::filesystem::read_symlink("/proc/self/exe").string() + "' [debuggee] > output");
    const std::string output = folder.read("output");
    INFO(output << folder.read("errors"));
    std::size_t at = 0;
    for (const char* each : {"take_trace", " in generated_inner ()", " in unnamed_jit_function ()",
                             " in generated_outer ()", " main "}) {
        at = output.find(each, at);
        REQUIRE(at != std::string::npos);
    }
    CHECK(output.find("generated_and_removed") == std::string::npos);
}

} // namespace
} // namespace jit_test::process_test
