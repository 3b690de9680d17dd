#include "results/files/answer.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <sstream>

#include "base/printable.hpp"
#include "base/version.hpp"

namespace stampede {
namespace {

nlohmann::ordered_json json_of_cell(const TableCell& cell) {
  if (std::holds_alternative<std::string>(cell) || std::holds_alternative<Verbatim>(cell) ||
      std::holds_alternative<Verdict>(cell))
    return text_of(cell).empty() ? nlohmann::ordered_json()
                                 : nlohmann::ordered_json(valid_utf8(text_of(cell)));
  const double number = number_of(cell);
  if (number == std::floor(number) && std::abs(number) < 0x1p53) return static_cast<std::int64_t>(number);
  return number;
}

/// XML cannot hold control characters or the last two of the basic plane, even escaped.
std::string xml_text(std::string_view text) {
  return boost::replace_all_copy(boost::replace_all_copy(printable(text), "\xef\xbf\xbe", "\\ufffe"),
                                 "\xef\xbf\xbf", "\\uffff");
}

}  // namespace

void PipelineAnswer::take(const std::vector<ResultTable>& tables, const std::vector<std::string>& as_objects,
                          const std::vector<std::string>& as_lists) {
  for (const ResultTable& table : tables) {
    if (std::ranges::count(as_objects, table.file) > 0) objects.push_back(table);
    if (std::ranges::count(as_lists, table.file) > 0) lists.push_back(table);
  }
}

std::string json_of(const PipelineAnswer& answer) {
  nlohmann::ordered_json all{
      {"command", answer.command}, {"version", version()}, {"expectations_met", answer.meets_expectations}};
  const auto member = [&](const ResultTable& table) -> auto& {
    return all[std::filesystem::path(table.file).stem().string()];
  };
  for (const ResultTable& table : answer.objects) {
    auto& object = member(table) = nlohmann::ordered_json::object();
    table.for_each_row([&](TableRow row) { object[valid_utf8(text_of(row[0]))] = json_of_cell(row[1]); });
  }
  for (const ResultTable& table : answer.lists) {
    auto& list = member(table) = nlohmann::ordered_json::array();
    table.for_each_row([&](TableRow row) {
      auto& object = list.emplace_back();
      for (std::size_t i = 0; i < row.size(); ++i)
        object[valid_utf8(table.columns[i])] = json_of_cell(row[i]);
    });
  }
  return all.dump(2) + '\n';
}

std::string junit_of(const PipelineAnswer& answer) {
  using Result = CheckedExpectation::Result;
  boost::property_tree::ptree document;
  boost::property_tree::ptree& suite = document.add("testsuites.testsuite", "");
  suite.put("<xmlattr>.name", "stampede " + answer.command);
  suite.put("<xmlattr>.tests", answer.checks.size());
  suite.put("<xmlattr>.failures",
            std::ranges::count(answer.checks, Result::missed, &CheckedExpectation::result));
  suite.put("<xmlattr>.skipped",
            std::ranges::count(answer.checks, Result::only_estimated, &CheckedExpectation::result));
  for (const CheckedExpectation& check : answer.checks) {
    boost::property_tree::ptree& test = suite.add("testcase", "");
    test.put("<xmlattr>.classname", xml_text(check.option));
    test.put("<xmlattr>.name", xml_text(check.expectation));
    if (check.result == Result::missed) test.put("failure.<xmlattr>.message", xml_text(check.detail));
    if (check.result == Result::only_estimated) test.put("skipped.<xmlattr>.message", "only estimated");
    test.put("system-out", xml_text(check.detail));
  }
  std::ostringstream text;
  boost::property_tree::write_xml(text, document,
                                  boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
  return text.str();
}

}  // namespace stampede
