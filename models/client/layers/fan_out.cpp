#include "models/client/layers/fan_out.hpp"

#include <algorithm>

namespace stampede {

void FanOut::send(Request& request) {
  request.key = versions_.current(request.key, request.workload);
  const bool is_one_key = model_.workloads[request.workload].keys_per_read == 1;
  if (is_one_key && !hot_keys_.has_remedy(request.key, request.workload)) {
    hot_keys_.observe({&request.key, 1});
    return send_part(request, {request.key}, kNoSlot);
  }
  split(request);
  if (parts_.size() == 1) return send_part(request, parts_.front(), kNoSlot);
  if (request.is_read()) context_.counts(request)[Count::extra_fetches] += parts_.size() - 1;
  const Slot fan_in = fan_ins_.acquire();
  fan_ins_[fan_in] = {&request, parts_.size(), {.is_hit = true}};
  std::uint32_t seed = request.seed;
  for (const Part& part : parts_) {
    Request& copy = context_.requests.copy(request);
    copy.seed = seed;
    seed = static_cast<std::uint32_t>(mix(seed, 1));
    send_part(copy, part, fan_in);
  }
}

void FanOut::split(const Request& whole) {
  keys_ = {whole.key};
  Random random = context_.draws.of_user(whole, Draw::keys);
  const std::uint32_t count = whole.is_read() ? model_.workloads[whole.workload].keys_per_read : 1;
  while (keys_.size() < count)
    keys_.push_back(versions_.current(traffic_.generator(whole.workload)->draw_key(random), whole.workload));
  hot_keys_.observe(keys_);
  parts_.clear();
  for (const Key key : keys_) add_parts(key, whole);
}

void FanOut::add_parts(Key key, const Request& whole) {
  const HotKeys::Rule* rule = hot_keys_.find(Effect::copies, key, whole.workload);
  const Reach reach = rule != nullptr ? rule->remedy.reach_of(whole.operation) : Reach::original;
  if (reach == Reach::original) return parts_.push_back({key});
  const Remedy& remedy = rule->remedy;
  if (reach == Reach::one) {
    const std::uint64_t copy = context_.draws.of(whole, Draw::copy).below(remedy.copies);
    return parts_.push_back({key.copy(remedy.spread, copy), &remedy});
  }
  for (std::uint32_t copy = 0; copy < remedy.copies; ++copy)
    parts_.push_back({key.copy(remedy.spread, copy), &remedy});
}

void FanOut::send_part(Request& request, const Part& part, Slot fan_in) {
  request.key = part.key;
  fan_in_of_[request.id] = fan_in;
  if (part.remedy != nullptr) {
    request.shares_row = part.remedy->shares_row;
    if (part.remedy->flush_every) request.stops_at_cache = true;
    ValueSpec& value = context_.requests.value(request);
    value.copies = static_cast<std::uint16_t>(part.remedy->copies);
    value.is_split = part.remedy->splits_value;
    value.size = piece_of(value.size, part.remedy->pieces());
  }
  pass_down(request);
}

void FanOut::receive(Request& part, const Outcome& outcome) {
  const Slot slot = fan_in_of_[part.id];
  if (slot == kNoSlot) return pass_up(part, outcome);
  FanIn& fan_in = fan_ins_[slot];
  fan_in.outcome.has_failed |= outcome.has_failed;
  fan_in.outcome.is_hit &= outcome.is_hit;
  fan_in.outcome.staleness = std::max(fan_in.outcome.staleness, outcome.staleness);
  context_.requests.release(part);
  if (--fan_in.parts_left > 0) return;
  pass_up(*fan_in.whole, fan_in.outcome);
  fan_ins_.release(slot);
}

}  // namespace stampede
