#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "import/import_file.hpp"

namespace stampede {

/// The words of an nginx configuration up to a `;`, `{` or `}`, without comments and quotes.
struct NginxStatement {
  std::vector<std::string> words;
  /// This is the `;`, `{` or `}` that ends the statement, or 0 if the file ends first.
  char end = 0;
  std::size_t line = 0;
};

std::vector<NginxStatement> nginx_statements(const ImportFile& file);

}  // namespace stampede
