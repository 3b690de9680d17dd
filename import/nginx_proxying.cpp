#include "import/nginx_proxying.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/ascii.hpp"
#include "base/units.hpp"
#include "import/imported_cluster.hpp"

namespace stampede {
namespace {

/// Returns whether this is a directive such as `proxy_pass http://NAME/path` or `memcached_pass NAME`.
bool passes_to(const NginxStatement& statement, std::string_view upstream) {
  if (statement.words.size() != 2 || !statement.words[0].ends_with("_pass")) return false;
  std::string_view target = statement.words[1];
  if (const std::size_t scheme = target.find("://"); scheme != std::string_view::npos)
    target.remove_prefix(scheme + 3);
  return target.substr(0, target.find_first_of("/$")) == upstream;
}

/// Finds the directive that is in force at `place`. A block inherits those of the blocks around it, whether
/// they come before it or after.
const NginxStatement* in_force(std::span<const NginxStatement> statements, std::size_t place,
                               const std::string& name) {
  // This holds the directive of each open block. The first `around` of them enclose the place.
  std::vector<const NginxStatement*> blocks{nullptr};
  std::size_t around = 0;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    const NginxStatement& statement = statements[i];
    if (i == place) around = blocks.size();
    if (statement.end == ';' && statement.words.size() > 1 && statement.words[0] == name)
      blocks.back() = &statement;
    if (statement.end == '{') blocks.push_back(nullptr);
    if (statement.end != '}' || blocks.size() == 1) continue;
    if (blocks.size() == around && blocks.back() != nullptr) return blocks.back();
    blocks.pop_back();
    around = std::min(around, blocks.size());
  }
  return blocks.front();
}

bool tries_next_server(const ImportFile& file, const NginxStatement& next) {
  const auto has = [&](std::string_view word) { return std::ranges::count(next.words, word) > 0; };
  if (has("off") || has("error") == has("timeout")) return !has("off") && has("error");
  throw InputError(
      file.at(next.line),
      fmt::format(
          R"({} cannot be simulated with only one of "error" and "timeout"; give both to study the fault that it lists, or "off" for the other)",
          next.words[0]));
}

}  // namespace

NginxProxying nginx_proxying(const ImportFile& file, std::span<const NginxStatement> statements,
                             std::string_view upstream) {
  const auto pass =
      std::ranges::find_if(statements, [&](const NginxStatement& one) { return passes_to(one, upstream); });
  if (pass == statements.end()) return {};
  const std::string module = pass->words[0].substr(0, pass->words[0].rfind('_'));
  const auto directive = [&](const char* ending) {
    return in_force(statements, pass - statements.begin(), module + ending);
  };
  NginxProxying proxying{.is_memcached = module == "memcached"};
  if (const NginxStatement* tries = directive("_next_upstream_tries"))
    proxying.tries = parse_whole_setting(file.at(tries->line), tries->words[0], tries->words[1], 0);
  if (const NginxStatement* next = directive("_next_upstream");
      next != nullptr && !tries_next_server(file, *next))
    proxying.tries = 1;
  if (const NginxStatement* limit = directive("_next_upstream_timeout");
      limit != nullptr && proxying.tries != 1 && nginx_seconds(file.at(limit->line), limit->words[1]) > 0) {
    throw InputError(file.at(limit->line),
                     fmt::format("{} cannot be simulated; give the limit as {}_next_upstream_tries",
                                 limit->words[0], module));
  }
  if (const NginxStatement* timeout = directive("_read_timeout"))
    proxying.read_timeout_seconds = nginx_seconds(file.at(timeout->line), timeout->words[1]);
  return proxying;
}

double nginx_seconds(const Origin& origin, std::string_view text) {
  const bool is_bare = !text.empty() && is_ascii_digit(text.back());
  if (const auto time = parse_duration(std::string(text) + (is_bare ? "s" : ""))) return to_seconds(*time);
  throw InputError(origin, "the time is " + in_quotes(text) + "; wanted one such as 10s or 1m30s");
}

}  // namespace stampede
