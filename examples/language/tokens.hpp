// Cuts source text into names, numbers and punctuation.
#pragma once

#include <cctype>
#include <stdexcept>
#include <string>
#include <string_view>

namespace language {

class tokens {
public:
    explicit tokens(std::string_view source) : rest_(source) { take(); }

    /// Empty at the end of the text.
    std::string_view peek() const { return next_; }
    bool is_number() const { return !next_.empty() && std::isdigit(byte(next_[0])) != 0; }

    std::string_view take() {
        const std::string_view taken = next_;
        for (; !rest_.empty() && std::isspace(byte(rest_[0])) != 0; rest_.remove_prefix(1))
            if (rest_[0] == '\n') ++line_;
        std::size_t length = 0;
        while (length < rest_.size() && is_in_word(rest_[length])) ++length;
        if (length == 0) length = rest_.starts_with("==") || rest_.starts_with("!=") ? 2 : 1;
        next_ = rest_.substr(0, length);
        rest_.remove_prefix(next_.size());
        return taken;
    }

    bool accept(std::string_view wanted) {
        if (next_ != wanted) return false;
        take();
        return true;
    }
    void expect(std::string_view wanted) {
        if (!accept(wanted)) fail("expected " + std::string(wanted));
    }
    std::string name() {
        if (next_.empty() || !is_in_word(next_[0]) || is_number()) fail("expected a name");
        return std::string(take());
    }

    [[noreturn]] void fail(const std::string& why) const {
        throw std::runtime_error("line " + std::to_string(line_) + ": " + why);
    }

private:
    static int byte(char letter) { return static_cast<unsigned char>(letter); }
    static bool is_in_word(char letter) { return std::isalnum(byte(letter)) != 0 || letter == '_'; }

    std::string_view rest_;
    std::string_view next_;
    unsigned line_ = 1;
};

} // namespace language
