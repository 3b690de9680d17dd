#pragma once

#include <vector>

#include "models/client/client_context.hpp"
#include "models/cluster/key_versions.hpp"
#include "models/hot_keys/hot_keys.hpp"

namespace stampede {

/// Turns a request into a part for each key that it reads, and for each copy of that key that a remedy
/// makes it reach. The request ends when its slowest part does. It fails if any part fails, and is a hit
/// only if all are. From here down, a key has its current name.
class FanOut final : public RequestLayer {
 public:
  FanOut(const ClientContext& context, const Model& model, const Traffic& traffic, HotKeys& hot_keys,
         const KeyVersions& versions)
      : context_(context), model_(model), traffic_(traffic), hot_keys_(hot_keys), versions_(versions) {}

  void send(Request& request) override;
  void receive(Request& part, const Outcome& outcome) override;

  HitTerms hit_terms() const override { return kIfAsked; }
  bool allows(EarlyHit& hit) override {
    return model_.workloads[hit.arrival.workload].keys_per_read == 1 &&
           !hot_keys_.has_remedy(hit.arrival.key, hit.arrival.workload);
  }
  void note(const EarlyHit& hit) override { hot_keys_.observe({&hit.arrival.key, 1}); }

 private:
  struct Part {
    Key key;
    const Remedy* remedy = nullptr;
  };
  /// A request that waits for its parts, and their outcomes so far.
  struct FanIn {
    Request* whole = nullptr;
    std::size_t parts_left = 0;
    Outcome outcome;
  };

  void split(const Request& whole);
  void add_parts(Key key, const Request& whole);
  void send_part(Request& request, const Part& part, Slot fan_in);

  ClientContext context_;
  const Model& model_;
  const Traffic& traffic_;
  HotKeys& hot_keys_;
  const KeyVersions& versions_;
  /// These are the keys and the parts of the request that is being split.
  std::vector<Key> keys_;
  std::vector<Part> parts_;
  Pool<FanIn> fan_ins_;
  /// This holds the fan-in of each part, or `kNoSlot` for a request that is its own only part.
  Column<Slot> fan_in_of_;
};

}  // namespace stampede
