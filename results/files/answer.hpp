#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/files/table.hpp"

namespace stampede {

/// Whether one option meets one expectation.
struct CheckedExpectation {
  enum class Result : std::uint8_t { met, missed, only_estimated };

  std::string option;
  std::string expectation;
  Result result;
  /// This says what the value was.
  std::string detail;
};

/// What a command tells a pipeline.
struct PipelineAnswer {
  std::string command;
  bool meets_expectations = false;
  /// Each has a key in its first column and a value in its second, and becomes an object.
  std::vector<ResultTable> objects;
  /// Each becomes a list with an object for each row.
  std::vector<ResultTable> lists;
  std::vector<CheckedExpectation> checks;

  /// Keeps the tables that have these file names, in order of the two members above.
  void take(const std::vector<ResultTable>& tables, const std::vector<std::string>& as_objects,
            const std::vector<std::string>& as_lists);
};

/// A table has the name of its file, without the ending.
std::string json_of(const PipelineAnswer& answer);
std::string junit_of(const PipelineAnswer& answer);

}  // namespace stampede
