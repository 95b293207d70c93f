#include "cli/json.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace wasmjit {

class json_parser {
public:
    explicit json_parser(std::string_view text) : text_(text) {}

    json read_document() {
        json document = read_value(0);
        skip_space();
        if (at_ != text_.size()) fail("text after the document");
        return document;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw std::runtime_error("malformed JSON: " + cause + " at offset " + std::to_string(at_));
    }

    void skip_space() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }
    char next() {
        if (at_ == text_.size()) fail("unexpected end");
        return text_[at_++];
    }
    bool accept(char wanted) {
        skip_space();
        if (at_ == text_.size() || text_[at_] != wanted) return false;
        ++at_;
        return true;
    }
    void expect(char wanted) {
        if (!accept(wanted)) fail(std::string("expected '") + wanted + "'");
    }

    json read_value(int depth) {
        if (depth > json::max_nesting) fail("nested too deeply");
        if (accept('[')) return read_children(json::kind::array, ']', depth);
        if (accept('{')) return read_children(json::kind::object, '}', depth);
        json scalar;
        scalar.text_ = accept('"') ? read_rest_of_string() : read_word();
        return scalar;
    }

    json read_children(json::kind kind, char closer, int depth) {
        json parent;
        parent.kind_ = kind;
        if (accept(closer)) return parent;
        do {
            std::string key;
            if (kind == json::kind::object) {
                expect('"');
                key = read_rest_of_string();
                expect(':');
            }
            parent.children_.emplace_back(read_value(depth + 1)).key_ = std::move(key);
        } while (accept(','));
        expect(closer);
        return parent;
    }

    std::string read_word() {
        const std::string_view word =
            text_.substr(at_, text_.find_first_of(",]} \t\r\n", at_) - at_);
        const bool is_number =
            !word.empty() && word.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
        if (!is_number && word != "true" && word != "false" && word != "null")
            fail("expected a value");
        at_ += word.size();
        return std::string(word);
    }

    std::string read_rest_of_string() {
        constexpr std::string_view escapes = "\"\\/bfnrt";
        constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
        std::string contents;
        for (char each = next(); each != '"'; each = next()) {
            if (each != '\\')
                contents += each;
            else if (const char escape = next(); escape == 'u')
                append_utf8(contents, read_code_point());
            else if (const std::size_t found = escapes.find(escape); found < escapes.size())
                contents += meanings[found];
            else
                fail("unknown escape");
        }
        return contents;
    }

    std::uint32_t read_code_point() {
        const std::uint32_t first = read_code_unit();
        if (first >> 10 != 0x36) return first;
        const std::uint32_t second = next() == '\\' && next() == 'u' ? read_code_unit() : 0;
        if (second >> 10 != 0x37) fail("half a surrogate pair");
        return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
    }

    std::uint32_t read_code_unit() {
        const char digits[] = {next(), next(), next(), next()};
        std::uint32_t unit = 0;
        if (std::from_chars(digits, std::end(digits), unit, 16).ptr != std::end(digits))
            fail("expected four hexadecimal digits");
        return unit;
    }

    static void append_utf8(std::string& to, std::uint32_t point) {
        constexpr std::uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
        int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
        to += static_cast<char>(leads[following] | point >> (6 * following));
        while (following-- > 0) to += static_cast<char>(0x80 | (point >> (6 * following) & 0x3f));
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

json json::parse(std::string_view text) { return json_parser(text).read_document(); }

const std::string& json::text() const {
    if (kind_ != kind::scalar) throw std::runtime_error('"' + key_ + "\" is not a string");
    return text_;
}

const std::vector<json>& json::elements() const {
    if (kind_ != kind::array) throw std::runtime_error('"' + key_ + "\" is not an array");
    return children_;
}

const json* json::find(std::string_view key) const {
    if (kind_ != kind::object) return nullptr;
    const auto found = std::ranges::find(children_, key, &json::key_);
    return found == children_.end() ? nullptr : &*found;
}

const json& json::operator[](std::string_view key) const {
    if (const json* member = find(key)) return *member;
    throw std::runtime_error('"' + std::string(key) + "\" is missing");
}

} // namespace wasmjit
