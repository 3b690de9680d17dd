// Compares a partitioner of its own with a built-in one, as a user of the library would.

#include <stampede/stampede.hpp>

#include <cstdio>

#if __has_include("base/error.hpp")
#error "the library's private headers are on the include path"
#endif

namespace {

/// Each key goes to the node with which it hashes highest.
stampede::Placement highest_score(const std::vector<stampede::Node>& nodes) {
  return [nodes](std::string_view key) {
    const auto score = [&](std::size_t i) {
      return std::hash<std::string>()(nodes[i].name + std::string(key));
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i < nodes.size(); ++i) best = score(i) > score(best) ? i : best;
    return best;
  };
}

}  // namespace

int main(int argc, char** argv) try {
  auto scenario = stampede::Scenario::from_file(argc > 1 ? argv[1] : "join.toml");
  scenario.add_partitioner("highest-score", highest_score);
  for (const char* name : {"modulo", "highest-score"}) {
    const stampede::Results results = scenario.set("cache.partitioner", name).run();
    const double moved = results.table("events").numbers("keys_moved").front().value();
    std::printf("%s moves %.1f of the keys\n", name, moved);
    results.write(std::filesystem::path("out") / name);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
