#include "cli/values.hpp"

#include <bit>
#include <charconv>
#include <ostream>

namespace wasmjit {
namespace {

template <class Number>
std::optional<Number> read_whole(std::string_view text, auto... base) {
    Number number{};
    const char* const start = std::to_address(text.begin());
    const char* const end = start + text.size();
    const auto [stop, error] = std::from_chars(start, end, number, base...);
    if (error != std::errc{} || stop != end) return {};
    return number;
}

template <class Bits>
std::optional<std::uint64_t> read_integer(std::string_view text) {
    const bool is_negative = text.starts_with('-');
    text.remove_prefix(is_negative ? 1 : 0);
    const auto magnitude =
        text.starts_with("0x") ? read_whole<Bits>(text.substr(2), 16) : read_whole<Bits>(text);
    if (!magnitude || !is_negative) return magnitude;
    if (*magnitude > std::rotr(Bits{1}, 1)) return {};
    return Bits{0} - *magnitude;
}

template <class Float, class Bits>
std::optional<std::uint64_t> read_float(std::string_view text) {
    const auto number = read_whole<Float>(text);
    if (!number) return {};
    return std::bit_cast<Bits>(*number);
}

std::optional<std::uint64_t> read_bits(type_id type, std::string_view text) {
    switch (type) {
    case type_id::i32: return read_integer<std::uint32_t>(text);
    case type_id::i64: return read_integer<std::uint64_t>(text);
    case type_id::f32: return read_float<float, std::uint32_t>(text);
    default: return read_float<double, std::uint64_t>(text);
    }
}

template <class Number>
std::string spell(auto bits) {
    char text[32];
    return {text, std::to_chars(text, std::end(text), std::bit_cast<Number>(bits)).ptr};
}

} // namespace

typed_value parse_value(type_id type, std::string_view text) {
    if (const auto bits = read_bits(type, text)) return {type, *bits};
    throw std::invalid_argument('"' + std::string(text) + "\" is not an " +
                                std::string(name_of(type)));
}

std::string to_string(const typed_value& shown) {
    switch (shown.type) {
    case type_id::i32: return spell<std::int32_t>(static_cast<std::uint32_t>(shown.bits));
    case type_id::i64: return spell<std::int64_t>(shown.bits);
    case type_id::f32: return spell<float>(static_cast<std::uint32_t>(shown.bits));
    default: return spell<double>(shown.bits);
    }
}

std::vector<host_function> spectest_functions(std::ostream& out) {
    using enum type_id;
    const auto print = [&out](instance&, const value_list& arguments) {
        for (const typed_value& each : arguments)
            out << to_string(each) << " : " << name_of(each.type) << '\n';
        return value_list{};
    };
    std::vector<host_function> functions;
    for (const std::vector<type_id>& parameters : std::vector<std::vector<type_id>>{
             {}, {i32}, {i64}, {f32}, {f64}, {i32, f32}, {f64, f64}}) {
        std::string name = "print";
        for (const type_id each : parameters) name.append("_").append(name_of(each));
        functions.push_back({"spectest", name, {parameters, {}}, print});
    }
    return functions;
}

} // namespace wasmjit
