#include "results/text/forecast_text.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/printable.hpp"
#include "base/wording.hpp"
#include "results/summary/metric_words.hpp"

namespace stampede {
namespace {

std::string on_chances(const RunResult& result) {
  const Forecast& forecast = result.forecast;
  const std::string draws = counted(static_cast<double>(forecast.draws.size()), "draw", "draws");
  std::string text = forecast.keys.empty() ? fmt::format("Of {} that differ only in their seeds", draws)
                                           : fmt::format("Of {} over {}", draws,
                                                         counted(static_cast<double>(forecast.keys.size()),
                                                                 "uncertain input", "uncertain inputs"));
  const double chance = forecast.collapse_chance().value_or(0);
  text += chance > 0 ? fmt::format(", {} collapse", rough_percent(chance)) : ", none collapses";
  if (!result.expectations.empty())
    text += fmt::format(", and {} meet the expectations, where {} must",
                        rough_percent(forecast.pass_chance().value_or(0)), rough_percent(kLeastPassChance));
  const auto estimated =
      std::ranges::count_if(forecast.draws, &Summary::is_only_estimated, &DrawnRun::summary);
  if (estimated > 0)
    text += fmt::format(
        ". The fluid model made {} of them, and those nearest to a different answer were simulated",
        estimated);
  return text + ".";
}

std::string on_bands(const RunResult& result) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view metric, std::string_view words, auto format) {
    const auto band = result.forecast.band(metric);
    if (!band || band->back() == 0) return;
    const std::string low = format(band->front());
    const std::string high = format(band->back());
    parts.push_back(fmt::format(fmt::runtime(words), low == high ? low : fmt::format("{} to {}", low, high)));
  };
  add("db_peak_per_s", "the database peaks at {} queries a second", grouped);
  add("hit_ratio_min", "the lowest hit ratio is {}", percent);
  add("failed_ratio", "{} of requests fail", percent);
  return parts.empty() ? "" : fmt::format(" In nine of ten, {}.", fmt::join(parts, "; "));
}

std::string on_deciding_key(const Forecast& forecast) {
  const KeyEffect first = forecast.effects().front();
  const DrawnKey& key = *first.key;
  std::string text = fmt::format("The input that matters most is {}", printable(key.key));
  if (forecast.outcome() == Forecast::Outcome::database_peak) text += ", for the database's peak";
  if (first.threshold) {
    text +=
        fmt::format(": draws {} {} about {}",
                    forecast.outcome() == Forecast::Outcome::collapse ? "collapse" : "miss the expectations",
                    first.is_worse_above ? "above" : "below", drawn_amount(*first.threshold, key.kind));
  }
  return text + (key.narrowed_by.empty()
                     ? "."
                     : fmt::format(". To narrow its range, use {}.", printable(key.narrowed_by)));
}

}  // namespace

std::string drawn_amount(double value, AmountKind kind) {
  if (kind == AmountKind::time)
    return value < 1 ? rounded(1000 * value) + " ms" : seconds(from_seconds(value));
  return kind == AmountKind::size ? grouped(value) + " bytes" : rounded(value);
}

std::string verdict_with_chance(const RunResult& result) {
  const Verdict verdict = result.analysis.verdict;
  const double chance = result.forecast.collapse_chance().value_or(0);
  if (chance == 0 || is_collapse(verdict)) return fmt::format("{}:", name_of(verdict));
  return fmt::format("{}, but {} of the draws collapse. As written,", name_of(verdict),
                     rough_percent(chance));
}

std::string describe_value(const RunResult& result, const Expectation& expectation) {
  const MetricValue& value = result.summary[expectation.metric()];
  const std::string text = std::holds_alternative<std::monostate>(value)
                               ? "it has no value"
                               : "it is " + amount_in_words(metric_spec(expectation.metric()).unit, value);
  const auto chance = result.chance_of(expectation);
  return chance ? fmt::format("{}, and holds in {} of the draws", text, rough_percent(*chance)) : text;
}

std::vector<std::string> describe_forecast(const RunResult& result) {
  if (result.forecast.draws.empty()) return {};
  std::vector<std::string> sentences{on_chances(result) + on_bands(result)};
  if (!result.forecast.keys.empty() && result.forecast.effects().front().effect > 0)
    sentences.push_back(on_deciding_key(result.forecast));
  return sentences;
}

}  // namespace stampede
