#include "base/table/line_reader.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/table/ascii.hpp"

namespace stampede {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

LineReader::LineReader(const std::filesystem::path& file) : bytes_(file) {
  bytes_.read_more(1);
  if (bytes_.pending().starts_with("\xff\xfe") || bytes_.pending().starts_with("\xfe\xff")) {
    throw InputError({bytes_.file(), 1}, "the file is UTF-16; save it as UTF-8");
  }
}

std::optional<std::string_view> LineReader::next() {
  // Reads on until the byte after the line's end is in sight too, as it may be the LF of a CRLF.
  std::size_t length = 0;
  do {
    length += std::strcspn(bytes_.pending().data() + length, "\r\n");
  } while (length + 1 >= bytes_.pending().size() && length <= kLongestLine && bytes_.read_more(line_ + 1));

  const std::string_view pending = bytes_.pending();
  if (pending.empty()) return std::nullopt;
  ++line_;
  if (length > kLongestLine)
    fail(fmt::format("the line is longer than the limit of {} MiB", kLongestLine >> 20));
  const std::string_view rest = pending.substr(length);
  if (rest.starts_with('\0'))
    fail("found a NUL byte, so the file is binary, damaged or UTF-16; wanted UTF-8 text");
  bytes_.consume(length + (rest.empty() ? 0 : rest.starts_with("\r\n") ? 2 : 1));

  std::string_view text = pending.substr(0, length);
  // On any line, because files get joined with `cat`.
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return text;
}

std::optional<std::string_view> next_listed_key(LineReader& lines) {
  while (const auto line = lines.next()) {
    if (const std::string_view key = unpadded(*line); !key.empty()) return key;
  }
  return std::nullopt;
}

std::vector<std::string> read_key_list(const std::filesystem::path& file) {
  LineReader lines(file);
  std::vector<std::string> keys;
  while (const auto key = next_listed_key(lines)) keys.emplace_back(*key);
  if (keys.empty()) throw InputError({lines.file(), 1}, "the file is empty; wanted one key a line");
  return keys;
}

}  // namespace stampede
