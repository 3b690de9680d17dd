#include "experiments/import/imported_cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/table/numbers.hpp"

namespace stampede {

std::size_t choose_pool(const ClusterFile& file, std::string_view noun,
                        std::span<const std::string_view> names) {
  if (names.empty()) throw InputError(file.at(0), fmt::format("the file has no {}", noun));
  if (!file.pool) {
    if (names.size() == 1) return 0;
    throw InputError(file.at(0), fmt::format("the file has several {}s ({}); choose one with --pool", noun,
                                             fmt::join(names, ", ")));
  }
  const auto found = std::ranges::find(names, *file.pool);
  if (found == names.end()) throw InputError(file.at(0), unknown_name(noun, *file.pool, names));
  if (std::ranges::count(names, *file.pool) > 1) {
    throw InputError(file.at(0),
                     fmt::format("several {}s are named {}; copy the one you want to a file of its own", noun,
                                 in_quotes(*file.pool)));
  }
  return found - names.begin();
}

double parse_server_weight(const Origin& origin, std::string_view text) {
  const int weight = parse_exactly<int>(text).value_or(0);
  if (weight < 1) {
    throw InputError(origin,
                     fmt::format("the weight is {}; it must be a whole number from 1", in_quotes(text)));
  }
  return weight;
}

std::vector<std::vector<std::string>> words_by_line(const std::string& text) {
  std::vector<std::vector<std::string>> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    std::istringstream words(line);
    lines.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
  }
  return lines;
}

}  // namespace stampede
