#pragma once

#include <algorithm>
#include <cassert>
#include <ostream>

#include "results/files/csv.hpp"
#include "results/files/folder.hpp"
#include "results/report/page_data.hpp"
#include "results/summary/labels.hpp"

namespace stampede {

/// Makes a table whose rows a function writes from these results, which must outlive it.
template <class... Results>
ResultTable table_of(std::string file, std::vector<std::string> columns, auto write,
                     const Results&... results) {
  return {std::move(file), std::move(columns),
          [write, &results...](RowWriter& out) { write(results..., out); }};
}

/// Adds the rows of `findings.csv` from which the report takes its title and the unit of its costs.
inline void write_labels(const ScenarioLabels& labels, RowWriter& out) {
  if (!labels.description.empty()) out.row("description", labels.description);
  if (!labels.currency.empty()) out.row("currency", labels.currency);
}

inline void write_tables(const std::vector<ResultTable>& tables, ResultFolder& folder) {
  for (const ResultTable& table : tables)
    folder.write(table.file, [&](std::ostream& out) { write_csv(table, out); });
}

/// The tables must outlive the source, and include every one that it is asked for.
inline TableSource source_of_tables(const std::vector<ResultTable>& tables) {
  return [&tables](const std::string& file) {
    const auto table = std::ranges::find(tables, file, &ResultTable::file);
    assert(table != tables.end());
    return *table;
  };
}

}  // namespace stampede
