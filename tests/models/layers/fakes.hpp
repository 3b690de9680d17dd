#pragma once

#include <chrono>
#include <string>
#include <type_traits>
#include <vector>

#include "models/backend/backend.hpp"
#include "models/client/client_context.hpp"
#include "models/client/router.hpp"
#include "models/cluster/key_versions.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {

using namespace std::chrono_literals;

/// Stands above or below a layer under test, and notes what reaches it.
template <class Message, class Result>
class FakeLayer : public Layer<Message, Result> {
 public:
  void send(Message& message) override { sent.push_back(&message); }
  void abandon(Message& message) override { abandoned.push_back(&message); }
  void receive(Message& /*message*/, Result result) override { received.push_back(result); }

  /// Gives the layer above the result of the message that was sent at this index.
  void answer(std::size_t index, Result result) { this->pass_up(*sent.at(index), result); }

  std::vector<Message*> sent;
  std::vector<Message*> abandoned;
  std::vector<std::remove_cvref_t<Result>> received;
};

/// Puts a layer between two fakes.
template <class Message, class Result>
struct Fakes {
  explicit Fakes(Layer<Message, Result>& layer) {
    layer.stack_on(below);
    above.stack_on(layer);
  }

  FakeLayer<Message, Result> above;
  FakeLayer<Message, Result> below;
};
using RequestFakes = Fakes<Request, const Outcome&>;
using CallFakes = Fakes<Call, Answer>;

inline constexpr Outcome kHit{.is_hit = true};
inline constexpr Outcome kFailure{.has_failed = true};

/// What layers are built from, for a small scenario that is never run. Its cache nodes are 0, 1 and 2.
struct LayerRig {
  explicit LayerRig(const Settings& settings = {})
      : experiment(load_scenario(source_of(R"(
          duration = "100s"
          workload = [{ rate = 1, keys = ["a", "b"], mix = { read = 0.5, write = 0.5 } }]
          clients = { count = 2 }
          cache = { nodes = 3 })",
                                           settings))) {}

  Request& request(std::uint32_t client = 0, Operation operation = Operation::read) {
    return backend.requests.add({.key = backend.cluster.names().key("a"),
                                 .arrived = backend.scheduler.now(),
                                 .client = client & Request::kMostClients,
                                 .operation = operation});
  }
  Call& call(CallKind kind, NodeId node = 0, std::uint32_t client = 0) {
    return backend.calls.open(request(client), kind, node);
  }
  /// Abandons a call as cache-aside does.
  static void abandon(CallLayer& layer, Call& call) {
    call.is_awaited = false;
    layer.abandon(call);
  }
  void advance_to(Time time) { backend.scheduler.advance_to(time); }
  double count(Count count) { return backend.recorder.counts(Time{}, 0)(count); }

  Experiment experiment;
  Backend backend{experiment.model(), experiment.cluster_state(), false, experiment.model().duration};
  Model& model = backend.model;
  ClientFleet clients{model.clients.count, model.clients.count};
  KeyVersions versions{model, backend.cluster.names()};
  ClientContext context{backend.scheduler, backend.requests, backend.calls, backend.recorder,
                        Draws(1),          Time{},           clients};
  Traffic traffic{model.workloads, 1, model.duration, backend.cluster.names()};
  HotKeys hot_keys{model, backend.scheduler, backend.cluster, traffic};
  EjectedNodes ejected{model.clients.ejection, backend.cluster};
  ClientView view{backend.scheduler, backend.cluster, ejected};
  Router router{model, view, hot_keys};
};

}  // namespace stampede
