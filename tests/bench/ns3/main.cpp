#include <ns3/nstime.h>
#include <ns3/simulator.h>

#include "base/units.hpp"
#include "tests/bench/plain_cluster.hpp"

namespace {

/// ns-3's core with its default scheduler, and none of its network models. Times cross as whole nanoseconds,
/// which spares ns-3 its slow fixed-point conversions.
struct Ns3Scheduler {
  static double now() { return stampede::to_seconds(stampede::Time{ns3::Simulator::Now().GetNanoSeconds()}); }

  template <class Action>
  static void schedule(double delay, Action action) {
    ns3::Simulator::Schedule(ns3::NanoSeconds(stampede::from_seconds(delay).count()), action);
  }

  static void run() {
    ns3::Simulator::Run();
    ns3::Simulator::Destroy();
  }
};

}  // namespace

int main(int argc, char** argv) { return stampede::run_plain_cluster<Ns3Scheduler>(argc, argv); }
