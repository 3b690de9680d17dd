#pragma once

#include <array>
#include <cstddef>
#include <ostream>

#include "results/folder.hpp"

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

}  // namespace stampede
