// Loads and stores. An access may be split, with the lower half first, but is never widened.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

using address = value<"address">;
template <class Type> using after = add<address, lshr<add<width_of<Type>, lit<7>>, lit<3>>>;

struct load_by_halves  : standard<load<address>,
    from_halves<load<half_type, address>, load<half_type, after<half_type>>>> {};
struct store_by_halves : standard<store<address, x>, store<address, x_low>, store<after<half_type>, x_high>> {};

struct load_of_truth_value  : standard<load<i1, address>, trunc<i1, load<i8, address>>> {};
struct store_of_truth_value : standard<store<address, x>, store<address, zext<i8, x>>, types<i1>> {};

template <class Type, template <class...> class Load>
using loaded_wider = standard<load<Type, address>, narrowed<Load<wider_type, address>>>;
template <class Type, template <class...> class Store>
using stored_wider = standard<store<address, x>, Store<address, widened<x>>, types<Type>>;
template <template <class...> class Load, template <class...> class Extend, class Type>
using loaded_narrow = standard<Load<address>, Extend<load<Type, address>>>;
template <template <class...> class Store, class Type>
using stored_narrow = standard<Store<address, x>, store<address, trunc<Type, x>>>;

struct load_by_zload8   : loaded_wider<i8, zload8> {};
struct load_by_sload8   : loaded_wider<i8, sload8> {};
struct load_by_zload16  : loaded_wider<i16, zload16> {};
struct load_by_sload16  : loaded_wider<i16, sload16> {};
struct load_by_zload32  : loaded_wider<i32, zload32> {};
struct load_by_sload32  : loaded_wider<i32, sload32> {};
struct store_by_store8  : stored_wider<i8, store8> {};
struct store_by_store16 : stored_wider<i16, store16> {};
struct store_by_store32 : stored_wider<i32, store32> {};
struct zload8_by_load   : loaded_narrow<zload8, zext, i8> {};
struct sload8_by_load   : loaded_narrow<sload8, sext, i8> {};
struct zload16_by_load  : loaded_narrow<zload16, zext, i16> {};
struct sload16_by_load  : loaded_narrow<sload16, sext, i16> {};
struct zload32_by_load  : loaded_narrow<zload32, zext, i32> {};
struct sload32_by_load  : loaded_narrow<sload32, sext, i32> {};
struct store8_by_store  : stored_narrow<store8, i8> {};
struct store16_by_store : stored_narrow<store16, i16> {};
struct store32_by_store : stored_narrow<store32, i32> {};

template <template <class...> class Load, template <class...> class Extend>
using loaded_as_half = standard<Load<address>, Extend<Load<half_type, address>>>;

struct zload8_by_half  : loaded_as_half<zload8, zext> {};
struct sload8_by_half  : loaded_as_half<sload8, sext> {};
struct zload16_by_half : loaded_as_half<zload16, zext> {};
struct sload16_by_half : loaded_as_half<sload16, sext> {};
struct store8_by_half  : standard<store8<address, x>,  store8<address, x_low>> {};
struct store16_by_half : standard<store16<address, x>, store16<address, x_low>> {};

struct load_then_add  : standard<load_post_increment<address>, load<address>, after<own_type>> {};
struct store_then_add : standard<store_post_increment<address, x>, store<address, x>, after<own_type>> {};

using accesses = group<
    load_by_halves, store_by_halves, load_of_truth_value, store_of_truth_value,
    load_by_zload8, load_by_sload8, load_by_zload16, load_by_sload16, load_by_zload32, load_by_sload32,
    store_by_store8, store_by_store16, store_by_store32,
    zload8_by_load, sload8_by_load, zload16_by_load, sload16_by_load, zload32_by_load, sload32_by_load,
    store8_by_store, store16_by_store, store32_by_store, load_then_add, store_then_add,
    zload8_by_half, sload8_by_half, zload16_by_half, sload16_by_half, store8_by_half, store16_by_half>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
