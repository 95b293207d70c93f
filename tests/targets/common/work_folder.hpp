// A temporary folder to run other programs in.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace harness {

class work_folder {
public:
    work_folder() {
        if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot create " + path_);
    }
    work_folder(const work_folder&) = delete;
    work_folder& operator=(const work_folder&) = delete;
    ~work_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    void write(const std::string& name, std::string_view content) const {
        std::ofstream(path_ + '/' + name, std::ios::binary) << content;
    }

    std::string read(const std::string& name) const {
        std::ostringstream content;
        content << std::ifstream(path_ + '/' + name, std::ios::binary).rdbuf();
        return content.str();
    }

    /// Runs a shell command, for at most five minutes of CPU time. Throws if it fails.
    void run(const std::string& command) const {
        const std::string line = "cd '" + path_ + "' && ulimit -t 300 && " + command + " 2> errors";
        if (std::system(line.c_str()) != 0)
            throw std::runtime_error(command + " failed:\n" + read("errors").substr(0, 2000));
    }

private:
    std::string path_ = (std::filesystem::temp_directory_path() / "ctisel_XXXXXX").string();
};

} // namespace harness
