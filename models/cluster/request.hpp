#pragma once

#include <cassert>
#include <cstdint>

#include "sim/pool.hpp"
#include "workloads/workload.hpp"

namespace stampede {

using RequestId = Slot;
using CallId = Slot;

/// A user's request. A layer that turns one request into several, such as one for each key, makes copies.
struct Request {
  static constexpr std::uint32_t kMostClients = (1 << 24) - 1;

  Key key{};
  Time arrived{};
  RequestId id = kNoSlot;
  /// The seed decides every random choice that is made for the request.
  std::uint32_t seed = 0;
  std::uint32_t client : 24 = 0;
  /// The user has made this many attempts before this one.
  std::uint8_t user_retries = 0;
  /// This is the call whose answer the present attempt waits for.
  CallId awaited = kNoSlot;
  /// The record lives until its maker and each of its calls have released it, so a late call can
  /// still read it.
  std::uint32_t holders : 24 = 1;
  /// The request uses only the database, or only the cache.
  bool skips_cache : 1 = false;
  bool stops_at_cache : 1 = false;
  /// The key is one of several cached copies of a single row.
  bool shares_row : 1 = false;
  /// A timeout will end the present attempt if no answer does.
  bool has_timeout : 1 = false;
  bool holds_lease : 1 = false;
  WorkloadId workload = 0;
  std::uint8_t attempt = 1;
  Operation operation = Operation::read;

  bool is_read() const { return operation == Operation::read; }
  /// A write that a remedy holds in the cache reaches the database later.
  bool is_written_behind() const { return stops_at_cache && operation != Operation::cache_only; }
  /// Returns the key in the database.
  Key row() const { return shares_row ? key.base() : key; }
};
static_assert(sizeof(Request) == 40, "a collapse keeps millions of these");

/// Says how a request's value is to be stored.
struct ValueSpec {
  /// A TTL of 0 leaves the choice to the cache.
  Duration ttl{};
  /// The size is in bytes, and is 0 until it is known.
  std::uint32_t size = 0;
  /// These say how many copies a remedy makes of the key, and whether each is only a piece of the value.
  std::uint16_t copies = 1;
  bool is_split = false;
  /// A hit starts the TTL again.
  bool renews_ttl = false;
};

/// The result of a request.
struct Outcome {
  static constexpr Duration kFresh = Duration::min();

  /// The value that was read or written is the one that the database held at this time. It is `-kNever` for
  /// a write that changed no row.
  Time as_of = -kNever;
  /// The value that was read had been out of date for this long.
  Duration staleness = kFresh;
  std::uint32_t size = 0;
  /// This is the node that gave the last answer.
  std::uint16_t node = 0;
  bool has_failed = false;
  bool is_hit = false;
  /// The request failed because a throttle turned its last attempt away.
  bool is_throttled = false;
};

/// Holds all requests in flight. They never move in memory.
class Requests {
 public:
  /// Where no size, version or TTL can matter, all requests share one `ValueSpec` that nothing depends on.
  explicit Requests(bool have_values) : have_values_(have_values) {}

  Request& operator[](RequestId id) { return requests_[id]; }
  std::size_t size() const { return requests_.size(); }
  bool holds(const Request& request) const { return requests_.holds(request); }
  bool have_values() const { return have_values_; }
  ValueSpec& value(const Request& request) { return have_values_ ? values_[request.id] : shared_; }

  /// The caller must `release` the new request.
  Request& add(const Request& like, const ValueSpec& spec = {}) {
    Request& request = requests_.add(like);
    if (have_values_) values_[request.id] = spec;
    return request;
  }
  Request& copy(const Request& original) {
    Request& request = add(original, value(original));
    request.holders = 1;
    request.holds_lease = false;
    return request;
  }
  void release(Request& request) {
    assert(request.holders > 0);
    if (--request.holders > 0) return;
    assert(!request.holds_lease);
    requests_.remove(request);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    requests_.for_each(visit);
  }

 private:
  NumberedPool<Request> requests_;
  Column<ValueSpec> values_;
  ValueSpec shared_;
  bool have_values_;
};

}  // namespace stampede
