#include "scenario/settings_change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "scenario/document.hpp"

namespace stampede {

namespace {

struct ChangeableKey {
  std::string_view path;
  void (*copy)(Model& to, const Model& from, std::size_t workload);
};

/// Copies the field that this chain of members leads to, from the part of the model that `kPart` picks.
template <auto kPart, auto... kMembers>
void copy_field(Model& to, const Model& from, std::size_t workload) {
  (kPart(to, workload).*....*kMembers) = (kPart(from, workload).*....*kMembers);
}

constexpr auto kUsers = [](auto& model, std::size_t) -> auto& { return model.users; };
constexpr auto kClients = [](auto& model, std::size_t) -> auto& { return model.clients; };
constexpr auto kCache = [](auto& model, std::size_t) -> auto& { return model.cache.value(); };
constexpr auto kDatabase = [](auto& model, std::size_t) -> auto& { return model.database; };
constexpr auto kOwnCache = [](auto& model, std::size_t i) -> auto& { return model.workloads[i].cache; };
constexpr auto kOwnDatabase = [](auto& model, std::size_t i) -> auto& { return model.workloads[i].database; };

/// The first option of a retry table brings the table into being, and with it the default number of attempts.
template <auto kPart>
void copy_retry_table(Model& to, const Model& from) {
  RetryOptions& retry = kPart(to, 0).retry;
  const RetryOptions& other = kPart(from, 0).retry;
  if (std::exchange(retry.is_given, other.is_given) != other.is_given) retry.attempts = other.attempts;
}

// clang-format off
constexpr auto kChangeableKeys = std::to_array<ChangeableKey>({
    {"users.timeout", copy_field<kUsers, &UserOptions::timeout>},
    {"users.retry.attempts", copy_field<kUsers, &UserOptions::retry, &RetryOptions::attempts>},
    {"users.retry.backoff", copy_field<kUsers, &UserOptions::retry, &RetryOptions::backoff>},
    {"users.retry.max_backoff", copy_field<kUsers, &UserOptions::retry, &RetryOptions::max_backoff>},
    {"users.retry.jitter", copy_field<kUsers, &UserOptions::retry, &RetryOptions::jitter>},
    {"users.retry.budget", copy_field<kUsers, &UserOptions::retry, &RetryOptions::budget>},
    {"clients.timeout", copy_field<kClients, &ClientOptions::timeout>},
    {"clients.cache_timeout", copy_field<kClients, &ClientOptions::cache_timeout>},
    {"clients.retry.attempts", copy_field<kClients, &ClientOptions::retry, &RetryOptions::attempts>},
    {"clients.retry.backoff", copy_field<kClients, &ClientOptions::retry, &RetryOptions::backoff>},
    {"clients.retry.max_backoff", copy_field<kClients, &ClientOptions::retry, &RetryOptions::max_backoff>},
    {"clients.retry.jitter", copy_field<kClients, &ClientOptions::retry, &RetryOptions::jitter>},
    {"clients.retry.budget", copy_field<kClients, &ClientOptions::retry, &RetryOptions::budget>},
    {"clients.workers", copy_field<kClients, &ClientOptions::workers>},
    {"clients.queue_limit", copy_field<kClients, &ClientOptions::queue_limit>},
    {"clients.work", copy_field<kClients, &ClientOptions::work>},
    {"clients.connections", copy_field<kClients, &ClientOptions::connections>},
    {"clients.hedge_after", copy_field<kClients, &ClientOptions::hedge_after>},
    {"clients.coalesce", copy_field<kClients, &ClientOptions::coalesce>},
    {"clients.late_fill", copy_field<kClients, &ClientOptions::late_fill>},
    {"clients.on_cache_error", copy_field<kClients, &ClientOptions::fails_on_cache_error>},
    {"clients.delete_on_error", copy_field<kClients, &ClientOptions::deletes_on_error>},
    {"cache.ttl", copy_field<kCache, &CacheOptions::lifetime, &Lifetime::ttl>},
    {"cache.ttl_jitter", copy_field<kCache, &CacheOptions::lifetime, &Lifetime::jitter>},
    {"cache.fill", copy_field<kCache, &CacheOptions::fill>},
    {"cache.leases", copy_field<kCache, &CacheOptions::leases>},
    {"cache.service", copy_field<kCache, &CacheOptions::service>},
    {"cache.concurrency", copy_field<kCache, &CacheOptions::station, &StationOptions::concurrency>},
    {"cache.queue_limit", copy_field<kCache, &CacheOptions::station, &StationOptions::queue_limit>},
    {"database.service", copy_field<kDatabase, &DatabaseOptions::service>},
    {"database.write_service", copy_field<kDatabase, &DatabaseOptions::write_service>},
    {"database.statement_timeout", copy_field<kDatabase, &DatabaseOptions::statement_timeout>},
    {"database.cancel", copy_field<kDatabase, &DatabaseOptions::cancel>},
    {"database.queue", copy_field<kDatabase, &DatabaseOptions::station, &StationOptions::newest_first>},
    {"database.concurrency", copy_field<kDatabase, &DatabaseOptions::station, &StationOptions::concurrency>},
    {"database.queue_limit", copy_field<kDatabase, &DatabaseOptions::station, &StationOptions::queue_limit>},
    {"workload.NAME.cache.ttl", copy_field<kOwnCache, &WorkloadCache::ttl>},
    {"workload.NAME.cache.service", copy_field<kOwnCache, &WorkloadCache::service>},
    {"workload.NAME.cache.fill", copy_field<kOwnCache, &WorkloadCache::fill>},
    {"workload.NAME.database.service", copy_field<kOwnDatabase, &WorkloadDatabase::service>},
    {"workload.NAME.database.write_service", copy_field<kOwnDatabase, &WorkloadDatabase::write_service>},
    {"workload.NAME.database.scatter", copy_field<kOwnDatabase, &WorkloadDatabase::scatter>},
});
// clang-format on

bool is_within(std::string_view path, std::string_view table) {
  return path.starts_with(table) && (path.size() == table.size() || path[table.size()] == '.');
}

/// A path with `workload.NAME` in place of its workload's name or position, and that workload.
struct GeneralPath {
  std::string path;
  std::size_t workload = 0;
};

GeneralPath generalized(const std::string& path, const Model& model) {
  GeneralPath general{path};
  std::size_t longest = 0;
  for (std::size_t i = 0; i < model.workloads.size(); ++i) {
    for (const std::string& name : {std::to_string(i + 1), model.workloads[i].name}) {
      const std::string stem = "workload." + name;
      if (!is_within(path, stem) || stem.size() < longest) continue;
      longest = stem.size();
      general = {"workload.NAME" + path.substr(stem.size()), i};
    }
  }
  return general;
}

class ChangeReader {
 public:
  ChangeReader(const Field& field, const Model& model) : field_(field), model_(model) {}

  /// TOML reads a dotted key without quotes as nested tables, so those are opened until they reach a setting.
  /// A retry table whose path is in quotes `is_whole`, and replaces the one in force.
  void add(const std::string& path, const toml::node& value, bool is_whole = false) {
    const GeneralPath general = generalized(path, model_);
    const auto is_setting = [&](const ChangeableKey& key) { return is_within(general.path, key.path); };
    const bool is_retry = path == "users.retry" || path == "clients.retry";
    const toml::table* table = value.as_table();
    if (table != nullptr && !(is_retry && (is_whole || table->empty())) &&
        std::ranges::none_of(kChangeableKeys, is_setting)) {
      for (const auto& [key, part] : *table)
        add(path.empty() ? std::string(key.str()) : fmt::format("{}.{}", path, key.str()), part,
            path.empty());
      return;
    }
    if (is_retry || setting_value_of(value) != "unset") {
      if (is_within(path, "users.retry")) copiers.emplace_back(copy_retry_table<kUsers>);
      if (is_within(path, "clients.retry")) copiers.emplace_back(copy_retry_table<kClients>);
    }
    const std::size_t before = copiers.size();
    for (const ChangeableKey& key : kChangeableKeys) {
      if (!is_setting(key) && !(is_retry && is_within(key.path, general.path))) continue;
      copiers.emplace_back(
          [copy = key.copy, i = general.workload](Model& to, const Model& from) { copy(to, from, i); });
    }
    if (copiers.size() == before) refuse(path, general.path);
    if (path.starts_with("cache.") && !model_.cache)
      field_.fail(fmt::format("there is no [cache] for {}", path));
    settings.push_back({path, setting_value_of(value)});
  }

  std::vector<Setting> settings;
  std::vector<SettingsChange::Copier> copiers;

 private:
  [[noreturn]] void refuse(const std::string& path, std::string_view general) const {
    const std::string_view table = general.substr(0, general.find('.'));
    std::vector<std::string_view> known = changeable_keys();
    if (std::ranges::any_of(known, [&](std::string_view key) { return is_within(key, table); }))
      std::erase_if(known, [&](std::string_view key) { return !is_within(key, table); });
    field_.fail(fmt::format("{} cannot change during a run; take it out, or use one of {}", in_quotes(path),
                            fmt::join(known, ", ")));
  }

  const Field& field_;
  const Model& model_;
};

}  // namespace

std::vector<std::string_view> changeable_keys() {
  std::vector<std::string_view> paths(kChangeableKeys.size());
  std::ranges::transform(kChangeableKeys, paths.begin(), &ChangeableKey::path);
  return paths;
}

std::shared_ptr<const SettingsChange> read_settings_change(const Field& values, const Model& model,
                                                           const ModelReader& read_with) {
  ChangeReader reader(values, model);
  if (values.is_table()) reader.add("", values.node());
  if (reader.settings.empty()) values.want(R"(a table of settings, as { "cache.ttl" = "2h" })");
  try {
    return std::make_shared<SettingsChange>(
        SettingsChange{read_with(reader.settings), std::move(reader.copiers)});
  } catch (const InputError& error) {
    values.fail(error.fault());
  }
}

}  // namespace stampede
