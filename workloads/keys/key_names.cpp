#include "workloads/keys/key_names.hpp"

#include <fmt/compile.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "base/table/numbers.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostDigits = 20;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Returns the text with each run of digits as one zero. Two patterns can give one text only if
/// these are equal.
std::string shape_of(std::string text) {
  std::ranges::replace_if(text, is_digit, '0');
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == '0' && b == '0'; }),
             text.end());
  return text;
}

}  // namespace

std::string_view hashed_part(std::string_view name) {
  constexpr std::string_view kOpening = "[db ";
  if (!name.starts_with(kOpening)) return name;
  const std::size_t end = name.find_first_not_of("0123456789", kOpening.size());
  const bool has_number = end != std::string_view::npos && end > kOpening.size();
  return has_number && name.substr(end).starts_with("] ") ? name.substr(end + 2) : name;
}

std::optional<std::uint32_t> database_of(std::string_view name) {
  if (hashed_part(name).size() == name.size()) return std::nullopt;
  const std::string_view opened = name.substr(0, name.find(']'));
  return parse_exactly<std::uint32_t>(opened.substr(opened.find(' ') + 1));
}

std::optional<std::uint64_t> KeyNames::Affixes::id_of(std::string_view text) const {
  if (text.size() <= prefix.size() + suffix.size() || !is_digit(text[prefix.size()])) return std::nullopt;
  if (!text.starts_with(prefix) || !text.ends_with(suffix)) return std::nullopt;
  const std::string_view digits = text.substr(prefix.size(), text.size() - prefix.size() - suffix.size());
  std::uint64_t id = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), id);
  const bool is_padded = digits.size() > 1 && digits.front() == '0';
  if (error != std::errc{} || end != digits.end() || is_padded || id > Key::kMostIds) return std::nullopt;
  return id;
}

KeyNames::Pattern KeyNames::add_pattern(std::string_view text) {
  const std::size_t split = text.find(kIdPlaceholder);
  Affixes added{std::string(text.substr(0, split)), std::string(text.substr(split + kIdPlaceholder.size()))};
  const std::string shape = shape_of(added.prefix + "0" + added.suffix);
  for (Pattern pattern = 0; pattern < patterns_.size(); ++pattern) {
    const Affixes& earlier = patterns_[pattern];
    if (earlier.prefix == added.prefix && earlier.suffix == added.suffix) return pattern;
    const bool can_meet =
        earlier.prefix.starts_with(added.prefix) || added.prefix.starts_with(earlier.prefix);
    added.overlaps = added.overlaps || (can_meet && shape == shape_of(earlier.prefix + "0" + earlier.suffix));
  }
  for (std::size_t lane = 0; lane < kBatch; ++lane)
    added.lanes += added.prefix + std::string(kMostDigits, ' ') + added.suffix;
  patterns_.push_back(std::move(added));
  return patterns_.size() - 1;
}

[[gnu::noinline]] Key KeyNames::key_by_text(Pattern pattern, std::uint64_t id) {
  return key(format_text(pattern, id));
}

Key KeyNames::key(std::string_view text) {
  for (Pattern pattern = 0; pattern < patterns_.size(); ++pattern) {
    if (const auto id = patterns_[pattern].id_of(text)) return Key::numbered(pattern, *id);
  }
  const Key key = Key::hashed(XXH3_64bits(text.data(), text.size()));
  if (Text& known = known_[key.bits()]; known.length == 0) {
    known.start = letters_.size();
    known.length = static_cast<std::uint32_t>(text.size());
    letters_ += text;
  }
  return key;
}

std::string_view KeyNames::format_text(Pattern pattern, std::uint64_t id, std::size_t lane) {
  Affixes& affixes = patterns_[pattern];
  char* const start = affixes.lanes.data() + lane * (affixes.lanes.size() / kBatch);
  char* end = fmt::format_to(start + affixes.prefix.size(), FMT_COMPILE("{}"), id);
  if (!affixes.suffix.empty()) end = std::ranges::copy(affixes.suffix, end).out;
  return {start, end};
}

std::string_view KeyNames::remembered_name(Key key) const {
  const Text* known = known_.find(key.base().bits());
  if (known == nullptr) throw std::logic_error("a key's text was swept while it was in use");
  return {letters_.data() + known->start, known->length};
}

std::string_view KeyNames::base_text(Key key, std::size_t lane) {
  return key.is_hashed() ? hashed_part(remembered_name(key)) : format_text(key.pattern(), key.id(), lane);
}

std::string KeyNames::name(Key key) {
  if (!key.is_hashed()) return std::string(text(key));
  const std::string_view whole = remembered_name(key);
  return std::string(whole.substr(0, whole.size() - hashed_part(whole).size())).append(text(key));
}

std::string_view KeyNames::text(Key key) {
  const std::string_view base = base_text(key);
  if (key.spread() == Spread::none) return base;
  const std::string number = std::to_string(key.copy_index() + 1);
  if (key.spread() == Spread::prefix) return copy_text_.assign(number).append("#").append(base);
  return copy_text_.assign(base).append("#").append(number);
}

Key KeyNames::pin(Key key) {
  if (Text* known = known_.find(key.base().bits())) known->is_pinned = true;
  return key;
}

void KeyNames::keep(Key key) {
  ++asked_to_keep_;
  if (!key.is_hashed()) return;
  if (Text* known = known_.find(key.base().bits())) known->is_kept = true;
}

void KeyNames::sweep() {
  known_.erase_if([](const auto& entry) { return !entry.value.is_kept && !entry.value.is_pinned; });
  std::size_t packed = 0;  // Entries are in the order of their letters, so letters only move down.
  for (auto& [key, known] : known_) {
    std::char_traits<char>::move(letters_.data() + packed, letters_.data() + known.start, known.length);
    known.start = std::exchange(packed, packed + known.length);
    known.is_kept = false;
  }
  letters_.resize(packed);
  // The next sweep waits for as many new keys as this one had to look at, so the cost of each is constant.
  sweep_at_ = known_.size() + std::max({kSweepAfter, known_.size(), std::exchange(asked_to_keep_, 0)});
}

}  // namespace stampede
