// An object file with every kind of symbol and reference, which GNU ld and lld link with Clang's
// code: statically, into a PIE and into a shared library.
#include "harness/catch.hpp"
#include "targets/common/probe.hpp"
#include "targets/random_programs/repertoire.hpp"
#include <ctisel/object.hpp>

namespace harness::object_files_test {
namespace {

using id = operation_id;
constexpr type_id int32 = type_id::i32, int64 = type_id::i64, float64 = type_id::f64;

class sample_object {
public:
    sample_object(const subject& tested, allocator_kind allocator)
        : tested_(tested), allocator_(allocator), offered_(tested), object_(tested.format) {
        add_data();
        add_call_out();
        add_small_functions();
    }

    std::string bytes() const {
        const object_bytes written = object_.write();
        INFO(describe(written.error.linking) << ' ' << object_.name_of(written.error.symbol));
        REQUIRE(written);
        return {reinterpret_cast<const char*>(written.bytes.data()), written.bytes.size()};
    }

private:
    dag_value make(id operation, type_id type, std::initializer_list<dag_value> operands) {
        return ir_.add(operation, type, std::span(operands));
    }
    dag_value number(std::int64_t value, type_id type = int32) {
        return ir_.leaf(id::constant, type, value);
    }
    dag_value address(std::uint32_t symbol, std::int64_t offset = 0) {
        const dag_value start = ir_.leaf(id::symbol, offered_.pointer, symbol);
        if (offset == 0) return start;
        return make(id::add, offered_.pointer, {start, number(offset, offered_.pointer)});
    }
    dag_value address(std::string_view name, std::int64_t offset = 0) {
        return address(object_.declare(name), offset);
    }
    void ret(dag_value result) { make(id::ret, type_id::none, {result}); }

    void jump_out(dag_value passed) {
        if (!tested_.has_tail_calls())
            return ret(make(id::call, int32, {address("outside"), passed}));
        make(id::tail_call, type_id::none, {address("outside"), passed});
    }

    void add_data() {
        constexpr std::int32_t seven[] = {7};
        object_.define(object_.declare("counter"), {.bytes = std::as_bytes(std::span(seven))});
        const std::uint32_t letters = object_.declare("letters");
        object_.define(letters, {data_section::read_only, std::as_bytes(std::span("abc")), 0, 1});
        object_.define(object_.declare("padding", linkage::local),
                       {data_section::zeroed, {}, 3, 1});
        object_.define(object_.declare("zeros"), {data_section::zeroed, {}, 100000, 64});
        const std::uint64_t word = tested_.format.pointer_bytes;
        const data_pointer addresses[] = {
            {0, object_.declare("outside")}, {word, letters, 2}, {2 * word, twice_}};
        object_.define(object_.declare("table"),
                       {data_section::read_only, {}, 3 * word, 8, addresses});
    }

    /// Its calls come after one epilogue. It saves registers of both kinds, and probes its frame.
    void add_call_out() {
        const dag_value x = ir_.leaf(id::argument, int32, 0);
        const dag_value y = ir_.leaf(id::argument, float64, 1);
        const std::uint32_t early = ir_.new_block(), late = ir_.new_block();
        make(id::branch, type_id::none,
             {make(id::ne, type_id::i1, {x, number(0)}), ir_.label(late)});
        make(id::jump, type_id::none, {ir_.label(early)});
        ir_.begin_block(early);
        ret(number(-1));
        ir_.begin_block(late);
        const dag_value slot = ir_.leaf(id::frame_slot, offered_.pointer, 0);
        std::vector<dag_value> kept;
        for (int i = 0; i < 6; ++i) {
            kept.push_back(make(id::add, int32, {x, number(i)}));
            make(id::store, type_id::none, {slot, kept.back()});
        }
        const dag_value doubled = make(id::fadd, float64, {y, y});
        make(id::store, type_id::none, {slot, doubled});
        make(id::store, type_id::none, {slot, x});
        dag_value sum = make(id::call, int32, {address(twice_), x});
        sum = make(id::call, int32, {address("outside"), sum});
        kept.insert(kept.end(), {make(id::load, int32, {slot}), make(id::float_to_sint, int32, {y}),
                                 make(id::float_to_sint, int32, {doubled})});
        for (const dag_value each : kept) sum = make(id::add, int32, {sum, each});
        ret(sum);
        define(object_.declare("call_out"), {int32, float64}, 9000);
    }

    void add_small_functions() {
        const dag_value x = ir_.leaf(id::argument, int32, 0);
        ret(make(id::add, int32, {x, x}));
        define(twice_, {int32});
        ret(address("variable", 12));
        define("address_in_variable");
        ret(make(id::load, int32, {address("variable", 8)}));
        define("read_variable");
        ret(address("outside"));
        define("address_of_outside");
        ret(address("call_out"));
        define("address_of_call_out");
        ret(address(object_.declare("missing", linkage::weak)));
        define("address_of_missing");

        const std::uint32_t steps = object_.declare("steps", linkage::hidden);
        constexpr std::int32_t values[] = {9, 9, 1};
        object_.define(steps, {data_section::read_only, std::as_bytes(std::span(values))});
        const dag_value counter = address("counter");
        // The `bit_or` keeps the offset from being folded into the load.
        const dag_value step =
            make(id::load, int32,
                 {make(id::bit_or, offered_.pointer, {address(steps, 8), address(steps, 8)})});
        make(id::store, type_id::none,
             {counter, make(id::add, int32, {make(id::load, int32, {counter}), step})});
        make(id::ret, type_id::none, {});
        define("bump");

        const dag_value passed = ir_.leaf(id::argument, int32, 0);
        jump_out(passed);
        define(object_.declare("jump_out"), {int32});

        const std::uint32_t replaceable = object_.declare("replaceable", linkage::weak);
        ret(number(1));
        define(replaceable);
        ret(make(id::call, int32, {address(replaceable)}));
        define("call_replaceable");
        ret(make(id::urem, int64,
                 {ir_.leaf(id::argument, int64, 0), ir_.leaf(id::argument, int64, 1)}));
        define(object_.declare("modulo"), {int64, int64});
        jump_out(ir_.leaf(id::argument, int32, 0));
        define(object_.declare("jump_outside"), {int32});
        ret(make(id::atomic_compare_exchange, int64,
                 {ir_.leaf(id::argument, offered_.pointer, 0), number(0, int64),
                  ir_.leaf(id::argument, int64, 1)}));
        define(object_.declare("exchange_zero"), {offered_.pointer, int64});
    }

    void define(std::string_view name) { define(object_.declare(name)); }

    void define(std::uint32_t symbol, const std::vector<type_id>& parameters = {},
                std::uint32_t slot_bytes = 0) {
        const selected_code selected = tested_.select(ir_, {.features = object_.features()});
        INFO(object_.name_of(symbol));
        REQUIRE(selected.outcome);
        ir_.clear();
        std::vector<std::uint8_t> classes;
        for (const type_id each : parameters) classes.push_back(offered_.parameter_class(each));
        const frame_slot_shape slot{slot_bytes, 8};
        allocated_code allocated =
            tested_.allocate(selected,
                             {.register_count = selected.outcome.register_count,
                              .parameters = classes,
                              .slots = {&slot, slot_bytes == 0 ? 0U : 1U}},
                             allocator_);
        REQUIRE(allocated.outcome);
        const binary encoded = encode_with_offsets(allocated);
        REQUIRE(encoded.outcome);
        object_.define(symbol, compiled{.code = encoded.bytes,
                                        .relocations = encoded.relocations,
                                        .frame = {.events = allocated.events}});
    }

    /// A block at each event tells its offset.
    binary encode_with_offsets(allocated_code& allocated) const {
        code list;
        std::vector<std::size_t> blocks;
        for (std::uint32_t at = 0; at <= allocated.size(); ++at) {
            for (const block_start& each : allocated.blocks())
                if (each.first == at) list.begin_block(each.label);
            blocks.push_back(list.blocks().size());
            list.begin_block(allocated.outcome.label_count + at);
            if (at < allocated.size()) list.emit(allocated[at].code, allocated[at].operands);
        }
        binary encoded = tested_.encode(list);
        for (frame_event& each : allocated.events)
            each.offset = encoded.block_offsets[blocks[each.offset]];
        return encoded;
    }

    const subject& tested_;
    allocator_kind allocator_;
    random_programs::repertoire offered_;
    object_file object_;
    std::uint32_t twice_ = object_.declare("", linkage::local);
    graph ir_;
};

class linked_programs {
public:
    work_folder folder;

    explicit linked_programs(const subject& tested)
        : isa_(tested.isa), triple_(std::string(isa_.triple) + "-linux-gnu"),
          has_libc_(isa_.register_bits == 64),
          clang_("clang-19 --target=" + triple_ + " -O1 " + std::string(tested.clang_options) +
                 (isa_.first_general == "zero" ? " -mno-relax" : "") +
                 (has_libc_ ? " " : " -fno-exceptions -nostdlib ")) {
        folder.run(clang_ + "-fPIC -c '" LINKED_PROGRAM "/outside.c'");
        folder.run(clang_ + "-fPIE -c '" LINKED_PROGRAM "/main.cc' -o main_pie.o");
        folder.run(clang_ + "-fno-pic -c '" LINKED_PROGRAM "/main.cc'");
    }

    std::string gnu_linker() const {
        return isa_.register_bits == 32 ? "riscv64-linux-gnu-ld" : triple_ + "-ld";
    }

    /// A warning is an error here, and so is a relocation of the code at run time.
    void link(const std::string& linker, const std::string& arguments) const {
        folder.run(clang_ + "--ld-path=" + linker + " -Wl,--fatal-warnings,-z,text " + arguments +
                   (has_libc_ ? " -lstdc++" : ""));
    }

    /// Gives the line of main.cc that fails, or 0.
    int run(const std::string& program) const {
        folder.run("(LD_LIBRARY_PATH=. QEMU_LD_PREFIX=/usr/" + triple_ + " " +
                   command_for(isa_, program) + "; echo $? > status)");
        return std::stoi(folder.read("status"));
    }

    /// The dynamic linker comes with the C library.
    bool can_run_dynamic() const { return has_libc_; }

private:
    const architecture& isa_;
    std::string triple_;
    bool has_libc_;
    std::string clang_;
};

/// A system without Linux has only static programs, and no exceptions.
void link_bare_program(const subject& tested) {
    INFO(tested.name);
    const work_folder folder;
    const std::string gcc = bare_gcc(tested.isa) + " -O1 -fno-exceptions -nostdlib ";
    folder.write("ours.o", sample_object(tested, allocator_kind::thorough).bytes());
    folder.run(gcc + "-c '" LINKED_PROGRAM "/outside.c' '" LINKED_PROGRAM "/main.cc'");
    for (const char* linker : {"arm-none-eabi-ld", "ld.lld-19"}) {
        folder.run(linker +
                   (" --fatal-warnings -z noexecstack main.o ours.o outside.o" +
                    bare_libraries(tested.isa)) +
                   " -o static");
        folder.run("(" + command_for(tested.isa, "static") + "; echo $? > status)");
        CHECK(std::stoi(folder.read("status")) == 0);
    }
    // The attributes tell the linker how floats are passed.
    const bool is_hard = tested.isa.bare_options.ends_with("hard");
    folder.run("arm-none-eabi-gcc -mcpu=cortex-m7 -c '" LINKED_PROGRAM
               "/outside.c' -o other.o -mfloat-abi=" +
               std::string(is_hard ? "soft" : "hard"));
    folder.run("(! arm-none-eabi-ld -r other.o ours.o -o mixed.o 2> refusal)");
    CHECK(folder.read("refusal").find("VFP register arguments") != std::string::npos);
}

} // namespace

TEST_CASE("an object links with Clang's code, and exceptions pass through it", "[.linkers]") {
    for (const subject& tested : subjects()) {
        if (tested.isa.is_bare()) {
            link_bare_program(tested);
            continue;
        }
        const linked_programs programs(tested);
        for (const bool is_gnu : {true, false}) {
            const std::string linker = is_gnu ? programs.gnu_linker() : "ld.lld-19";
            INFO(tested.name << " with " << linker);
            const auto allocator = is_gnu ? allocator_kind::thorough : allocator_kind::quick;
            programs.folder.write("ours.o", sample_object(tested, allocator).bytes());

            programs.link(linker, "-static main.o ours.o outside.o -o static");
            CHECK(programs.run("static") == 0);
            programs.link(linker, "-shared outside.o -o liboutside.so");
            programs.link(linker, "-pie main_pie.o ours.o -L. -loutside -o pie");
            programs.link(linker, "-shared ours.o -L. -loutside -o libours.so");
            programs.link(linker, "-no-pie main.o -L. -lours -loutside -o shared");
            if (!programs.can_run_dynamic()) continue;
            CHECK(programs.run("pie") == 0);
            CHECK(programs.run("shared") == 0);
        }

        programs.folder.run("llvm-readelf-19 --all ours.o > listing");
        CHECK(programs.folder.read("errors").empty());
        CHECK(programs.folder.read("listing").find(".note.GNU-stack") != std::string::npos);
        programs.folder.run("llvm-dwarfdump-19 --eh-frame ours.o > frames");
        CHECK(programs.folder.read("errors").empty());
        CHECK(programs.folder.read("frames").find("DW_CFA_restore_state") != std::string::npos);
    }
}

} // namespace harness::object_files_test
