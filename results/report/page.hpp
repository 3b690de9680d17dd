#pragma once

#include <string_view>

namespace stampede {

/// `page/page.html` with its styles and scripts, as cmake/report.cmake puts it together.
std::string_view blank_page();

}  // namespace stampede
