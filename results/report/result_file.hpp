#pragma once

#include <algorithm>
#include <cassert>
#include <ostream>

#include "results/files/csv.hpp"
#include "results/files/folder.hpp"
#include "results/report/page_data.hpp"

namespace stampede {

/// Makes a table whose rows a function writes from these results, which must outlive it.
template <class... Results>
ResultTable table_of(std::string file, std::vector<std::string> columns, auto write,
                     const Results&... results) {
  return {std::move(file), std::move(columns),
          [write, &results...](RowWriter& out) { write(results..., out); }};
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
