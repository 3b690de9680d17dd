#pragma once

#include "import/import_file.hpp"
#include "scenario/draft.hpp"

namespace stampede {

/// Reads PostgreSQL's pg_stat_statements as CSV or as psql prints it, and writes the database's service times
/// into the draft. Returns the mean time of a read in seconds.
double read_pg_statements(const ImportFile& file, ScenarioDraft& draft);

}  // namespace stampede
