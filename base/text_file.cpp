#include "base/text_file.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.hpp"

namespace stampede {

std::string read_text_file(const std::filesystem::path& file) {
  constexpr std::size_t kLargest = 16 << 20;
  const Origin origin{file.string()};
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (stream && text.size() <= kLargest) {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
  }
  if (text.size() > kLargest) throw InputError(origin, "the file is larger than the limit of 16 MiB");
  if (!stream.eof()) throw InputError(origin, std::string("cannot read the file: ") + std::strerror(errno));
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError(origin, "the file is UTF-16; save it as UTF-8");
  }
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n') text[at] = '\n';
  }
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

}  // namespace stampede
