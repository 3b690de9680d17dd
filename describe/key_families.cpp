#include "describe/key_families.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostFamilies = 12;
/// A key's shape is its text with this character in place of each part that differs from key to key.
constexpr char kVariable = '*';

bool is_word_character(char c) {
  return is_ascii_letter(c) || is_ascii_digit(c) || c < ' ' || c > '~' || c == kVariable || c == '$';
}

bool is_hex_letter(char c) { return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'f'; }

/// A word of letters is constant, and so is the "user" of "user123". Any other word is variable.
void append_shape_of_word(std::string_view word, std::string& shape) {
  const std::string_view letters(word.begin(), std::ranges::find_if_not(word, is_ascii_letter));
  const bool is_numbered = std::ranges::all_of(word.substr(letters.size()), is_ascii_digit);
  if (letters.size() == word.size() || (is_numbered && !std::ranges::all_of(letters, is_hex_letter)))
    shape += letters;
  // The groups of a UUID or a date together make one variable.
  if (letters.size() == word.size()) return;
  if (shape.ends_with("*-")) shape.resize(shape.size() - 2);
  shape += kVariable;
}

void write_shape(std::string_view key, std::string& shape) {
  // The number of a Redis database counts as constant text.
  shape = key.substr(0, key.size() - hashed_part(key).size());
  const std::size_t start = shape.size();
  for (key.remove_prefix(start); !key.empty();) {
    const std::string_view word(key.begin(), std::ranges::find_if_not(key, is_word_character));
    word.empty() ? shape.push_back(key.front()) : append_shape_of_word(word, shape);
    key.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
}

/// Cuts a shape to its first word, as "user:*", or to a bare variable if it has no such word.
void cut_to_first_word(std::string& shape) {
  const std::size_t mark = shape.find_first_of("*:/._|-", 1);
  const bool has_word = mark != std::string::npos && shape[0] != kVariable && shape[mark] != kVariable;
  shape.resize(has_word ? mark + 1 : 0);
  shape += kVariable;
}

/// The id takes the place of the last variable, or of the first one inside a hash tag, which alone is hashed.
std::string pattern_of(std::string shape) {
  const std::size_t tagged = shape.find(kVariable, shape.find('{'));
  const bool is_tagged = tagged != std::string::npos && tagged < shape.find('}');
  if (shape.find(kVariable) == std::string::npos) shape += ":*";
  shape.replace(is_tagged ? tagged : shape.rfind(kVariable), 1, kIdPlaceholder);
  std::ranges::replace(shape, kVariable, '0');
  return std::string(hashed_part(shape));
}

}  // namespace

KeyFamilies::KeyFamilies(std::span<const std::string> sample) {
  const std::size_t least = std::max<std::size_t>(sample.size() / 100, 2);
  std::map<std::string, std::size_t> counts;
  for (const std::string& key : sample) {
    write_shape(key, shape_);
    // A key with no variable part is one of a kind, as "user:alice" is, however popular it may be.
    if (shape_.find(kVariable) != std::string::npos) ++counts[shape_];
  }
  add_common(counts, least);
  counts.clear();
  for (const std::string& key : sample) {
    if (family_of(key) == patterns_.size()) ++counts[shape_];
  }
  add_common(counts, least);
  patterns_.emplace_back("other:" + std::string(kIdPlaceholder));
  // Workloads with one pattern would share their keys.
  for (auto pattern = patterns_.begin(); pattern != patterns_.end(); ++pattern) {
    while (std::find(patterns_.begin(), pattern, *pattern) != pattern) pattern->insert(0, "_");
  }
}

void KeyFamilies::add_common(const std::map<std::string, std::size_t>& counts, std::size_t least) {
  std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater<>(), &std::pair<std::string, std::size_t>::second);
  for (const auto& [shape, count] : ranked) {
    if (count < least || patterns_.size() == kMostFamilies) return;
    shapes_.emplace(shape, patterns_.size());
    patterns_.push_back(pattern_of(shape));
  }
}

std::size_t KeyFamilies::family_of(std::string_view key) {
  write_shape(key, shape_);
  if (const auto known = shapes_.find(shape_); known != shapes_.end()) return known->second;
  cut_to_first_word(shape_);
  const auto known = shapes_.find(shape_);
  return known != shapes_.end() ? known->second : shapes_.size();
}

}  // namespace stampede
