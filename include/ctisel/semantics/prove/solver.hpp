// Runs z3 on a script.
#pragma once

#include <cstdlib>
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
        std::random_device entropy;
        std::error_code error;
        while (!error && folder_.empty()) {
            const auto place = std::filesystem::temp_directory_path(error) /
                               ("ctisel-" + std::to_string(entropy()));
            if (!error && std::filesystem::create_directory(place, error)) folder_ = place;
        }
    }
    solver(const solver&) = delete;
    solver& operator=(const solver&) = delete;
    ~solver() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    /// All that the solver prints, or the shell's complaint if it cannot be run.
    std::string run(const std::string& script) const {
        if (folder_.empty()) return "no temporary folder could be made";
        const std::filesystem::path input = folder_ / "problem.smt2";
        const std::filesystem::path output = folder_ / "answer.txt";
        std::ofstream(input) << script;
        const std::string command = quoted(program_) + " -T:" + std::to_string(seconds_) + " " +
                                    quoted(input.string()) + " > " + quoted(output.string()) +
                                    " 2>&1";
        // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe): the standard has no other way.
        if (std::system(command.c_str()) == -1) return "no process could be started";
        std::ostringstream answer;
        answer << std::ifstream(output).rdbuf();
        return answer.str();
    }

    bool works() const { return run("(check-sat)\n").starts_with("sat"); }

private:
    static std::string quoted(const std::string& word) {
        std::string safe = "'";
        for (const char c : word) safe += c == '\'' ? std::string("'\\''") : std::string(1, c);
        return safe + "'";
    }

    std::string program_;
    unsigned seconds_;
    std::filesystem::path folder_;
};

} // namespace ctisel::inline v1
