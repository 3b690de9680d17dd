#include "models/partition/redis_slots.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/range/adaptor/reversed.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/table/numbers.hpp"

namespace stampede {
namespace {

std::optional<std::uint32_t> slot_number(std::string_view text) {
  const auto slot = parse_exactly<std::uint32_t>(unpadded(text));
  return slot < kRedisSlots ? slot : std::nullopt;
}

/// Takes one node from each host in turn, with the hosts in the order of their first mention.
MemberList interleaved_by_host(std::span<const Member> members) {
  struct Host {
    std::size_t rank;
    std::size_t nodes = 0;
  };
  std::map<std::string_view, Host> hosts;
  std::vector<std::pair<std::size_t, std::size_t>> turns;
  for (const Member& member : members) {
    Host& host = hosts.try_emplace(split_address(member.name).host, Host{hosts.size()}).first->second;
    turns.emplace_back(host.nodes++, host.rank);
  }
  MemberList order = in_listed_order(members);
  std::ranges::sort(order, {}, [&](std::uint32_t member) { return turns[member]; });
  return order;
}

/// The slots that a master holds, compared with the number that its weight entitles it to.
struct SlotAccount {
  Master master;
  SlotList held;
  int target = 0;
  int surplus = 0;

  bool is_out_of_tolerance() const {
    constexpr double kTolerancePercent = 2;
    if (held.empty()) return target > 1;
    return std::abs(100 - 100.0 * target / static_cast<double>(held.size())) > kTolerancePercent;
  }
};

std::vector<SlotAccount> slot_accounts(const MemberList& owners, std::span<const Master> masters) {
  std::map<std::uint32_t, SlotList> held;
  for (std::uint32_t slot = 0; slot < kRedisSlots; ++slot) held[owners[slot]].push_back(slot);
  std::vector<SlotAccount> accounts;
  float slots = 0;
  float weight = 0;
  for (const Master& master : masters) {
    accounts.push_back({master, std::move(held[master.member])});
    slots += static_cast<float>(accounts.back().held.size());
    weight += static_cast<float>(master.weight);
  }
  if (weight == 0) throw InputError("no node is left to take slots; give one without slots a weight above 0");
  for (SlotAccount& account : accounts) {
    account.target = static_cast<int>(slots / weight * static_cast<float>(account.master.weight));
    account.surplus = static_cast<int>(account.held.size()) - account.target;
  }
  return accounts;
}

/// Targets are rounded down. The slots left over go round-robin to the masters that have none to give, or to
/// all if there is no such master. A master that is being drained takes none.
void deal_remainder(std::vector<SlotAccount>& accounts) {
  int remainder = 0;
  std::vector<SlotAccount*> takers;
  for (SlotAccount& account : accounts) {
    remainder += account.surplus;
    if (account.master.weight > 0) takers.push_back(&account);
  }
  const auto gives = [](const SlotAccount* account) { return account->surplus > 0; };
  if (!std::ranges::all_of(takers, gives)) std::erase_if(takers, gives);
  for (int i = 0; i < remainder; ++i) --takers[i % takers.size()]->surplus;
}

}  // namespace

SlotList listed_slots(const Member& member) {
  std::vector<std::string> ranges;
  boost::split(ranges, member.slots.value_or(""), boost::is_any_of(","));
  SlotList slots;
  for (const std::string& range : ranges) {
    if (unpadded(range).empty()) continue;
    const std::size_t dash = range.find('-');
    const auto first = slot_number(range.substr(0, dash));
    const auto last = dash == std::string::npos ? first : slot_number(range.substr(dash + 1));
    if (!first || !last || *first > *last) {
      throw InputError(
          fmt::format(R"(node {} has {} in its slots; write slots from 0 to {} as in "0-5460,6000")",
                      in_quotes(member.name), in_quotes(range), kRedisSlots - 1));
    }
    for (std::uint32_t slot = *first; slot <= *last; ++slot) slots.push_back(slot);
    if (slots.size() > kRedisSlots) {
      throw InputError(fmt::format("node {} lists some of its slots twice", in_quotes(member.name)));
    }
  }
  return slots;
}

MemberList create_slots(std::span<const Member> members) {
  if (members.size() > kRedisSlots) {
    throw InputError(
        fmt::format("there are {} nodes; redis-cluster takes at most {}", members.size(), kRedisSlots));
  }
  // redis-cli works in single precision, which decides who gets the longer ranges.
  const float share = static_cast<float>(kRedisSlots) / static_cast<float>(members.size());
  float cursor = 0;
  MemberList owners;
  for (const std::uint32_t member : interleaved_by_host(members)) {
    const auto last = static_cast<std::size_t>(std::lround(cursor + share - 1));
    owners.resize(std::max(last, owners.size()) + 1, member);
    cursor += share;
  }
  owners.resize(kRedisSlots, owners.back());
  return owners;
}

SlotList rebalance_slots(MemberList& owners, std::span<const Master> masters) {
  std::vector<SlotAccount> accounts = slot_accounts(owners, masters);
  if (std::ranges::none_of(accounts, &SlotAccount::is_out_of_tolerance)) return {};
  deal_remainder(accounts);
  std::ranges::stable_sort(accounts, {}, &SlotAccount::surplus);

  // The master with the largest surplus gives its lowest slots to the one with the largest deficit, until one
  // of them reaches its target.
  SlotList moved;
  auto receiver = accounts.begin();
  for (const SlotAccount& donor : boost::adaptors::reverse(accounts)) {
    for (int i = 0; i < donor.surplus; ++i) {
      while (receiver->surplus == 0) ++receiver;
      ++receiver->surplus;
      owners[donor.held[i]] = receiver->master.member;
      moved.push_back(donor.held[i]);
    }
  }
  return moved;
}

}  // namespace stampede
