// A tree of named values, which prints as indented text or as JSON.
#pragma once

#include <concepts>
#include <cstddef>
#include <ctisel/inspect/escaping.hpp>
#include <ctisel/inspect/spelling.hpp>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ctisel::inline v1::detail::inspection {

class outline {
public:
    static outline record() { return {shape::record, ""}; }
    static outline sequence() { return {shape::sequence, ""}; }

    outline(std::string_view string) : outline(shape::string, string) {}
    outline(const std::string& string) : outline(shape::string, string) {}
    outline(const text& string) : outline(shape::string, string.view()) {}
    outline(std::integral auto number) : outline(shape::number, std::to_string(number)) {}

    /// Adds an element to a sequence.
    void push(outline element) { parts_.push_back(std::move(element)); }

    /// Adds a field to a record, unless the value is empty.
    outline& with(std::string_view name, outline value) {
        value.name_ = name;
        if (!value.scalar_.empty() || !value.parts_.empty()) push(std::move(value));
        return *this;
    }

    void write_json(std::ostream& out) const {
        if (!name_.empty()) out << json_string(name_) << ": ";
        if (is_scalar()) {
            out << (shape_ == shape::string ? json_string(scalar_) : scalar_);
            return;
        }
        out << (shape_ == shape::record ? '{' : '[');
        for (const outline& part : parts_) {
            if (&part != parts_.data()) out << (part.shape_ == shape::record ? ",\n" : ", ");
            part.write_json(out);
        }
        out << (shape_ == shape::record ? '}' : ']');
    }

    /// A record in a sequence is headed by its first field's value.
    void write_text(std::ostream& out, std::size_t indent = 0) const {
        for (const outline& part : parts_) {
            const bool is_heading = name_.empty() && indent != 0 && &part == parts_.data();
            if (is_heading) {
                out << std::string(indent - 2, ' ') << part.scalar_ << '\n';
            } else if (part.name_.empty()) {
                part.write_text(out, indent + 2);
            } else if (part.is_scalar() || part.parts_[0].is_scalar()) {
                out << std::string(indent, ' ') << part.name_ << ": " << part.on_one_line() << '\n';
            } else {
                out << std::string(indent, ' ') << part.name_ << ":\n";
                part.write_text(out, indent + 2);
            }
        }
    }

private:
    enum class shape : std::uint8_t { string, number, sequence, record };

    outline(shape kind, std::string_view scalar) : shape_(kind), scalar_(scalar) {}

    bool is_scalar() const { return shape_ == shape::string || shape_ == shape::number; }

    std::string on_one_line() const {
        std::string line = scalar_;
        for (const outline& part : parts_) append(line, ", ", part.scalar_);
        return line;
    }

    shape shape_;
    std::string name_;
    std::string scalar_;
    std::vector<outline> parts_;
};

} // namespace ctisel::inline v1::detail::inspection
