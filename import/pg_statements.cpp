#include "import/pg_statements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/ascii.hpp"
#include "base/table/table_reader.hpp"
#include "base/wording.hpp"
#include "import/psql_table.hpp"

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
  std::vector<std::string> words = sql_words(sql);
  // PostgreSQL lists the executions of a prepared statement under the text that prepared it.
  if (const auto as = std::ranges::find(words, "as"); words.front() == "prepare" && words.end() - as > 1)
    words.erase(words.begin(), as + 1);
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
      sql.find('$', sql.find('(')) != std::string_view::npos &&
      std::ranges::count(words, "set_config") + std::ranges::count(words, "current_setting") == 0;
  const bool reads = first == "table" || std::ranges::count(words, "from") > 0 || calls_function;
  return is_query && reads ? StatementKind::read : StatementKind::other;
}

struct StatementTimes {
  double calls;
  double mean_ms;
  double stddev_ms;
};

/// The times of several statements, pooled by their calls.
class PooledTimes {
 public:
  void add(const StatementTimes& statement) { statements_.push_back(statement); }
  bool empty() const {
    return mean_of([](const StatementTimes& one) { return one.mean_ms; }) == 0;
  }
  double calls() const {
    double sum = 0;
    for (const StatementTimes& one : statements_) sum += one.calls;
    return sum;
  }

  /// A statement that is very rare and very slow is a report or a job, which no miss causes. Returns their
  /// calls.
  double drop_reports() {
    const double before = calls();
    const double usual_ms =
        statements_.empty() ? 0 : std::ranges::max(statements_, {}, &StatementTimes::calls).mean_ms;
    std::erase_if(statements_, [&](const StatementTimes& one) {
      return one.calls < before / 10'000 && one.mean_ms > 100 * usual_ms;
    });
    return before - calls();
  }

  /// A connection is also busy while a query is sent, parsed and answered, which PostgreSQL does not time.
  double mean_seconds() const {
    constexpr double kProtocolMs = 0.1;
    return (kProtocolMs + mean_of([](const StatementTimes& one) { return one.mean_ms; })) / 1000;
  }

  void write(std::string_view key, const std::string& file, bool has_spread, DraftTable& database) const {
    const double mean = mean_of([](const StatementTimes& one) { return one.mean_ms; });
    const double variance = mean_of([&](const StatementTimes& one) {
      return std::pow(one.mean_ms - mean, 2) + std::pow(one.stddev_ms, 2);
    });
    const double stddev = std::min({std::sqrt(variance) / 1000, 1000 * mean_seconds(), 1e6});
    database.set(key,
                 has_spread
                     ? fmt::format(R"({{ kind = "lognormal", mean = {}, stddev = {} }})",
                                   toml_time(mean_seconds()), toml_time(stddev))
                     : fmt::format(R"({{ kind = "exponential", mean = {} }})", toml_time(mean_seconds())),
                 from_file(file, fmt::format("{} calls{}", toml_count(calls()),
                                             has_spread ? "" : "; the spread is a guess")));
  }

 private:
  double mean_of(const std::function<double(const StatementTimes&)>& value) const {
    double sum = 0;
    for (const StatementTimes& one : statements_) sum += one.calls * value(one);
    return ratio(sum, calls()).value_or(0);
  }

  std::vector<StatementTimes> statements_;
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

/// The application's statements, sorted by what they do.
class StatementReader {
 public:
  explicit StatementReader(TableReader& table) : table_(table) {
    if (!mean_ && !total_) table.fail_at_header("there is no column mean_exec_time or total_exec_time");
    while (table.next_row()) {
      // A statement that runs inside another is a part of that one's time.
      if (!toplevel_ || ascii_lower(table.filled_text(*toplevel_).front()) != 'f') read_row();
    }
  }

  bool has_spread() const { return stddev_.has_value(); }

  PooledTimes reads;
  PooledTimes writes;
  double hidden_calls = 0;
  double other_calls = 0;

 private:
  static constexpr double kLongestMs = 1e9;

  void read_row() {
    const StatementKind kind = query_ ? kind_of(table_.text(*query_)) : StatementKind::read;
    const double calls =
        std::round(table_.number_in(calls_, table_.text(calls_), NumberStyle::Wanted::whole));
    if (calls < 0 || calls > 1e18) table_.refuse(calls_, "wanted a count");
    if (kind == StatementKind::other)
      (table_.text(*query_) == "<insufficient privilege>" ? hidden_calls : other_calls) += calls;
    if (kind == StatementKind::other || calls == 0) return;
    const double mean_ms = mean_ ? amount_in(table_, *mean_, kLongestMs)
                                 : amount_in(table_, *total_, kLongestMs * calls) / calls;
    (kind == StatementKind::read ? reads : writes)
        .add({calls, mean_ms + planning_ms(calls), stddev_ ? amount_in(table_, *stddev_, kLongestMs) : 0});
  }

  /// A prepared statement is planned less often than it is called.
  double planning_ms(double calls) {
    if (total_planning_) return amount_in(table_, *total_planning_, kLongestMs * calls) / calls;
    return mean_planning_ ? amount_in(table_, *mean_planning_, kLongestMs) : 0;
  }

  TableReader& table_;
  TableColumn calls_ = table_.column("calls");
  std::optional<TableColumn> query_ = table_.find_column("query");
  std::optional<TableColumn> toplevel_ = table_.find_column("toplevel");
  std::optional<TableColumn> mean_ = time_column(table_, "mean");
  std::optional<TableColumn> total_ = time_column(table_, "total");
  std::optional<TableColumn> stddev_ = time_column(table_, "stddev");
  std::optional<TableColumn> total_planning_ = table_.find_column("total_plan_time");
  std::optional<TableColumn> mean_planning_ = table_.find_column("mean_plan_time");
};

void note_calls(double calls, std::string_view why, DraftTable& database) {
  if (calls > 0) database.note(fmt::format("{} left out{}.", counted(calls, "call was", "calls were"), why));
}

}  // namespace

double read_pg_statements(const ImportFile& file, ScenarioDraft& draft) {
  const std::string text = without_psql_alignment(file.text);
  TableReader table(LineReader(file.name, text), {"calls"}, {"query"});
  StatementReader statements(table);
  if (statements.hidden_calls > statements.reads.calls())
    table.fail_at_header(
        "most statements are shown as <insufficient privilege>; export them as a member of "
        "pg_read_all_stats");
  if (statements.reads.empty())
    table.fail_at_header("found no SELECT of the application's that took any time");
  draft.database.note(
      "These times are the server's own, with 0.1 ms for the protocol. They pool every top-level statement");
  draft.database.note("in the file, so export only those that the cache stands in front of.");
  note_calls(statements.other_calls, " as neither reads nor writes, such as BEGIN, CALL or SELECT 1",
             draft.database);
  note_calls(statements.hidden_calls, ", as PostgreSQL hid their statements", draft.database);
  note_calls(statements.reads.drop_reports() + statements.writes.drop_reports(), " as rare and slow jobs",
             draft.database);
  statements.reads.write("service", file.name, statements.has_spread(), draft.database);
  if (!statements.writes.empty())
    statements.writes.write("write_service", file.name, statements.has_spread(), draft.database);
  const double mean = statements.reads.mean_seconds();
  draft.add_range("database.service.mean", around(toml_time(mean), toml_time(1.1 * mean + 0.0002)),
                  "a load test, as database.throughput",
                  "a storm asks for other rows than the usual misses do, and the network is not timed");
  return mean;
}

}  // namespace stampede
