#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <list>
#include <map>
#include <queue>
#include <random>
#include <sstream>
#include <unordered_map>
#include <vector>

#include "base/mix.hpp"

// The benchmark cluster as a first course in simulation would write it: standard containers, and an event for
// every hop. It is the yardstick, so making it faster or slower changes what every ratio means.

namespace stampede {

/// All that the cluster asks of a simulation kernel. Times are in seconds.
template <class Kernel>
concept Scheduler = requires(Kernel kernel, double delay, void (*action)()) {
  kernel.now();
  kernel.schedule(delay, action);
  kernel.run();
};

class PlainLru {
 public:
  bool touch(std::uint64_t key) {
    const auto place = places_.find(key);
    if (place == places_.end()) return false;
    by_age_.splice(by_age_.end(), by_age_, place->second);
    return true;
  }

  void fill(std::uint64_t key) {
    if (touch(key)) return;
    places_.emplace(key, by_age_.insert(by_age_.end(), key));
    if (by_age_.size() <= kCapacity) return;
    places_.erase(by_age_.front());
    by_age_.pop_front();
  }

 private:
  static constexpr std::size_t kCapacity = 6250;

  std::list<std::uint64_t> by_age_;  // the oldest first
  std::unordered_map<std::uint64_t, std::list<std::uint64_t>::iterator> places_;
};

/// Its figures are those of the scenario in goals/cluster.cpp.
template <Scheduler Kernel>
class PlainCluster {
 public:
  explicit PlainCluster(std::uint64_t requests) : requests_(requests) {
    double total = 0;
    for (int rank = 1; rank <= kKeys; ++rank) {
      total += std::pow(rank, -kZipf);
      cumulative_weights_.push_back(total);
    }
    for (Node& node : nodes_) {
      for (int vnode = 0; vnode < kVnodes; ++vnode) ring_.emplace(random_(), &node);
    }
  }

  void run() {
    arrive();
    kernel_.run();
  }

  double miss_ratio() const { return static_cast<double>(misses_) / static_cast<double>(requests_); }
  double mean_latency() const { return total_latency_ / static_cast<double>(requests_); }

 private:
  static constexpr int kKeys = 1'000'000;
  static constexpr int kVnodes = 160;
  static constexpr double kZipf = 0.99;
  static constexpr double kRate = 100'000;
  static constexpr double kHop = 100e-6;

  enum class Stage { lookup, query, fill };
  struct Node;

  struct Request {
    std::uint64_t key;
    Node* owner;
    double arrival;
    Stage stage;
  };

  struct Servers {
    int free;
    double mean_service;
    std::queue<Request> line;
  };

  struct Node {
    Servers servers{.free = 1, .mean_service = 20e-6};
    PlainLru items;
  };

  double draw_delay(double mean) { return std::exponential_distribution<double>(1 / mean)(random_); }

  std::uint64_t draw_key() {
    std::uniform_real_distribution<double> weight(0, cumulative_weights_.back());
    return std::ranges::lower_bound(cumulative_weights_, weight(random_)) - cumulative_weights_.begin();
  }

  Node* owner_of(std::uint64_t key) const {
    auto point = ring_.lower_bound(mix(key));
    if (point == ring_.end()) point = ring_.begin();
    return point->second;
  }

  Servers& servers_for(const Request& request) {
    return request.stage == Stage::query ? database_ : request.owner->servers;
  }

  void arrive() {
    const std::uint64_t key = draw_key();
    send({.key = key, .owner = owner_of(key), .arrival = kernel_.now()}, Stage::lookup, kHop);
    if (++arrived_ < requests_) kernel_.schedule(draw_delay(1 / kRate), [this] { arrive(); });
  }

  void send(Request request, Stage stage, double travel) {
    request.stage = stage;
    kernel_.schedule(travel, [this, request] {
      Servers& servers = servers_for(request);
      if (servers.free > 0) {
        serve(servers, request);
      } else {
        servers.line.push(request);
      }
    });
  }

  void serve(Servers& servers, const Request& request) {
    --servers.free;
    kernel_.schedule(draw_delay(servers.mean_service), [this, &servers, request] {
      ++servers.free;
      advance(request);
      if (servers.line.empty()) return;
      serve(servers, servers.line.front());
      servers.line.pop();
    });
  }

  /// From one tier to the other is two hops, by way of the client.
  void advance(const Request& request) {
    switch (request.stage) {
      case Stage::lookup:
        if (request.owner->items.touch(request.key)) return answer(request);
        ++misses_;
        return send(request, Stage::query, 2 * kHop);
      case Stage::query: answer(request); return send(request, Stage::fill, 2 * kHop);
      case Stage::fill: return request.owner->items.fill(request.key);
    }
  }

  void answer(const Request& request) { total_latency_ += kernel_.now() + kHop - request.arrival; }

  Kernel kernel_;
  std::mt19937_64 random_;
  std::vector<double> cumulative_weights_;
  std::map<std::uint64_t, Node*> ring_;
  std::array<Node, 16> nodes_;
  Servers database_{.free = 256, .mean_service = 5e-3};
  std::uint64_t requests_;
  std::uint64_t arrived_ = 0;
  std::uint64_t misses_ = 0;
  double total_latency_ = 0;
};

/// The whole of a peer's `main`. It takes a number of requests, and prints a summary as stampede spells it.
template <Scheduler Kernel>
int run_plain_cluster(int argc, char** argv) {
  std::int64_t requests = 0;
  if (argc != 2 || !(std::istringstream(argv[1]) >> requests) || requests < 1) {
    std::cerr << "usage: " << argv[0] << " REQUESTS\n";
    return 2;
  }
  PlainCluster<Kernel> cluster(requests);
  cluster.run();
  std::cout << "metric,value\nrequests," << requests << "\nhit_ratio," << 1 - cluster.miss_ratio()
            << "\nlatency_mean_ms," << 1e3 * cluster.mean_latency() << '\n';
  return 0;
}

}  // namespace stampede
