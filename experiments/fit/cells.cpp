#include "experiments/fit/cells.hpp"

#include <algorithm>
#include <span>

#include "base/table/ascii.hpp"

namespace stampede {
namespace {

struct CellUnit {
  std::string_view name;
  double factor;
};

constexpr auto kGapWords = std::to_array<std::string_view>(
    {"", "null", "nan", "undefined", "none", "n/a", "#n/a", "na", "-", "no data"});
constexpr auto kShareUnits = std::to_array<CellUnit>({{"%", 0.01}, {"percent", 0.01}, {"pct", 0.01}});
/// Both the micro sign and the Greek letter are in use.
constexpr auto kTimeUnits = std::to_array<CellUnit>({{"ns", 1e-6},
                                                     {"us", 1e-3},
                                                     {"µs", 1e-3},
                                                     {"μs", 1e-3},
                                                     {"ms", 1},
                                                     {"s", 1e3},
                                                     {"sec", 1e3},
                                                     {"seconds", 1e3},
                                                     {"min", 6e4},
                                                     {"mins", 6e4}});
/// As Grafana abbreviates, in its "short" unit and before any other.
constexpr auto kMultiples = std::to_array<CellUnit>(
    {{"K", 1e3}, {"k", 1e3}, {"Mil", 1e6}, {"M", 1e6}, {"Bil", 1e9}, {"B", 1e9}, {"G", 1e9}});
/// How the name of a rate's unit ends: `req/s`, `ops/s`, `qps`, `ops/m`, `rpm`.
constexpr auto kRateEndings = std::to_array<CellUnit>({{"/s", 1},
                                                       {"/sec", 1},
                                                       {"qps", 1},
                                                       {"rps", 1},
                                                       {"per second", 1},
                                                       {"_per_s", 1},
                                                       {"/m", 1.0 / 60},
                                                       {"/min", 1.0 / 60},
                                                       {"rpm", 1.0 / 60}});

bool ends_in_any_case(std::string_view text, std::string_view ending) {
  return text.size() >= ending.size() && equal_in_any_case(text.substr(text.size() - ending.size()), ending);
}

std::string_view without_leading_spaces(std::string_view text) {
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

std::optional<Cell> rate_unit(std::string_view name) {
  const auto ending =
      std::ranges::find_if(kRateEndings, [&](const CellUnit& u) { return ends_in_any_case(name, u.name); });
  return ending == kRateEndings.end() ? std::nullopt : std::optional(Cell{ending->factor, true, true});
}

/// The cell for a 1 with this unit.
std::optional<Cell> one_of(std::string_view unit, Measure measure) {
  if (unit.empty()) return Cell{1};
  if (measure == Measure::share) return named_unit(kShareUnits, unit);
  if (measure == Measure::milliseconds) return named_unit(kTimeUnits, unit);
  const auto multiple =
      std::ranges::find_if(kMultiples, [&](const CellUnit& m) { return unit.starts_with(m.name); });
  const bool has_multiple = multiple != kMultiples.end();
  const std::string_view rest = without_leading_spaces(unit.substr(has_multiple ? multiple->name.size() : 0));
  std::optional<Cell> one = rest.empty()                ? Cell{1}
                            : measure == Measure::level ? std::nullopt
                                                        : rate_unit(rest);
  if (one && has_multiple) one->value *= multiple->factor;
  return one;
}

std::string_view example_of(Measure measure) {
  switch (measure) {
    case Measure::share: return "wanted a share, such as 0.95 or 95%";
    case Measure::milliseconds: return "wanted a time, such as 12 ms";
    case Measure::level: return "wanted a number, such as 1200 or 1.2 K";
    default: return "wanted a count or a rate, such as 1200, 1.2 K or 1.2K req/s";
  }
}

}  // namespace

std::optional<Cell> read_cell(TableReader& table, TableColumn column, Measure measure) {
  const std::string_view text = unpadded(table.text(column));
  if (std::ranges::any_of(kGapWords, [&](std::string_view gap) { return equal_in_any_case(text, gap); }))
    return std::nullopt;
  const std::size_t length = text.find_last_of("0123456789") + 1;
  std::optional<Cell> cell = one_of(without_leading_spaces(text.substr(length)), measure);
  if (!cell || length == 0) table.refuse(column, example_of(measure));
  cell->value *= table.number_in(column, text.substr(0, length));
  if (cell->value < 0) table.refuse(column, "wanted nothing below 0");
  return cell;
}

Cell unit_in_title(std::string_view title, Measure measure) {
  title = title.substr(0, title.find_last_not_of(")] ") + 1);
  const std::string_view word = title.substr(title.find_last_of(" _([,") + 1);
  if (measure == Measure::share)
    return title.find('%') != std::string_view::npos ? Cell{0.01, true}
                                                     : named_unit(kShareUnits, word).value_or(Cell{1});
  if (measure == Measure::milliseconds) return named_unit(kTimeUnits, word).value_or(Cell{1});
  return measure == Measure::level ? Cell{1} : rate_unit(title).value_or(Cell{1});
}

}  // namespace stampede
