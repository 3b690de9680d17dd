#include "workloads/trace/verbs.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/options.hpp"

namespace stampede {
namespace {

/// The commonest come first, because they are searched in order.
constexpr auto kVerbs = std::to_array<TraceVerb>({
    {"get", Operation::read, FillRole::possible_miss},
    {"read", Operation::read, FillRole::possible_miss},
    {"set", Operation::write, FillRole::possible_fill},
    {"write", Operation::write, FillRole::possible_fill},
    {"gets", Operation::read, FillRole::possible_miss},
    {"get_lease", Operation::read, FillRole::possible_miss},
    {"r", Operation::read, FillRole::possible_miss},
    {"add", Operation::write, FillRole::possible_fill},
    {"set_lease", Operation::write, FillRole::possible_fill},
    {"put", Operation::write, FillRole::possible_fill},
    {"w", Operation::write, FillRole::possible_fill},
    {"replace", Operation::write},
    {"cas", Operation::write},
    {"append", Operation::write},
    {"prepend", Operation::write},
    {"update", Operation::write},
    {"delete", Operation::remove},
    {"del", Operation::remove},
    {"increment", Operation::increment},
    {"incr", Operation::increment},
    {"decr", Operation::increment},
    {"reserve", Operation::reserve},
    {"gat", Operation::read, FillRole::possible_miss, true},
    {"gats", Operation::read, FillRole::possible_miss, true},
    {"getex", Operation::read, FillRole::possible_miss, true},
    {"touch", Operation::touch, FillRole::none, true},
    {"expire", Operation::touch, FillRole::none, true},
});

}  // namespace

const TraceVerb* find_verb(std::string_view word) {
  const auto* verb = std::ranges::find_if(
      kVerbs, [&](const TraceVerb& known) { return equal_in_any_case(known.name, word); });
  return verb == kVerbs.end() ? nullptr : verb;
}

std::string unknown_verb(std::string_view word) {
  return unknown_name("operation", word, names_of(kVerbs)) +
         " (`all_reads = true`, or --all-reads for `describe`, takes every record as a read)";
}

}  // namespace stampede
