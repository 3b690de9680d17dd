#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "base/table/numbers.hpp"
#include "cli/command.hpp"

namespace stampede {
namespace {

namespace po = boost::program_options;

std::vector<po::option> parse_words(const Command& command, const std::vector<std::string>& words) {
  po::options_description known;
  for (const Flag& flag : command.flags) {
    const std::string name(flag.name);
    flag.value.empty() ? known.add_options()(name.c_str(), "")
                       : known.add_options()(name.c_str(), po::value<std::string>(), "");
  }
  try {
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(words).options(known).style(style).run().options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names{"--help"};
    for (const Flag& flag : command.flags) names.push_back(fmt::format("--{}", flag.name));
    throw InputError(unknown_name("flag", error.get_option_name(),
                                  std::vector<std::string_view>(names.begin(), names.end())));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
  const std::string help = fmt::format("see `stampede {} --help`", command.name);
  if (operands.empty() && !command.operands.starts_with('['))
    throw InputError(fmt::format("{} is missing; {}", command.operands, help));
  if (operands.size() > 1 && !command.operands.ends_with("...")) {
    throw InputError(fmt::format("{} is one word too many; {}", in_quotes(operands[1]), help));
  }
}

}  // namespace

std::vector<Flag> with_scenario_flags(std::vector<Flag> flags) {
  flags.push_back({"set", "KEY=VALUE", "change a key of the scenario, such as cache.nodes=6", true});
  flags.push_back({"seed", "N", "use this seed"});
  return flags;
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  for (const po::option& option : parse_words(command, words)) {
    if (option.string_key.empty()) {
      arguments.operands.push_back(option.value.front());
      continue;
    }
    if (arguments.has(option.string_key) && !row_named(command.flags, "flag", option.string_key).repeats) {
      throw InputError(fmt::format("--{} is given twice", option.string_key));
    }
    const std::string value = option.value.empty() ? "" : option.value.front();
    // In a script, an empty variable would otherwise make the next flag into this one's value.
    if (option.original_tokens.size() > 1 && value.starts_with("--"))
      throw InputError(
          fmt::format("--{} needs a value, but {} follows it", option.string_key, in_quotes(value)));
    arguments.flags[option.string_key].push_back(value);
  }
  check_operands(command, arguments.operands);
  return arguments;
}

std::vector<std::string> Arguments::all(std::string_view flag) const {
  return has(flag) ? flags.find(flag)->second : std::vector<std::string>();
}

std::optional<std::string> Arguments::find(std::string_view flag) const {
  return has(flag) ? std::optional(all(flag).front()) : std::nullopt;
}

std::string Arguments::required(std::string_view flag) const {
  if (!has(flag)) throw InputError(fmt::format("--{} is missing", flag));
  return all(flag).front();
}

std::int64_t Arguments::count(std::string_view flag, std::int64_t fallback, std::int64_t least,
                              std::int64_t most) const {
  if (!has(flag)) return fallback;
  const std::string text = required(flag);
  if (const auto number = parse_exactly<std::int64_t>(text); number && number >= least && number <= most)
    return *number;
  throw InputError(
      fmt::format("--{} is {}; wanted a whole number from {} to {}", flag, in_quotes(text), least, most));
}

std::optional<Duration> Arguments::time(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  if (const auto time = parse_duration(required(flag))) return time;
  throw InputError(fmt::format("--{} is {}; wanted a time with its unit, such as 90s or 7h30m", flag,
                               in_quotes(required(flag))));
}

ScenarioSource Arguments::scenario(std::size_t operand) const {
  ScenarioSource source = ScenarioSource::read(operands[operand]);
  for (const std::string& text : all("set")) source.settings.push_back(parse_setting(text));
  if (const auto seed = find("seed")) source.settings.push_back({"seed", *seed, "--seed"});
  return source;
}

/// Any word on the command line may name a file. A scenario with a fault is left for the command to report.
std::vector<std::filesystem::path> Arguments::inputs() const {
  std::vector<std::filesystem::path> files(operands.begin(), operands.end());
  for (const auto& [flag, values] : flags) files.insert(files.end(), values.begin(), values.end());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    try {
      if (!std::filesystem::is_regular_file(operands[i])) continue;  // A pipe can be read only once.
      std::ranges::copy(load_scenario(scenario(i)).files, std::back_inserter(files));
    } catch (const InputError&) {
      continue;
    }
  }
  return files;
}

std::filesystem::path Arguments::out(std::string_view ending) const {
  if (has("out") && required("out").empty()) throw InputError("--out is empty; wanted a folder");
  const std::string name = std::filesystem::path(operands.front()).stem().string() + std::string(ending);
  return find("out").value_or(std::filesystem::path("out") / name);
}

}  // namespace stampede
