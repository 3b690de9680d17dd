// Redis's reply to CLUSTER NODES, which is also what it saves as nodes.conf. Each line is
// ID IP:PORT@BUS[,HOSTNAME...] FLAGS MASTER PING PONG EPOCH LINK SLOTS...

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>

#include "experiments/import/imported_cluster.hpp"
#include "experiments/import/scenario_text.hpp"
#include "models/partition/redis_slots.hpp"

namespace stampede {
namespace {

class NodeLine {
 public:
  static constexpr std::size_t kFixedFields = 8;

  explicit NodeLine(std::span<const std::string> words) : words_(words) {}

  bool is_whole() const { return words_.size() >= kFixedFields && words_[7].ends_with("connected"); }
  std::string address() const { return words_[1].substr(0, words_[1].find_first_of("@,")); }
  bool has_flag(std::string_view flag) const {
    return boost::contains(fmt::format(",{},", words_[2]), fmt::format(",{},", flag));
  }

  /// Without the slots in transit, which are in brackets: until it has moved, a slot is listed at its source.
  std::string settled_slots() const {
    std::vector<std::string_view> ranges(words_.begin() + kFixedFields, words_.end());
    std::erase_if(ranges, [](std::string_view range) { return range.starts_with('['); });
    return fmt::format("{}", fmt::join(ranges, ","));
  }
  bool is_resharding() const { return words_.back().starts_with('['); }

 private:
  std::span<const std::string> words_;
};

void add_master(const NodeLine& line, const Origin& origin, ImportedCluster& cluster) {
  const ImportedNode node{{.name = line.address(), .slots = line.settled_slots()}, origin.line};
  const std::string name = toml_string(node.member.name);
  const bool is_gone = line.has_flag("fail") || line.has_flag("noaddr");
  if (is_gone && node.member.slots->empty()) {
    cluster.notes.push_back(
        fmt::format("The master {} has failed and holds no slots, so it is left out.", name));
    return;
  }
  if (is_gone)
    cluster.notes.push_back(fmt::format("The master {} has failed, but is simulated as up.", name));
  if (line.is_resharding()) {
    cluster.notes.push_back(
        fmt::format("Slots are moving to or from {}; they count as not yet moved.", name));
  }
  try {
    listed_slots(node.member);
  } catch (const InputError& error) {
    throw InputError(origin, error.what());
  }
  // redis-cli lists the node that it asked first, and that order breaks the ties of a rebalance.
  cluster.nodes.insert(line.has_flag("myself") ? cluster.nodes.begin() : cluster.nodes.end(), node);
}

/// A pasted prompt, a title, or the last line of nodes.conf. If it hides a master, its slots will be missed.
bool is_beside_the_reply(std::span<const std::string> words) {
  return words.empty() || (!boost::all(words[0], boost::is_xdigit()) && !NodeLine(words).is_whole());
}

}  // namespace

ImportedCluster read_cluster_nodes(const ClusterFile& file) {
  if (file.pool) throw InputError(file.at(0), "a Redis cluster has no pools; leave out --pool");
  ImportedCluster cluster;
  std::size_t others = 0;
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
      add_master(line, origin, cluster);
    } else {
      ++others;
    }
  }
  if (others > 0) {
    cluster.notes.push_back(
        fmt::format("Only masters are listed. Replicas and other nodes left out: {}.", others));
  }
  return cluster;
}

}  // namespace stampede
