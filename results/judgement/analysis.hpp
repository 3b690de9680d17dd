#pragma once

#include <optional>
#include <vector>

#include "results/judgement/incidents.hpp"
#include "results/judgement/measures.hpp"

// The analysis says what each event did, and gives the verdict on the whole run.

namespace stampede {

/// The impact of one event. The figures cover its span, which runs from its window to that of the next event.
struct Impact {
  std::optional<double> hit_ratio_before;
  std::optional<double> hit_ratio_min;
  std::optional<double> db_peak_per_s;
  // The fields from here on are set only if there is a control.
  std::optional<double> db_peak_factor;
  std::optional<double> excess_db_queries;
  std::optional<Duration> recovery;
  std::optional<Verdict> verdict;
};

struct Analysis : Ending {
  /// These are the episodes of harm in the recorded run.
  std::vector<Impairment> impairments;
  /// There is one entry for each of the run's events.
  std::vector<Impact> impacts;

  // The fields from here on are set only if there is a control. This one says, for each window, whether any
  // part of it is impaired.
  std::vector<bool> impaired;
  /// This is the total length of the impaired steps after the warm-up.
  std::optional<Duration> impaired_for;
  std::optional<Duration> recovery;
  std::optional<Verdict> control_verdict;
};

struct JudgedRun {
  Recording recording;
  Ending ending;
};

/// If the recordings have no steps, only the events' figures are filled in.
Analysis analyse(const Model& model, const JudgedRun& judged, const JudgedRun* control,
                 const Tolerances& tolerances);

}  // namespace stampede
