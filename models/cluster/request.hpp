#pragma once

#include <cstdint>

#include "models/cluster/options.hpp"
#include "sim/pool.hpp"
#include "workloads/workload.hpp"

namespace stampede {

using RequestId = Slot;

/// Where a request is on its path.
enum class Stage : std::uint8_t {
  unused,
  starting,   // at its client, which may have the key in its own cache
  backoff,    // between two attempts
  following,  // waiting for another request's query
  query,      // at the database
  errand,     // at any node, on the cluster's own business
  fill,       // the rest are at a cache node
  lookup,
  redirect,   // at a node that will only say where the key has gone
  old_owner,  // at the node that held the key before a rebalance
  update,
  remove,
  increment,
};

enum class Answer : std::uint8_t {
  pending,
  value,
  miss,
  done,
  unreachable,  // the node is down, or took too long
  rejected,     // its queue is full
};

/// One key's part of a request, in one attempt. At any time one thing holds it and will pass it on or
/// discard it: a node's queue, a flight that it follows, or an event. A client that gives up on it carries
/// on with a copy, and leaves it to its holder as abandoned.
struct Request {
  Key key{};
  Time arrived{};
  /// Of this attempt.
  Time deadline = kNever;
  /// When it left for `node`.
  Time sent{};
  std::uint32_t luck = 0;
  std::uint32_t client = 0;
  /// The gathering that it is a part of; for an errand, what to do next.
  Slot parent = kNoSlot;
  /// The flight that it leads.
  Slot flight = kNoSlot;
  NodeId node = 0;
  WorkloadId workload = 0;
  std::uint8_t attempt = 1;
  /// The place of its cache node in the key's order of preference.
  std::uint8_t rank = 0;
  Stage stage : 4 = Stage::unused;
  Answer answer : 4 = Answer::pending;
  Operation operation : 3 = Operation::read;
  bool is_abandoned : 1 = false;
  bool has_timer : 1 = false;
  bool uses_gutter : 1 = false;
  bool shares_row : 1 = false;

  bool is_read() const { return operation == Operation::read; }
  bool is_at_cache() const { return stage >= Stage::fill; }
  /// Its key in the database.
  Key row() const { return shares_row ? key.base() : key; }
};
static_assert(sizeof(Request) == 56, "a collapse keeps millions of these");

/// What a request knows of its key's value.
struct Payload {
  /// The value is the one that the database held at this time.
  Time as_of{};
  /// A value from before this time is stale.
  Time fresh_from = -kNever;
  /// 0 leaves it to the cache.
  Duration ttl{};
  Duration query_time{};
  std::uint32_t size = 0;
};

/// All requests in flight. Where no size, version or TTL can matter they carry no payloads, and share one
/// that nothing depends on.
class Requests {
 public:
  explicit Requests(bool carry_payloads) : payload_mask_(carry_payloads ? kNoSlot : 0) { payloads_.reach(0); }

  Request& operator[](RequestId id) { return pool_[id]; }
  bool carry_payloads() const { return payload_mask_ != 0; }
  Payload& payload(RequestId id) { return payloads_[id & payload_mask_]; }

  RequestId add(const Request& request = kBlank) {
    const RequestId id = pool_.acquire();
    pool_[id] = request;
    if (carry_payloads()) {
      payloads_.reach(id);
      payloads_[id] = {};
    }
    return id;
  }

  /// Another request like this one, which leads nothing and is a part of nothing.
  RequestId copy(RequestId original) {
    const RequestId id = add(pool_[original]);
    payload(id) = payload(original);
    pool_[id].parent = pool_[id].flight = kNoSlot;
    pool_[id].has_timer = false;
    return id;
  }

  void remove(RequestId id) {
    pool_[id].stage = Stage::unused;
    pool_.release(id);
  }

  std::size_t size() const { return pool_.in_use(); }

  template <class Visit>
  void for_each_key(Visit visit) const {
    for (RequestId id = 0; id < pool_.made(); ++id) {
      if (pool_[id].stage != Stage::unused) visit(pool_[id].key);
    }
  }

 private:
  static constexpr Request kBlank{};

  Pool<Request> pool_;
  Blocks<Payload> payloads_;
  Slot payload_mask_;
};

}  // namespace stampede
