// An input is a dashboard's export, as a table or as JSON.

#include <cstdint>
#include <stdexcept>

#include "base/error.hpp"
#include "studies/fit/observed.hpp"
#include "tests/support/files.hpp"
#include "workloads/dashboard/rate_curve.hpp"

namespace stampede {
namespace {

void read_as_rate(const std::filesystem::path& file) try {
  Time last{};
  for (const Schedule::Point& point : read_rate_curve(file, std::nullopt).schedule.points) {
    if (point.at < last || !(point.per_second >= 0))
      throw std::logic_error("a point is out of order or no rate");
    last = point.at;
  }
} catch (const InputError&) {
  // The file may still be good for a fit, which takes several series.
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static const Scratch scratch;
  const std::filesystem::path file = scratch.write("export", {reinterpret_cast<const char*>(data), size});
  read_as_rate(file);
  read_observed({file});
  return 0;
} catch (const InputError&) {
  return 0;
}

}  // namespace stampede
