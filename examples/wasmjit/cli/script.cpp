#include "cli/script.hpp"

#include "cli/files.hpp"
#include "cli/values.hpp"
#include "runtime/traps.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

namespace wasmjit {
namespace {

using nlohmann::json;

[[noreturn]] void fail(const std::string& why) { throw std::runtime_error(why); }

const json& member_of(const json& object, const std::string& key, json::value_t kind) {
    const auto found = object.find(key);
    if (found == object.end() || found->type() != kind)
        fail('"' + key + "\" is missing, or is no " + json(kind).type_name());
    return *found;
}

const std::string& text_of(const json& object, const char* key) {
    return member_of(object, key, json::value_t::string).get_ref<const std::string&>();
}

const std::vector<json>& list_of(const json& object, const char* key) {
    return member_of(object, key, json::value_t::array).get_ref<const json::array_t&>();
}

json read_script(const std::string& path) {
    const std::vector<std::uint8_t> bytes = read_file(path);
    if (is_text_format(bytes)) fail("this is the text format; convert it with wast2json");
    try {
        return json::parse(std::string(bytes.begin(), bytes.end()));
    } catch (const json::exception& error) {
        const std::string cause = error.what(); // It starts with the library's code, in brackets.
        fail("malformed JSON:" + cause.substr(cause.find(']') + 1));
    }
}

type_id type_of(const json& described) {
    const std::string& name = text_of(described, "type");
    for (const type_id each : {type_id::i32, type_id::i64, type_id::f32, type_id::f64})
        if (name_of(each) == name) return each;
    fail("unsupported type " + name);
}

bool is_narrow(type_id type) { return type == type_id::i32 || type == type_id::f32; }

/// Scripts give a value of any type as its bits in decimal.
typed_value value_of(const json& described) {
    const type_id type = type_of(described);
    const type_id container = is_narrow(type) ? type_id::i32 : type_id::i64;
    return {type, parse_value(container, text_of(described, "value")).bits};
}

bool matches(const typed_value& actual, const json& expected) {
    const std::string& text = text_of(expected, "value");
    if (!text.starts_with("nan:")) return actual == value_of(expected);
    if (actual.type != type_of(expected) || !name_of(actual.type).starts_with('f')) return false;

    const std::uint64_t quiet_nan = is_narrow(actual.type) ? 0x7fc00000 : 0x7ff8000000000000;
    const std::uint64_t magnitude = actual.bits & (quiet_nan | (quiet_nan - 1));
    if (text == "nan:canonical") return magnitude == quiet_nan;
    return text == "nan:arithmetic" && magnitude >= quiet_nan;
}

/// Later versions of the specification put an index after some messages.
void expect_trap(const json& command, const auto& action) {
    const std::string& expected = text_of(command, "text");
    try {
        action();
    } catch (const trap& caught) {
        const std::string actual = caught.what();
        if (actual.starts_with(expected) || expected.starts_with(actual + " ")) return;
        fail("expected the trap \"" + expected + "\", got \"" + actual + '"');
    }
    fail("expected the trap \"" + expected + "\", got none");
}

template <class Error>
void expect_refusal(const json& command, const auto& action) {
    try {
        action();
    } catch (const Error&) {
        return;
    }
    fail("accepted a module despite \"" + text_of(command, "text") + '"');
}

class script_runner {
public:
    script_runner(const std::string& path, const compile_options& options, std::uint32_t repeat,
                  std::ostream& out)
        : path_(path), options_(options), repeat_(repeat), out_(out),
          host_(spectest_functions(out)) {}

    script_outcome run(const std::vector<json>& commands) {
        for (const json& command : commands) {
            std::string line = "?";
            try {
                if (const auto place = command.find("line"); place != command.end())
                    line = place->is_number() ? place->dump() : text_of(command, "line");
                if (command.value("module_type", "") == "text") {
                    ++outcome_.skipped;
                    continue;
                }
                run_command(command);
                ++outcome_.passed;
            } catch (const std::exception& error) {
                ++outcome_.failed;
                out_ << one_line(path_.string() + ": line " + line + ": " + error.what()) << '\n';
            }
        }
        return outcome_;
    }

private:
    struct live_module {
        live_module(module_file source, std::span<const host_function> host)
            : file(std::move(source)), running(file.compiled, host) {}

        module_file file;
        instance running;
    };

    void run_command(const json& command) {
        const std::string& type = text_of(command, "type");
        if (type == "module")
            define(command);
        else if (type == "action")
            perform(command.at("action"));
        else if (type == "assert_return")
            check_results(command);
        else if (type == "assert_trap" || type == "assert_exhaustion")
            expect_trap(command, [&] { perform(command.at("action")); });
        else if (type == "assert_invalid" || type == "assert_malformed")
            expect_refusal<module_error>(command, [&] { load(command); });
        else if (type == "assert_unlinkable")
            expect_refusal<link_error>(command, [&] { instantiate(load(command)); });
        else if (type == "assert_uninstantiable")
            expect_trap(command, [&] { instantiate(load(command)); });
        else
            fail("unsupported command " + type);
    }

    module_file load(const json& command) const {
        return {path_.parent_path() / text_of(command, "filename"), options_, repeat_};
    }

    std::shared_ptr<live_module> instantiate(module_file file) const {
        return std::make_shared<live_module>(std::move(file), host_);
    }

    void define(const json& command) {
        // If this one fails, later commands must not pass by running its predecessor.
        modules_.erase("");
        const std::string name = command.value("name", "");
        modules_.erase(name);

        const std::shared_ptr<live_module> defined = instantiate(load(command));
        modules_[""] = defined;
        modules_[name] = defined;
        outcome_.counts += defined->file.compiled.counts;
    }

    value_list perform(const json& action) {
        const auto found = modules_.find(action.value("module", ""));
        if (found == modules_.end()) fail("there is no module to act on");
        instance& subject = found->second->running;

        const std::string& type = text_of(action, "type");
        if (type == "get") return {subject.global(text_of(action, "field"))};
        if (type != "invoke") fail("unsupported action " + type);
        value_list arguments;
        for (const json& each : list_of(action, "args")) arguments.push_back(value_of(each));
        return subject.invoke(text_of(action, "field"), arguments);
    }

    void check_results(const json& command) {
        const value_list actual = perform(command.at("action"));
        const std::vector<json>& expected = list_of(command, "expected");
        if (std::ranges::equal(actual, expected, matches)) return;

        std::ostringstream message;
        message << text_of(command.at("action"), "field") << " gave [";
        for (const typed_value& each : actual)
            message << ' ' << name_of(each.type) << ':' << each.bits;
        message << " ], expected [";
        for (const json& each : expected)
            message << ' ' << text_of(each, "type") << ':' << text_of(each, "value");
        fail(message.str() + " ]");
    }

    std::filesystem::path path_;
    const compile_options& options_;
    std::uint32_t repeat_;
    std::ostream& out_;
    std::vector<host_function> host_;
    /// By name. The latest is also under the empty name.
    std::map<std::string, std::shared_ptr<live_module>> modules_;
    script_outcome outcome_;
};

} // namespace

script_outcome run_script(const std::string& path, const compile_options& options,
                          std::uint32_t repeat, std::ostream& out) {
    const json script = read_script(path);
    script_outcome outcome;
    on_guarded_stack([&] {
        outcome = script_runner(path, options, repeat, out).run(list_of(script, "commands"));
    });
    return outcome;
}

} // namespace wasmjit
