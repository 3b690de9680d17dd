#include "models/partition/hashes.hpp"

// Keys are short, so a call into the shared library would cost as much as the hash.
#define XXH_INLINE_ALL

#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <md5.h>
#include <murmurhash.h>
#include <xxhash.h>
#include <zlib.h>

#include "models/partition/hash_tag.hpp"

namespace stampede {
namespace {

const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

template <class Word, Word Basis, Word Prime>
std::uint64_t fnv1a_hash(std::string_view text) {
  Word hash = Basis;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * Prime;
  return hash;
}

std::uint64_t unseeded_xxh64(std::string_view text) { return xxh64_hash(text, 0); }

std::uint64_t murmur3_128_first_word(std::string_view text) {
  std::array<std::uint64_t, 2> words{};
  lmmh_x64_128(text.data(), static_cast<unsigned>(text.size()), 0, words.data());
  return words[0];
}

template <HashFunction Raw>
constexpr StandardHash standard(std::string_view name) {
  return {name, Raw, [](std::string_view text) { return mix(Raw(text)); }};
}

constexpr std::array kStandardHashes{
    StandardHash{"xxh3", xxh3_hash, xxh3_hash},
    standard<unseeded_xxh64>("xxh64"),
    standard<fnv1a_hash<std::uint32_t, 0x811c9dc5, 0x01000193>>("fnv1a"),
    standard<fnv1a_hash<std::uint64_t, 0xcbf29ce484222325, 0x100000001b3>>("fnv1a_64"),
    standard<md5_hash>("md5"),
    standard<crc32_hash>("crc32"),
    standard<murmur3_hash>("murmur3"),
    standard<murmur3_128_first_word>("murmur3_128"),
};

}  // namespace

std::uint64_t xxh3_hash(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::uint64_t xxh64_hash(std::string_view text, std::uint64_t seed) {
  return XXH64(text.data(), text.size(), seed);
}

std::uint64_t crc32_hash(std::string_view text) { return crc32_z(0, bytes_of(text), text.size()); }

/// This CRC is linear, so each byte adds a term that depends only on its distance from the end. The processor
/// can look those up side by side, where the usual loop waits for each step.
std::uint64_t crc16_hash(std::string_view text) {
  // Boost's own `crc_xmodem_type` is another CRC.
  const auto crc_of = [](const char* bytes, std::size_t size) {
    return boost::crc<16, 0x1021, 0, 0, false, false>(bytes, size);
  };
  constexpr std::size_t kLongest = 32;
  static const auto terms = [&] {
    std::array<std::array<std::uint16_t, 256>, kLongest> all{};
    for (std::size_t byte = 0; byte < 256; ++byte) {
      const std::array<char, kLongest> padded{static_cast<char>(byte)};
      for (std::size_t zeros = 0; zeros < kLongest; ++zeros)
        all[zeros][byte] = crc_of(padded.data(), zeros + 1);
    }
    return all;
  }();
  if (text.size() > kLongest) return crc_of(text.data(), text.size());
  std::uint64_t crc = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    crc ^= terms[text.size() - 1 - i][static_cast<unsigned char>(text[i])];
  return crc;
}

std::uint64_t murmur3_hash(std::string_view text) {
  std::uint32_t hash = 0;
  lmmh_x86_32(text.data(), static_cast<unsigned>(text.size()), 0, &hash);
  return hash;
}

// libmurmurhash has only the third generation of Appleby's hashes.
std::uint64_t murmur64a_hash(std::string_view text, std::uint64_t seed) {
  constexpr std::uint64_t kMultiplier = 0xc6a4a7935bd1e995;
  const auto fold = [](std::uint64_t word) { return word ^ (word >> 47); };
  std::uint64_t hash = seed ^ (text.size() * kMultiplier);
  while (text.size() >= 8)
    hash = (hash ^ (fold(take_word<std::uint64_t>(text) * kMultiplier) * kMultiplier)) * kMultiplier;
  if (!text.empty()) hash = (hash ^ take_word<std::uint64_t>(text)) * kMultiplier;
  return fold(fold(hash) * kMultiplier);
}

std::array<std::uint32_t, 4> md5_words(std::string_view text) {
  MD5_CTX context;
  std::array<std::uint8_t, MD5_DIGEST_LENGTH> digest{};
  MD5Init(&context);
  MD5Update(&context, bytes_of(text), text.size());
  MD5Final(digest.data(), &context);
  std::array<std::uint32_t, 4> words{};
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = boost::endian::load_little_u32(&digest[4 * i]);
  return words;
}

std::uint64_t md5_hash(std::string_view text) { return md5_words(text)[0]; }

std::uint64_t one_at_a_time_hash(std::string_view text) {
  std::uint32_t hash = 0;
  for (const char byte : text) {
    hash += sign_extended(byte);
    hash += hash << 10;
    hash ^= hash >> 6;
  }
  hash += hash << 3;
  hash ^= hash >> 11;
  hash += hash << 15;
  return hash;
}

std::vector<std::string_view> standard_hash_names() { return names_of(kStandardHashes); }

const StandardHash& standard_hash(const Options& options) {
  return row_named(kStandardHashes, "hash", options.text("hash"));
}

std::vector<OptionSpec> with_hash_options(std::vector<OptionSpec> own) {
  own.push_back(OptionSpec::choice("hash", standard_hash_names()));
  own.push_back(HashTag::option());
  return own;
}

}  // namespace stampede
