#include "import/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/byte_source.hpp"
#include "base/table/titles.hpp"
#include "base/text_file.hpp"
#include "import/guesses.hpp"
#include "import/imported_cluster.hpp"
#include "import/pg_statements.hpp"
#include "import/traffic_draft.hpp"
#include "scenario/scenario.hpp"

namespace stampede {
namespace {

using Words = std::vector<std::string>;

/// A row of the table of formats. It has one of the three readers.
struct ImportFormat {
  /// For a topology, this is also the name of its partitioner.
  std::string_view name;
  /// Returns whether a line occurs only in this format. The line has words and is not a comment.
  bool (*is_typical)(const Words& line);
  ImportedCluster (*read_topology)(const ImportFile&, ScenarioDraft&) = nullptr;
  std::vector<StatsDump> (*read_dumps)(const ImportFile&) = nullptr;
  double (*read_database)(const ImportFile&, ScenarioDraft&) = nullptr;
};

bool has_text(const Words& line, std::string_view text) {
  return std::ranges::any_of(line,
                             [&](const std::string& word) { return word.find(text) != std::string::npos; });
}

bool is_statements_header(const Words& line) {
  const Words whole{canonical_title(fmt::to_string(fmt::join(line, " ")))};
  return has_text(whole, "calls") &&
         (has_text(whole, "exec_time") || has_text(whole, "mean_time") || has_text(whole, "total_time"));
}

constexpr std::array kImportFormats{
    ImportFormat{.name = "pg-stat-statements",
                 .is_typical = is_statements_header,
                 .read_database = read_pg_statements},
    ImportFormat{"envoy",
                 [](const Words& line) {
                   return has_text(line, "lb_policy") || has_text(line, "lbPolicy") ||
                          has_text(line, "lb_endpoints");
                 },
                 read_envoy_cluster},
    ImportFormat{"twemproxy", [](const Words& line) { return line[0].starts_with("servers:"); },
                 read_nutcracker_yml},
    ImportFormat{
        "mcrouter",
        [](const Words& line) { return has_text(line, R"("pools")") || has_text(line, R"("servers")"); },
        read_mcrouter_json},
    ImportFormat{"redis-cluster",
                 [](const Words& line) { return line.size() >= 8 && line[7].ends_with("connected"); },
                 read_cluster_nodes},
    ImportFormat{"nginx", [](const Words& line) { return std::ranges::count(line, "upstream") > 0; },
                 read_nginx_upstream},
    ImportFormat{.name = "redis-info",
                 .is_typical =
                     [](const Words& line) {
                       return line[0].starts_with("keyspace_hits:") || line[0].starts_with("redis_version:");
                     },
                 .read_dumps = read_redis_info},
    ImportFormat{.name = "memcached-stats",
                 .is_typical = [](const Words& line) { return line[0] == "STAT" || line[0] == "get_hits"; },
                 .read_dumps = read_memcached_stats},
};

const ImportFormat* recognise_format(const ImportFile& file) {
  std::vector<Words> lines = words_by_line(file.text);
  for (Words& line : lines)
    line.erase(std::ranges::find_if(line, [](const std::string& word) { return word[0] == '#'; }),
               line.end());
  std::erase(lines, Words{});
  // An nginx configuration may quote JSON, but it never begins with a brace or a slash.
  const bool may_be_json = !lines.empty() && (lines[0][0][0] == '{' || lines[0][0][0] == '/');
  for (const ImportFormat& format : kImportFormats) {
    if ((may_be_json || format.name != "mcrouter") && std::ranges::any_of(lines, format.is_typical))
      return &format;
  }
  return nullptr;
}

constexpr std::size_t kHeadBytes = 200;

/// A capture may be far larger than the other files, so it is known by its first lines and then streamed.
std::string head_of(const std::filesystem::path& file) {
  if (std::error_code ignored; !is_regular_file(file, ignored)) return "";
  std::string head(kHeadBytes, '\0');
  head.resize(blaming({file.string()}, [&] { return ByteSource(file).read(head); }));
  return head;
}

std::optional<std::string> capture_format(std::string head) {
  std::ranges::replace(head, '\r', '\n');
  for (const Words& line : words_by_line(head)) {
    if (line.size() < 4) continue;
    if (line[0].starts_with("ts=")) return "memcached-watch";
    if (is_ascii_digit(line[0].back()) && line[1].starts_with('[') && line[3].starts_with('"'))
      return "redis-monitor";
  }
  return std::nullopt;
}

/// Names the form to give, for a file that holds the right facts in another.
void refuse_other_forms(const ImportFile& file) {
  for (std::size_t number = 0; const Words& line : words_by_line(file.text)) {
    ++number;
    if (line == Words{"kind:", "ConfigMap"})
      throw InputError(file.at(number),
                       "this is a Kubernetes ConfigMap; give the file inside it, as from `kubectl get "
                       "configmap NAME -o jsonpath='{.data.*}'`");
    if (number <= 4 && std::ranges::count(line, "(integer)") > 0)
      throw InputError(
          file.at(number),
          "this looks like the reply to CLUSTER SLOTS or CLUSTER SHARDS; give that to CLUSTER NODES");
  }
}

/// Gathers what the files tell, and then writes the scenario.
class Importer {
 public:
  explicit Importer(const ImportRequest& request) : request_(request) {
    draft_.top.note(
        "Each value says which file it came from. Guesses are marked EDIT, and have their ranges at the "
        "end.");
    draft_.top.set("duration", R"("120s")", guess("how long to simulate"));
    draft_.event.set("at", R"("30s")", "");
    draft_.event.set("action", R"("join")", "");
    draft_.event.set("nodes", R"(["the-new-node"])", "");
  }

  void add(const std::filesystem::path& path) {
    if (const auto format = capture_format(head_of(path))) {
      captures_.push_back(
          {path.string(), describe_trace({.file = path, .format = *format, .skip_unknown = true})});
      for (const std::string& warning : captures_.back().trace.warnings)
        draft_.top.note("In a capture: " + toml_string(warning));
      return;
    }
    const ImportFile file{path.string(), read_text_file(path), request_.pool};
    if (capture_format(file.text.substr(0, kHeadBytes)))
      throw InputError(file.at(1),
                       "a capture must be an ordinary file, and not UTF-16; save it as a UTF-8 file");
    refuse_other_forms(file);
    const ImportFormat& format = format_of(file);
    if (format.read_topology != nullptr) {
      claim(topology_file_, file.name, "topology");
      topology_ = add_placement(file, format.name, format.read_topology(file, draft_), draft_);
    } else if (format.read_dumps != nullptr) {
      std::ranges::move(format.read_dumps(file), std::back_inserter(dumps_));
    } else {
      claim(database_file_, file.name, "export of pg_stat_statements");
      query_seconds_ = format.read_database(file, draft_);
    }
  }

  std::string finish() {
    if (request_.pool && topology_file_.empty()) throw InputError({"--pool"}, "none of the files has pools");
    const std::vector<ServerLoad> loads =
        dumps_.empty() ? std::vector<ServerLoad>() : server_loads(dumps_, topology_.servers);
    if (topology_file_.empty())
      topology_ = guess_placement(std::max({loads.size(), captures_.size(), std::size_t{1}}),
                                  !loads.empty() && loads.back().contents.is_in_redis_cluster, draft_);
    if (std::ranges::any_of(dumps_, &StatsDump::is_of_replica))
      draft_.top.note(
          "The dumps of replicas were left out. If clients read from replicas, add those reads to the rate.");
    guess_database(query_seconds_, draft_);
    if (loads.empty()) {
      guess_traffic(captures_, topology_.servers, draft_);
      return draft_.text();
    }
    return blaming(dumps_.front().origin, [&] {
      add_measured_traffic(ClusterLoad(topology_, loads), captures_,
                           query_seconds_.value_or(kGuessedQuerySeconds), draft_);
      return checked_text();
    });
  }

 private:
  std::string checked_text() const try {
    load_scenario({"import", draft_.text()});
    return draft_.text();
  } catch (const InputError& error) {
    throw InputError(fmt::format("no scenario explains these files: {}", error.fault()));
  }

  const ImportFormat& format_of(const ImportFile& file) const {
    const ImportFormat* named =
        request_.format ? &row_named(kImportFormats, "format", *request_.format) : nullptr;
    const ImportFormat* seen =
        named != nullptr && request_.files.size() == 1 ? nullptr : recognise_format(file);
    if (seen != nullptr || named != nullptr) return seen != nullptr ? *seen : *named;
    throw InputError(
        file.at(0),
        fmt::format("found no topology, statistics or capture that can be imported; if the file is one "
                    "of {}, say which with --format",
                    fmt::join(names_of(kImportFormats), ", ")));
  }

  static void claim(std::string& taken, const std::string& file, std::string_view what) {
    if (!taken.empty())
      throw InputError({file}, fmt::format("this is a second {}, after {}; give only one", what, taken));
    taken = file;
  }

  const ImportRequest& request_;
  ScenarioDraft draft_;
  std::string topology_file_;

  std::string database_file_;
  Topology topology_;
  std::optional<double> query_seconds_;
  std::vector<StatsDump> dumps_;
  std::vector<ImportedCapture> captures_;
};

}  // namespace

std::string import_scenario(const ImportRequest& request) {
  Importer importer(request);
  for (const std::filesystem::path& file : request.files) importer.add(file);
  return importer.finish();
}

}  // namespace stampede
