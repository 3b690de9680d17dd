#include "studies/compare/saved_runs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "base/digest.hpp"

// A saved run is a line with the digest of the rest, and then the run in CBOR, which keeps every number
// exact. Only the build that wrote a file reads it, so the format is free to change.

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<Value>& value) {
    if (!in.is_null()) value = in.get<Value>();
  }
};

template <>
struct nlohmann::adl_serializer<stampede::Time> {
  static void to_json(json& out, stampede::Time time) { out = time.count(); }
  static void from_json(const json& in, stampede::Time& time) {
    time = stampede::Time(in.get<stampede::Time::rep>());
  }
};

/// A verdict is an integer, and a number never is.
template <>
struct nlohmann::adl_serializer<stampede::MetricValue> {
  static void to_json(json& out, const stampede::MetricValue& value) {
    if (const auto* number = std::get_if<double>(&value)) out = *number;
    if (const auto* verdict = std::get_if<stampede::Verdict>(&value)) out = *verdict;
  }
  static stampede::MetricValue from_json(const json& in) {
    if (in.is_null()) return {};
    return in.is_number_float() ? stampede::MetricValue(in.get<double>()) : in.get<stampede::Verdict>();
  }
};

template <>
struct nlohmann::adl_serializer<stampede::Metric> {
  static void to_json(json& out, const stampede::Metric& metric) {
    out = std::pair(metric.name, metric.value);
  }
  static stampede::Metric from_json(const json& in) {
    return {stampede::metric_spec(in.at(0).get<std::string>()).name, in.at(1).get<stampede::MetricValue>()};
  }
};

namespace stampede {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, metrics, of_workloads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EventSpan, name, action, start, end, is_stopped, may_be_waiting)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeriesRow, time, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, name, summary, unfinished)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedRun, summary, warnings, events, series, first_harm, cases, worst_case)

SavedRuns::SavedRuns(const std::filesystem::path& results) : folder_(results / "saved-runs") {
  std::error_code error;
  create_directories(folder_, error);
  if (error) throw std::system_error(error, "cannot write " + folder_.string());
}

void SavedRuns::save(const std::string& name, const SavedRun& run) const {
  std::string bytes;
  nlohmann::json::to_cbor(run, bytes);
  // The temporary name is random, because process ids repeat between the machines that share a folder.
  const std::filesystem::path draft = folder_ / fmt::format(".{}-{:x}", name, std::random_device()());
  std::ofstream out(draft, std::ios::binary);
  out << digest_of(bytes) << '\n' << bytes;
  out.close();
  if (out) return rename(draft, folder_ / name);
  const std::error_code error(errno, std::generic_category());
  remove(draft);
  throw std::system_error(error, "cannot write " + (folder_ / name).string());
}

std::optional<SavedRun> SavedRuns::find(const std::string& name) const {
  std::ifstream in(folder_ / name, std::ios::binary);
  std::string digest;
  std::stringstream bytes;
  if (!std::getline(in, digest) || !(bytes << in.rdbuf()) || digest != digest_of(bytes.str()))
    return std::nullopt;
  return nlohmann::json::from_cbor(bytes.str()).get<SavedRun>();
}

}  // namespace stampede
