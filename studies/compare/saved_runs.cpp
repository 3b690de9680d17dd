#include "studies/compare/saved_runs.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iomanip>
#include <random>
#include <sstream>
#include <system_error>

#include "base/table/numbers.hpp"

// A saved run is a line with the checksum of the rest, and then a line for the summary and for each case,
// warning, event and window. Each line begins with a word that says which it is. A dash stands for no value.
// Only the build that wrote a file reads it, so the format is free to change.

namespace stampede {
namespace {

std::string exact_word(const std::optional<double>& number) {
  return number ? fmt::format("{}", *number) : "-";
}

MetricValue metric_in(std::string_view word) {
  if (const auto number = parse_exactly<double>(word)) return *number;
  const auto* const verdict = std::ranges::find(kVerdictNames, word);
  if (verdict == kVerdictNames.end()) return {};
  return static_cast<Verdict>(verdict - kVerdictNames.begin());
}

std::string exact_word(const std::optional<Time>& time) { return time ? std::to_string(time->count()) : "-"; }

std::optional<Time> time_in(std::string_view word) {
  const auto nanos = parse_exactly<Time::rep>(word);
  return nanos ? std::optional(Time(*nanos)) : std::nullopt;
}

std::string exact_word(const MetricValue& value) {
  const double* const number = std::get_if<double>(&value);
  if (number != nullptr) return fmt::format("{}", *number);
  return std::holds_alternative<Verdict>(value) ? format_metric(value) : "-";
}

void encode_summary(const Summary& summary, std::ostream& out) {
  for (const Metric& metric : summary.metrics) out << ' ' << exact_word(metric.value);
  out << ' ' << summary.of_workloads.size();
  for (const auto& [name, value] : summary.of_workloads)
    out << ' ' << std::quoted(name) << ' ' << exact_word(value);
  out << '\n';
}

std::string word_from(std::istream& in) {
  std::string word;
  in >> std::quoted(word);
  return word;
}

Summary decode_summary(std::istream& in) {
  Summary summary;
  for (const std::string_view name : metric_names())
    summary.metrics.push_back({name, metric_in(word_from(in))});
  for (std::size_t left = parse_exactly<std::size_t>(word_from(in)).value_or(0); left > 0 && in; --left) {
    const std::string name = word_from(in);
    summary.of_workloads[name] = metric_in(word_from(in));
  }
  return summary;
}

void encode_event(const EventSpan& event, std::ostream& out) {
  out << std::quoted(event.name) << ' ' << event.action << ' ' << exact_word(event.start) << ' '
      << exact_word(event.end) << '\n';
}

EventSpan decode_event(std::istream& in) {
  return {word_from(in), word_from(in), time_in(word_from(in)), time_in(word_from(in))};
}

std::string encode_run(const SavedRun& run) {
  std::ostringstream out;
  encode_summary(run.summary,
                 out << "run " << std::quoted(run.first_harm) << ' ' << std::quoted(run.worst_case));
  for (const CaseResult& one : run.cases) {
    out << "case " << std::quoted(one.name) << (one.unfinished ? " unfinished " : " finished");
    if (one.unfinished) encode_event(*one.unfinished, out);
    encode_summary(one.summary, out);
  }
  for (const std::string& warning : run.warnings) out << "warning " << std::quoted(warning) << '\n';
  for (const EventSpan& event : run.events) encode_event(event, out << "event ");
  for (const SeriesRow& row : run.series) {
    out << "window " << row.time.count();
    for (const std::optional<double>& value : row.values) out << ' ' << exact_word(value);
    out << '\n';
  }
  return out.str();
}

std::optional<SavedRun> decode_run(std::istream& in) {
  const auto next_word = [&] { return word_from(in); };
  if (next_word() != "run") return std::nullopt;
  SavedRun run;
  run.first_harm = next_word();
  run.worst_case = next_word();
  run.summary = decode_summary(in);
  std::string line = next_word();
  for (; line == "case"; line = next_word()) {
    CaseResult& one = run.cases.emplace_back(CaseResult{next_word()});
    if (next_word() == "unfinished") one.unfinished = decode_event(in);
    one.summary = decode_summary(in);
  }
  for (; line == "warning"; line = next_word()) run.warnings.push_back(next_word());
  for (; line == "event"; line = next_word()) run.events.push_back(decode_event(in));
  for (; line == "window"; line = next_word()) {
    SeriesRow& row = run.series.emplace_back(SeriesRow{time_in(next_word()).value_or(Time{})});
    for (std::optional<double>& value : row.values) value = parse_exactly<double>(next_word());
  }
  return line.empty() ? std::optional(std::move(run)) : std::nullopt;
}

std::string checksum_of(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

}  // namespace

SavedRuns::SavedRuns(const std::filesystem::path& results) : folder_(results / "saved-runs") {
  std::error_code error;
  create_directories(folder_, error);
  if (error) throw std::system_error(error, "cannot write " + folder_.string());
}

void SavedRuns::save(const std::string& name, const SavedRun& run) const {
  const std::string text = encode_run(run);
  // The temporary name is random, because process ids repeat between the machines that share a folder.
  const std::filesystem::path draft = folder_ / fmt::format(".{}-{:x}", name, std::random_device()());
  std::ofstream out(draft, std::ios::binary);
  out << checksum_of(text) << '\n' << text;
  out.close();
  if (out) return rename(draft, folder_ / name);
  const std::error_code error(errno, std::generic_category());
  remove(draft);
  throw std::system_error(error, "cannot write " + (folder_ / name).string());
}

std::optional<SavedRun> SavedRuns::find(const std::string& name) const {
  std::ifstream in(folder_ / name, std::ios::binary);
  std::string checksum;
  std::stringstream text;
  if (!std::getline(in, checksum) || !(text << in.rdbuf()) || checksum != checksum_of(text.str()))
    return std::nullopt;
  return decode_run(text);
}

}  // namespace stampede
