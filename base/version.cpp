#include "base/version.hpp"

namespace stampede {

std::string_view version() { return STAMPEDE_VERSION; }

}  // namespace stampede
