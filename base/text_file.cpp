#include "base/text_file.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>

#include "base/byte_source.hpp"
#include "base/error.hpp"

namespace stampede {
namespace {

std::string whole_content(const std::filesystem::path& file, Bytes limit) {
  ByteSource source(file);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = source.read(block)) {
    bytes.append(block.data(), count);
    if (bytes.size() > limit) throw InputError("the file is larger than the limit of " + format_bytes(limit));
  }
  return bytes;
}

std::string as_utf8(const std::string& bytes) {
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  std::string text;
  return icu::UnicodeString(bytes.data() + mark, size - mark, encoding != nullptr ? encoding : "UTF-8")
      .toUTF8String(text);
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file, Bytes limit) {
  std::string text = as_utf8(blaming({file.string()}, [&] { return whole_content(file, limit); }));
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace stampede
