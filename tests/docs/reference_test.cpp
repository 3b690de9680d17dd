#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "base/text_file.hpp"
#include "models/options/model.hpp"
#include "models/rebalance/strategies.hpp"
#include "results/summary/summary.hpp"
#include "scenario/field.hpp"
#include "scenario/settings_change.hpp"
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

template <class Names = std::vector<std::string_view>>
void check_names(const std::string& text, const Names& names) {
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

/// These are listed from the lowest up.
const std::vector<std::string> kLayers{"base",     "sim",    "workloads", "models",  "results", "scenario",
                                       "describe", "import", "studies",   "library", "cli"};

using Includes = std::map<std::filesystem::path, std::set<std::filesystem::path>>;

/// Returns the other folders that each folder of the product includes, at any depth.
Includes folder_includes() {
  Includes includes;
  const std::string mark = "#include \"";
  for (const std::string& layer : kLayers) {
    for_each_file(layer, [&](const std::filesystem::path& file, const std::string& text) {
      const std::filesystem::path own = relative(file, project_file("")).parent_path();
      for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
        const std::size_t start = at + mark.size();
        const std::filesystem::path included = text.substr(start, text.find('"', start) - start);
        if (included.parent_path() != own && exists(project_file(included.string())))
          includes[own].insert(included.parent_path());
      }
    });
  }
  return includes;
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
  const auto height = [](const std::filesystem::path& folder) {
    return std::ranges::find(kLayers, folder.begin()->string()) - kLayers.begin();
  };
  for (const auto& [folder, included] : folder_includes()) {
    for (const std::filesystem::path& other : included) {
      INFO(folder << " includes " << other);
      CHECK(height(other) <= height(folder));
    }
  }
}

TEST_CASE("no folders include each other in a circle, at any depth") {
  Includes left = folder_includes();
  REQUIRE(left.contains("models/client/layers"));
  const auto needs_none_left = [&](const auto& entry) {
    return std::ranges::none_of(entry.second, [&](const auto& other) { return left.contains(other); });
  };
  for (auto low = left.begin(); (low = std::ranges::find_if(left, needs_none_left)) != left.end();)
    left.erase(low);
  for (const auto& [folder, included] : left) FAIL_CHECK(folder << " is in a circle, or above one");
}

TEST_CASE("no two types of the product share a name") {
  const std::regex declaration(R"(^(?:class|struct|enum class) (\w+)(?: final)? [:{])");
  std::map<std::string, std::filesystem::path> homes;
  for (const std::string& folder : kLayers) {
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
