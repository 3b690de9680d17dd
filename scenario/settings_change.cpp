#include "scenario/settings_change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scenario/document.hpp"
#include "scenario/keys.hpp"
#include "scenario/paths.hpp"

namespace stampede {

namespace {

/// The first option of a retry table brings the table into being, and with it the default number of attempts.
template <auto kPart>
void copy_retry_table(Model& to, const Model& from) {
  RetryOptions& retry = (to.*kPart).retry;
  const RetryOptions& other = (from.*kPart).retry;
  if (std::exchange(retry.is_given, other.is_given) != other.is_given) retry.attempts = other.attempts;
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
    const std::vector<LiveKey<Model>> keys = live_keys(general.workload);
    const auto is_setting = [&](const LiveKey<Model>& key) { return is_within(general.path, key.path); };
    const bool is_retry = path == "users.retry" || path == "clients.retry";
    const toml::table* table = value.as_table();
    if (table != nullptr && !(is_retry && (is_whole || table->empty())) &&
        std::ranges::none_of(keys, is_setting)) {
      for (const auto& [key, part] : *table)
        add(path.empty() ? std::string(key.str()) : fmt::format("{}.{}", path, key.str()), part,
            path.empty());
      return;
    }
    if (is_retry || setting_value_of(value) != "unset") {
      if (is_within(path, "users.retry")) copiers.emplace_back(copy_retry_table<&Model::users>);
      if (is_within(path, "clients.retry")) copiers.emplace_back(copy_retry_table<&Model::clients>);
    }
    const std::size_t before = copiers.size();
    for (const LiveKey<Model>& key : keys) {
      if (is_setting(key) || (is_retry && is_within(key.path, general.path))) copiers.push_back(key.copy);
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
    std::vector<std::string> known = changeable_keys();
    if (std::ranges::any_of(known, [&](std::string_view key) { return is_within(key, table); }))
      std::erase_if(known, [&](std::string_view key) { return !is_within(key, table); });
    field_.fail(fmt::format("{} cannot change during a run; take it out, or use one of {}", in_quotes(path),
                            fmt::join(known, ", ")));
  }

  const Field& field_;
  const Model& model_;
};

}  // namespace

std::vector<std::string> changeable_keys() {
  std::vector<std::string> paths;
  for (const LiveKey<Model>& key : live_keys()) paths.push_back(key.path);
  return paths;
}

std::shared_ptr<const SettingsChange> read_settings_change(const Field& values, const Model& model,
                                                           const ModelReader& read_with) {
  ChangeReader reader(values, model);
  if (values.is_table()) reader.add("", values.node());
  if (reader.settings.empty()) values.want(R"(a table of settings, as { "cache.ttl" = "2h" })");
  std::vector<std::string> texts;
  texts.reserve(reader.settings.size());
  for (const Setting& setting : reader.settings)
    texts.push_back(fmt::format("{} = {}", setting.key, setting.value));
  try {
    return std::make_shared<SettingsChange>(
        SettingsChange{read_with(reader.settings), std::move(reader.copiers), std::move(texts)});
  } catch (const InputError& error) {
    values.fail(error.fault());
  }
}

}  // namespace stampede
