#include "models/client/layers/admission.hpp"
#include "models/client/layers/attempt_timeout.hpp"
#include "models/client/layers/closed_loops.hpp"
#include "models/client/layers/fan_out.hpp"
#include "models/client/layers/lease_release.hpp"
#include "models/client/layers/local_cache.hpp"
#include "models/client/layers/own_work.hpp"
#include "models/client/layers/retry.hpp"
#include "models/client/layers/staleness.hpp"
#include "models/client/layers/users.hpp"
#include "models/client/layers/value_sizes.hpp"
#include "models/client/layers/workers.hpp"
#include "models/client/layers/write_behind.hpp"
#include "tests/models/layers/fakes.hpp"

namespace stampede {

TEST_CASE("A layer that says nothing of early hits turns them off") {
  CHECK(FakeLayer<Call, Answer>().hit_terms().consent == HitTerms::Consent::never);
}

TEST_CASE("Layer: an attempt that outlasts its timeout is abandoned, and a quicker one is not") {
  LayerRig rig({"clients.timeout=100ms"});
  AttemptTimeout layer(rig.context, rig.model.clients.timeout);
  RequestFakes fakes(layer);
  layer.send(rig.request());
  layer.send(rig.request());
  rig.advance_to(99ms);
  fakes.below.answer(0, kHit);
  rig.advance_to(100ms);
  CHECK(fakes.below.abandoned == std::vector{fakes.below.sent[1]});
  REQUIRE(fakes.above.received.size() == 2);
  CHECK((fakes.above.received[0].is_hit && fakes.above.received[1].has_failed));
}

TEST_CASE("Layer: retries double their backoff, and a retry is never a hit") {
  LayerRig rig({"clients.retry={ attempts = 3, backoff = '10ms', jitter = false }"});
  Retry layer(rig.context, rig.model.clients.retry);
  RequestFakes fakes(layer);
  layer.send(rig.request());
  fakes.below.answer(0, kFailure);
  rig.advance_to(10ms);
  fakes.below.answer(1, kFailure);
  rig.advance_to(29ms);
  CHECK(fakes.below.sent.size() == 2);
  rig.advance_to(30ms);
  fakes.below.answer(2, kHit);
  REQUIRE(fakes.above.received.size() == 1);
  CHECK_FALSE((fakes.above.received[0].is_hit || fakes.above.received[0].has_failed));
}

TEST_CASE("Layer: requests wait for a worker of their own client, up to the queue's limit") {
  LayerRig rig({"clients.workers=1", "clients.queue_limit=1"});
  Workers layer(rig.context, rig.model.clients);
  RequestFakes fakes(layer);
  Request& second = rig.request();
  for (Request* request : {&rig.request(), &second, &rig.request(), &rig.request(1)}) layer.send(*request);
  CHECK(fakes.below.sent.size() == 2);
  CHECK(rig.count(Count::rejections) == 1);
  fakes.below.answer(0, kHit);
  rig.advance_to(1ms);
  CHECK(fakes.below.sent.back() == &second);
  CHECK_FALSE(layer.is_idle());
  fakes.below.answer(1, kHit);
  fakes.below.answer(2, kHit);
  CHECK(layer.is_idle());
}

TEST_CASE("Layer: a user who has left abandons nothing, and the late hit still counts") {
  LayerRig rig({"users={ timeout = '100ms', retry = { attempts = 2, backoff = '0s' } }"});
  Users layer(rig.context, rig.model.users);
  RequestFakes fakes(layer);
  layer.send(rig.request());
  rig.advance_to(200ms);
  REQUIRE(fakes.below.sent.size() == 2);
  CHECK(fakes.below.abandoned.empty());
  fakes.below.answer(0, kHit);
  fakes.below.answer(1, kHit);
  REQUIRE(fakes.above.received.size() == 1);
  CHECK(fakes.above.received[0].has_failed);
  CHECK((rig.count(Count::hits) == 1 && rig.count(Count::failed_hits) == 1));
}

TEST_CASE("Layer: the application's own work delays a success, but no failure") {
  LayerRig rig({"clients.work=10ms"});
  OwnWork layer(rig.context, rig.model.clients.work);
  RequestFakes fakes(layer);
  layer.send(rig.request());
  layer.send(rig.request());
  fakes.below.answer(0, kHit);
  fakes.below.answer(1, kFailure);
  rig.advance_to(9ms);
  CHECK(fakes.above.received.size() == 1);
  rig.advance_to(10ms);
  CHECK(fakes.above.received.at(1).is_hit);
}

TEST_CASE("Layer: a throttle turns away only its own workload, and only while it lasts") {
  LayerRig rig;
  Throttles throttles(rig.experiment.cluster_state());
  throttles.add(0s, 5s, {0, 0}, WorkloadId{1});
  throttles.add(0s, 1s, {0, 0}, WorkloadId{0});
  Admission layer(rig.context, throttles);
  RequestFakes fakes(layer);
  layer.send(rig.request());
  rig.advance_to(1s);
  layer.send(rig.request());
  CHECK((fakes.below.sent.size() == 1 && fakes.above.received.at(0).is_throttled));
}

TEST_CASE("Layer: a request of several keys waits for all, and is a hit only if all are") {
  LayerRig rig({"workload.1.keys_per_read=3"});
  FanOut layer(rig.context, rig.model, rig.traffic, rig.hot_keys, rig.versions);
  RequestFakes fakes(layer);
  layer.send(rig.request());
  fakes.below.answer(2, kHit);
  fakes.below.answer(0, {});
  CHECK(fakes.above.received.empty());
  fakes.below.answer(1, kHit);
  CHECK_FALSE((fakes.above.received.at(0).is_hit || fakes.above.received.at(0).has_failed));
}

TEST_CASE("Layer: a read that returns a value from before an acknowledged write is stale") {
  LayerRig rig;
  WriteLog log;
  Staleness layer(rig.context, log);
  RequestFakes fakes(layer);
  layer.send(rig.request(0, Operation::write));
  rig.advance_to(5s);
  fakes.below.answer(0, {.as_of = 2s});
  layer.send(rig.request());
  layer.send(rig.request());
  fakes.below.answer(1, {.as_of = 1s});
  fakes.below.answer(2, {.as_of = 2s});
  CHECK(fakes.above.received.at(1).staleness == 3s);
  CHECK(fakes.above.received.at(2).staleness == Outcome::kFresh);
}

TEST_CASE("Layer: a value gets its workload's size unless it has one") {
  LayerRig rig({"workload.1.size=300B"});
  ValueSizes layer(rig.model, rig.backend.requests, rig.traffic);
  const RequestFakes fakes(layer);
  Request& sized = rig.request();
  Request& unsized = rig.request();
  rig.backend.requests.value(sized).size = 7;
  layer.send(sized);
  layer.send(unsized);
  CHECK((rig.backend.requests.value(sized).size == 7 && rig.backend.requests.value(unsized).size == 300));
}

TEST_CASE("Layer: a local cache answers its own client until that client writes") {
  LayerRig rig({"clients.local_cache={ ttl = '1s' }"});
  LocalCaches caches(rig.model.clients, rig.hot_keys);
  LocalCache layer(rig.context, caches);
  RequestFakes fakes(layer);
  layer.send(rig.request());
  fakes.below.answer(0, {});
  layer.send(rig.request());
  layer.send(rig.request(1));
  CHECK((fakes.below.sent.size() == 2 && rig.count(Count::local_hits) == 1));

  LocalInvalidation invalidation(rig.backend.calls, caches, rig.model.clients);
  CallFakes call_fakes(invalidation);
  invalidation.send(rig.call(CallKind::query));
  call_fakes.below.answer(0, Answer::done);
  layer.send(rig.request());
  CHECK(fakes.below.sent.size() == 3);
}

TEST_CASE("Layer: an attempt that ends without a fill gives up its lease") {
  LayerRig rig;
  Leases& leases = rig.backend.cache_server.leases();
  LeaseRelease layer(leases);
  RequestFakes fakes(layer);
  const Call& lookup = rig.call(CallKind::lookup);
  layer.send(rig.backend.calls.request(lookup));
  REQUIRE(leases.acquire(lookup));
  CHECK_FALSE(leases.acquire(rig.call(CallKind::lookup)));
  fakes.below.answer(0, kFailure);
  CHECK(leases.acquire(rig.call(CallKind::lookup)));
}

TEST_CASE("Layer: a closed loop's user asks again only after the answer and a pause") {
  LayerRig rig({"workload.1.rate=unset", "workload.1.arrivals={ kind = 'closed', users = 1, think = '1s' }"});
  ClosedLoops layer(rig.context, rig.model,
                    [&](WorkloadId, std::uint64_t) -> Request& { return rig.request(); });
  RequestFakes fakes(layer);
  rig.advance_to(10s);
  fakes.below.answer(0, kHit);
  rig.advance_to(10'999ms);
  CHECK(fakes.below.sent.size() == 1);
  rig.advance_to(11s);
  CHECK(fakes.below.sent.size() == 2);
}

TEST_CASE("Layer: write-behind writes one total for many increments, and again if that fails") {
  LayerRig rig({"hot_key=[{ keys = ['a'], remedy = { kind = 'write-behind', every = '1s' } }]"});
  Backend& backend = rig.backend;
  WriteBehind layer(rig.context, backend.cluster, rig.router, rig.hot_keys, backend.network, backend.jobs,
                    backend.database_server.stocks());
  RequestFakes fakes(layer);
  rig.advance_to(1ms);
  for (std::size_t i = 0; i < 3; ++i) {
    Request& increment = rig.request(0, Operation::increment);
    increment.stops_at_cache = true;
    layer.send(increment);
    fakes.below.answer(i, {});
  }
  rig.advance_to(1s);
  REQUIRE(fakes.below.sent.size() == 4);
  CHECK(fakes.below.sent.back()->skips_cache);
  fakes.below.answer(3, kFailure);
  rig.advance_to(2s);
  fakes.below.answer(4, {});
  rig.advance_to(5s);
  CHECK((fakes.below.sent.size() == 5 && fakes.above.received.size() == 3));
}

}  // namespace stampede
