#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace stampede {

/// Writes TOML from patterns, in which `<a|b|c>` stands for one of the three.
class Draft {
 public:
  explicit Draft(std::uint64_t seed) : dice_(seed) {}

  std::size_t below(std::size_t count) { return dice_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <class Rows>
  const auto& one_of(const Rows& rows) {
    return rows[below(rows.size())];
  }

  std::string filled(std::string pattern) {
    for (std::size_t open = 0; (open = pattern.rfind('<')) != std::string::npos;) {
      const std::size_t length = pattern.find('>', open) - open + 1;
      std::vector<std::string> choices(1);
      for (const char c : pattern.substr(open + 1, length - 2))
        c == '|' ? choices.emplace_back() : choices.back() += c;
      pattern.replace(open, length, one_of(choices));
    }
    return pattern;
  }

  void add(const std::string& pattern) { text_ += filled(pattern) + "\n"; }

  /// Adds the line to one draft in `one_of_so_many`, and returns whether it added it to this one.
  bool sometimes(std::size_t one_of_so_many, const std::string& pattern) {
    if (!one_in(one_of_so_many)) return false;
    add(pattern);
    return true;
  }

  const std::string& text() const { return text_; }

 private:
  std::mt19937_64 dice_;
  std::string text_;
};

}  // namespace stampede
