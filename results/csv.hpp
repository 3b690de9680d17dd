#pragma once

#include <concepts>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "results/summary.hpp"

namespace stampede {

/// A number as result files spell it: whole if it is whole, and otherwise to nine significant digits.
std::string format_number(double number);
/// Empty for a value that does not exist.
std::string format_metric(const MetricValue& value);

/// Writes RFC 4180 CSV, with line feeds. It holds rows back, until it is destroyed at the latest.
class CsvWriter {
 public:
  /// Text that must come out exactly as it is, even if a spreadsheet would take it for a formula.
  struct Verbatim {
    std::string_view text;
  };

  explicit CsvWriter(std::ostream& out) : out_(out) {}
  CsvWriter(const CsvWriter&) = delete;
  CsvWriter& operator=(const CsvWriter&) = delete;
  ~CsvWriter() { out_ << held_; }

  template <class... Cells>
  CsvWriter& cells(const Cells&... values) {
    ((separate(), put(values)), ...);
    return *this;
  }
  template <class... Cells>
  void row(const Cells&... values) {
    cells(values...).end_row();
  }
  void end_row();

 private:
  void separate();
  /// Text that a spreadsheet would take for a formula gets a leading apostrophe.
  void put(std::string_view text);
  void put(const char* text) { put(std::string_view(text)); }
  void put(const std::string& text) { put(std::string_view(text)); }
  void put(Verbatim verbatim);
  void put(double number);
  void put(float number);
  void put(std::integral auto number) { held_ += std::to_string(number); }
  /// In seconds.
  void put(Duration time);
  void put(Verdict verdict) { put(name_of(verdict)); }
  void put(const MetricValue& value) { held_ += format_metric(value); }
  template <class Cell>
  void put(const std::optional<Cell>& value) {
    if (value) put(*value);
  }

  std::ostream& out_;
  std::string held_;
  bool is_in_row_ = false;
};

}  // namespace stampede
