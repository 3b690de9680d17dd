#include "results/files/csv.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/table/line_reader.hpp"
#include "base/table/row_splitter.hpp"

namespace stampede {
namespace {

/// These are the characters that OWASP lists under CSV injection.
bool looks_like_formula(std::string_view text) {
  return !text.empty() && std::string_view("=+-@\t\r\n").find(text.front()) != std::string_view::npos;
}

std::string_view unguarded(std::string_view text) {
  return text.starts_with('\'') && looks_like_formula(text.substr(1)) ? text.substr(1) : text;
}

/// Returns false at the end of the file.
bool read_saved_row(LineReader& lines, RowSplitter& row) {
  const auto first = lines.next_filled();
  if (!first) return false;
  RowSplitter::Outcome outcome = row.split(*first);
  while (outcome == RowSplitter::Outcome::inside_quotes) {
    const auto more = lines.next();
    if (!more) lines.fail("the file ends inside quotes");
    outcome = row.resume(*more);
  }
  if (outcome != RowSplitter::Outcome::complete) lines.fail("there is text after a closing quote");
  return true;
}

void write_saved_rows(const std::filesystem::path& file, RowWriter& out) {
  LineReader lines(file);
  RowSplitter row;
  read_saved_row(lines, row);
  for (const std::size_t width = row.fields().size(); read_saved_row(lines, row);) {
    if (row.fields().size() != width)
      lines.fail(fmt::format("the row has {} cells, but the header has {}", row.fields().size(), width));
    for (const std::string_view field : row.fields()) out.cells(unguarded(field));
    try {
      out.end_row();
    } catch (const InputError& error) {
      lines.fail(error.what());
    }
  }
}

}  // namespace

std::string guarded_text_of(const TableCell& cell) {
  const std::string text = text_of(cell);
  return std::holds_alternative<std::string>(cell) && looks_like_formula(text) ? "'" + text : text;
}

void CsvWriter::write(TableRow row) {
  constexpr std::size_t kMostHeld = 1 << 16;
  for (const TableCell& cell : row) {
    if (&cell != &row.front()) held_ += ',';
    const std::string text = guarded_text_of(cell);
    if (text.find_first_of(",\"\r\n") == std::string::npos) {
      held_ += text;
      continue;
    }
    held_ += '"';
    for (const char c : text) held_.append(c == '"' ? 2 : 1, c);
    held_ += '"';
  }
  held_ += '\n';
  if (held_.size() < kMostHeld) return;
  out_ << held_;
  held_.clear();
}

void write_csv(const ResultTable& table, std::ostream& out) {
  CsvWriter csv(out);
  for (const std::string& column : table.columns) csv.cells(column);
  csv.end_row();
  table.write_rows(csv);
}

ResultTable read_csv(const std::filesystem::path& file) {
  LineReader lines(file);
  RowSplitter header;
  if (!read_saved_row(lines, header)) throw InputError({file.string()}, "the file is empty");
  ResultTable table{file.string(), {}, [file](RowWriter& out) { write_saved_rows(file, out); }};
  for (const std::string_view name : header.fields()) table.columns.emplace_back(unguarded(name));
  return table;
}

}  // namespace stampede
