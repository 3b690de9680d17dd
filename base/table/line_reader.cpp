#include "base/table/line_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"

namespace stampede {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::size_t kBlockBytes = 1 << 16;

}  // namespace

LineReader::LineReader(const std::filesystem::path& file)
    : file_(file.string()), bytes_(std::make_unique<ByteSource>(file)) {}

bool LineReader::read_block() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t kept = buffer_.size();
  if (kept > kLongestLine)
    throw InputError({file_, line_ + 1}, "the line is longer than the limit of 16 MiB");
  buffer_.resize(kept + kBlockBytes);
  const std::span<char> room = std::span(buffer_).subspan(kept);
  const std::size_t count = bytes_ ? blaming({file_, line_ + 1}, [&] { return bytes_->read(room); })
                                   : text_.copy(room.data(), room.size());
  text_.remove_prefix(bytes_ ? 0 : count);
  buffer_.resize(kept + count);
  is_plain_ = (kept == 0 || is_plain_) && buffer_.find('\r', kept) == std::string::npos &&
              buffer_.find('\0', kept) == std::string::npos;
  return count > 0;
}

std::optional<std::string_view> LineReader::next() {
  using namespace std::string_view_literals;
  const auto find_end = [&](std::size_t from) {
    return is_plain_ ? buffer_.find('\n', from) : buffer_.find_first_of("\n\r\0"sv, from);
  };
  // The byte after the line's end is read too, in case that end is the first half of a CRLF.
  std::size_t end = find_end(start_);
  while (end == std::string::npos || (end + 1 == buffer_.size() && buffer_[end] == '\r')) {
    const std::size_t searched = std::min(end, buffer_.size()) - start_;
    const bool has_more = read_block();
    end = has_more ? find_end(searched) : searched;
    if (buffer_.empty()) return std::nullopt;
    if (!has_more) break;
  }
  ++line_;
  std::string_view text = std::string_view(buffer_).substr(start_, end - start_);
  if (text.size() > kLongestLine) fail("the line is longer than the limit of 16 MiB");
  if (end < buffer_.size() && buffer_[end] == '\0')
    fail("found a NUL byte, so the file is binary, damaged or UTF-16; wanted UTF-8 text");
  start_ = std::min(end + (buffer_[end] == '\r' && buffer_[end + 1] == '\n' ? 2 : 1), buffer_.size());
  // Any line may begin with a byte order mark, because files get joined with `cat`.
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
