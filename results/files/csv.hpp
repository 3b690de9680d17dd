#pragma once

#include <filesystem>
#include <ostream>
#include <string>

#include "results/files/table.hpp"

// Result files are RFC 4180 CSV with line feeds.

namespace stampede {

/// Returns the cell as a result file has it, but with no quoting. Text that a spreadsheet would take for a
/// formula gets a leading apostrophe.
std::string guarded_text_of(const TableCell& cell);

/// Writes rows as CSV. The output is buffered, and the destructor flushes it.
class CsvWriter : public RowWriter {
 public:
  explicit CsvWriter(std::ostream& out) : RowWriter([this](TableRow row) { write(row); }), out_(out) {}
  CsvWriter(const CsvWriter&) = delete;
  CsvWriter& operator=(const CsvWriter&) = delete;
  ~CsvWriter() { out_ << held_; }

 private:
  void write(TableRow row);

  std::ostream& out_;
  std::string held_;
};

void write_csv(const ResultTable& table, std::ostream& out);

/// Reads a result file back, with nothing guessed: its first line is the header, and every cell is text. An
/// `InputError` that is thrown while a row is visited gets the file and the line.
ResultTable read_csv(const std::filesystem::path& file);

}  // namespace stampede
