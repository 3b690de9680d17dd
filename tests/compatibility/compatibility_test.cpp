// What users have stored must go on working. Figures are not compared, as a release may correct them.

#include <toml++/toml.h>

#include <set>

#include "base/table/table_reader.hpp"
#include "base/text_file.hpp"
#include "models/partition/partitioner.hpp"
#include "scenario/field.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace stampede {
namespace {

namespace fs = std::filesystem;
using Words = std::set<std::string, std::less<>>;

std::vector<fs::path> stored_files(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(project_file("tests/data/compatibility") / folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  REQUIRE_FALSE(files.empty());
  return files;
}

/// Gathers each key as "table.key", and each text as it is. A policy's options go under its kind.
void gather_words(const toml::node& node, const std::string& name, Words& words) {
  if (const auto* text = node.as_string()) words.insert(text->get());
  if (const toml::array* list = node.as_array()) {
    const std::string each = name == "nodes" ? "node" : name == "replicas" ? "replica" : name;
    for (const toml::node& item : *list) gather_words(item, each, words);
  }
  const toml::table* table = node.as_table();
  if (table == nullptr) return;
  const bool is_distribution = Words{"size", "think", "network", "service", "range"}.contains(name);
  const std::string owner = is_distribution         ? "distribution"
                            : name == "partitioner" ? (*table)["kind"].value_or(name)
                                                    : name;
  for (const auto& [key, value] : *table) {
    const std::string path = owner + "." + std::string(key.str());
    words.insert(path);
    const bool is_of_workload = path == "workload.cache" || path == "workload.database";
    gather_words(value,
                 name == "uncertain" ? "range"
                 : is_of_workload    ? path
                                     : std::string(key.str()),
                 words);
  }
}

/// The header of a result file and, for the summary, its metrics too.
Words names_in(const fs::path& file) {
  const std::string text = read_text_file(file);
  const std::string first = text.substr(0, text.find(','));
  TableReader table(file, {first});
  Words names(table.header().begin(), table.header().end());
  while (file.filename() == "summary.csv" && table.next_row()) names.emplace(table.text({0}));
  return names;
}

fs::path stored(const std::string& kind, const std::string& release) {
  return project_file("tests/data/compatibility") / (kind + "-" + release);
}

/// Checks that the second folder has every CSV file of the first, with all its columns and metrics.
void check_nothing_is_lost(const fs::path& before, const fs::path& after) {
  for (const fs::path& file : stored_files(before, ".csv")) {
    const Words now = names_in(after / file.filename());
    for (const std::string& name : names_in(file)) {
      INFO(file << " " << name);
      CHECK(now.contains(name));
    }
  }
}

}  // namespace

TEST_CASE("every stored scenario runs") {
  const Scratch scratch;
  for (const fs::path& file : stored_files("scenarios", ".toml")) {
    const Finished finished = program(scratch.path(), {"run", file});
    INFO(file << finished.err);
    CHECK(finished.status == 0);
  }
}

TEST_CASE("the stored scenarios use every key and every partitioner between them") {
  Words used;
  for (const fs::path& file : stored_files("scenarios", ".toml"))
    gather_words(toml::parse(read_text_file(file)), "scenario", used);
  std::vector<std::string> unused;
  const auto want = [&](const std::string& word) {
    if (!used.contains(word)) unused.push_back(word);
  };
  for (const TableSpec& table : scenario_schema()) {
    for (const KeySpec& key : table.keys) want(std::string(table.name) + "." + std::string(key.name));
  }
  for (const PartitionerKind& kind : partitioner_kinds()) {
    want(std::string(kind.name));
    for (const OptionSpec& option : kind.options)
      want(std::string(kind.name) + "." + std::string(option.name));
  }
  CAPTURE(unused);
  CHECK(unused.empty());
}

TEST_CASE("a stored result folder's scenario still gives each of its files, columns and metrics") {
  const fs::path results = stored("results", GENERATE("1.0", "1.1", "1.2"));
  const Scratch scratch;
  REQUIRE(program(scratch.path(), {"run", results / "scenario.toml", "--out", "."}).status == 0);
  check_nothing_is_lost(results, scratch.path());
}

TEST_CASE("a stored study still gives each of its files and columns") {
  const std::string release = GENERATE("1.0", "1.1", "1.2");
  const std::string scenario = project_file("tests/data/compatibility/scenarios/study.toml");
  const Scratch scratch;
  program(scratch.path(),
          {"compare", scenario, "--vary", "cache.partitioner=modulo,ring", "--repeat", "2", "--out", "c"});
  check_nothing_is_lost(stored("comparison", release), scratch.path() / "c");
  program(scratch.path(), {"plan", scenario, "--min", "database.concurrency=1..2", "--out", "p"});
  check_nothing_is_lost(stored("plan", release), scratch.path() / "p");
}

TEST_CASE("a stored folder opens as a report") {
  const auto [folder, words] =
      GENERATE(table<fs::path, std::string>({{stored("results", "1.0"), "ticket:1"},
                                             {stored("results", "1.1"), "cache-2"},
                                             {stored("comparison", "1.0"), "modulo"},
                                             {stored("comparison", "1.1"), "modulo"},
                                             {stored("plan", "1.1"), "database.concurrency"},
                                             {stored("results", "1.2"), "narrowed_by"},
                                             {stored("comparison", "1.2"), "modulo"},
                                             {stored("plan", "1.2"), "database.concurrency"}}));
  const Scratch scratch;
  fs::copy(folder, scratch.path() / "results");
  const Finished finished = program(scratch.path(), {"report", "results"});
  INFO(folder << finished.err);
  REQUIRE(finished.status == 0);
  CHECK_THAT(read_text_file(scratch.path() / "results/report.html"), says(words));
}

TEST_CASE("every command and flag of each release is still there") {
  const Scratch scratch;
  TableReader flags(stored("flags", GENERATE("1.0.csv", "1.1.csv", "1.2.csv")), {"command"});
  while (flags.next_row()) {
    const Finished help = program(scratch.path(), {std::string(flags.text({0})), "--help"});
    CHECK(help.status == 0);
    CHECK_THAT(help.out, says(std::string(flags.text({1})) + " "));
  }
}

}  // namespace stampede
