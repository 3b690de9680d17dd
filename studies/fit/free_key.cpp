#include "studies/fit/free_key.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "scenario/document.hpp"

namespace stampede {
namespace {

/// A value stays within this factor of its start.
constexpr double kFreeRange = 10'000;
constexpr std::string_view kMarker = "\"(free)\"";

/// Returns the value of `plain` at the place where `marked` has the marker.
const toml::node* find_marked(const toml::node& marked, const toml::node* plain) {
  if (plain == nullptr || (marked.is_string() && to_toml(marked) == kMarker)) return plain;
  const toml::node_view<const toml::node> parts(plain);
  if (const toml::table* table = marked.as_table()) {
    for (const auto& [key, value] : *table) {
      if (const toml::node* found = find_marked(value, parts[key.str()].node())) return found;
    }
  } else if (const toml::array* list = marked.as_array()) {
    for (std::size_t i = 0; i < list->size(); ++i) {
      if (const toml::node* found = find_marked((*list)[i], parts[i].node())) return found;
    }
  }
  return nullptr;
}

bool takes_value(ScenarioSource source, const std::string& path, const std::string& value) {
  source.settings.push_back({path, value, "--free"});
  try {
    load_scenario(source);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Unsetting the key of the last setting refuses it if it is misspelt.
void check_spelling_of(ScenarioSource source) {
  source.settings.back().value = "unset";
  try {
    parse_document(source);
  } catch (const InputError& error) {
    throw InputError({"--free"}, error.fault());
  }
}

double to_five_digits(double value) { return std::stod(fmt::format("{:.5g}", value)); }

}  // namespace

/// The value is found by marking it as `--set` would, so that paths mean the same here as there.
FreeKey::FreeKey(const ScenarioSource& source, std::string path) : path_(std::move(path)) {
  const auto fault = [&](std::string_view why) {
    return InputError({"--free"}, fmt::format("{} {}", in_quotes(path_), why));
  };
  for (const std::string_view fixed : {"seed", "duration", "window", "warmup"}) {
    if (path_ == fixed) throw fault("says how the run is made, not what is simulated; it cannot be fitted");
  }
  if (path_.find(".mix.") != std::string::npos)
    throw fault("cannot be free, because the shares of `mix` must add up to 1");
  ScenarioSource resolved{source.file, load_scenario(source).resolved};
  const toml::table plain = parse_document(resolved);
  resolved.settings.push_back({path_, std::string(kMarker), "--free"});
  const toml::node* node = find_marked(parse_document(resolved), &plain);
  if (node == nullptr) {
    check_spelling_of(resolved);
    throw fault(
        fmt::format("has no value to start from; `stampede check` lists the keys that have, and --set "
                    "{}=VALUE gives it one",
                    path_));
  }
  const std::string text = node->value_or(std::string());
  if (node->is_number()) {
    start_ = node->value_or(0.0);
    const bool is_whole = node->is_integer() &&
                          !takes_value(source, path_, fmt::format("{:.1f}", start_ + 0.5)) &&
                          !takes_value(source, path_, fmt::format("{:.1f}", start_ - 0.5));
    type_ = is_whole ? Type::whole : Type::real;
  } else if (const auto time = parse_duration(text)) {
    type_ = Type::time;
    start_ = to_seconds(*time);
  } else if (const auto size = parse_bytes(text)) {
    type_ = Type::size;
    start_ = static_cast<double>(*size);
  } else {
    throw fault(fmt::format("is {}; wanted a key that holds one number, time or size",
                            to_toml(*node).substr(0, 200)));
  }
  is_linear_ = type_ == Type::real && (start_ == 0 || path_.ends_with(".zipf"));
  if (start_ == 0 && !is_linear_)
    throw fault(fmt::format("is 0; give it a start above that, as --set {}=VALUE", path_));
}

double FreeKey::step_at(double position) const {
  if (is_linear_) return 0.04;
  return std::max(0.1, type_ == Type::whole ? std::log1p(1 / value_at(position)) : 0);
}

double FreeKey::value_at(double position) const {
  if (is_linear_) return std::round(std::max(position, 0.0) * 1e4) / 1e4;
  const double value = std::clamp(std::exp(position), start_ / kFreeRange, start_ * kFreeRange);
  if (type_ == Type::whole || type_ == Type::size) return std::max(1.0, std::round(value));
  return to_five_digits(value);
}

double FreeKey::position_of(double value) const { return is_linear_ ? value : std::log(value); }

std::string FreeKey::text_of(double value) const {
  switch (type_) {
    case Type::whole: return fmt::format("{:.0f}", value);
    case Type::size: return format_bytes(static_cast<Bytes>(value));
    case Type::time:
      if (value >= 1) return fmt::format("{}s", value);
      return value >= 1e-3 ? fmt::format("{:.5g}ms", value * 1e3) : fmt::format("{:.5g}us", value * 1e6);
    default: return fmt::format("{}", value);
  }
}

}  // namespace stampede
