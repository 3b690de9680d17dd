#include "models/partition/hash_tag.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace stampede {

HashTag::HashTag(std::string_view marks) {
  if (marks.empty()) return;
  if (marks.size() != 2) {
    throw InputError(
        fmt::format(R"(hash_tag is {}; it must be two ASCII characters, such as "{{}}")", in_quotes(marks)));
  }
  is_set_ = true;
  open_ = marks[0];
  close_ = marks[1];
}

HashTag HashTag::from(const Options& options) {
  return options.has("hash_tag") ? HashTag(options.text("hash_tag")) : HashTag();
}

std::string_view HashTag::marked_part(std::string_view key) const {
  const std::size_t open = key.find(open_);
  if (open == std::string_view::npos) return key;
  const std::size_t close = key.find(close_, open + 1);
  if (close == std::string_view::npos || close == open + 1) return key;
  return key.substr(open + 1, close - open - 1);
}

}  // namespace stampede
