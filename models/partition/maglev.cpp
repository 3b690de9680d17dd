#include "models/partition/maglev.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "base/error.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/table_partitioner.hpp"

namespace stampede {
namespace {

constexpr std::uint32_t kFreeEntry = std::numeric_limits<std::uint32_t>::max();

bool is_prime(std::size_t number) {
  for (std::size_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

/// The state of one member while the members take turns to fill the table.
struct Claimant {
  std::uint32_t member;
  double share;
  std::size_t entry;
  std::size_t stride;
  double threshold = 0;

  void claim(MemberList& table) {
    while (table[entry] != kFreeEntry) entry = (entry + stride) % table.size();
    table[entry] = member;
  }

  /// The member sits out every round whose number times its share is below its threshold.
  double round_after(double round) const {
    double next = std::max(round + 1, std::floor(threshold / share) - 1);
    while (next * share < threshold) ++next;
    return next;
  }
};

std::vector<Claimant> claimants_of(std::span<const Member> members, std::size_t size) {
  const double total = total_weight(members);
  std::vector<Claimant> claimants;
  for (const std::uint32_t member : in_name_order(members)) {
    const std::string& name = members[member].name;
    const std::uint64_t draw = members[member].draw;
    claimants.push_back({member, members[member].weight / total, xxh64_hash(name, draw) % size,
                         xxh64_hash(name, draw + 1) % (size - 1) + 1});
  }
  return claimants;
}

std::unique_ptr<Partitioner> build_maglev(const Layout& layout) {
  const std::int64_t size = layout.options.count("table_size");
  if (size < std::ssize(layout.members)) {
    throw InputError(fmt::format("table_size is {}; it must be at least the number of nodes, {}", size,
                                 layout.members.size()));
  }
  return std::make_unique<TablePartitioner>(layout.members, maglev_table(layout),
                                            standard_hash(layout.options).spread,
                                            HashTag::from(layout.options));
}

}  // namespace

// The default and the limit are Envoy's.
OptionSpec maglev_table_size_option() { return OptionSpec::count("table_size", 65'537, 2, 5'000'011); }

MemberList maglev_table(const Layout& layout) {
  const auto size = static_cast<std::size_t>(layout.options.count("table_size"));
  if (!is_prime(size)) {
    std::size_t prime = size;
    while (!is_prime(prime)) ++prime;
    throw InputError(fmt::format("table_size is {}; it must be a prime, such as {}", size, prime));
  }
  std::vector<Claimant> claimants = claimants_of(layout.members, size);
  const double largest_share = std::ranges::max(claimants, {}, &Claimant::share).share;

  // Turns are queued by round, so that light members cost nothing in the rounds that they sit out.
  using Turn = std::pair<double, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (std::size_t i = 0; i < claimants.size(); ++i) turns.emplace(1, i);
  MemberList table(size, kFreeEntry);
  for (std::size_t filled = 0; filled < size; ++filled) {
    const auto [round, i] = turns.top();
    turns.pop();
    claimants[i].claim(table);
    claimants[i].threshold += largest_share;
    turns.emplace(claimants[i].round_after(round), i);
  }
  return table;
}

PartitionerKind maglev_kind() {
  return {
      .name = "maglev", .options = with_hash_options({maglev_table_size_option()}), .build = build_maglev};
}

}  // namespace stampede
