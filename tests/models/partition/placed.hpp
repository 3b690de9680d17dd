#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/partition/partitioner.hpp"

namespace stampede::placement_test {

using Members = std::vector<Member>;
using Settings = std::map<std::string, OptionValue>;

inline Members nodes(int count) {
  Members members;
  for (int i = 1; i <= count; ++i) members.push_back({"cache-" + std::to_string(i)});
  return members;
}

inline Members weighted_nodes(const std::vector<double>& weights) {
  Members members = nodes(static_cast<int>(weights.size()));
  for (std::size_t i = 0; i < weights.size(); ++i) members[i].weight = weights[i];
  return members;
}

inline Members without(Members members, std::size_t index) {
  members.erase(members.begin() + index);
  return members;
}

inline Members with(Members members, const Member& joiner) {
  members.push_back(joiner);
  return members;
}

inline std::string user_key(int id) { return "user:" + std::to_string(id); }

inline Options options_for(std::string_view kind, const Settings& settings) {
  Options options = policy_named(partitioner_kinds(), kind).options;
  for (const auto& [name, value] : settings) options.set(name, value);
  return options;
}

/// A partitioner together with what it was built from, so that tests can speak of names.
class Placed {
 public:
  static constexpr int kKeys = 20'000;

  Placed(std::string_view kind, Members members, const Settings& settings = {},
         std::vector<KeyTraffic> traffic = {})
      : kind_(&row_named(partitioner_kinds(), "kind", kind)),
        options_(options_for(kind, settings)),
        traffic_(std::move(traffic)) {
    rebuild(std::move(members));
  }

  /// What follows this one after a change of membership.
  Placed then(Members members) const {
    Placed next = *this;
    next.rebuild(std::move(members));
    return next;
  }

  const Partitioner* operator->() const { return partitioner_.get(); }
  const std::string& owner(std::string_view key) const { return members_.at(partitioner_->owner(key)).name; }

  std::vector<std::size_t> order(std::string_view key) const {
    std::vector<std::size_t> visited;
    partitioner_->walk(key, [&](std::size_t member) {
      visited.push_back(member);
      return true;
    });
    return visited;
  }

  std::vector<double> key_shares() const {
    std::vector<double> shares(members_.size());
    for (int id = 0; id < kKeys; ++id) shares.at(partitioner_->owner(user_key(id))) += 1.0 / kKeys;
    return shares;
  }

  std::vector<double> arc_shares() const {
    std::vector<double> shares(members_.size());
    double begin = 0;
    for (const Arc& arc : partitioner_->arcs()) {
      shares.at(arc.member) += arc.end - begin;
      begin = arc.end;
    }
    return shares;
  }

  /// The share of keys that another placement gives to another node, not counting the keys of `except`.
  double moved_in(const Placed& other, std::string_view except = "") const {
    int moved = 0;
    for (int id = 0; id < kKeys; ++id) {
      const std::string& before = owner(user_key(id));
      if (before != except && before != other.owner(user_key(id))) ++moved;
    }
    return static_cast<double>(moved) / kKeys;
  }

 private:
  void rebuild(Members members) {
    members_ = std::move(members);
    partitioner_ = kind_->build({members_, options_, partitioner_.get(), [&] { return traffic_; }});
  }

  const PartitionerKind* kind_;
  Options options_;
  std::vector<KeyTraffic> traffic_;
  Members members_;
  std::shared_ptr<const Partitioner> partitioner_;
};

}  // namespace stampede::placement_test
