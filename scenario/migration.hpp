#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace stampede {

/// Rewrites a scenario that release 1.0 or 1.1 wrote, so that what is now refused says in today's spelling
/// what it meant then. Any other document is left alone. Paths are relative to the scenario's `file`.
void migrate(toml::table& document, const std::filesystem::path& file);

}  // namespace stampede
