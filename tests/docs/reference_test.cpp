#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <regex>
#include <sstream>

#include "base/text_file.hpp"
#include "experiments/scenario/schema.hpp"
#include "experiments/scenario/settings_change.hpp"
#include "models/options/model.hpp"
#include "models/rebalance/strategies.hpp"
#include "results/summary.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

std::string page(std::string_view name) {
  return read_text_file(project_file(fmt::format("docs/{}.md", name)));
}

/// Returns the text from this heading to the next one.
std::string section(const std::string& text, std::string_view heading) {
  const std::size_t start = text.find(fmt::format("# {}\n", heading));
  REQUIRE(start != std::string::npos);
  return text.substr(start, text.find("\n##", start) - start);
}

void check_names(const std::string& text, const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) CHECK_THAT(text, says(fmt::format("`{}`", name)));
}

template <class Kinds>
void check_policies(const std::string& text, const Kinds& kinds) {
  check_names(text, names_of(kinds));
  for (const auto& kind : kinds) check_names(text, names_of(kind.options));
}

template <class Visit>
void for_each_file(const std::string& folder, Visit visit) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(project_file(folder))) {
    if (entry.is_regular_file()) visit(entry.path(), read_text_file(entry.path()));
  }
}

/// The folders are listed from the lowest up. None may include a later one, or a file that lies beside them.
void check_layers(const std::string& root, const std::vector<std::string>& folders) {
  for (auto folder = folders.begin(); folder != folders.end() && *folder != "tests"; ++folder) {
    for_each_file(root + *folder, [&](const std::filesystem::path& file, const std::string& text) {
      const std::string mark = "#include \"" + root;
      for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
        const std::size_t start = at + mark.size();
        const std::string included = text.substr(start, text.find_first_of("/\"", start) - start);
        INFO(file << " includes " << included);
        CHECK((included == "stampede" || std::find(folders.begin(), folder + 1, included) != folder + 1));
      }
    });
  }
}

}  // namespace

TEST_CASE("the scenario reference lists every key of the parser, under its own table") {
  const std::string reference = page("scenario");
  for (const TableSpec& table : scenario_schema()) {
    INFO(table.name);
    check_names(section(reference, table.name), names_of(table.keys));
  }
  check_names(section(reference, "event"), {kActionNames.begin(), kActionNames.end()});
  check_policies(section(reference, "event"), rebalance_kinds());
  check_names(section(reference, "Settings that can change"), changeable_keys());
  check_policies(section(reference, "hot_key"), remedy_kinds(Tier::cache));
  check_policies(page("partitioners"), partitioner_kinds());
  for (const EvictionKind& kind : eviction_kinds())
    CHECK_THAT(section(reference, "cache"), says(std::string(kind.name)));
}

TEST_CASE("the scenario reference gives the parser's defaults") {
  const std::string reference = page("scenario");
  for (const TableSpec& table : scenario_schema()) {
    for (const KeySpec& key : table.keys) {
      if (key.fallback.empty() || key.fallback.starts_with('{') || table.name == "trace") continue;
      INFO(table.name << "." << key.name);
      CHECK_THAT(section(reference, table.name), says(fmt::format("`{}`", key.fallback)));
    }
  }
}

TEST_CASE("the results page lists every metric") {
  check_names(section(page("results"), "summary.csv"), metric_names());
}

TEST_CASE("every link in the docs leads to a file") {
  std::vector<std::filesystem::path> pages{project_file("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(project_file("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  for (const auto& file : pages) {
    const std::string text = read_text_file(file);
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 2)) {
      const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
      INFO(file << " links to " << target);
      CHECK((target.find_first_of(": ") != std::string::npos || exists(file.parent_path() / target)));
    }
  }
}

TEST_CASE("no folder includes one above it") {
  check_layers("",
               {"base", "sim", "workloads", "models", "results", "experiments", "library", "cli", "tests"});
}

TEST_CASE("no folder of the models includes one above it") {
  const std::vector<std::string> layers{"analytic",  "partition", "store",    "options",   "cluster",
                                        "recording", "cache",     "database", "backend",   "hot_keys",
                                        "client",    "rebalance", "control",  "warm_start"};
  check_layers("models/", layers);
  for (const auto& entry : std::filesystem::directory_iterator(project_file("models"))) {
    INFO(entry.path());
    CHECK((!entry.is_directory() || std::ranges::count(layers, entry.path().filename().string()) == 1));
  }
}

TEST_CASE("no two types of the product share a name") {
  const std::regex declaration(R"(^(?:class|struct|enum class) (\w+)(?: final)? [:{])");
  std::map<std::string, std::filesystem::path> homes;
  for (const char* folder : {"base", "sim", "workloads", "models", "results", "experiments", "cli"}) {
    for_each_file(folder, [&](const std::filesystem::path& file, const std::string& text) {
      std::istringstream lines(text);
      std::smatch found;
      for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("class ") && !line.starts_with("struct ") && !line.starts_with("enum "))
          continue;
        if (!std::regex_search(line, found, declaration)) continue;
        const auto [home, is_new] = homes.emplace(found[1], file);
        INFO(home->first << " is in " << home->second << " and in " << file);
        CHECK(is_new);
      }
    });
  }
}

}  // namespace stampede
