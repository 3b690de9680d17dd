#pragma once

#include "import/import_file.hpp"
#include "scenario/draft.hpp"

namespace stampede {

/// Reads PostgreSQL's pg_stat_statements as CSV, and writes the database's service times into the draft.
void read_pg_statements(const ImportFile& file, ScenarioDraft& draft);

}  // namespace stampede
