#include "tests/examples/lessons.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede::lessons {
namespace {

TEST_CASE("A gate slows a roll to the pace that the database can take", "[release]") {
  // Refilling 17,600 items in 8 s would take twice what the database can serve.
  const RunResult timed = run(example("gated-roll", {"event.roll.when=unset"}));
  CHECK(seconds_taken(timed.run.events.at(0)) == 7);
  CHECK(verdict(timed) == "metastable");
  CHECK_FALSE(timed.meets_expectations());

  const RunResult gated = run(example("gated-roll"));
  const EventRecord& roll = gated.run.events.at(0);
  CHECK(roll.batches.size() == 8);
  CHECK(seconds_taken(roll) == near(7 + to_seconds(roll.waited()), 1e-6));
  CHECK(gated.meets_expectations());

  const RunResult busier = run(example("gated-roll", {"load=1.2"}));
  CHECK(seconds_taken(busier.run.events.at(0)) > seconds_taken(roll));
  CHECK(busier.meets_expectations());
}

TEST_CASE("A deploy is a stampede during a sale, unless each client's reads share a query", "[release]") {
  const RunResult sale = run(example("flash-sale-deploy"));
  // Ten clients get 500 reads a second each, and none has an answer for 200 ms.
  CHECK(sum_over(sale.run, {21, 22})(Count::db_queries) > 0.9 * 10 * 500 * 0.2);
  CHECK(verdict(sale) == "metastable");
  CHECK_FALSE(sale.meets_expectations());

  const Experiment whole(load_scenario(example("flash-sale-deploy")));
  CHECK_FALSE(whole.run({.from = std::chrono::seconds(33)}).meets_expectations());

  // Before the sale, one more read reaches a client while its first is under way.
  const RunResult quiet = run(example("flash-sale-deploy", {"event.deploy.at=2s"}));
  CHECK(metric(quiet, "db_queries") == near(40 * (1 + 5 * 0.2), 25));
  CHECK(quiet.meets_expectations());

  const RunResult shared = run(example("flash-sale-deploy", {"clients.coalesce=true"}));
  CHECK(metric(shared, "db_queries") == 40);
  CHECK(shared.meets_expectations());
}

}  // namespace
}  // namespace stampede::lessons
