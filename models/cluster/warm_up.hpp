#pragma once

#include "models/options/model.hpp"

namespace stampede {

/// Returns the time until which nothing waits for a server, a link, a lock, a worker or a connection. The
/// warm-up of a cold cache stands for a past in which it filled gradually, so its misses must leave no
/// backlog.
inline Time queues_from(const Model& model) {
  return model.cache && (!model.starts_warm || model.has_trace()) ? model.warmup - model.lead_in : Time{};
}

}  // namespace stampede
