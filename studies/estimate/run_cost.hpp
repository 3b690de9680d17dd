#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "studies/run/experiment.hpp"

namespace stampede {

inline constexpr std::string_view kEstimateAdvice =
    "`stampede estimate` answers in seconds, at any size. `run --from TIME --until TIME` simulates the "
    "minutes that matter.";

/// The approximate cost of simulating an experiment on an ordinary server.
struct RunCost {
  /// This counts the requests of the run itself. A control has about as many again.
  double requests = 0;
  double seconds = 0;
  double bytes = 0;
  /// A run that ends impaired goes on until its verdict is clear, which may take this much longer.
  double further_seconds = 0;
  /// The figures above are those of one run. With `each`, there is one for each case.
  std::size_t cases = 0;
  /// These notes say what makes the run slower than its requests alone would.
  std::vector<std::string> notes;
};

/// Plays the scenario as a fluid run, to learn its misses and its backlog. A trace is read through. Throws
/// the `InputError` that a run would for a warm start that cannot fit in memory.
RunCost forecast_cost(const Experiment& experiment, bool with_control);

/// Returns whether the run could be long or large. The check is instant, and returns false for a trace, whose
/// length is not known until it has been read.
bool may_be_costly(const Model& model);

/// Returns whether a user would want to hear of this cost even in a log.
bool is_costly(const RunCost& cost);

/// Returns the cost in a sentence, followed by the notes and by any advice.
std::vector<std::string> describe_cost(const RunCost& cost);

/// Formats a time roughly, such as "40 minutes".
std::string rough_time(double seconds);

}  // namespace stampede
