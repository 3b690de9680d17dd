#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/mix.hpp"
#include "base/options.hpp"

namespace stampede {

/// A narrower hash fills the low bits.
using HashFunction = std::uint64_t (*)(std::string_view);

std::uint64_t xxh3_hash(std::string_view text);
std::uint64_t xxh64_hash(std::string_view text, std::uint64_t seed);
std::uint64_t crc32_hash(std::string_view text);
/// Computes the XMODEM variant, which Redis uses.
std::uint64_t crc16_hash(std::string_view text);
/// Computes the x86 32-bit variant, with seed 0.
std::uint64_t murmur3_hash(std::string_view text);
std::uint64_t murmur64a_hash(std::string_view text, std::uint64_t seed);
/// Returns the digest as four little-endian words.
std::array<std::uint32_t, 4> md5_words(std::string_view text);
/// Returns the first word of the MD5 digest.
std::uint64_t md5_hash(std::string_view text);
/// Computes Jenkins's hash as libmemcached and twemproxy do on x86-64, where `char` is signed.
std::uint64_t one_at_a_time_hash(std::string_view text);

/// Returns a byte as C code widens it where `char` is signed: 0xC3 becomes 0xFFFFFFC3.
constexpr std::uint32_t sign_extended(char byte) {
  return static_cast<std::uint32_t>(static_cast<signed char>(byte));
}

/// Returns a number's bytes, least significant first.
template <class Word>
constexpr std::array<char, sizeof(Word)> little_endian_bytes(Word word) {
  std::array<char, sizeof(Word)> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(word >> (8 * i));
  return bytes;
}

/// Takes a little-endian word from the front of the text, and pads it with zeros if the text is too short.
template <class Word>
Word take_word(std::string_view& text) {
  const std::size_t count = std::min(sizeof(Word), text.size());
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < count; ++i)
    word |= std::uint64_t{static_cast<unsigned char>(text[i])} << (8 * i);
  text.remove_prefix(count);
  return static_cast<Word>(word);
}

/// Returns another hash of the same key for each of a layout's draws, and the hash itself for the draw 0.
constexpr std::uint64_t redrawn(std::uint64_t hash, std::uint64_t draw) {
  return draw == 0 ? hash : mix(hash ^ draw);
}

/// A choice for the option `hash` of the partitioners that imitate no program.
struct StandardHash {
  std::string_view name;
  HashFunction raw;
  /// This is the same hash spread evenly over 64 bits, however narrow or weak it is.
  HashFunction spread;
};

std::vector<std::string_view> standard_hash_names();
const StandardHash& standard_hash(const Options& options);

/// Returns a partitioner's own options, followed by `hash` and `hash_tag`.
std::vector<OptionSpec> with_hash_options(std::vector<OptionSpec> own = {});

}  // namespace stampede
