#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stampede {

/// Splits a row into fields by RFC 4180. Padding around a field is dropped, and a quote that does not begin
/// a field is an ordinary character.
///
/// The splitters of Boost and of fast-cpp-csv-parser would refuse tables that users have: they end a row at
/// a line break inside quotes, and open a quote at the mark in `5" disk`.
class RowSplitter {
 public:
  enum class Outcome { complete, inside_quotes, text_after_quotes };

  explicit RowSplitter(char separator = ',') : separator_(separator) {}

  /// Begins a row. The fields may point into `line`.
  Outcome split(std::string_view line);
  /// Adds the next line to a row that was left `inside_quotes`.
  Outcome resume(std::string_view line);

  char separator() const { return separator_; }
  /// The fields are valid once the row is complete.
  std::span<const std::string_view> fields() const { return fields_; }

 private:
  Outcome split_quoted(std::string_view rest, bool inside_quotes);
  bool take_quoted(std::string_view& rest);

  char separator_;
  std::vector<std::string_view> fields_;
  /// A row with quotes has its fields' text copied here back to back, and `ends_` says where each ends.
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace stampede
