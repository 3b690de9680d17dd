// This file reads Redis's reply to CLUSTER NODES, which is also what it saves as nodes.conf. Each line is ID
// IP:PORT@BUS[,HOSTNAME...] FLAGS MASTER PING PONG EPOCH LINK SLOTS...

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "import/imported_cluster.hpp"
#include "models/options/tier.hpp"
#include "models/partition/redis_slots.hpp"

namespace stampede {
namespace {

class NodeLine {
 public:
  static constexpr std::size_t kFixedFields = 8;

  explicit NodeLine(std::span<const std::string> words, std::size_t number = 0)
      : words_(words), number_(number) {}

  std::size_t number() const { return number_; }

  bool is_whole() const { return words_.size() >= kFixedFields && words_[7].ends_with("connected"); }
  std::string address() const { return words_[1].substr(0, words_[1].find_first_of("@,")); }
  const std::string& id() const { return words_[0]; }
  const std::string& master_id() const { return words_[3]; }
  /// A node has no address until another has met it, and none again after its address has been taken over.
  std::string name() const { return address().starts_with(':') || address().empty() ? id() : address(); }
  std::string host() const { return address().substr(0, address().rfind(':')); }
  /// Valkey gives the zone after the address.
  std::string zone() const {
    constexpr std::string_view kField = ",availability-zone=";
    const std::size_t at = words_[1].find(kField);
    if (at == std::string::npos) return "";
    const std::string rest = words_[1].substr(at + kField.size());
    return rest.substr(0, rest.find(','));
  }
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
  std::size_t number_;
};

/// Gives nodes their names and zones.
class NodeLabels {
 public:
  /// Nodes on one host fail together, so hosts stand for zones if the reply has none.
  explicit NodeLabels(std::span<const NodeLine> lines) {
    std::set<std::string> hosts;
    std::size_t count = 0;
    for (const NodeLine& line : lines) {
      if (line.is_gone() || line.host().empty()) continue;
      hosts.insert(line.host());
      ++count;
    }
    has_shared_hosts_ = hosts.size() > 1 && hosts.size() < count;
  }

  /// A failed node stays listed after a new one has taken its address.
  std::string name(const NodeLine& line) {
    return names_.insert(line.name()).second ? line.name() : line.id();
  }
  std::string zone(const NodeLine& line) const {
    return line.zone().empty() && has_shared_hosts_ ? line.host() : line.zone();
  }

 private:
  std::set<std::string> names_;
  bool has_shared_hosts_ = false;
};

std::optional<ImportedNode> read_master(const NodeLine& line, NodeLabels& labels, DraftTable& cache) {
  if (line.is_gone() && line.settled_slots().empty()) {
    cache.note(fmt::format("The master {} has failed and holds no slots, so it is left out.",
                           toml_string(line.name())));
    return std::nullopt;
  }
  const Member member{.name = labels.name(line), .zone = labels.zone(line), .slots = line.settled_slots()};
  const std::string name = toml_string(member.name);
  if (line.is_gone()) cache.note(fmt::format("The master {} has failed, but is simulated as up.", name));
  if (line.is_resharding())
    cache.note(fmt::format("Slots are moving to or from {}; they count as not yet moved.", name));
  return ImportedNode{member, line.number(), member.name};
}

/// A master that joins gets as many replicas as every master with slots has.
void add_replicas(const ImportFile& file, ImportedCluster& cluster, DraftTable& cache) {
  std::size_t least = kMostImportedNodes;
  std::size_t most = 0;
  for (const ImportedNode& node : cluster.nodes) {
    const std::size_t count = node.member.replicas ? node.member.replicas->size() : 0;
    if (node.member.slots != "") least = std::min(least, count);
    most = std::max(most, count);
  }
  if (most > kMostReplicas)
    throw InputError(file.at(0), "a master has more than the limit of 1,000 replicas");
  if (most > 0)
    return cache.set("replicas", fmt::format("{{ count = {} }}", std::min(least, most)),
                     from_file(file.name, "for a master that joins"));
  for (ImportedNode& node : cluster.nodes) node.member.replicas.reset();
}

/// Returns whether the line is a pasted prompt, a title, or the last line of nodes.conf. If such a line hides
/// a master, that master's slots will be missing.
bool is_beside_the_reply(std::span<const std::string> words) {
  return words.empty() || (!boost::all(words[0], boost::is_xdigit()) && !NodeLine(words).is_whole());
}

std::vector<NodeLine> node_lines(const ImportFile& file, const std::vector<std::vector<std::string>>& text) {
  std::vector<NodeLine> lines;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_beside_the_reply(text[i])) continue;
    if (lines.emplace_back(text[i], i + 1).is_whole()) continue;
    throw InputError(file.at(i + 1),
                     fmt::format("found {}; wanted a node's id, address, flags, master, ping, pong, "
                                 "epoch, link state and slots",
                                 in_quotes(fmt::format("{}", fmt::join(text[i], " ")))));
  }
  return lines;
}

}  // namespace

ImportedCluster read_cluster_nodes(const ImportFile& file, ScenarioDraft& draft) {
  if (file.pool) throw InputError(file.at(0), "a Redis cluster has no pools; leave out --pool");
  const auto text = words_by_line(file.text);
  const std::vector<NodeLine> lines = node_lines(file, text);
  std::multimap<std::string_view, const NodeLine*> replicas;
  for (const NodeLine& line : lines) {
    if (!line.has_flag("master") && !line.is_gone()) replicas.emplace(line.master_id(), &line);
  }

  ImportedCluster cluster;
  NodeLabels labels(lines);
  for (const NodeLine& line : lines) {
    std::optional<ImportedNode> node =
        line.has_flag("master") ? read_master(line, labels, draft.cache) : std::nullopt;
    if (!node) continue;
    if (cluster.nodes.size() == kMostImportedNodes)
      throw InputError(file.at(line.number()), "there are more than the limit of 10,000 masters");
    blaming(file.at(line.number()), [&] { listed_slots(node->member); });
    std::vector<Replica>& own = node->member.replicas.emplace();
    for (auto [entry, end] = replicas.equal_range(line.id()); entry != end; ++entry)
      own.push_back(
          {labels.name(*entry->second), labels.zone(*entry->second), !entry->second->has_flag("nofailover")});
    // redis-cli lists the node that it asked first, and that order breaks the ties of a rebalance.
    cluster.nodes.insert(line.has_flag("myself") ? cluster.nodes.begin() : cluster.nodes.end(), *node);
  }
  add_replicas(file, cluster, draft.cache);
  return cluster;
}

}  // namespace stampede
