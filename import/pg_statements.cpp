#include "import/pg_statements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/ascii.hpp"
#include "base/table/table_reader.hpp"

namespace stampede {
namespace {

enum class StatementKind : std::uint8_t { read, write, other };

/// Returns the words of a statement in lower case, without its comments and its quoted text.
std::vector<std::string> sql_words(std::string_view sql) {
  std::vector<std::string> words{""};
  while (!sql.empty()) {
    const std::string_view closing = sql.starts_with("/*")   ? "*/"
                                     : sql.starts_with("--") ? "\n"
                                     : sql.starts_with('\'') ? "'"
                                                             : "";
    if (is_ascii_letter(sql.front()) || is_ascii_digit(sql.front()) || sql.front() == '_') {
      words.back() += ascii_lower(sql.front());
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
    sql.remove_prefix(
        closing.empty() ? 1
                        : std::min(std::min(sql.find(closing, 1), sql.size()) + closing.size(), sql.size()));
  }
  return words;
}

/// Statements such as BEGIN, and the monitoring's queries of the catalog, are neither reads nor writes.
StatementKind kind_of(std::string_view sql) {
  const std::vector<std::string> words = sql_words(sql);
  const auto is_write = [](const std::string& word) {
    return word == "insert" || word == "update" || word == "delete" || word == "merge";
  };
  const std::string& first = words.front();
  if (std::ranges::any_of(
          words, [](const std::string& word) { return word.starts_with("pg_") && word != "pg_sleep"; }))
    return StatementKind::other;
  if (is_write(first) || (first == "with" && std::ranges::any_of(words, is_write)))
    return StatementKind::write;
  const bool is_query = first == "select" || first == "with" || first == "table";
  // A SELECT that reads no table and gives a function no argument is a check of the connection.
  const bool calls_function =
      sql.find('$', sql.find('(')) != std::string_view::npos && std::ranges::count(words, "set_config") == 0;
  const bool reads = first == "table" || std::ranges::count(words, "from") > 0 || calls_function;
  return is_query && reads ? StatementKind::read : StatementKind::other;
}

/// The times of several statements, pooled by their calls.
class PooledTimes {
 public:
  void add(double calls, double mean_ms, double stddev_ms) {
    calls_ += calls;
    sum_ += calls * mean_ms;
    sum_of_squares_ += calls * (mean_ms * mean_ms + stddev_ms * stddev_ms);
  }

  bool empty() const { return sum_ == 0; }
  double calls() const { return calls_; }

  void write(std::string_view key, const std::string& file, bool has_spread, DraftTable& database) const {
    const double mean = std::max(sum_ / calls_, 1e-3);
    const double stddev =
        std::min(std::sqrt(std::max(0.0, sum_of_squares_ / calls_ - mean * mean)), 1000 * mean);
    database.set(key,
                 has_spread ? fmt::format(R"({{ kind = "lognormal", mean = {}, stddev = {} }})",
                                          toml_time(mean / 1000), toml_time(std::min(stddev, 1e9) / 1000))
                            : fmt::format(R"({{ kind = "exponential", mean = {} }})", toml_time(mean / 1000)),
                 from_file(file, fmt::format("{} calls{}", toml_count(calls_),
                                             has_spread ? "" : "; the spread is a guess")));
  }

 private:
  double calls_ = 0;
  double sum_ = 0;
  double sum_of_squares_ = 0;
};

/// PostgreSQL 13 renamed `mean_time` to `mean_exec_time`, and so on.
std::optional<TableColumn> time_column(const TableReader& table, const std::string& statistic) {
  const auto column = table.find_column(statistic + "_exec_time");
  return column ? column : table.find_column(statistic + "_time");
}

double amount_in(TableReader& table, TableColumn column, double most) {
  const double amount = table.number(column);
  if (amount < 0 || amount > most) table.refuse(column, fmt::format("wanted a number from 0 to {:g}", most));
  return amount;
}

}  // namespace

void read_pg_statements(const ImportFile& file, ScenarioDraft& draft) {
  constexpr double kLongestMs = 1e9;
  TableReader table(LineReader(file.name, file.text), {"calls"}, {"query"});
  const TableColumn calls_column = table.column("calls");
  const auto query = table.find_column("query");
  const auto mean = time_column(table, "mean");
  const auto total = time_column(table, "total");
  const auto stddev = time_column(table, "stddev");
  if (!mean && !total) table.fail_at_header("there is no column mean_exec_time or total_exec_time");
  PooledTimes reads;
  PooledTimes writes;
  double hidden_calls = 0;
  double other_calls = 0;
  while (table.next_row()) {
    const StatementKind kind = query ? kind_of(table.text(*query)) : StatementKind::read;
    const double calls =
        std::round(table.number_in(calls_column, table.text(calls_column), NumberStyle::Wanted::whole));
    if (calls < 0 || calls > 1e18) table.refuse(calls_column, "wanted a count");
    if (query && table.text(*query) == "<insufficient privilege>") hidden_calls += calls;
    if (kind == StatementKind::other) other_calls += calls;
    if (kind == StatementKind::other || calls == 0) continue;
    const double mean_ms =
        mean ? amount_in(table, *mean, kLongestMs) : amount_in(table, *total, kLongestMs * calls) / calls;
    (kind == StatementKind::read ? reads : writes)
        .add(calls, mean_ms, stddev ? amount_in(table, *stddev, kLongestMs) : 0);
  }
  if (hidden_calls > reads.calls()) {
    table.fail_at_header(
        "most statements are shown as <insufficient privilege>; export them as a member of "
        "pg_read_all_stats");
  }
  if (reads.empty()) table.fail_at_header("found no SELECT of the application's that took any time");
  draft.database.note(
      "These times are the server's own, without planning, commits or the network. They pool every");
  draft.database.note("statement in the file, so export only those that the cache stands in front of.");
  if (other_calls > hidden_calls) {
    draft.database.note(
        fmt::format("{} calls were left out as neither reads nor writes, such as BEGIN, CALL or SELECT 1.",
                    toml_count(other_calls - hidden_calls)));
  }
  if (hidden_calls > 0)
    draft.database.note(
        fmt::format("{} calls were left out, as PostgreSQL hid their statements.", toml_count(hidden_calls)));
  reads.write("service", file.name, stddev.has_value(), draft.database);
  if (!writes.empty()) writes.write("write_service", file.name, stddev.has_value(), draft.database);
}

}  // namespace stampede
