#include "base/table/line_reader.hpp"

#include <zlib.h>
#include <zstd.h>

#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "base/text_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

using namespace std::string_literals;
using Lines = std::vector<std::string>;

Lines lines_in(std::string_view content) {
  const Scratch scratch;
  LineReader reader(scratch.write("in.txt", content));
  Lines lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  return lines;
}

std::string gzipped(std::string_view text) {
  const Scratch scratch;
  const auto path = scratch.path() / "packed.gz";
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  std::ostringstream packed;
  packed << std::ifstream(path, std::ios::binary).rdbuf();
  return packed.str();
}

std::string zstd_packed(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  packed.resize(ZSTD_compress2(context, packed.data(), packed.size(), text.data(), text.size()));
  ZSTD_freeCCtx(context);
  return packed;
}

TEST_CASE("lines may end in LF, CRLF or CR, and the last needs no end") {
  const Lines wanted{"a", "", "b"};
  CHECK(lines_in("a\n\nb\n") == wanted);
  CHECK(lines_in("a\r\n\r\nb\r\n") == wanted);
  CHECK(lines_in("a\r\rb\r") == wanted);
  CHECK(lines_in("\ufeffa\n\nb") == wanted);
  CHECK(lines_in("").empty());
}

TEST_CASE("lines come out whole wherever the blocks of a plain or packed file end") {
  std::mt19937 random(1);
  Lines lines{std::string(65'535, 'x')};  // Its CR is the last byte of the first block.
  while (lines.size() < 30'000) lines.push_back(std::to_string(random() >> random() % 32));
  lines.emplace_back(200'000, 'y');
  std::string text;
  for (const std::string& line : lines) text += line + "\r\n";

  CHECK((lines_in(text) == lines));
  CHECK((lines_in(gzipped(text)) == lines));
  CHECK((lines_in(zstd_packed(text)) == lines));
}

TEST_CASE("packed files that were joined read as one") {
  const auto pack = GENERATE(&gzipped, &zstd_packed);
  CHECK(lines_in(pack("one\ntw") + pack("") + pack("o\n")) == Lines{"one", "two"});
}

TEST_CASE("a packed file is refused wherever it is cut, and when it is damaged") {
  const auto pack = GENERATE(&gzipped, &zstd_packed);
  std::string packed = pack("one\ntwo\nthree\n");
  for (std::size_t size = 4; size < packed.size(); ++size) {
    CHECK_THROWS_WITH(lines_in(packed.substr(0, size)), says("in.txt:") && says("truncated"));
  }
  CHECK_THROWS_WITH(lines_in(packed + "trailing text"), says("corrupt"));
  packed[packed.size() - 6] ^= 1;
  CHECK_THROWS_WITH(lines_in(packed), says("corrupt"));
}

TEST_CASE("what is not UTF-8 text is refused by name") {
  CHECK_THROWS_WITH(lines_in("\xff\xfek\0e\0y\0"s), says("UTF-16"));
  CHECK_THROWS_WITH(lines_in("a\nb\0c\n"s), says("in.txt:2") && says("NUL"));
  CHECK_THROWS_WITH(lines_in("a\n\0"s), says("in.txt:2") && says("NUL"));
  CHECK_THROWS_WITH(lines_in("PK\x03\x04 and more"), says("zip"));
  CHECK_THROWS_WITH(LineReader("no-such-file"), says("no-such-file: cannot read"));
  CHECK_THROWS_WITH(LineReader(Scratch().path()), says("cannot read"));
}

TEST_CASE("a line may be as long as the limit and no longer") {
  CHECK(lines_in(std::string(kLongestLine, 'x') + "\n").at(0).size() == kLongestLine);
  CHECK_THROWS_WITH(lines_in("a\n" + std::string(kLongestLine + 1, 'x')), says("in.txt:2") && says("16 MiB"));
}

TEST_CASE("gzip may be padded with zeros, and zstd may begin with any skippable frame") {
  CHECK(lines_in(gzipped("a\n") + std::string(100'000, '\0')) == Lines{"a"});
  for (const char first : {'\x50', '\x57', '\x5f'})
    CHECK(lines_in(first + "\x2a\x4d\x18\2\0\0\0hi"s + zstd_packed("a\n")) == Lines{"a"});
}

TEST_CASE("a fault is reported only when its line is reached") {
  const Scratch scratch;
  LineReader reader(scratch.write("in.txt", "a\nb\nc\0\n"s));
  CHECK(reader.next() == "a");
  CHECK(reader.next() == "b");
  CHECK_THROWS_WITH(reader.next(), says("in.txt:3"));
}

TEST_CASE("a file longer than many blocks loses no line") {
  const std::string line(999, 'x');
  std::string text;
  while (text.size() < 70'000'000) text += line + (text.size() % 7 == 0 ? "\r\n" : "\n");
  const auto wanted = static_cast<std::size_t>(std::count(text.data(), text.data() + text.size(), '\n'));
  text.pop_back();
  LineReader reader("long", text);
  std::size_t whole = 0;
  while (const auto found = reader.next()) whole += *found == line ? 1 : 0;
  CHECK(whole == wanted);
}

TEST_CASE("a text file's byte order mark names its encoding, and without one it is UTF-8") {
  const Scratch scratch;
  for (const std::string& content : {"\xff\xfe\xe9\0\r\0"s, "\xfe\xff\0\xe9\0\n"s, "\ufeff\u00e9\n"s})
    CHECK(read_text_file(scratch.write("text", content)) == "\u00e9\n");
  CHECK(read_text_file(scratch.write("text", "caf\xe9")) == "caf\ufffd");
  CHECK_THROWS_WITH(read_text_file(scratch.write("text", "12345"), 4), says("text: ") && says("limit of 4B"));
}

TEST_CASE("a key list drops padding and blank lines, and nothing else") {
  const Scratch scratch;
  CHECK(read_key_list(scratch.write("keys", "\ufeffkey\r\n\r\n a, \"b\"\t\r\n \t\r\n0")) ==
        Lines{"key", "a, \"b\"", "0"});
  CHECK_THROWS_WITH(read_key_list(scratch.write("none", "\n")), says("none:1") && says("empty"));
}

}  // namespace
}  // namespace stampede
