#include "describe/describe.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/text_file.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "describe/stand_in_scenario.hpp"
#include "results/files/csv.hpp"

namespace stampede {
namespace {

TraceColumns trace_columns_of(const Arguments& arguments) {
  struct ColumnRole {
    std::string_view name;
    std::string TraceColumns::*title;
  };
  constexpr auto kRoles = std::to_array<ColumnRole>({{"time", &TraceColumns::time},
                                                     {"key", &TraceColumns::key},
                                                     {"op", &TraceColumns::op},
                                                     {"size", &TraceColumns::size},
                                                     {"ttl", &TraceColumns::ttl}});
  TraceColumns columns;
  for (const std::string& text : arguments.all("column")) {
    const Setting column = parse_setting(text, "--column");
    blaming({"--column"}, [&] { columns.*row_named(kRoles, "column", column.key).title = column.value; });
  }
  return columns;
}

TraceOptions trace_options_of(const Arguments& arguments) {
  TraceOptions options{.file = input_named(arguments.operands.front()),
                       .format = arguments.find("format").value_or("csv"),
                       .columns = trace_columns_of(arguments),
                       .all_reads = arguments.has("all-reads"),
                       .skip_unknown = arguments.has("skip-unknown")};
  if (arguments.has("drop-fills") && arguments.has("keep-fills"))
    throw InputError("--drop-fills and --keep-fills contradict each other; take one out");
  if (arguments.has("drop-fills") || arguments.has("keep-fills"))
    options.drop_fills = arguments.has("drop-fills");
  if (const auto text = arguments.find("reorder")) {
    options.reorder = parse_duration(*text);
    if (!options.reorder)
      throw InputError(fmt::format("--reorder is {}; wanted a time, such as 30s", in_quotes(*text)));
  }
  return options;
}

Exit print_description(const Arguments& arguments) {
  const TraceOptions options = trace_options_of(arguments);
  const TraceDescription trace = [&] {
    ProgressBar bar("reading");
    return describe_trace(options, [&](double done) { bar.show(done); });
  }();
  if (arguments.has("scenario")) {
    std::cout << stand_in_scenario(trace, options.file.string());
  } else {
    CsvWriter csv(std::cout);
    csv.row("metric", "value");
    for (const Metric& metric : trace.metrics) csv.row(metric.name, metric.value);
  }
  if (!trace.is_timed) {
    std::cerr << "note: No times were found, so there is no rate."
              << (options.format == "csv" ? " Name their column with --column time=TITLE.\n" : "\n");
  }
  for (const std::string& warning : trace.warnings) std::cerr << "warning: " << warning << '\n';
  if (arguments.has("scenario")) return Exit::done;
  for (const std::string& note : trace.notes) std::cerr << "note: " << note << '\n';
  return Exit::done;
}

}  // namespace

Command describe_command() {
  return {"describe",
          "TRACE",
          "describe a trace as a workload: its rate, keys, Zipf exponent, mix and sizes",
          {{"format", "F", "the trace's format, as in a scenario (default: csv)"},
           {"column", "NAME=TITLE", "the title of a CSV's time, key, op, size or ttl column", true},
           {"all-reads", "", "take every record for one read"},
           {"drop-fills", "", "leave out the writes that refilled misses, even if none are detected"},
           {"keep-fills", "", "count the writes that refilled misses as writes"},
           {"skip-unknown", "", "leave out unknown commands, however many there are"},
           {"reorder", "TIME", "how far out of order the times may be"},
           {"scenario", "",
            "print a scenario whose workloads stand in for the trace, one for each family of keys"}},
          "stampede describe monitor.log --format redis-monitor",
          print_description};
}

}  // namespace stampede
