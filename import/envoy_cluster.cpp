#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>

#include "base/options.hpp"
#include "base/table/numbers.hpp"
#include "base/units.hpp"
#include "import/imported_cluster.hpp"

namespace stampede {

// This file reads a cluster of Envoy, from its bootstrap file or a dump of its configuration, as YAML or
// JSON. The names and defaults are those of its v3 API.
namespace {

/// Any other setting of a cluster may change where a request goes, or whether it is sent.
constexpr auto kClusterSettings = std::to_array<std::string_view>({"@type",
                                                                   "name",
                                                                   "type",
                                                                   "lb_policy",
                                                                   "load_assignment",
                                                                   "ring_hash_lb_config",
                                                                   "maglev_lb_config",
                                                                   "common_lb_config",
                                                                   "outlier_detection",
                                                                   "health_checks",
                                                                   "connect_timeout",
                                                                   "alt_stat_name",
                                                                   "dns_lookup_family",
                                                                   "dns_refresh_rate",
                                                                   "respect_dns_ttl",
                                                                   "transport_socket",
                                                                   "typed_extension_protocol_options",
                                                                   "http_protocol_options",
                                                                   "http2_protocol_options",
                                                                   "upstream_connection_options",
                                                                   "per_connection_buffer_limit_bytes",
                                                                   "metadata"});

/// Protocol buffers take a field's name as `lb_policy` or as `lbPolicy`.
bool is_field(const YAML::Node& key, std::string_view name) {
  return boost::iequals(boost::erase_all_copy(key.Scalar(), "_"),
                        boost::erase_all_copy(std::string(name), "_"));
}

/// A value of the configuration, which may be missing.
class EnvoyValue {
 public:
  EnvoyValue(const ImportFile& file, std::optional<YAML::Node> node, std::string_view name)
      : file_(&file), node_(std::move(node)), name_(name) {}

  explicit operator bool() const { return node_.has_value(); }
  std::size_t line() const { return node_ ? node_->Mark().line + 1 : 0; }
  [[noreturn]] void refuse(std::string_view why) const { throw InputError(file_->at(line()), why); }
  void refuse_if(bool is_set) const {
    if (is_set) refuse(fmt::format("{} may change the results and is not supported", in_quotes(name_)));
  }

  EnvoyValue operator[](std::string_view name) const {
    for (const auto& entry : node_ && node_->IsMap() ? *node_ : YAML::Node()) {
      if (is_field(entry.first, name)) return {*file_, entry.second, name};
    }
    return {*file_, std::nullopt, name};
  }

  /// Returns the entries of a list, or the values of a map.
  std::vector<EnvoyValue> parts() const {
    std::vector<EnvoyValue> all;
    for (const auto& entry : node_.value_or(YAML::Node()))
      all.emplace_back(*file_, node_->IsMap() ? entry.second : YAML::Node(entry),
                       node_->IsMap() ? entry.first.Scalar() : name_);
    return all;
  }

  void allow_only(std::span<const std::string_view> names) const {
    for (const EnvoyValue& part : parts())
      part.refuse_if(std::ranges::none_of(
          names, [&](std::string_view name) { return is_field(YAML::Node(part.name_), name); }));
  }

  /// Returns every map within this value that has the field. Aliases can make a short file endless.
  std::vector<EnvoyValue> all_with(std::string_view field) const {
    constexpr std::size_t kMostValues = 2'000'000;
    std::vector<EnvoyValue> all{*this};
    std::vector<EnvoyValue> found;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all.size() > kMostValues) refuse("the file has more than the limit of 2,000,000 values");
      for (const EnvoyValue& part : all[i].parts()) all.push_back(part);
      if (all[i][field]) found.push_back(all[i]);
    }
    return found;
  }

  std::string text() const { return node_ ? node_->Scalar() : ""; }
  std::string word() const { return boost::to_lower_copy(text()); }
  int count(int usual, int least = 0) const {
    return node_ ? parse_whole_setting(file_->at(line()), name_, text(), least) : usual;
  }
  double seconds(double usual) const {
    const auto time = node_ ? parse_duration(text()) : from_seconds(usual);
    if (!time) refuse(fmt::format("{} is {}; wanted a time such as 0.25s", name_, in_quotes(text())));
    return to_seconds(*time);
  }

 private:
  const ImportFile* file_;
  std::optional<YAML::Node> node_;
  std::string name_;
};

/// Envoy hashes the address that a name resolves to, unless it is given another text to hash.
std::string hashed_name(const EnvoyValue& host, bool uses_hostname) {
  if (const EnvoyValue key = host["metadata"]["filter_metadata"]["envoy.lb"]["hash_key"]) return key.text();
  const EnvoyValue socket = host["endpoint"]["address"]["socket_address"];
  const std::string address = socket["address"].text();
  if (address.empty() || !socket["port_value"])
    host.refuse("wanted an endpoint with a socket_address and its port_value");
  if (uses_hostname) return host["endpoint"]["hostname"] ? host["endpoint"]["hostname"].text() : address;
  const bool is_v6 = address.find(':') != std::string::npos;
  if (!is_v6 && address.find_first_not_of("0123456789.") != std::string::npos)
    socket.refuse(fmt::format("Envoy hashes the addresses that {} resolves to; list those in its place",
                              in_quotes(address)));
  return fmt::format(fmt::runtime(is_v6 ? "[{}]:{}" : "{}:{}"), address, socket["port_value"].count(0));
}

void read_envoy_hosts(const EnvoyValue& source, ImportedCluster& cluster) {
  const bool uses_hostname =
      source["common_lb_config"]["consistent_hashing_lb_config"]["use_hostname_for_hashing"].word() == "true";
  source["load_assignment"].allow_only(std::to_array<std::string_view>({"cluster_name", "endpoints"}));
  for (const EnvoyValue& group : source["load_assignment"]["endpoints"].parts()) {
    group["priority"].refuse_if(group["priority"].count(0) > 0);
    for (const EnvoyValue& host : group["lb_endpoints"].parts()) {
      if (cluster.nodes.size() == kMostImportedNodes)
        host.refuse("there are more than the limit of 10,000 endpoints");
      const std::string health = host["health_status"].word();
      host["health_status"].refuse_if(health == "degraded");
      const Member member{.name = hashed_name(host, uses_hostname),
                          .weight = static_cast<double>(host["load_balancing_weight"].count(1, 1)),
                          .zone = group["locality"]["zone"].text(),
                          .down = !health.empty() && health != "healthy" && health != "unknown"};
      cluster.nodes.push_back({member, host.line(), member.name});
    }
  }
}

void read_envoy_balancer(const EnvoyValue& source, ImportedCluster& cluster) {
  const std::string policy = source["lb_policy"].word();
  if (policy != "ring_hash" && policy != "maglev") {
    source.refuse(
        fmt::format("the cluster's lb_policy is {}, under which a key has no owner; only RING_HASH and "
                    "MAGLEV can be imported",
                    in_quotes(policy.empty() ? "round_robin" : policy)));
  }
  cluster.options.emplace_back("policy", policy);
  const EnvoyValue own = source[policy + "_lb_config"];
  for (const char* size : {"minimum_ring_size", "maximum_ring_size", "table_size"}) {
    if (own[size].count(1, 1) > 8'388'608) own[size].refuse(fmt::format("{} is above Envoy's limit", size));
    if (own[size]) cluster.options.emplace_back(size, std::int64_t{own[size].count(1)});
  }
  if (own["hash_function"].word() == "murmur_hash_2")
    cluster.options.emplace_back("hash_function", own["hash_function"].word());

  const EnvoyValue common = source["common_lb_config"];
  common.allow_only(std::to_array<std::string_view>(
      {"healthy_panic_threshold", "consistent_hashing_lb_config", "update_merge_window"}));
  common["consistent_hashing_lb_config"].allow_only(
      std::to_array<std::string_view>({"use_hostname_for_hashing"}));
  if (const EnvoyValue panic = common["healthy_panic_threshold"]) {
    const double percent = panic["value"] ? parse_exactly<double>(panic["value"].text()).value_or(-1) : 0;
    if (!(percent >= 0 && percent <= 100))
      panic.refuse("healthy_panic_threshold must have a value from 0 to 100");
    cluster.options.emplace_back("panic_threshold", std::floor(percent) / 100);
  }
}

/// Each further ejection of a host lasts longer by `base_ejection_time`.
void read_outlier_detection(const ImportFile& file, const EnvoyValue& detection, double hosts,
                            ScenarioDraft& draft) {
  constexpr std::size_t kMostSteps = 100;
  detection.allow_only(std::to_array<std::string_view>({"consecutive_5xx", "interval", "base_ejection_time",
                                                        "max_ejection_time", "max_ejection_percent",
                                                        "always_eject_one_host"}));
  const std::string source = from_file(file.name, "outlier_detection");
  const double base = std::max(detection["base_ejection_time"].seconds(30), 0.001);
  const double longest = std::max(detection["max_ejection_time"].seconds(300), base);
  std::vector<std::string> waits{toml_time(base)};
  for (double times = 2; (times - 1) * base < longest && waits.size() < kMostSteps; ++times)
    waits.push_back(toml_time(std::min(times * base, longest)));
  set_ejection(detection["consecutive_5xx"].count(5, 1), base, source, draft);
  draft.ejection.set("retry_after", fmt::format("[{}]", fmt::join(waits, ", ")), source);
  const double least = detection["always_eject_one_host"].word() == "true" ? 1 / hosts : 0;
  draft.ejection.set(
      "max_share",
      fmt::to_string(std::clamp(detection["max_ejection_percent"].count(10) / 100.0, least, 1.0)), source);
}

/// A host is unhealthy after `unhealthy_threshold` checks have failed, the first of which comes half an
/// interval after it died, on average.
void read_envoy_health(const ImportFile& file, const EnvoyValue& source, double hosts, ScenarioDraft& draft) {
  if (source["outlier_detection"]) read_outlier_detection(file, source["outlier_detection"], hosts, draft);
  std::optional<double> delay;
  for (const EnvoyValue& check : source["health_checks"].parts()) {
    const double own = (check["unhealthy_threshold"].count(1, 1) - 0.5) * check["interval"].seconds(0);
    delay = std::min(own, delay.value_or(to_seconds(kLongestTime)));
  }
  draft.cache.set("eject_after", delay ? toml_time(*delay) : R"("never")",
                  from_file(file.name, delay ? "health_checks" : "the cluster has no health check"));
}

/// The Redis proxy hashes keys in its own way, whatever the cluster's hash function is.
void read_envoy_filters(const ImportFile& file, const EnvoyValue& root, ImportedCluster& cluster,
                        ScenarioDraft& draft) {
  for (const char* field : {"key_formatter", "retry_host_predicate", "remove_prefix"}) {
    for (const EnvoyValue& route : root.all_with(field))
      route[field].refuse_if(route[field].word() != "false");
  }
  const std::vector<EnvoyValue> proxies = root.all_with("op_timeout");
  if (proxies.empty()) return;
  const EnvoyValue& settings = proxies.front();
  for (const EnvoyValue& other : proxies) {
    if (other["op_timeout"].text() != settings["op_timeout"].text() ||
        other["enable_hashtagging"].word() != settings["enable_hashtagging"].word())
      other.refuse(
          "the file has Redis proxies whose settings differ; keep the listener that you want to study");
  }
  cluster.options.emplace_back("key_hash", std::string("murmur_hash_2"));
  if (settings["enable_hashtagging"].word() == "true")
    cluster.options.emplace_back("hash_tag", std::string("{}"));
  if (const double seconds = settings["op_timeout"].seconds(0); seconds > 0)
    draft.clients.set("cache_timeout", toml_time(seconds), from_file(file.name, "op_timeout"));
}

/// Without `--pool`, only the clusters that hash are candidates, if there are any.
EnvoyValue choose_envoy_cluster(const ImportFile& file, const EnvoyValue& root) {
  std::vector<EnvoyValue> clusters = root.all_with("lb_policy");
  const auto hashes = [](const EnvoyValue& one) {
    return one["lb_policy"].word() == "ring_hash" || one["lb_policy"].word() == "maglev";
  };
  if (clusters.empty()) clusters = root.all_with("load_assignment");
  const bool may_choose = !file.pool && std::ranges::any_of(clusters, hashes);
  std::vector<EnvoyValue> candidates;
  std::vector<std::string> names;
  for (const EnvoyValue& cluster : clusters) {
    if (may_choose && !hashes(cluster)) continue;
    candidates.push_back(cluster);
    names.push_back(cluster["name"].text());
  }
  return candidates[choose_pool(file, "cluster", std::vector<std::string_view>(names.begin(), names.end()))];
}

}  // namespace

ImportedCluster read_envoy_cluster(const ImportFile& file, ScenarioDraft& draft) try {
  const EnvoyValue root(file, YAML::Load(file.text), "");
  const EnvoyValue source = choose_envoy_cluster(file, root);
  if (source["cluster_type"])
    source["cluster_type"].refuse(
        "this cluster finds its own nodes; for Redis Cluster, import the reply to CLUSTER NODES");
  if (!source["load_assignment"])
    source.refuse("the cluster lists no endpoints; put them in its load_assignment");
  source.allow_only(kClusterSettings);

  ImportedCluster cluster{.line = source.line()};
  read_envoy_balancer(source, cluster);
  read_envoy_hosts(source, cluster);
  read_envoy_filters(file, root, cluster, draft);
  read_envoy_health(file, source, std::max(static_cast<double>(cluster.nodes.size()), 1.0), draft);
  draft.cache.note(fmt::format("This is the cluster {}. Each node has the name that Envoy hashes.",
                               toml_string(source["name"].text())));
  return cluster;
} catch (const YAML::Exception& error) {
  throw InputError(file.at(error.mark.line + 1),
                   "this is not the YAML or JSON that Envoy reads: " + error.msg);
}

}  // namespace stampede
