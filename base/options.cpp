#include "base/options.hpp"

#include <utility>

namespace stampede {

OptionSpec OptionSpec::flag(std::string_view name, bool fallback) { return {name, Type::flag, fallback}; }

OptionSpec OptionSpec::count(std::string_view name, std::int64_t fallback, std::int64_t least,
                             std::int64_t most) {
  return {name, Type::count, fallback, static_cast<double>(least), static_cast<double>(most)};
}

OptionSpec OptionSpec::number(std::string_view name, double fallback, double least, double most) {
  return {name, Type::number, fallback, least, most};
}

OptionSpec OptionSpec::time(std::string_view name, Duration fallback) { return {name, Type::time, fallback}; }

OptionSpec OptionSpec::text(std::string_view name) { return {name, Type::text}; }

OptionSpec OptionSpec::choice(std::string_view name, std::vector<std::string_view> choices) {
  std::string first(choices.front());
  return {name, Type::choice, std::move(first), 0, 0, std::move(choices)};
}

Options::Options(std::span<const OptionSpec> specs) {
  for (const OptionSpec& spec : specs) set(spec.name, spec.fallback);
}

Options& Options::set(std::string_view name, OptionValue value) {
  values_[std::string(name)] = std::move(value);
  return *this;
}

bool Options::has(std::string_view name) const {
  const auto found = values_.find(std::string(name));
  return found != values_.end() && !std::holds_alternative<std::monostate>(found->second);
}

}  // namespace stampede
