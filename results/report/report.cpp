#include "results/report/report.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <fstream>
#include <string>
#include <string_view>

#include "results/report/page.hpp"
#include "results/report/page_data.hpp"
#include "results/summary/metric_words.hpp"
#include "results/summary/summary.hpp"

namespace stampede {
namespace {

/// Both strings are in page.html. The signature must never change, because every release recognizes a
/// report by it.
constexpr std::string_view kDataSlot = "{{data}}";
constexpr std::string_view kSignature = R"(<meta name="generator" content="stampede)";

bool is_report(const std::filesystem::path& file) {
  std::string head(512, ' ');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  return head.find(kSignature) != std::string::npos;
}

}  // namespace

/// With no `<`, nothing in the data can end its script element.
void write_report(Json data, ResultFolder& folder) {
  for (const std::string_view metric : metric_names()) {
    data["units"][metric] = kUnitNames.at(static_cast<std::size_t>(metric_spec(metric).unit));
    data["titles"][metric] = metric_in_words(metric);
  }
  const std::string_view page = blank_page();
  const std::size_t slot = page.find(kDataSlot);
  folder.write(kReportFile, [&](std::ostream& out) {
    out << page.substr(0, slot) << boost::replace_all_copy(data.dump(), "<", "\\u003c")
        << page.substr(slot + kDataSlot.size());
  });
}

void rebuild_report(const std::filesystem::path& saved) {
  Json data = page_data(saved);
  ResultFolder folder(saved);
  // A copy of the folder may have lost the hidden list of our files, so an old report is
  // known by its signature.
  if (is_report(saved / kReportFile)) folder.adopt(kReportFile);
  write_report(std::move(data), folder);
  folder.publish();
}

}  // namespace stampede
