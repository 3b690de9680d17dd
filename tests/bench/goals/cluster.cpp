#include "tests/bench/goals/cluster.hpp"

#include <boost/endian/buffers.hpp>
#include <fmt/core.h>

#include <chrono>
#include <fstream>
#include <string>
#include <string_view>

#include "sim/random.hpp"
#include "workloads/keys/rank_distribution.hpp"

namespace stampede {
namespace {

constexpr std::uint64_t kKeys = 1'000'000;
constexpr double kExponent = 0.99;

/// plain_cluster.hpp has the same figures.
constexpr std::string_view kScenario = R"(
duration = "{}"
start = "cold"

[[workload]]
{}

[clients]
network = "100us"

[cache]
nodes = 16
capacity = 6250
service = {{ kind = "exponential", mean = "20us" }}

[database]
concurrency = 256
service = {{ kind = "exponential", mean = "5ms" }}
)";

Setup cluster_under(const std::string& workload, Duration duration) {
  return {fmt::format(kScenario, format_duration(duration), workload)};
}

/// The trace must lie beside the scenario.
Setup cluster_replaying(const std::filesystem::path& file, std::string_view format, Duration duration) {
  return cluster_under(
      fmt::format(R"(trace = {{ file = "{}", format = "{}" }})", file.filename().string(), format), duration);
}

std::ofstream create_trace(const std::filesystem::path& file) {
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(file, std::ios::binary);
  return out;
}

/// Poisson arrivals of Zipf keys. The ids are scattered, as a real trace's are.
template <class Record>
void for_each_request(Duration duration, Record record) {
  const auto zipf = RankDistribution::zipf(kKeys, kExponent);
  Random random(1);
  for (Time at{}; at < duration; at += from_seconds(random.exponential() / kClusterRate))
    record(at, mix(zipf.draw(random)) >> 24);
}

struct OracleGeneralRecord {
  boost::endian::little_uint32_buf_t second;
  boost::endian::little_uint64_buf_t id;
  boost::endian::little_uint32_buf_t size{1024};
  boost::endian::little_int64_buf_t next_request{-1};
};
static_assert(sizeof(OracleGeneralRecord) == 24);

}  // namespace

Setup cluster(Duration duration) {
  return cluster_under(fmt::format("rate = {}\nkeys = {}\nzipf = {}", kClusterRate, kKeys, kExponent),
                       duration);
}

Setup cluster_on_oracle_general(Duration duration, const std::filesystem::path& file) {
  std::ofstream out = create_trace(file);
  for_each_request(duration, [&](Time at, std::uint64_t id) {
    OracleGeneralRecord record;
    record.second = static_cast<std::uint32_t>(at / std::chrono::seconds{1});
    record.id = id;
    out.write(reinterpret_cast<const char*>(&record), sizeof record);
  });
  out.close();
  return cluster_replaying(file, "oracle-general", duration);
}

Setup cluster_on_csv(Duration duration, const std::filesystem::path& file) {
  std::ofstream out = create_trace(file);
  out << "time_s,key\n";
  for_each_request(duration, [&](Time at, std::uint64_t id) {
    out << fmt::format("{:.6f},user:{}\n", to_seconds(at), id);
  });
  out.close();
  return cluster_replaying(file, "csv", duration);
}

}  // namespace stampede
