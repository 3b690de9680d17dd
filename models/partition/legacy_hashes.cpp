#include "models/partition/legacy_hashes.hpp"

#include <array>
#include <bit>

#include "models/partition/hashes.hpp"

namespace stampede {
namespace {

constexpr std::uint64_t kSpookyConstant = 0xdeadbeefdeadbeef;

std::uint64_t spooky_of_short_text(std::string_view text, std::uint64_t seed) {
  constexpr std::array kMixTurns{50, 52, 30, 41, 54, 48, 38, 37, 62, 34, 5, 36};
  constexpr std::array kEndTurns{15, 52, 26, 51, 28, 9, 47, 54, 32, 25, 63};
  std::array<std::uint64_t, 4> state{seed, seed, kSpookyConstant, kSpookyConstant};
  const auto at = [&](std::size_t i) -> std::uint64_t& { return state[i % 4]; };
  const auto absorb = [&](std::size_t first) {
    at(first) += take_word<std::uint64_t>(text);
    at(first + 1) += take_word<std::uint64_t>(text);
  };
  const std::uint64_t length = text.size();
  while (text.size() >= 16) {
    absorb(2);
    for (std::size_t i = 0; i < kMixTurns.size(); ++i)
      at(i) ^= at(i + 2) = std::rotl(at(i + 2), kMixTurns[i]) + at(i + 3);
    if (text.size() >= 16) absorb(0);
  }
  at(2) += text.empty() ? kSpookyConstant : 0;
  at(3) += (text.empty() ? kSpookyConstant : 0) + (length << 56);
  absorb(2);
  for (std::size_t i = 0; i < kEndTurns.size(); ++i) {
    at(i + 3) ^= at(i + 2);
    at(i + 3) += at(i + 2) = std::rotl(at(i + 2), kEndTurns[i]);
  }
  return state[0];
}

std::uint64_t spooky_of_long_text(std::string_view text, std::uint64_t seed) {
  constexpr std::size_t kWords = 12;
  constexpr std::array kMixTurns{11, 32, 43, 31, 17, 28, 39, 57, 55, 54, 22, 46};
  constexpr std::array kEndTurns{44, 15, 34, 21, 38, 33, 10, 13, 38, 53, 42, 54};
  std::array<std::uint64_t, kWords> state{};
  const auto at = [&](std::size_t i) -> std::uint64_t& { return state[i % kWords]; };
  for (std::size_t i = 0; i < kWords; ++i) at(i) = i % 3 == 2 ? kSpookyConstant : seed;
  while (text.size() >= 8 * kWords) {
    for (std::size_t i = 0; i < kWords; ++i) {
      at(i) += take_word<std::uint64_t>(text);
      at(i + 2) ^= at(i + 10);
      at(i + 11) = (at(i + 11) ^ at(i)) + at(i + 1);
      at(i) = std::rotl(at(i), kMixTurns[i]);
    }
  }
  at(kWords - 1) += std::uint64_t{text.size()} << 56;
  for (std::uint64_t& word : state) word += take_word<std::uint64_t>(text);
  for (std::size_t i = 0; i < 3 * kWords; ++i) {
    at(i + 2) ^= at(i + 11) += at(i + 1);
    at(i + 1) = std::rotl(at(i + 1), kEndTurns[i % kWords]);
  }
  return state[0];
}

}  // namespace

std::uint64_t twemproxy_murmur_hash(std::string_view text) {
  constexpr std::uint32_t kMultiplier = 0x5bd1e995;
  const auto length = static_cast<std::uint32_t>(text.size());
  std::uint32_t hash = (0xdeadbeef * length) ^ length;
  while (text.size() >= 4) {
    const std::uint32_t word = take_word<std::uint32_t>(text) * kMultiplier;
    hash = (hash * kMultiplier) ^ ((word ^ (word >> 24)) * kMultiplier);
  }
  if (!text.empty()) hash = (hash ^ take_word<std::uint32_t>(text)) * kMultiplier;
  hash = (hash ^ (hash >> 13)) * kMultiplier;
  return hash ^ (hash >> 15);
}

std::uint64_t twemproxy_hsieh_hash(std::string_view text) {
  std::uint32_t hash = 0;
  const auto stir = [&](int left, std::uint32_t more, int right) {
    hash ^= (hash << left) ^ more;
    hash += hash >> right;
  };
  while (!text.empty()) {
    const std::size_t left = text.size();
    hash += take_word<std::uint16_t>(text);
    if (left <= 2) {
      stir(left == 2 ? 11 : 10, 0, left == 2 ? 17 : 1);
    } else {
      const std::uint32_t more = left == 3 ? sign_extended(text[0]) << 18 : 0;
      const std::uint32_t next = take_word<std::uint16_t>(text);
      stir(16, left == 3 ? more : next << 11, 11);
    }
  }
  stir(3, 0, 5);
  stir(4, 0, 17);
  stir(25, 0, 6);
  return hash;
}

std::uint64_t twemproxy_jenkins_hash(std::string_view text) {
  constexpr std::array kMixTurns{4, 6, 8, 16, 19, 4};
  constexpr std::array kEndTurns{14, 11, 25, 16, 4, 14, 24};
  std::array<std::uint32_t, 3> state{};
  state.fill(0xdeadbeef + static_cast<std::uint32_t>(text.size()) + 13);
  const auto at = [&](std::size_t i) -> std::uint32_t& { return state[i % 3]; };
  if (text.empty()) return at(2);
  while (true) {
    for (std::uint32_t& word : state) word += take_word<std::uint32_t>(text);
    if (text.empty()) break;
    for (std::size_t i = 0; i < kMixTurns.size(); ++i) {
      at(i) = (at(i) - at(i + 2)) ^ std::rotl(at(i + 2), kMixTurns[i]);
      at(i + 2) += at(i + 1);
    }
  }
  for (std::size_t i = 0; i < kEndTurns.size(); ++i)
    at(i + 2) = (at(i + 2) ^ at(i + 1)) - std::rotl(at(i + 1), kEndTurns[i]);
  return at(2);
}

std::uint32_t spooky_hash(std::string_view text, std::uint32_t seed) {
  constexpr std::size_t kShortestLongText = 192;
  return static_cast<std::uint32_t>(text.size() < kShortestLongText ? spooky_of_short_text(text, seed)
                                                                    : spooky_of_long_text(text, seed));
}

}  // namespace stampede
