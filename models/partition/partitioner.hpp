#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.hpp"
#include "models/partition/hash_tag.hpp"

namespace stampede {

/// One of a member's own replicas. Without a name or a zone it is given them.
struct Replica {
  std::string name;
  std::string zone;
  bool may_take_over = true;
};

/// The settings of ejection that nginx lets each server have for itself.
struct OwnEjection {
  /// This replaces `failures`. With 0 the node is never ejected.
  std::optional<std::uint32_t> max_fails;
  /// This replaces `within` and `retry_after`.
  std::optional<Duration> fail_timeout;
};

/// A node as a partitioner sees it.
struct Member {
  std::string name;
  double weight = 1;
  std::string zone;
  /// Under `redis-cluster`, the node holds these slots, as "0-5460,6000". Without them it is assigned some.
  std::optional<std::string> slots;
  /// Under `range`, the node's range begins here, in the order of the keys themselves.
  std::optional<std::string> first_key;
  /// This is true if clients have ejected the member. Only a kind that `sees_down_members` is shown
  /// such a member.
  bool down = false;
  /// A generated name stands for one that is not known, so its hash is varied by this, which the seed
  /// decides. It is 0 for a name that the scenario gives, and for a partitioner that is not `is_general`.
  std::uint64_t draw = 0;
  /// If these are not given, the member has as many replicas as its tier says.
  std::optional<std::vector<Replica>> replicas;
  OwnEjection ejection;
};

/// A key that stands for a share of all requests.
struct KeyTraffic {
  std::string key;
  double share = 0;
};

/// A stretch of a ring, from the end of the arc before it, as a share of the whole circle.
struct Arc {
  double end = 0;
  std::size_t member = 0;
};

class Walk;

/// Maps keys to members, which it knows by their index in the list it was built from. It never changes:
/// a new membership gets a new partitioner.
class Partitioner {
 public:
  /// Takes a member, and returns whether to go on.
  using Visitor = std::function<bool(std::size_t)>;

  explicit Partitioner(std::span<const Member> members, HashTag tag = {});
  virtual ~Partitioner() = default;

  virtual std::size_t owner(std::string_view key) const = 0;

  /// Visits every member that is up, once, in the key's order of preference, beginning with its owner.
  /// Copies, failover and spills follow it. Unless a scheme has an order of its own, the rest are
  /// ranked by a hash of the key and their names.
  virtual void walk(std::string_view key, const Visitor& visit) const;

  /// Returns false if a call that fails at the key's owner would only be sent there again.
  virtual bool has_failover(std::string_view /*key*/) const { return true; }

  /// Returns the key's slot, if the scheme moves keys slot by slot and redirects clients meanwhile.
  virtual std::optional<std::uint32_t> slot(std::string_view /*key*/) const { return std::nullopt; }
  /// Returns the slots that changed hands when such a scheme was built, in the order in which they move.
  virtual std::vector<std::uint32_t> moved_slots() const { return {}; }

  /// Returns the ring or the ranges for drawing, or nothing if the scheme has neither.
  virtual std::vector<Arc> arcs() const { return {}; }

 protected:
  /// Offers members to a walk for as long as the scheme has an order of its own: by default, the owner.
  virtual void lead(std::string_view key, Walk& walk) const;

  std::string_view hashed_part(std::string_view key) const { return tag_.part_of(key); }
  std::span<const std::uint64_t> name_hashes() const { return name_hashes_; }

 private:
  HashTag tag_;
  std::vector<std::uint64_t> name_hashes_;
  std::vector<std::size_t> down_;
};

/// The inputs from which a partitioner is built. Nothing here outlives the call to `build`.
struct Layout {
  /// The members are in configuration order, with joiners last. At least one is up, and no two share a name.
  std::span<const Member> members;
  const Options& options;
  /// This is the partitioner from before a change of membership or weights, if it is of the same kind.
  const Partitioner* previous = nullptr;
  /// Returns a sample of the traffic, for a scheme that splits by load. It may be slow, and may be unset.
  std::function<std::vector<KeyTraffic>()> traffic;
  /// A scheme that hashes no names varies the hashes of the keys by this, as others use a member's `draw`.
  std::uint64_t draw = 0;
};

/// A row of the table of partitioners.
struct PartitionerKind {
  std::string_view name;
  std::vector<OptionSpec> options;
  /// Throws an `InputError`, with no origin, for a layout that it cannot honour or that exceeds a limit. That
  /// includes any weight, slots or first key which it would have to ignore, except a weight that the program
  /// it imitates ignores too.
  std::function<std::unique_ptr<Partitioner>(const Layout&)> build;
  /// A lookup costs more than a miss in the processor's cache, so its answers are worth remembering.
  bool costly = false;
  bool sees_down_members = false;
  /// A request skips members that have more than the option `factor` times the mean number of
  /// requests in flight.
  bool bounds_load = false;
  bool takes_zero_weight = false;
  bool takes_slots = false;
  bool takes_first_keys = false;
  /// The scheme imitates no program, so each seed may draw another placement.
  bool is_general = false;
};

std::span<const PartitionerKind> partitioner_kinds();

}  // namespace stampede
