#include "results/summary/expectation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/table/numbers.hpp"
#include "results/summary/metric_words.hpp"

namespace stampede {
namespace {

struct Relation {
  std::string_view sign;
  bool if_less;
  bool if_equal;
  bool if_greater;
};

constexpr auto kRelations = std::to_array<Relation>({{"<=", true, true, false},
                                                     {">=", false, true, true},
                                                     {"==", false, true, false},
                                                     {"!=", true, false, true},
                                                     {"<", true, false, false},
                                                     {">", false, false, true},
                                                     {"=", false, true, false}});

std::optional<double> read_bound(MetricUnit unit, std::string text) {
  std::erase(text, '_');
  if (const auto time = parse_duration(text);
      time && (unit == MetricUnit::seconds || unit == MetricUnit::milliseconds))
    return unit == MetricUnit::seconds ? to_seconds(*time) : to_millis(*time);
  const bool is_percent = unit == MetricUnit::share && text.ends_with('%');
  if (is_percent) text.pop_back();
  if (!is_finite_number(text)) return std::nullopt;
  const double number = parse_exactly<double>(text).value_or(0);
  // A division rounds a second time, which would make 99.9% more than 999 of 1,000.
  return is_percent ? parse_exactly<double>(text + "e-2").value_or(number / 100) : number;
}

/// Refuses a bound above 1 on a share. Every run or none would meet it, and it was most likely meant
/// as a percentage.
void check_share(std::string_view key, std::string_view condition, double bound) {
  if (bound <= 1) return;
  const bool may_be_percent = bound <= 100 && condition.find('%') == std::string_view::npos;
  throw InputError(
      fmt::format("{} is {}, but a share cannot pass 1{}", key, in_quotes(condition),
                  may_be_percent ? fmt::format("; write {:g} or {:g}%", bound / 100, bound) : ""));
}

Verdict verdict_named(std::string_view name) {
  const auto ranked = std::span(kVerdictNames).first(static_cast<std::size_t>(Verdict::overlapped));
  const auto found = std::ranges::find(ranked, name);
  if (found == ranked.end()) throw InputError(unknown_name("verdict", name, ranked));
  return static_cast<Verdict>(found - ranked.begin());
}

}  // namespace

Bound::Bound(std::string_view key, MetricUnit unit, std::string_view condition) : unit_(unit) {
  std::string text(condition);
  std::erase(text, ' ');
  const auto* const relation =
      std::ranges::find_if(kRelations, [&](const Relation& r) { return text.starts_with(r.sign); });
  if (relation != kRelations.end()) {
    text.erase(0, relation->sign.size());
    if_less_ = relation->if_less;
    if_equal_ = relation->if_equal;
    if_greater_ = relation->if_greater;
  }
  if (unit == MetricUnit::verdict) {
    limit_ = verdict_named(text);
  } else if (const auto bound = read_bound(unit, text); bound && relation != kRelations.end()) {
    if (unit == MetricUnit::share) check_share(key, condition, *bound);
    limit_ = *bound;
  } else {
    throw InputError(fmt::format("{} is {}; wanted a comparison and a number, such as \"< 30\"", key,
                                 in_quotes(condition)));
  }
}

std::string Bound::in_words() const {
  const std::string limit = exact_amount_in_words(unit_, limit_);
  if (if_less_ == if_greater_) return if_equal_ ? limit : "other than " + limit;
  if (unit_ == MetricUnit::verdict)
    return if_equal_ ? limit + (if_less_ ? " or better" : " or worse")
                     : (if_less_ ? "better than " : "worse than ") + limit;
  return (if_equal_ ? (if_less_ ? "at most " : "at least ") : (if_less_ ? "under " : "over ")) + limit;
}

Expectation::Expectation(std::string_view metric, std::string_view condition, std::string_view workload)
    : metric_(workload.empty() ? std::string(metric) : workload_metric(workload, metric)),
      condition_(condition),
      bound_("expect." + metric_, metric_spec(metric).unit, condition) {}

std::string Expectation::in_words() const {
  return fmt::format("{} {}", metric_in_words(metric_), bound_.in_words());
}

bool Expectation::is_met_by(const Summary& summary) const {
  const MetricValue& value = summary[metric_];
  if (!metric_spec(metric_).is(kEstimated) && summary.is_only_estimated()) return true;
  if (std::holds_alternative<std::monostate>(value)) return false;
  return bound_.admits(value);
}

}  // namespace stampede
