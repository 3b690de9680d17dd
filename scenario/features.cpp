#include "scenario/features.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "scenario/document.hpp"

namespace stampede {
namespace {

bool is_at_default(const ResolvedValue& key) {
  const std::string word = key.node->value_or(std::string());
  const std::string text = parse_duration(word) == Duration{} ? R"("0s")" : to_toml(*key.node);
  const std::string_view fallback = key.spec.fallback;
  return (key.is_default && !key.is_preset) || text == fallback || text + ".0" == fallback ||
         (fallback.empty() && (equal_in_any_case(word, "never") || text == "false"));
}

/// A key is a feature if it lacks a support that the tables around it have.
void add_features(const ResolvedValue& table, const std::string& path, unsigned around,
                  std::vector<Feature>& features) {
  for (const ResolvedValue& part : table.parts) {
    if (part.key.empty()) add_features(part, path, around, features);
    if (part.key.empty() || is_at_default(part)) continue;
    const std::string name = path + part.key + (part.kind.empty() ? "" : "." + part.kind);
    const unsigned support = around & part.spec.support;
    if (support != around && std::ranges::count(features, name, &Feature::name) == 0)
      features.push_back({name, (support & kShortcuts) != 0, (support & kEstimate) != 0, part.is_preset});
    add_features(part, name + ".", support, features);
  }
}

}  // namespace

std::vector<Feature> features_in(const ResolvedValue& scenario) {
  std::vector<Feature> features;
  add_features(scenario, "", kBoth, features);
  return features;
}

}  // namespace stampede
