#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <ostream>

#include "results/files/csv.hpp"
#include "results/files/folder.hpp"
#include "results/report/page_data.hpp"

namespace stampede {

/// A row in the table of the files that a command writes from these results.
template <class... Results>
struct ResultFile {
  const char* name;
  void (*write)(const Results&..., std::ostream&);
};

template <class... Results, std::size_t kCount>
void claim_each(const std::array<ResultFile<Results...>, kCount>& files, const ResultFolder& folder) {
  for (const auto& file : files) folder.claim(file.name);
}

template <class... Results, std::size_t kCount>
void write_each(const std::array<ResultFile<Results...>, kCount>& files, ResultFolder& folder,
                const Results&... results) {
  for (const auto& file : files)
    folder.write(file.name, [&](std::ostream& out) { file.write(results..., out); });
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
