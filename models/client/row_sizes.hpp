#pragma once

#include <vector>

#include "models/options/model.hpp"
#include "workloads/traffic.hpp"

namespace stampede {

/// Says whose `size` each row of the database had before 0 s. That is its last writer's, if it has any.
class RowSizes {
 public:
  RowSizes(const Model& model, const Traffic& traffic) : draws_(model.seed, "last writers") {
    for (WorkloadId id = 0; id < count_of(model.workloads) && model.workloads.size() > 1; ++id) {
      const WorkloadOptions& workload = model.workloads[id];
      const double share = workload.write_share() - workload.share_of(Operation::remove);
      const double writes = share > 1e-9 ? share * workload.rate_at(Time{}, model.least_latency()) : 0;
      if (!workload.trace && writes > 0)
        writers_.push_back({id, &traffic.generator(id)->popularity(), writes});
    }
  }

  /// Returns the workload whose size the key has when `reader` asks for it.
  WorkloadId author_of(Key key, WorkloadId reader) const {
    Random random = draws_[key.base().bits()];
    WorkloadId author = reader;
    double writes = 0;
    for (const Writer& writer : writers_) {
      const auto rank = writer.popularity->rank_of(key.base());
      const double own = rank ? writer.writes * writer.popularity->ranks().share(*rank) : 0;
      if (random.uniform() * (writes += own) < own) author = writer.id;
    }
    return author;
  }

 private:
  struct Writer {
    WorkloadId id;
    const Popularity* popularity;
    double writes;
  };

  Stream draws_;
  std::vector<Writer> writers_;
};

}  // namespace stampede
