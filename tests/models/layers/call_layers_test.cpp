#include "models/client/layers/cache_timeout.hpp"
#include "models/client/layers/circuit_breaker.hpp"
#include "models/client/layers/coalescing.hpp"
#include "models/client/layers/connection_pool.hpp"
#include "models/client/layers/copy_renewal.hpp"
#include "models/client/layers/delete_on_error.hpp"
#include "models/client/layers/ejection.hpp"
#include "models/client/layers/hedging.hpp"
#include "models/client/layers/next_copy.hpp"
#include "models/client/layers/query_counter.hpp"
#include "models/client/layers/scatter.hpp"
#include "tests/models/layers/fakes.hpp"

namespace stampede {

using Answers = std::vector<Answer>;

TEST_CASE("Layer: the cache timeout ends a lookup, and leaves a query alone") {
  LayerRig rig({"clients.cache_timeout=5ms"});
  CacheTimeout layer(rig.context, rig.model.clients.cache_timeout);
  const CallFakes fakes(layer);
  Call& lookup = rig.call(CallKind::lookup);
  layer.send(lookup);
  layer.send(rig.call(CallKind::query));
  rig.advance_to(5ms);
  CHECK(fakes.above.received == Answers{Answer::timed_out});
  CHECK((fakes.below.abandoned == std::vector{&lookup} && !lookup.is_awaited));
}

TEST_CASE("Layer: a query is a duplicate only while another read of its row is under way") {
  LayerRig rig;
  QueryCounter layer(rig.context);
  CallFakes fakes(layer);
  layer.send(rig.call(CallKind::query));
  layer.send(rig.call(CallKind::query));
  fakes.below.answer(0, Answer::value);
  fakes.below.answer(1, Answer::value);
  layer.send(rig.call(CallKind::query));
  CHECK((rig.count(Count::db_first_fills) == 2 && rig.count(Count::db_duplicates) == 1));
}

TEST_CASE("Layer: a connection is held until its answer, and a query that is abandoned first is never sent") {
  LayerRig rig({"clients.connections=1"});
  ConnectionPool layer(rig.context, rig.model.clients.connections);
  CallFakes fakes(layer);
  const std::vector calls{&rig.call(CallKind::query), &rig.call(CallKind::query), &rig.call(CallKind::query)};
  for (Call* call : calls) layer.send(*call);
  LayerRig::abandon(layer, *calls[0]);
  LayerRig::abandon(layer, *calls[1]);
  rig.advance_to(1s);
  CHECK(fakes.below.sent.size() == 1);
  fakes.below.answer(0, Answer::value);
  rig.advance_to(2s);
  CHECK(fakes.below.sent == std::vector{calls[0], calls[2]});
}

TEST_CASE("Layer: an open breaker rejects queries, and closes when a trial succeeds") {
  LayerRig rig;
  const BreakerOptions options{.failure_ratio = 1, .queries = 1, .cooldown = 1s};
  CircuitBreaker layer(rig.context, options);
  CallFakes fakes(layer);
  layer.send(rig.call(CallKind::query));
  fakes.below.answer(0, Answer::unreachable);
  layer.send(rig.call(CallKind::query));
  CHECK(fakes.above.received == Answers{Answer::unreachable, Answer::rejected});
  rig.advance_to(1s);
  layer.send(rig.call(CallKind::query));
  fakes.below.answer(1, Answer::value);
  layer.send(rig.call(CallKind::query));
  CHECK(fakes.below.sent.size() == 3);
}

TEST_CASE("Layer: only failures in a row eject a node, for their own client, until it answers a probe") {
  LayerRig rig;
  const EjectionOptions options{.failures = 2, .retry_after = {1s}, .probe = true};
  Ejection layer(rig.context, options, kNever, rig.ejected);
  CallFakes fakes(layer);
  const auto is_sent = [&](std::uint32_t client, Answer answer) {
    const std::size_t before = fakes.below.sent.size();
    layer.send(rig.call(CallKind::lookup, 0, client));
    if (fakes.below.sent.size() == before) return false;
    fakes.below.answer(before, answer);
    return true;
  };
  for (const Answer answer : {Answer::error, Answer::miss, Answer::timed_out, Answer::error})
    CHECK(is_sent(0, answer));
  CHECK((!is_sent(0, Answer::value) && is_sent(1, Answer::value)));
  rig.advance_to(1s);
  REQUIRE(fakes.below.sent.back()->kind == CallKind::probe);
  fakes.below.answer(5, Answer::timed_out);
  CHECK_FALSE(is_sent(0, Answer::value));
  rig.advance_to(2s);
  fakes.below.answer(6, Answer::done);
  CHECK(is_sent(0, Answer::value));
}

TEST_CASE("Layer: a hedge's first real answer wins, and the other call is abandoned") {
  LayerRig rig;
  const Duration delay = 2ms;
  Hedging layer(rig.context, delay, [](const Call&) { return Router::Choice{1, 1}; });
  CallFakes fakes(layer);
  layer.send(rig.call(CallKind::lookup));
  rig.advance_to(2ms);
  REQUIRE(fakes.below.sent.size() == 2);
  const bool does_first_fail = GENERATE(false, true);
  if (does_first_fail) fakes.below.answer(0, Answer::unreachable);
  fakes.below.answer(1, Answer::value);
  CHECK(fakes.above.received == Answers{Answer::value});
  CHECK(fakes.below.abandoned.size() == (does_first_fail ? 0 : 1));
}

TEST_CASE("Layer: an unanswered lookup goes to the next copy, then to the gutter, then gives up") {
  LayerRig rig({"cache.copies=2", "cache.gutter={ nodes = 1 }"});
  NextCopy layer(rig.backend.calls, rig.router);
  CallFakes fakes(layer);
  layer.send(rig.call(CallKind::lookup, rig.router.owner(Tier::cache, rig.request())));
  for (std::size_t i = 0; i < 3; ++i) fakes.below.answer(i, Answer::unreachable);
  CHECK(fakes.below.sent[1]->node != fakes.below.sent[0]->node);
  CHECK(rig.backend.cluster[fakes.below.sent[2]->node].role == Role::gutter);
  CHECK(fakes.above.received == Answers{Answer::unreachable});
}

TEST_CASE("Layer: a hit keeps the key's other copy from being evicted") {
  LayerRig rig({"cache.copies=2", "cache.capacity=2"});
  CopyRenewal layer(rig.context, rig.router, rig.backend.cluster);
  CallFakes fakes(layer);
  const Request& request = rig.request();
  const std::span<const NodeId> holders = rig.router.holders(request);
  Store& other = *rig.backend.cluster[holders[1]].store;
  layer.send(rig.call(CallKind::lookup, holders[0]));
  other.put(request.key, {}, 0s);
  other.put(Key(1), {}, 0s);
  fakes.below.answer(0, Answer::value);
  other.put(Key(2), {}, 0s);
  CHECK(other.find(request.key, 0s) != kNoSlot);
}

TEST_CASE("Layer: a scattered query waits for every shard, and fails if one does") {
  LayerRig rig({"workload.1.database.scatter=true"});
  Scatter layer(rig.context, rig.model.workloads, [](const Request&) { return std::vector<NodeId>{3, 4}; });
  CallFakes fakes(layer);
  layer.send(rig.call(CallKind::query));
  const Answer first = GENERATE(Answer::value, Answer::unreachable);
  fakes.below.answer(1, first);
  CHECK(fakes.above.received.empty());
  fakes.below.answer(0, Answer::value);
  CHECK(fakes.above.received == Answers{first});
}

TEST_CASE("Layer: a failed query deletes its key, and one that succeeds does not") {
  LayerRig rig({"clients.delete_on_error=true"});
  DeleteOnError layer(rig.backend.calls, rig.router, rig.model.clients.deletes_on_error);
  CallFakes fakes(layer);
  layer.send(rig.call(CallKind::query));
  layer.send(rig.call(CallKind::query));
  fakes.below.answer(0, Answer::value);
  fakes.below.answer(1, Answer::rejected);
  REQUIRE(fakes.below.sent.size() == 3);
  CHECK(fakes.below.sent.back()->kind == CallKind::remove);
}

TEST_CASE("Layer: coalesced reads share one query, and the newest takes over when it is abandoned") {
  LayerRig rig({"clients.coalesce=true"});
  Coalescing layer(rig.context, rig.model.clients.coalesce);
  CallFakes fakes(layer);
  layer.send(rig.call(CallKind::query));
  layer.send(rig.call(CallKind::query));
  Request& newest = rig.request();
  layer.send(rig.backend.calls.open(newest, CallKind::query, 0));
  REQUIRE(fakes.below.sent.size() == 1);
  LayerRig::abandon(layer, *fakes.below.sent[0]);
  rig.advance_to(1ms);
  CHECK(fakes.above.received == Answers{Answer::miss});
  layer.send(rig.backend.calls.open(newest, CallKind::query, 0));
  fakes.below.answer(1, Answer::value);
  rig.advance_to(2ms);
  CHECK(fakes.above.received == Answers{Answer::miss, Answer::value, Answer::value});
}

}  // namespace stampede
