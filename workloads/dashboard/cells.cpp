#include "workloads/dashboard/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/table/titles.hpp"

namespace stampede {
namespace {

struct CellUnit {
  std::string_view name;
  double factor;
};

constexpr auto kGapWords = std::to_array<std::string_view>(
    {"", "null", "nan", "undefined", "none", "n/a", "#n/a", "na", "-", "no data"});
constexpr auto kShareUnits = std::to_array<CellUnit>({{"%", 0.01}, {"percent", 0.01}, {"pct", 0.01}});
/// Grafana puts SI prefixes before any unit, and has abbreviations of its own in its unit "short".
constexpr auto kMultiples = std::to_array<CellUnit>({{"K", 1e3},
                                                     {"k", 1e3},
                                                     {"Mil", 1e6},
                                                     {"M", 1e6},
                                                     {"Bil", 1e9},
                                                     {"B", 1e9},
                                                     {"G", 1e9},
                                                     {"Tri", 1e12},
                                                     {"T", 1e12},
                                                     {"m", 1e-3},
                                                     {"\u00b5", 1e-6},
                                                     {"\u03bc", 1e-6}});
/// The name of a thing that a rate counts begins with one of these stems, or is one of the symbols below.
constexpr auto kCountedStems = std::to_array<std::string_view>(
    {"req",    "op",      "qp",   "rp",     "quer", "key",     "get",   "set",  "hit",
     "miss",   "read",    "writ", "call",   "cmd",  "command", "event", "msg",  "messag",
     "packet", "pkt",     "pps",  "trans",  "tx",   "row",     "rec",   "item", "err",
     "fail",   "timeout", "retr", "lookup", "conn", "metric",  "mutat", "kill"});
constexpr auto kCountedSymbols = std::to_array<std::string_view>({"p", "c", "q", "r", "rd", "wr", "io"});
/// The name of a rate's unit may end in one of these abbreviations.
constexpr auto kRateEndings =
    std::to_array<CellUnit>({{"qps", 1}, {"rps", 1}, {"pps", 1}, {"qpm", 1.0 / 60}, {"rpm", 1.0 / 60}});

std::string_view after_any_space(std::string_view text) {
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    if (text.starts_with(space)) text.remove_prefix(space.size());
  }
  return unpadded(text);
}

std::optional<Cell> named_unit(std::span<const CellUnit> units, std::string_view name) {
  const auto unit =
      std::ranges::find_if(units, [&](const CellUnit& u) { return equal_in_any_case(u.name, name); });
  return unit == units.end() ? std::nullopt : std::optional(Cell{unit->factor, true});
}

std::optional<Cell> latency_unit(std::string_view name) {
  const auto unit = time_unit_named(name);
  return unit ? std::optional(Cell{to_millis(*unit), true}) : std::nullopt;
}

/// A rate is known by how its name ends: `req/s`, `ops/m`, `per minute`, `_per_h`, `qps`.
std::optional<Cell> rate_unit(std::string_view name) {
  std::string words;
  for (const char c : name) words += c == '/' ? "_per_" : std::string(1, c);
  words = "_" + canonical_title(words);
  const std::size_t last = words.rfind('_') + 1;
  if (const auto period = time_unit_named(words.substr(last));
      period && words.substr(0, last).ends_with("_per_"))
    return Cell{1 / to_seconds(*period), true, true};
  const auto ending =
      std::ranges::find_if(kRateEndings, [&](const CellUnit& u) { return words.ends_with(u.name); });
  return ending == kRateEndings.end() ? std::nullopt : std::optional(Cell{ending->factor, true, true});
}

bool names_something_counted(std::string_view unit) {
  const std::string_view word(unit.begin(), std::ranges::find_if_not(unit, is_ascii_letter));
  const auto begins_word = [&](std::string_view stem) {
    return equal_in_any_case(word.substr(0, stem.size()), stem);
  };
  return std::ranges::any_of(kCountedStems, begins_word) || std::ranges::count(kCountedSymbols, word) > 0;
}

/// The "K" of "K req/s" and "Kops/s" is a multiplier, and that of "Keys/s" is not. Few words begin with "k",
/// so it also counts as a multiplier before an unknown word.
bool begins_with_multiple(std::string_view unit, std::string_view multiple) {
  if (!unit.starts_with(multiple)) return false;
  const std::string_view rest = unit.substr(multiple.size());
  if (rest.empty() || !is_ascii_letter(rest.front())) return multiple != "m" || rest.starts_with(' ');
  if (names_something_counted(rest)) return true;
  return (multiple == "k" || !is_ascii_letter(multiple.front())) && !names_something_counted(unit);
}

/// "Mfoos/s" may count millions of foos, or things that are called Mfoos.
bool may_hide_multiple(std::string_view unit) {
  return std::string_view("KMG").find(unit.front()) != std::string_view::npos &&
         !names_something_counted(unit);
}

/// Returns the cell for a 1 with this unit.
std::optional<Cell> one_of(std::string_view unit, Measure measure) {
  if (unit.empty()) return Cell{1};
  if (measure == Measure::share) return named_unit(kShareUnits, unit);
  if (measure == Measure::milliseconds) return latency_unit(unit);
  const auto multiple =
      std::ranges::find_if(kMultiples, [&](const CellUnit& m) { return begins_with_multiple(unit, m.name); });
  const bool has_multiple = multiple != kMultiples.end();
  if (!has_multiple && may_hide_multiple(unit)) return std::nullopt;
  const std::string_view rest = after_any_space(unit.substr(has_multiple ? multiple->name.size() : 0));
  std::optional<Cell> one = rest.empty()                ? Cell{1}
                            : measure == Measure::level ? std::nullopt
                                                        : rate_unit(rest);
  if (one && has_multiple) one->value *= multiple->factor;
  return one;
}

/// Outside brackets a last word may be a part of a name, as in "p99 prod-us" and "latency min".
std::optional<Cell> latency_unit_in(const Title& title) {
  const std::optional<Cell> unit = latency_unit(title.unit);
  const bool is_in_doubt =
      !title.is_bracketed && unit && (unit->value > 1000 || title.subject.ends_with('-'));
  return is_in_doubt ? std::nullopt : unit;
}

/// Returns the title without Prometheus's labels, the paths of URLs and names such as "web-1". Those tell one
/// series from another, and give no unit.
std::string without_names(std::string_view title) {
  std::string text(title);
  if (const std::size_t open = text.find('{'); open != std::string::npos)
    text.erase(open, text.rfind('}') - open);
  for (std::size_t at = text.find('/'); at != std::string::npos; at = text.find('/', at + 1)) {
    const std::size_t end = std::min(text.find(' ', at), text.size());
    if ((at == 0 || !is_ascii_letter(text[at - 1])) && text.find('/', at + 1) < end) text.erase(at, end - at);
  }
  for (std::size_t at = text.find('-'); at != std::string::npos; at = text.find('-', at + 1)) {
    const std::size_t begin = text.rfind(' ', at) + 1;
    const std::string word = text.substr(begin, text.find(' ', at) - begin);
    if (word.find('/') == std::string::npos && word.find("per") == std::string::npos)
      text.replace(begin, word.size(), word.size(), ' ');
  }
  return text;
}

/// A word also ends before the capital in "perMinute" and after the digit in "5m". A slash becomes "per".
std::vector<std::string> words_of_title(std::string_view title) {
  std::vector<std::string> words;
  char last = ' ';
  for (const char c : without_names(title)) {
    const bool goes_on = is_ascii_digit(c)
                             ? is_ascii_digit(last)
                             : is_ascii_letter(last) && (c == ascii_lower(c) || last != ascii_lower(last));
    if (c == '/') words.emplace_back("per");
    if (is_ascii_letter(c) || is_ascii_digit(c)) (goes_on ? words.back() : words.emplace_back()) += c;
    last = c;
  }
  return words;
}

/// Reads the period that these words begin with, as in "per minute", "per 5 min" or "rpm".
std::optional<Cell> period_at(std::span<const std::string> words) {
  if (!equal_in_any_case(words[0], "per")) {
    const bool may_be_unit =
        names_something_counted(words[0].substr(ascii_lower(words[0][0]) == 'k' ? 1 : 0));
    return may_be_unit ? rate_unit(words[0]) : std::nullopt;
  }
  const int count = words.size() > 2 ? parse_exactly<int>(words[1]).value_or(0) : 0;
  const auto unit =
      words.size() > 1 ? time_unit_named(canonical_title(words[count > 0 ? 2 : 1])) : std::nullopt;
  if (!unit) return std::nullopt;
  return Cell{1 / (std::max(count, 1) * to_seconds(*unit)), true, true};
}

/// Reads the multiple that these words begin with, as in "thousands", "K req" or "kqps". "MGET" has none.
double multiple_at(std::span<const std::string> words) {
  const std::string word = canonical_title(words[0]);
  const bool is_before_unit = words.size() > 1 && names_something_counted(words[1]);
  if (word == "million" || word == "millions" || words[0] == "MQPS" || (words[0] == "M" && is_before_unit))
    return 1e6;
  const bool has_k = word == "k"
                         ? is_before_unit
                         : word.size() > 3 && word[0] == 'k' && names_something_counted(word.substr(1));
  return has_k || word == "thousand" || word == "thousands" ||
                 (word == "x" && words.size() > 1 && words[1] == "1000")
             ? 1e3
             : 1;
}

/// The brackets at a title's end may hold any unit that a cell may have, as in "Queries (Mops/s)".
Cell rate_unit_in(std::string_view title) {
  const Title parts(title);
  const auto in_brackets =
      parts.is_bracketed ? one_of(title.substr(title.find_last_of("([") + 1), Measure::rate) : std::nullopt;
  if (in_brackets && in_brackets->is_rate && without_names(parts.unit) == parts.unit) return *in_brackets;
  const std::vector<std::string> words = words_of_title(title);
  std::optional<Cell> period;
  double multiple = !parts.is_bracketed                  ? 1
                    : equal_in_any_case(parts.unit, "k") ? 1e3
                    : parts.unit == "M"                  ? 1e6
                                                         : 1;
  for (std::span rest(words); !rest.empty(); rest = rest.subspan(1)) {
    if (const auto later = period_at(rest)) period = later;
    multiple = std::max(multiple, multiple_at(rest));
  }
  Cell unit = period.value_or(Cell{1});
  unit.value *= multiple;
  return unit;
}

std::string_view example_of(Measure measure) {
  switch (measure) {
    case Measure::share: return "wanted a share, such as 0.95 or 95%";
    case Measure::milliseconds: return "wanted a time, such as 12 ms";
    case Measure::level: return "wanted a number, such as 1200 or 1.2 K";
    default:
      return "wanted a count or a rate, such as 1200, 1.2 K or 1.2 K req/s, with a space after any multiple";
  }
}

}  // namespace

std::optional<Cell> read_cell(TableReader& table, TableColumn column, Measure measure,
                              NumberStyle::Wanted wanted) {
  const std::string_view text = unpadded(table.text(column));
  if (std::ranges::any_of(kGapWords, [&](std::string_view gap) { return equal_in_any_case(text, gap); }))
    return std::nullopt;
  const std::size_t length = text.find_last_of("0123456789") + 1;
  std::optional<Cell> cell = one_of(after_any_space(text.substr(length)), measure);
  if (!cell || length == 0) table.refuse(column, example_of(measure));
  cell->value *= table.number_in(column, text.substr(0, length), wanted);
  if (cell->value < 0) table.refuse(column, "wanted nothing below 0");
  return cell;
}

bool counts_for_each_row(std::string_view title) {
  const std::vector<std::string> words = words_of_title(title);
  const auto has = [&](std::string_view wanted) {
    return std::ranges::any_of(words,
                               [&](const std::string& word) { return equal_in_any_case(word, wanted); });
  };
  return (has("count") || has("sum") || has("increase")) && !has("rate") && !has("irate") &&
         !rate_unit_in(title).is_rate;
}

std::optional<std::string> note_on_rate_unit(std::string_view title) {
  const double factor = rate_unit_in(title).value;
  if (factor == 1) return std::nullopt;
  return fmt::format(
      "The title {} seems to give a unit, so its numbers are multiplied by {:.4g}. If that is wrong, end the "
      "title in its unit, as (req/s).",
      in_quotes(title), factor);
}

Cell unit_in_title(std::string_view title, Measure measure) {
  const std::string words = canonical_title(title);
  switch (measure) {
    case Measure::share:
      if (title.find('%') != std::string_view::npos) return {0.01, true};
      return named_unit(kShareUnits, words.substr(words.find_last_of("_,") + 1)).value_or(Cell{1});
    case Measure::milliseconds:
      return latency_unit_in(Title(title.substr(0, title.find('{')))).value_or(Cell{1});
    case Measure::level: return {1};
    default: return rate_unit_in(title);
  }
}

}  // namespace stampede
