#include "results/report/page_data.hpp"

#include <cmath>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>

#include "base/text_file.hpp"
#include "results/files/csv.hpp"
#include "results/files/manifest.hpp"
#include "results/report/gaps.hpp"
#include "results/report/report.hpp"
#include "tests/results/report/sample.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

using Files = std::initializer_list<std::pair<const char*, const char*>>;

/// Returns the page's data for a stored run in which these files take the place of its own.
std::string data_from(Files files) {
  const Scratch folder;
  copy(project_file("tests/data/compatibility/results-1.0"), folder.path());
  remove(folder.path() / kManifestFile);
  for (const auto& [name, content] : files) folder.write(name, content);
  return page_data(folder.path()).dump();
}

}  // namespace

TEST_CASE("text in the page's data cannot close its string or its script") {
  const Scratch scratch;
  ResultFolder folder(scratch.path());
  write_report({{"key", json_text("</script>\"\\\n é\xff")}}, folder);
  folder.publish();
  CHECK_THAT(read_text_file(scratch.path() / kReportFile), says(R"("\u003c/script>\"\\\n é\\xff")"));
}

TEST_CASE("the report finds columns by name, and passes over those that it does not know") {
  CHECK(data_from({{"hot_keys.csv", "share,colour,key\n0.5,red,k\n"}}) ==
        data_from({{"hot_keys.csv", "key,share\nk,0.5\n"}}));
}

TEST_CASE("the report drops only an apostrophe that guards a formula") {
  CHECK_THAT(data_from({{"hot_keys.csv", "key\n'=1+1\n'tis\n'\n"}}), says(R"([["=1+1"],["'tis"],["'"]])"));
}

TEST_CASE("queries are charted by the second, also in a short last window") {
  CHECK_THAT(data_from({{"timeseries.csv", "time_s,db_queries,duration_s\n0,30,2\n2,7,0.5\n"}}),
             says(R"("db_queries":[15.0,14.0])") && says(R"("end":2.5)"));
}

TEST_CASE("each node's requests are summed between a spike, its remedy and the events around them") {
  const std::string data = data_from({
      {"events.csv", "name,action,time_s,end_s\nearly,flush,1,1\nlater,flush,2,2\nfans,spike,2.5,\n"},
      {"hot_keys.csv", "key,remedy_from_s\nk,4\n"},
      {"nodes.csv",
       "time_s,tier,node,requests\n0,cache,a,1\n1,cache,a,2\n2,cache,a,4\n3,cache,a,8\n"
       "3,cache,b,16\n4,cache,a,32\n5,cache,a,64\n"},
  });
  CHECK_THAT(data, says(R"("starts":[0.0,2.0,3.0,4.0])") &&
                       says(R"("node":"a","requests":[3.0,4.0,8.0,96.0])") &&
                       says(R"("node":"b","requests":[0.0,0.0,16.0,0.0])"));
}

TEST_CASE("a comparison's differences are paired by seed, and taken from the option ranked first") {
  const Scratch scratch;
  const ResultTable runs = read_csv(scratch.write(
      "runs.csv",
      "scenario,seed,verdict,hits\na,1,healthy,13\na,2,healthy,25\nb,1,healthy,10\nb,2,healthy,20\n"));
  const ResultTable ranking = read_csv(scratch.write("ranking.csv", "scenario,rank\nb,1\na,2\n"));
  std::map<std::string, std::pair<double, double>> gaps;
  gaps_from_winner(runs, ranking).for_each_row([&](TableRow row) {
    gaps[text_of(row[0])] = {number_of(row[2]), number_of(row[4])};
  });
  // The differences 3 and 5 have a standard error of 1, and Student's t for one degree of freedom is 12.706.
  CHECK(gaps.at("a").first == 4);
  CHECK(std::abs(gaps.at("a").second - 16.706) < 0.001);
  CHECK(gaps.at("b") == std::pair(0.0, 0.0));
}

TEST_CASE("an option is its scenario and the values of the varied keys") {
  const Scratch scratch;
  save_sample_comparison(scratch);
  CHECK_THAT(page_data(scratch.path() / "out").dump(),
             says(R"(["scenario","cache.partitioner","event.1.name"])") && says(R"([["sample","ring",)"));
}

TEST_CASE("a comparison.csv of the user's own does not make a run's folder a comparison's") {
  CHECK_THAT(data_from({{"comparison.csv", "mine\n"}}), says(R"("kind":"run")"));
}

TEST_CASE("a damaged result file is refused with its line") {
  CHECK_THROWS_WITH(data_from({{"timeseries.csv", "time_s,hit_ratio\n0,0.9\n1,oops\n"}}),
                    says("timeseries.csv:3") && says("oops"));
}

}  // namespace stampede
