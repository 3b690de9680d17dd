#include "base/table/titles.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"

namespace stampede {
namespace {

/// In brackets, these words name a time's origin or zone, and not its unit.
constexpr auto kEpochWords = std::to_array<std::string_view>({"utc", "gmt", "local", "epoch", "unix"});

/// Returns the text in lower case, without the marks between words.
std::string letters_of(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (is_ascii_letter(c) || is_ascii_digit(c)) letters += ascii_lower(c);
  }
  return letters;
}

/// Returns "1 WORD" for the quantity parsers. A word with a digit, such as "5m", is not a unit, so it gives
/// the empty text, which both parsers reject.
std::string one_unit(std::string_view word) {
  return std::ranges::any_of(word, is_ascii_digit) ? "" : "1 " + std::string(word);
}

/// Bits count as a unit, so that a size in bits is refused instead of being read as bytes.
bool is_unit_word(std::string_view word) {
  const std::string letters = letters_of(word);
  return time_unit_named(word) || size_unit_named(letters) || letters.ends_with("bits") ||
         letters == "kbit" || letters == "bit";
}

/// A word also begins at the capital in "ttlMs" and "sizeKB", though not at that in "KiB".
std::string_view last_word_of(std::string_view text) {
  text.remove_prefix(text.find_last_of(" \t_-,./") + 1);
  const auto is_capital = [](char c) { return c != ascii_lower(c); };
  for (std::size_t end = text.size(); end > 3; --end) {
    if (is_capital(text[end - 2]) && !is_capital(text[end - 3])) return text.substr(end - 2);
  }
  return text;
}

/// Finds the "ms" of "ms since start", but not the "min" of "last 5 min". A remark without a unit
/// is returned whole.
std::string_view unit_in_remark(std::string_view remark) {
  for (std::string_view rest = remark; !rest.empty() && !is_ascii_digit(rest.front());) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" ,_"));
    if (is_unit_word(word)) return word;
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return std::ranges::count(kEpochWords, letters_of(remark)) > 0 ? "" : remark;
}

}  // namespace

std::string canonical_title(std::string_view title) {
  std::string canonical;
  bool after_gap = false;
  for (const char c : title) {
    const bool is_gap = std::string_view(" \t_-#@()[]").find(c) != std::string_view::npos;
    if (!is_gap && after_gap && !canonical.empty()) canonical += '_';
    if (!is_gap) canonical += ascii_lower(c);
    after_gap = is_gap;
  }
  return canonical;
}

Title::Title(std::string_view text) : subject(unpadded(text)) {
  const std::size_t bracket = subject.find_last_of("([");
  is_bracketed = bracket != std::string_view::npos && (subject.ends_with(')') || subject.ends_with(']'));
  if (is_bracketed) {
    unit = unit_in_remark(unpadded(subject.substr(bracket + 1, subject.size() - bracket - 2)));
    subject = subject.substr(0, bracket);
  } else if (const std::string_view word = last_word_of(subject); subject.size() > 1 && is_unit_word(word)) {
    unit = word;
    subject.remove_suffix(word.size());
  }
}

bool Title::is_about(std::span<const std::string_view> names) const {
  const std::string letters = letters_of(subject);
  return std::ranges::any_of(names, [&](std::string_view name) {
    return letters == letters_of(name) || (!unit.empty() && letters == letters_of(name) + "in");
  });
}

std::optional<Duration> time_unit_named(std::string_view word) { return parse_duration(one_unit(word)); }

std::optional<Bytes> size_unit_named(std::string_view word) { return parse_bytes(one_unit(word)); }

}  // namespace stampede
