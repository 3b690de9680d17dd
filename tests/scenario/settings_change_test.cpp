#include "scenario/settings_change.hpp"

#include <fmt/core.h>

#include <map>

#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// Both tiers are busy and sometimes fail, so that every setting has something to change.
constexpr std::string_view kStrained = R"(
  duration = "2s"
  start = "cold"
  workload = [{ name = "NAME", rate = 1000, keys = 200, mix = { read = 0.9, write = 0.1 } }]
  clients = { count = 2, timeout = "30ms", workers = 50 }
  cache = { nodes = 2, capacity = 1000, copies = 2, ttl = "300ms", service = { mean = "500us" } }
  database = { nodes = 2, concurrency = 1, service = { mean = "4ms" } }
  [[event]]
  at = "0s"
  action = "fail"
  nodes = "all"
  share = 0.2
)";

/// Returns a value for a key, by the last part of its name.
std::string value_for(std::string_view key) {
  const std::map<std::string_view, std::string> values{
      {"attempts", "2"},     {"jitter", "false"},          {"capacity", "20"},          {"budget", "0.0"},
      {"workers", "2"},      {"queue_limit", "1"},         {"connections", "1"},        {"coalesce", "true"},
      {"late_fill", "true"}, {"on_cache_error", "'fail'"}, {"delete_on_error", "true"}, {"ttl_jitter", "0.5"},
      {"fill", "false"},     {"leases", "true"},           {"concurrency", "3"},        {"cancel", "true"},
      {"queue", "'lifo'"},   {"scatter", "true"}};
  const auto found = values.find(key.substr(key.rfind('.') + 1));
  return found != values.end() ? found->second : "'2ms'";
}

Outcomes outcomes_with(const Settings& settings, const std::vector<std::string>& sets = {}) {
  std::string text(kStrained);
  for (const std::string& values : sets)
    text += fmt::format("[[event]]\nat = '0s'\naction = 'set'\nvalues = {{ {} }}\n", values);
  return Experiment(load_scenario(source_of(text, settings))).run({.with_control = false}).run.total;
}

TEST_CASE("A set at 0 s equals the plain setting, for every key that can change") {
  for (const std::string_view key : changeable_keys()) {
    CAPTURE(key);
    const Outcomes plain = outcomes_with({fmt::format("{}={}", key, value_for(key))});
    CHECK(outcomes_with({}, {fmt::format("'{}' = {}", key, value_for(key))}) == plain);
  }
}

TEST_CASE("A set of one retry option keeps the others") {
  const Outcomes both = outcomes_with({"clients.retry.attempts=5", "clients.retry.backoff=1ms"});
  CHECK(outcomes_with({}, {"'clients.retry.attempts' = 5", "'clients.retry.backoff' = '1ms'"}) == both);
  CHECK(outcomes_with({"clients.retry.attempts=5"}, {"clients.retry.backoff = '1ms'"}) == both);
}

TEST_CASE("The retries that a set has switched on end with it") {
  const RunResult result = run(std::string(kStrained) +
                               "[[event]]\nat = '0s'\naction = 'set'\nduration = '0.5s'\n"
                               "values = { 'clients.retry.backoff' = '1ms' }");
  CHECK(result.run.windows[0].counts(Count::retries) > 0);
  CHECK(result.run.windows[1].counts(Count::retries) == 0);
}

}  // namespace
}  // namespace stampede
