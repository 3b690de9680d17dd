#include "scenario/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "base/table/numbers.hpp"
#include "base/wording.hpp"
#include "scenario/document.hpp"

namespace stampede {
namespace {

std::string in_lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

void hold(ResolvedValue& resolved, std::string_view toml) {
  resolved.own = toml::parse(fmt::format("value = {}", toml));
  resolved.node = resolved.own.get("value");
}

/// Says which other tables have this key, because a line under the wrong heading is an easy mistake in TOML.
std::string other_home_of(std::string_view key) {
  std::vector<std::string> homes;
  for (const std::string_view table : {"scenario", "workload", "clients", "users", "cache", "database"}) {
    if (std::ranges::count(keys_of(table), key, &KeySpec::name) == 0) continue;
    homes.push_back(table == "scenario"
                        ? "at the top of the file, above every table"
                        : fmt::format(fmt::runtime(table == "workload" ? "in [[{}]]" : "in [{}]"), table));
  }
  return fmt::format("{}", fmt::join(homes, " or "));
}

/// Converts an amount in bits, such as "10Gb", "10Gbit" or "10Gbps", to bytes: "1.25GB".
std::optional<std::string> bits_as_bytes(std::string_view text) {
  const std::size_t unit_at = text.find_first_not_of("0123456789.");
  const std::size_t bits_at = text.find('b');
  if (bits_at == std::string_view::npos) return std::nullopt;
  const auto bits = parse_exactly<double>(text.substr(0, unit_at));
  const std::string bytes =
      fmt::format("{}{}B", bits.value_or(NAN) / 8, text.substr(unit_at, bits_at - unit_at));
  return parse_bytes(bytes) ? std::optional(bytes) : std::nullopt;
}

}  // namespace

std::vector<KeySpec> keys_of(std::string_view spec) {
  static const std::vector<TableSpec> tables = scenario_schema();
  return row_named(tables, "table", spec).keys;
}

Field::Field(ResolvedValue& resolved, std::string path, const Origin& parent, std::span<const Preset> presets)
    : resolved_(&resolved),
      path_(std::move(path)),
      origin_(resolved.origin.value_or(origin_of(*resolved.node, parent))),
      presets_(presets) {
  resolved.origin = origin_;
}

void Field::fail(std::string_view why) const {
  throw InputError(origin_, path_.empty() ? std::string(why) : fmt::format("{}: {}", path_, why));
}

void Field::want(std::string_view wanted) const {
  constexpr std::size_t kLongestShown = 80;
  const std::string found = to_toml(node());
  throw InputError(origin_, fmt::format("{} is {}{}; wanted {}", path_, found.substr(0, kLongestShown),
                                        found.size() > kLongestShown ? "..." : "", wanted));
}

bool Field::is_quoted_number() const {
  std::string digits = node().value_exact<std::string>().value_or("");
  std::erase(digits, '_');
  return is_finite_number(digits);
}

std::optional<std::string> Field::numeral() const {
  if (is_number()) return to_toml(node());
  return is_quoted_number() ? std::optional(any_text()) : std::nullopt;
}

bool Field::flag() const {
  if (!node().is_boolean()) want(is_text() ? "true or false, without quotes" : "true or false");
  return node().as_boolean()->get();
}

std::int64_t Field::count(std::int64_t least, std::int64_t most) const {
  if (is_quoted_number()) want("a number without quotes");
  std::optional<std::int64_t> value = node().value_exact<std::int64_t>();
  if (const auto real = node().value_exact<double>();
      real && std::abs(*real) < 0x1p62 && *real == std::floor(*real)) {
    value = static_cast<std::int64_t>(*real);  // This accepts a count such as 1e6.
  }
  if (value && *value >= least && *value <= most) return *value;
  want(fmt::format("a whole number from {} to {}", grouped(static_cast<double>(least)),
                   grouped(static_cast<double>(most))));
}

double Field::number(double least, double most) const {
  if (is_quoted_number()) want("a number without quotes");
  const auto whole = node().value_exact<std::int64_t>();
  const auto value = whole ? std::optional(static_cast<double>(*whole)) : node().value_exact<double>();
  if (value && *value >= least && *value <= most) return *value;
  want(fmt::format("a number from {} to {}", rounded(least), rounded(most)));
}

std::string Field::text() const {
  if (any_text().empty()) want("some text");
  return any_text();
}

std::string Field::any_text() const {
  constexpr std::size_t kLongestText = 1 << 17;
  if (!is_text()) want("some text, in quotes");
  if (node().as_string()->get().size() > kLongestText) want("at most 128 KiB of text");
  return node().as_string()->get();
}

std::size_t Field::choice(std::string_view what, std::span<const std::string_view> words) const {
  if (!is_text()) want(fmt::format("one of \"{}\"", fmt::join(words, "\", \"")));
  const std::string& given = node().as_string()->get();
  const auto found = std::ranges::find(words, in_lower_case(given),
                                       [](std::string_view w) { return in_lower_case(std::string(w)); });
  if (found == words.end()) fail(unknown_name(what, given, words));
  return found - words.begin();
}

bool Field::is_word(std::string_view word) const { return is_text() && in_lower_case(text()) == word; }

Duration Field::time() const {
  if (const auto bare = numeral())
    want(fmt::format(R"(a time with its unit, such as "{0}s" or "{0}ms")", *bare));
  if (const auto time = is_text() ? parse_duration(node().as_string()->get()) : std::nullopt) return *time;
  want(R"(a time from 0 to ten years with its unit, such as "250us", "5ms", "1.5s", "2m" or "1h")");
}

Duration Field::positive_time() const {
  if (time() == Duration{}) want("a time above 0");
  return time();
}

Duration Field::time_or_never(bool may_be_zero) const {
  if (is_word("never")) return kNever;
  return may_be_zero ? time() : positive_time();
}

Bytes Field::size() const {
  if (const auto bare = numeral())
    want(fmt::format(R"(a size with its unit, such as "{0}B" or "{0}KiB")", *bare));
  const std::string given = node().value_exact<std::string>().value_or("");
  if (const auto size = parse_bytes(given)) return *size;
  if (const auto bytes = bits_as_bytes(given))
    want(fmt::format(R"(bytes, with a capital B: a small b is bits, and that many bits are "{}")", *bytes));
  want(R"(a size with its unit, such as "512B", "64KiB" or "4GiB")");
}

std::vector<Field> Field::items() const {
  if (!is_list()) return {*this};
  std::vector<Field> items;
  resolved_->parts.clear();
  for (const toml::node& item : *node().as_array()) {
    items.emplace_back(resolved_->parts.emplace_back(ResolvedValue{"", &item, is_default()}),
                       fmt::format("{}.{}", path_, items.size() + 1), origin_, presets_);
  }
  return items;
}

Field Field::item(std::size_t index) const {
  if (!is_list()) return *this;
  return {*std::next(resolved_->parts.begin(), static_cast<std::ptrdiff_t>(index)),
          fmt::format("{}.{}", path_, index + 1), origin_, presets_};
}

Section Field::table(std::string_view spec) const { return table(keys_of(spec)); }

Section Field::table(std::vector<KeySpec> keys) const {
  if (!is_table()) want(fmt::format("a table, as {{ {} = ... }}", keys.empty() ? "KEY" : keys.front().name));
  return {*this, std::move(keys)};
}

Section Field::table_or(std::string_view key, std::vector<KeySpec> keys) const {
  if (is_text()) restate(fmt::format("{{ {} = {} }}", key, to_toml(node())));
  if (!is_table()) want(fmt::format("a name in quotes, or a table as {{ {} = ... }}", key));
  return {*this, std::move(keys)};
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> names;
  if (!is_table()) return names;
  for (const auto& [key, value] : *node().as_table()) names.emplace_back(key.str());
  return names;
}

void Field::restate(const std::string& toml) const {
  try {
    hold(*resolved_, toml);
  } catch (const toml::parse_error&) {
    fail("it is not UTF-8");
  }
}

Section::Section(Field whole, std::vector<KeySpec> keys) : whole_(std::move(whole)), keys_(std::move(keys)) {
  for (const auto& [key, value] : *whole_.node().as_table()) {
    if (std::ranges::count(keys_, key.str(), &KeySpec::name) > 0) continue;
    const std::string home = other_home_of(key.str());
    const std::string place = whole_.path_.empty() ? "" : whole_.path_ + ": ";
    throw InputError(
        origin_of(value, whole_.origin_),
        place + (home.empty() ? unknown_name("key", key.str(), names_of(keys_))
                              : fmt::format("unknown key {} here; it goes {}", in_quotes(key.str()), home)));
  }
}

std::string Section::path_of(std::string_view key) const {
  return whole_.path_.empty() ? std::string(key) : fmt::format("{}.{}", whole_.path_, key);
}

std::string_view Section::preset(std::string_view key) const {
  if (whole_.presets_.empty()) return {};
  const bool is_event =
      whole_.path_.starts_with("event") && std::ranges::count(keys_, "action", &KeySpec::name) > 0;
  const auto found = std::ranges::find(whole_.presets_,
                                       is_event ? fmt::format("event.{}", key) : path_of(key), &Preset::key);
  return found != whole_.presets_.end() ? found->value : "";
}

Field Section::get(std::string_view key, std::string_view fallback) const {
  std::list<ResolvedValue>& parts = whole_.resolved_->parts;
  const auto known = std::ranges::find(parts, key, &ResolvedValue::key);
  if (known != parts.end()) return {*known, path_of(key), whole_.origin_, whole_.presets_};
  const bool is_preset = !has(key) && !preset(key).empty();
  if (is_preset) fallback = preset(key);
  if (!has(key) && fallback.empty()) whole_.fail(fmt::format("`{}` is missing, and has no default", key));
  ResolvedValue& resolved = parts.emplace_back(
      ResolvedValue{std::string(key), whole_.node().as_table()->get(key), !has(key) || whole_.is_default()});
  resolved.spec = row_named(keys_, "key", key);
  resolved.is_preset = is_preset;
  if (!has(key)) hold(resolved, fallback);
  return {resolved, path_of(key), whole_.origin_, whole_.presets_};
}

Field Section::operator[](std::string_view key) const {
  return get(key, row_named(keys_, "key", key).fallback);
}

std::optional<Field> Section::find(std::string_view key) const {
  return has(key) ? std::optional((*this)[key]) : std::nullopt;
}

void Section::refuse_idle(std::string_view key, bool is_idle, std::string_view why) const {
  if (is_idle && has(key)) (*this)[key].fail(fmt::format("{}, or take this out", why));
}

void Section::finish(std::string_view context) const {
  for (const auto& [key, value] : *whole_.node().as_table()) {
    if (std::ranges::count(whole_.resolved_->parts, key.str(), &ResolvedValue::key) > 0) continue;
    throw InputError(origin_of(value, whole_.origin_),
                     fmt::format("{} does not apply to {}; take it out", path_of(key.str()), context));
  }
}

}  // namespace stampede
