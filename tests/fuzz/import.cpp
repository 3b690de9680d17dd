// An input is a file of any kind that `stampede import` recognises.

#include "import/import.hpp"

#include <cstdint>
#include <stdexcept>

#include "scenario/scenario.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

void require_loads(const std::string& imported) try {
  load_scenario({"imported.toml", imported});
} catch (const InputError& error) {
  throw std::logic_error(error.what() + ("\n" + imported));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static const Scratch scratch;
  require_loads(import_scenario({{scratch.write("cluster", {reinterpret_cast<const char*>(data), size})}}));
  return 0;
} catch (const InputError&) {
  return 0;
}

}  // namespace stampede
