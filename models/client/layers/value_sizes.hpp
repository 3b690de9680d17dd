#pragma once

#include "models/client/row_sizes.hpp"
#include "models/cluster/layer.hpp"

namespace stampede {

/// Gives a generated write its workload's `size`. Any other value has the size that a trace or the key's
/// last write gave it, and failing that the size of the workload that asks for it.
class ValueSizes final : public RequestLayer {
 public:
  ValueSizes(const Model& model, Requests& requests, const Traffic& traffic)
      : requests_(requests), traffic_(traffic), rows_(model, traffic) {}

  void send(Request& request) override {
    ValueSpec& value = requests_.value(request);
    const bool is_new = !request.is_read() && request.operation != Operation::remove &&
                        !request.stops_at_cache && traffic_.generator(request.workload) != nullptr;
    if (is_new || value.size == 0) {
      const WorkloadId author = is_new ? request.workload : rows_.author_of(request.key, request.workload);
      value.size = piece_of(traffic_.size_of(request.key, author), value.is_split ? value.copies : 1);
    }
    pass_down(request);
  }

  HitTerms hit_terms() const override { return kAlways; }

 private:
  Requests& requests_;
  const Traffic& traffic_;
  RowSizes rows_;
};

}  // namespace stampede
