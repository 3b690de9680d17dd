// This file reads Redis's reply to CLUSTER NODES, which is also what it saves as nodes.conf. Each line is ID
// IP:PORT@BUS[,HOSTNAME...] FLAGS MASTER PING PONG EPOCH LINK SLOTS...

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "import/imported_cluster.hpp"
#include "models/partition/redis_slots.hpp"

namespace stampede {
namespace {

class NodeLine {
 public:
  static constexpr std::size_t kFixedFields = 8;

  explicit NodeLine(std::span<const std::string> words) : words_(words) {}

  bool is_whole() const { return words_.size() >= kFixedFields && words_[7].ends_with("connected"); }
  std::string address() const { return words_[1].substr(0, words_[1].find_first_of("@,")); }
  const std::string& id() const { return words_[0]; }
  const std::string& master_id() const { return words_[3]; }
  /// A node has no address until another has met it, and none again after its address has been taken over.
  std::string name() const { return address().starts_with(':') || address().empty() ? id() : address(); }
  bool is_gone() const { return has_flag("fail") || has_flag("noaddr"); }
  bool has_flag(std::string_view flag) const {
    return boost::contains(fmt::format(",{},", words_[2]), fmt::format(",{},", flag));
  }

  /// This leaves out the slots in transit, which are in brackets. Until it has moved, a slot is
  /// listed at its source.
  std::string settled_slots() const {
    std::vector<std::string_view> ranges(words_.begin() + kFixedFields, words_.end());
    std::erase_if(ranges, [](std::string_view range) { return range.starts_with('['); });
    return fmt::format("{}", fmt::join(ranges, ","));
  }
  bool is_resharding() const { return words_.back().starts_with('['); }

 private:
  std::span<const std::string> words_;
};

void add_master(const NodeLine& line, const Origin& origin, ImportedCluster& cluster, DraftTable& cache) {
  ImportedNode node{{.name = line.name(), .slots = line.settled_slots()}, origin.line, line.name()};
  // A failed node stays listed after a new one has taken its address.
  if (std::ranges::count(cluster.nodes, node.address, &ImportedNode::address) > 0)
    node.member.name = node.address = line.id();
  const std::string name = toml_string(node.member.name);
  const bool is_gone = line.is_gone();
  if (is_gone && node.member.slots->empty()) {
    cache.note(fmt::format("The master {} has failed and holds no slots, so it is left out.", name));
    return;
  }
  if (is_gone) cache.note(fmt::format("The master {} has failed, but is simulated as up.", name));
  if (line.is_resharding()) {
    cache.note(fmt::format("Slots are moving to or from {}; they count as not yet moved.", name));
  }
  blaming(origin, [&] { listed_slots(node.member); });
  // redis-cli lists the node that it asked first, and that order breaks the ties of a rebalance.
  cluster.nodes.insert(line.has_flag("myself") ? cluster.nodes.begin() : cluster.nodes.end(), node);
}

/// The scenario has one count of replicas for all masters, so this takes the lowest, which is
/// the safe choice.
void add_failover(const ImportFile& file, const std::vector<int>& replicas, ScenarioDraft& draft) {
  if (replicas.empty()) return;
  const auto [least, most] = std::ranges::minmax(replicas);
  if (least < most)
    draft.cache.note(
        fmt::format("The masters have from {} to {} live replicas. All are given {}.", least, most, least));
  if (least > 0)
    draft.cache.set("replicas", fmt::format("{{ count = {} }}", std::min(least, 1000)), from_file(file.name));
  draft.cache.set("failover", R"({ detection = "15s", promotion = "750ms", full_coverage = true })",
                  guess("the defaults of cluster-node-timeout and cluster-require-full-coverage"));
  draft.event.set("rebalance", R"("migrate")", "Redis Cluster moves the keys with their slots");
}

/// Returns whether the line is a pasted prompt, a title, or the last line of nodes.conf. If such a line hides
/// a master, that master's slots will be missing.
bool is_beside_the_reply(std::span<const std::string> words) {
  return words.empty() || (!boost::all(words[0], boost::is_xdigit()) && !NodeLine(words).is_whole());
}

}  // namespace

ImportedCluster read_cluster_nodes(const ImportFile& file, ScenarioDraft& draft) {
  if (file.pool) throw InputError(file.at(0), "a Redis cluster has no pools; leave out --pool");
  ImportedCluster cluster;
  std::vector<std::string> masters_with_slots;
  std::map<std::string, int> replicas_of;
  std::size_t number = 0;
  for (const std::vector<std::string>& words : words_by_line(file.text)) {
    const Origin origin = file.at(++number);
    if (is_beside_the_reply(words)) continue;
    const NodeLine line(words);
    if (!line.is_whole()) {
      throw InputError(origin,
                       fmt::format("found {}; wanted a node's id, address, flags, master, ping, pong, "
                                   "epoch, link state and slots",
                                   in_quotes(fmt::format("{}", fmt::join(words, " ")))));
    }
    if (line.has_flag("master")) {
      if (cluster.nodes.size() == kMostImportedNodes)
        throw InputError(origin, "there are more than the limit of 10,000 masters");
      add_master(line, origin, cluster, draft.cache);
      if (!line.settled_slots().empty()) masters_with_slots.push_back(line.id());
    } else if (!line.is_gone()) {
      ++replicas_of[line.master_id()];
    }
  }
  std::vector<int> replicas;
  replicas.reserve(masters_with_slots.size());
  for (const std::string& id : masters_with_slots) replicas.push_back(replicas_of[id]);
  add_failover(file, replicas, draft);
  return cluster;
}

}  // namespace stampede
