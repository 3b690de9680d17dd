#include "scenario/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scenario/document.hpp"
#include "scenario/keys.hpp"
#include "scenario/slips.hpp"

namespace stampede {
namespace {

struct QuantileKey {
  std::string_view name;
  double share;
};
constexpr auto kQuantileKeys = std::to_array<QuantileKey>({{"min", 0},
                                                           {"p1", 0.01},
                                                           {"p5", 0.05},
                                                           {"p10", 0.1},
                                                           {"p25", 0.25},
                                                           {"p50", 0.5},
                                                           {"p75", 0.75},
                                                           {"p90", 0.9},
                                                           {"p95", 0.95},
                                                           {"p99", 0.99},
                                                           {"p999", 0.999},
                                                           {"p9999", 0.9999},
                                                           {"max", 1}});

Distribution read_quantiles(const Section& table, const AmountReader& amount) {
  std::vector<Distribution::Quantile> points;
  for (const auto& [name, share] : kQuantileKeys) {
    const auto field = table.find(name);
    if (!field) continue;
    if (!points.empty() && amount(*field) < points.back().value)
      field->want("no less than the quantile below it");
    points.push_back({share, amount(*field)});
  }
  if (points.size() < 2) table.whole().want("at least two quantiles, such as min, p50, p99 and max");
  if (points.size() == 2 && table.has("min") && table.has("max"))
    table.whole().fail(R"(`min` and `max` alone say little of the mean; add `p50`, or use kind = "uniform")");
  return Distribution::quantiles(points);
}

Distribution read_lognormal_by_moments(const Section& table, const AmountReader& amount) {
  const Field mean = table["mean"];
  const Field stddev = table["stddev"];
  if (amount(mean) == 0) mean.want("more than 0");
  if (amount(stddev) > 1e6 * amount(mean)) stddev.want("at most a million times the mean");
  return Distribution::lognormal_with_mean(amount(mean), amount(stddev));
}

Distribution read_shape(const Section& table, std::string_view kind, const AmountReader& amount) {
  if (kind == "constant") return Distribution::constant(amount(table["value"]));
  if (kind == "exponential") return Distribution::exponential(amount(table["mean"]));
  if (kind == "quantiles") return read_quantiles(table, amount);
  if (kind == "lognormal" && !table.has("p50") && (table.has("mean") || table.has("stddev")))
    return read_lognormal_by_moments(table, amount);
  const Field low = table[kind == "uniform" ? "min" : "p50"];
  const Field high = table[kind == "uniform" ? "max" : "p99"];
  if (amount(high) < amount(low)) high.want(fmt::format("no less than {}", low.path()));
  if (kind == "uniform") return Distribution::uniform(amount(low), amount(high));
  if (amount(low) == 0) low.want("more than 0");
  if (amount(high) > 1e6 * amount(low)) high.want("at most a million times p50");
  return Distribution::lognormal(amount(low), amount(high));
}

Member read_member(const Field& field) {
  if (!field.is_table()) return {.name = field.text()};
  Member member;
  kNodeKeys.read(field, member)["name"].text();
  return member;
}

std::string default_of(const OptionSpec& spec) {
  switch (spec.type) {
    case OptionSpec::Type::flag: return std::get<bool>(spec.fallback) ? "true" : "false";
    case OptionSpec::Type::count: return std::to_string(std::get<std::int64_t>(spec.fallback));
    case OptionSpec::Type::number: return fmt::format("{}", std::get<double>(spec.fallback));
    case OptionSpec::Type::time: return to_toml(format_duration(std::get<Duration>(spec.fallback)));
    default: return to_toml(std::get<std::string>(spec.fallback));
  }
}

OptionValue read_option(const Field& field, const OptionSpec& spec) {
  switch (spec.type) {
    case OptionSpec::Type::flag: return field.flag();
    case OptionSpec::Type::count:
      return field.count(static_cast<std::int64_t>(spec.least), static_cast<std::int64_t>(spec.most));
    case OptionSpec::Type::number: return field.number(spec.least, spec.most);
    case OptionSpec::Type::time: return field.positive_time();
    case OptionSpec::Type::text: return field.text();
    default: return std::string(spec.choices[field.choice(spec.name, spec.choices)]);
  }
}

/// Accepts every key that is given, because the valid keys depend on `kind`, which has not been read yet.
std::vector<KeySpec> open_keys(const std::vector<std::string>& given) {
  std::vector<KeySpec> keys{{"kind", "", kBoth}};
  for (const std::string& key : given) keys.push_back({key, "", kBoth});
  return keys;
}

}  // namespace

Distribution read_distribution(const Field& field, const AmountReader& amount) {
  if (!field.is_table()) return Distribution::constant(amount(field));
  constexpr std::array<std::string_view, 5> kShapes{"constant", "exponential", "lognormal", "uniform",
                                                    "quantiles"};
  const Section table = field.table("distribution");
  // `--set database.service.mean=...` names no kind, so the keys that are there must tell it.
  const std::string_view kind_with_mean = table.has("stddev") ? R"("lognormal")" : R"("exponential")";
  const Field named = table.get("kind", table.has("mean") ? kind_with_mean : "");
  const std::string_view kind = kShapes[named.choice("distribution", kShapes)];
  Distribution distribution = read_shape(table, kind, amount);
  table.finish(fmt::format("a {} distribution", kind));
  return distribution;
}

Delay read_delay(const Field& field) {
  return Delay(
      read_distribution(field, [](const Field& f) { return static_cast<double>(f.time().count()); }));
}

Distribution read_sizes(const Field& field) {
  return read_distribution(field, [](const Field& f) {
    if (f.size() > Bytes{1} << 31) f.want("at most 2GiB for one value");
    return static_cast<double>(f.size());
  });
}

Capacity read_capacity(const Field& field) {
  constexpr std::int64_t kMostItems = 4'000'000'000;
  if (field.is_quoted_number())
    field.want(fmt::format(R"({0} without quotes for items, or a size with its unit, such as "{0}MiB")",
                           field.text()));
  if (!field.is_text()) return {static_cast<std::uint64_t>(field.count(1, kMostItems))};
  return {read_positive_size(field), true};
}

void check_is_one_name(const Field& field) {
  if (field.is_text() && field.text().find(',') != std::string::npos)
    field.want(fmt::format(R"(a list, as ["a", "b"], or [{}] if that is one name)", to_toml(field.node())));
}

std::vector<Member> read_members(const Field& field) {
  if (field.is_quoted_number()) field.want("a count without quotes, or names in square brackets");
  if (field.is_text() && looks_like_count(field.text()))
    field.want(fmt::format("a count in digits, or [{}] if that is one node's name", to_toml(field.node())));
  check_is_one_name(field);
  const std::vector<Field> items = field.items();
  if (items.empty() || items.size() > kMostMembers)
    field.want(fmt::format("from 1 to {} nodes", kMostMembers));
  std::vector<Member> members;
  std::set<std::string> names;
  for (const Field& item : items) {
    members.push_back(read_member(item));
    if (!names.insert(members.back().name).second)
      item.fail(fmt::format("{} is listed twice", in_quotes(members.back().name)));
    for (const Replica& replica : members.back().replicas.value_or(std::vector<Replica>())) {
      if (!replica.name.empty() && !names.insert(replica.name).second)
        item.fail(fmt::format("{} is listed twice", in_quotes(replica.name)));
    }
  }
  return members;
}

std::vector<Replica> read_replicas(const Field& field) {
  if (field.is_number()) return std::vector<Replica>(field.count(0, kMostReplicas));
  if (!field.is_list() || field.items().size() > kMostReplicas)
    field.want(R"(a count, or a list of at most 1,000, as [{ name = "r1", zone = "b" }])");
  std::vector<Replica> replicas;
  for (const Field& item : field.items()) {
    Replica& replica = replicas.emplace_back();
    if (item.is_table()) {
      kOwnReplicaKeys.read(item, replica);
    } else {
      replica.name = item.text();
    }
  }
  return replicas;
}

std::vector<Member> read_tier_members(const Field& field) {
  return field.is_number() ? std::vector<Member>(field.count(1, kMostMembers)) : read_members(field);
}

std::vector<std::string> read_zones(const Field& field) {
  if (field.is_quoted_number()) field.want(R"(the zones' names, as ["a", "b"])");
  check_is_one_name(field);
  return read_names(field);
}

Bytes read_positive_size(const Field& field) {
  if (field.size() == 0) field.want("a size above 0");
  return field.size();
}

const EvictionKind* read_eviction(const Field& field) {
  return read_policy(field, "eviction policy", eviction_kinds()).kind;
}

std::vector<Throughput> read_throughput(const Field& field) {
  std::vector<Throughput> rows;
  for (const Field& row : field.items()) {
    const std::vector<Field> pair = row.items();
    if (pair.size() != 2) row.want("a concurrency and the queries a second at it, as [32, 6000]");
    rows.push_back({static_cast<double>(pair[0].count(1, 1'000'000'000)), pair[1].number(0.001, 1e12)});
    if (rows.size() > 1 && rows.back().concurrency <= rows[rows.size() - 2].concurrency)
      pair[0].want("more than the concurrency before it");
  }
  if (rows.empty()) field.want("at least one row of a load test");
  return rows;
}

std::vector<std::string> read_names(const Field& field) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Field& item : field.items()) {
    names.push_back(item.text());
    if (!seen.insert(names.back()).second)
      item.fail(fmt::format("{} is listed twice", in_quotes(names.back())));
  }
  if (names.empty()) field.want("at least one");
  return names;
}

std::string read_entry_name(const Section& entry, std::string_view stem, std::set<std::string>& taken) {
  const Field field = entry.get("name", fmt::format("\"{}-{}\"", stem, taken.size() + 1));
  if (!taken.insert(field.text()).second)
    field.fail(fmt::format("another {} is named {}", stem, in_quotes(field.text())));
  return field.text();
}

WorkloadId read_workload_id(const Field& field, const std::vector<WorkloadOptions>& workloads) {
  return blaming(field.origin(), [&] {
    return static_cast<WorkloadId>(&row_named(workloads, "workload", field.text()) - workloads.data());
  });
}

Time read_moment(const Field& field, Duration duration) {
  if (field.time() >= duration)
    field.want(fmt::format("a time before the run ends, at duration = \"{}\"", format_duration(duration)));
  return field.time();
}

std::size_t read_kind(const Field& field, std::string_view what, std::span<const std::string_view> kinds,
                      std::string_view usual) {
  if (field.is_text()) return field.choice(what, kinds);
  const std::vector<std::string> given = field.keys();
  return field.table_or("kind", open_keys(given))
      .get("kind", usual.empty() ? "" : to_toml(usual))
      .choice(what, kinds);
}

Options read_options(const Field& field, std::string_view kind, std::span<const OptionSpec> specs) {
  if (field.is_text() && specs.empty()) return {};
  const std::vector<std::string> given = field.keys();
  std::vector<KeySpec> keys = open_keys(given);
  for (const OptionSpec& spec : specs) keys.push_back({spec.name, "", kBoth});
  const Section table = field.table_or("kind", keys);
  table["kind"].text();
  const std::vector<std::string_view> names = names_of(specs);
  for (const std::string& key : given) {
    if (key == "kind" || std::ranges::count(names, key) > 0) continue;
    const Field stray = table[key];
    if (specs.empty()) stray.fail(fmt::format("{} takes no options", kind));
    stray.fail(unknown_name(fmt::format("option of {}:", kind), key, names));
  }
  Options options(specs);
  for (const OptionSpec& spec : specs) {
    if (!table.has(spec.name) && !options.has(spec.name)) continue;
    options.set(spec.name,
                read_option(table.get(spec.name, options.has(spec.name) ? default_of(spec) : ""), spec));
  }
  return options;
}

}  // namespace stampede
