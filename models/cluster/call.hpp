#pragma once

#include <cassert>
#include <cstdint>

#include "base/prefetch.hpp"
#include "models/cluster/request.hpp"
#include "models/options/tier.hpp"

namespace stampede {

/// The operation that a call asks of its node. The numbers enter into random draws, so changing one
/// changes every result.
enum class CallKind : std::uint8_t {
  wait = 3,    // A lookup or a query has become a wait for another read's query.
  query,       // The database reads or writes a row.
  background,  // Any node does a piece of the cluster's own work.
  fill,        // This kind and those after it go to a cache node.
  lookup,
  redirect,   // The node only says where the key has gone.
  old_owner,  // A lookup goes to the node that held the key before a rebalance.
  update,
  remove,
  increment,
  touch,  // The node renews the item's TTL.
  probe,  // A client asks whether a node that it has ejected is healthy again.
};

enum class Answer : std::uint8_t {
  pending,
  value,
  miss,
  done,
  sold_out,
  rejected,     // The node's queue is full, or a client refused to send the call.
  killed,       // The query ran into `statement_timeout`.
  unreachable,  // The node is down.
  error,
  timed_out,
};

/// Returns whether the node failed to answer, so that a client may try another.
constexpr bool is_no_answer(Answer answer) { return answer >= Answer::unreachable; }
constexpr bool was_served(Answer answer) { return answer < Answer::rejected; }

/// One visit to one node, on behalf of a request.
struct Call {
  CallId id = kNoSlot;
  RequestId request = kNoSlot;
  NodeId node = 0;
  CallKind kind = CallKind::lookup;
  /// This is the answer that is on its way back.
  Answer answer = Answer::pending;
  std::uint8_t attempt = 1;
  /// These say where the attempt's last lookup went: to which of the key's nodes, counted from 0, or
  /// to the gutter.
  std::uint8_t rank = 0;
  bool uses_gutter : 1 = false;
  /// The attempt has made a call of this kind before, so this one needs random draws of its own.
  bool is_repeat : 1 = false;
  bool has_timeout : 1 = false;
  bool is_queued : 1 = false;
  /// The node hangs, and will never answer.
  bool is_lost : 1 = false;
  /// The node's server wants to hear when the call ends.
  bool is_watched : 1 = false;
  bool carries_lease : 1 = false;
  /// This is false for a call whose answer was never wanted, and for one that has been abandoned.
  bool is_awaited = true;

  bool is_to_cache() const { return kind >= CallKind::fill; }
};
static_assert(sizeof(Call) == 16, "a collapse keeps millions of these");

/// The value that a call carries to its node or back.
struct Payload {
  /// The value is the one that the database held at this time.
  Time as_of{};
  Time sent{};
  /// This is how long the query that fetched the value took.
  RoughDuration query_time{};
  std::uint32_t size = 0;
};

/// Holds all calls in flight. Whoever gives a call its last answer closes it.
class Calls {
 public:
  explicit Calls(Requests& requests) : requests_(requests), have_payloads_(requests.have_values()) {}

  Call& operator[](CallId id) { return calls_[id]; }
  /// An open call keeps its request alive.
  Request& request(const Call& call) {
    assert(calls_.holds(call) && requests_.holds(requests_[call.request]));
    return requests_[call.request];
  }
  ValueSpec& value(const Call& call) { return requests_.value(request(call)); }
  void prefetch_request(const Call& call) {
    prefetch(&requests_[call.request]);
    prefetch(&payload(call));
  }
  bool have_payloads() const { return have_payloads_; }
  Payload& payload(const Call& call) { return have_payloads_ ? payloads_[call.id] : shared_; }

  /// Opens the first call of an attempt.
  Call& open(Request& request, CallKind kind, NodeId node) {
    Call& call = add(request, {.node = node, .kind = kind, .attempt = request.attempt});
    if (have_payloads_) payloads_[call.id] = {.size = requests_.value(request).size};
    request.awaited = call.id;
    return call;
  }
  /// Opens the call that follows from the answer to `last`. It is awaited if `last` was.
  Call& follow_up(const Call& last, CallKind kind, NodeId node) {
    Call& call = one_way(last, kind, node);
    call.is_awaited = last.is_awaited;
    if (call.is_awaited) request(call).awaited = call.id;
    return call;
  }
  /// Works like `follow_up`, for a call that nobody will wait for.
  Call& one_way(const Call& last, CallKind kind, NodeId node) {
    Call& call = add(request(last), {.node = node,
                                     .kind = kind,
                                     .attempt = last.attempt,
                                     .rank = last.rank,
                                     .uses_gutter = last.uses_gutter,
                                     .is_awaited = false});
    if (have_payloads_) payloads_[call.id] = payloads_[last.id];
    return call;
  }

  /// Opens a second call like `first`, which is awaited beside it.
  Call& sibling(const Call& first, NodeId node) {
    Call& call = one_way(first, first.kind, node);
    call.is_awaited = call.is_repeat = true;
    return call;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    calls_.for_each(visit);
  }

  void close(Call& call) {
    requests_.release(request(call));
    calls_.remove(call);
  }

 private:
  Call& add(Request& request, const Call& like) {
    assert(requests_.holds(request) && request.holders > 0);
    Call& call = calls_.add(like);
    call.request = request.id;
    ++request.holders;
    return call;
  }

  Requests& requests_;
  NumberedPool<Call> calls_;
  Column<Payload> payloads_;
  Payload shared_;
  bool have_payloads_;
};

}  // namespace stampede
