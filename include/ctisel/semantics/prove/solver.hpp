// Runs z3 on a script.
#pragma once

#include <cstdlib>
#include <ctisel/semantics/prove/escaping.hpp>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>

namespace ctisel::inline v1 {

class solver {
public:
    explicit solver(std::string program = "z3", unsigned seconds = 20)
        : program_(std::move(program)), seconds_(seconds) {
        std::filesystem::path parent = std::filesystem::temp_directory_path(folder_error_);
        // A relative path could look like an option.
        if (!folder_error_) parent = std::filesystem::absolute(parent, folder_error_);
        std::random_device entropy;
        while (!folder_error_ && folder_.empty()) {
            const auto place = parent / ("ctisel-" + std::to_string(entropy()));
            if (std::filesystem::create_directory(place, folder_error_)) folder_ = place;
        }
    }
    solver(const solver&) = delete;
    solver& operator=(const solver&) = delete;
    ~solver() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    /// All that the solver prints, or else why it could not be run.
    std::string run(const std::string& script) const {
        const std::string failure = write_problem(script);
        return failure.empty() ? solve_problem() : failure;
    }

    /// Why the solver cannot be used, and what to do about it. It is empty if the solver works.
    std::string failure() const {
        std::string reason = write_problem("(check-sat)\n");
        if (reason.empty() && !solve_problem().starts_with("sat"))
            reason = "cannot run " + detail::semantics::on_one_line(program_) +
                     "; install z3, or name it with --z3";
        return reason;
    }

    bool works() const { return failure().empty(); }

private:
    std::filesystem::path problem_file() const { return folder_ / "problem.smt2"; }

    /// Returns what went wrong, if anything did.
    std::string write_problem(const std::string& script) const {
        const std::string remedy = "; set TMPDIR to a folder that can be written";
        if (folder_.empty())
            return "cannot make a temporary folder: " + folder_error_.message() + remedy;
        std::ofstream file(problem_file());
        file << script;
        file.close();
        if (file) return {};
        return "cannot write the temporary file " +
               detail::semantics::on_one_line(problem_file().string()) + remedy;
    }

    std::string solve_problem() const {
        using detail::semantics::shell_word;
        const std::filesystem::path output = folder_ / "answer.txt";
        // If the shell fails, the last problem's answer must not be taken for this one's.
        std::error_code error;
        std::filesystem::remove(output, error);
        if (error) return "cannot remove a temporary file: " + error.message();
        const std::string command = shell_word(program_) + " -T:" + std::to_string(seconds_) + " " +
                                    shell_word(problem_file().string()) + " > " +
                                    shell_word(output.string()) + " 2>&1";
        // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe): the standard has no other way.
        if (std::system(command.c_str()) == -1) return "no process could be started";
        std::ostringstream answer;
        answer << std::ifstream(output).rdbuf();
        return answer.str();
    }

    std::string program_;
    unsigned seconds_;
    std::filesystem::path folder_;
    std::error_code folder_error_;
};

} // namespace ctisel::inline v1
