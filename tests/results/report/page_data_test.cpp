#include "results/report/page_data.hpp"

#include <initializer_list>
#include <string>
#include <utility>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

constexpr std::pair kBareSummary{"summary.csv", "metric,value\nverdict,healthy\n"};
constexpr std::pair kBareComparison{"comparison.csv", "scenario,cache.nodes,x,metric,mean\ns,4,'-1,hits,7\n"};

std::string data_from(std::initializer_list<std::pair<const char*, const char*>> files) {
  const Scratch folder;
  for (const auto& [name, content] : files) folder.write(name, content);
  return page_data(folder.path()).spelling();
}

}  // namespace

TEST_CASE("text in the page's data cannot close its string or its script") {
  CHECK(Json::text("</script>\"\\\n é").spelling() == R"("\u003c/script\u003e\u0022\u005c\u000a é")");
}

TEST_CASE("the report finds columns by name, and passes over those that it does not know") {
  CHECK(data_from({kBareSummary, {"hot_keys.csv", "share,colour,key\n0.5,red,k\n"}}) ==
        data_from({kBareSummary, {"hot_keys.csv", "key,share\nk,0.5\n"}}));
}

TEST_CASE("the report drops only an apostrophe that guards a formula") {
  CHECK_THAT(data_from({kBareSummary, {"hot_keys.csv", "key\n'=1+1\n'tis\n'\n"}}),
             says(R"([["=1+1"],["'tis"],["'"]])"));
}

TEST_CASE("queries are charted by the second, also in a short last window") {
  CHECK_THAT(data_from({kBareSummary, {"timeseries.csv", "time_s,db_queries,duration_s\n0,30,2\n2,7,0.5\n"}}),
             says(R"("db_queries":[15,14])") && says(R"("end":2.5)"));
}

TEST_CASE("an option is its scenario and the values of the varied keys") {
  CHECK_THAT(data_from({kBareComparison}),
             says(R"(["scenario","cache.nodes","x"])") && says(R"([["s","4","-1"],"hits",7])"));
}

TEST_CASE("of a run and a comparison in one folder, the report shows the one that wrote the findings") {
  CHECK_THAT(data_from({kBareSummary, kBareComparison, {"findings.csv", "topic,text\nranked_by,hits\n"}}),
             says(R"("kind":"comparison")"));
  CHECK_THAT(data_from({kBareSummary, kBareComparison, {"findings.csv", "topic,text\nverdict,healthy\n"}}),
             says(R"("kind":"run")"));
}

TEST_CASE("a damaged result file is refused with its line") {
  CHECK_THROWS_WITH(data_from({kBareSummary, {"timeseries.csv", "time_s,hit_ratio\n0,0.9\n1,oops\n"}}),
                    says("timeseries.csv:3") && says("oops"));
}

}  // namespace stampede
