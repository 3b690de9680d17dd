#include "scenario/features.hpp"

#include "scenario/field.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {

TEST_CASE("A key that has not opted in turns the shortcuts off, and is not estimated") {
  const toml::table document = toml::parse("clients = { brand_new = 3 }");
  ResolvedValue resolved{.node = &document};
  const Section top = Field(resolved, "", {}).table(std::vector<KeySpec>{{"clients", "", kBoth}});
  top["clients"].table(std::vector<KeySpec>{{"brand_new"}})["brand_new"].count(0, 9);
  const std::vector<Feature> features = features_in(resolved);
  REQUIRE(features.size() == 1);
  CHECK(features[0].name == "clients.brand_new");
  CHECK_FALSE((features[0].allows_shortcuts || features[0].is_estimated));
}

TEST_CASE("A feature counts when it is on, however it is spelled") {
  const auto allows = [](const std::string& setting) {
    const std::string_view plain =
        "duration = '1s'\nworkload = [{ rate = 1, keys = 1 }]\ncache = { nodes = 2, ttl = '1s' }";
    return load_scenario(source_of(plain, {setting})).model.allows_shortcuts();
  };
  for (const char* off : {"cache.copies=1", "cache.early_refresh=0", "cache.replicas.reads=false"})
    CHECK(allows(off));
  for (const char* on : {"cache.copies=2", "cache.replicas.reads=true", "cache.partitioner=Bounded-Load",
                         "cache.partitioner={ kind = 'bounded-load' }"})
    CHECK_FALSE(allows(on));
}

}  // namespace stampede
