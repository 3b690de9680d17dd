#include "base/table/line_reader.hpp"

// The library cuts a long file name short on purpose, which GCC warns of.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wstringop-truncation"
#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>
#pragma GCC diagnostic pop

#include <functional>

#include "base/ascii.hpp"
#include "base/byte_source.hpp"

namespace stampede {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::size_t kBytesKeptOfHead = 1 << 16;

/// Prepares bytes for the CSV library, which needs full reads, an LF after every line and no NUL. The
/// library reads far ahead, so an error is deferred: the faulty line is marked by a final CR, which no
/// other line has.
class LineFeed {
 public:
  using Read = std::function<std::size_t(std::span<char>)>;

  explicit LineFeed(Read read) : read_(std::move(read)) {}

  std::size_t fill(std::span<char> output) {
    std::size_t filled = 0;
    while (filled < output.size() && (!ready_.empty() || prepare_block())) {
      const std::size_t count = ready_.copy(output.data() + filled, output.size() - filled);
      ready_.remove_prefix(count);
      filled += count;
    }
    return filled;
  }

  std::string head;
  std::string fault;
  std::size_t bytes_prepared = 0;

 private:
  bool prepare_block() {
    if (has_ended_) return false;
    try {
      block_.resize(kBytesKeptOfHead);
      block_.resize(read_(block_));
      has_ended_ = block_.empty();
      unify_line_ends();
      check_for_binary_data();
      if (has_ended_ && last_byte_ != '\n' && last_byte_ != '\r') block_ = "\n";
    } catch (const InputError& error) {
      block_.clear();
      end_with_fault(error.what());
    }
    if (head.size() < kBytesKeptOfHead) head += block_;
    bytes_prepared += block_.size();
    ready_ = block_;
    return true;
  }

  void unify_line_ends() {
    if (block_.empty()) return;
    char previous = std::exchange(last_byte_, block_.back());
    if (previous != '\r' && block_.find('\r') == std::string::npos) return;
    std::size_t kept = 0;
    for (const char byte : block_) {
      if (std::exchange(previous, byte) != '\r' || byte != '\n') block_[kept++] = byte == '\r' ? '\n' : byte;
    }
    block_.resize(kept);
  }

  void check_for_binary_data() {
    if (bytes_prepared == 0 && (block_.starts_with("\xff\xfe") || block_.starts_with("\xfe\xff")))
      throw InputError("the file is UTF-16; save it as UTF-8");
    if (const std::size_t nul = block_.find('\0'); nul != std::string::npos) {
      block_.resize(nul);
      end_with_fault("found a NUL byte, so the file is binary, damaged or UTF-16; wanted UTF-8 text");
    }
  }

  void end_with_fault(std::string_view message) {
    fault = message;
    block_ += "\r\r\n";  // The library strips one CR.
    has_ended_ = true;
    last_byte_ = '\n';
  }

  Read read_;
  std::string block_;
  std::string_view ready_;
  char last_byte_ = '\n';
  bool has_ended_ = false;
};

/// The library destroys its source as soon as a short file has been read, so it only borrows the feed.
class BorrowedFeed final : public io::ByteSourceBase {
 public:
  explicit BorrowedFeed(LineFeed& feed) : feed_(feed) {}
  int read(char* buffer, int size) override { return static_cast<int>(feed_.fill({buffer, buffer + size})); }

 private:
  LineFeed& feed_;
};

}  // namespace

struct LineReader::Parser {
  explicit Parser(const std::filesystem::path& file)
      : bytes(file), feed([this](std::span<char> output) { return bytes->read(output); }) {}
  explicit Parser(std::string_view text)
      : feed([text](std::span<char> output) mutable {
          const std::size_t count = text.copy(output.data(), output.size());
          text.remove_prefix(count);
          return count;
        }) {}

  std::optional<ByteSource> bytes;
  LineFeed feed;
  io::LineReader lines{"", std::make_unique<BorrowedFeed>(feed)};
};

LineReader::LineReader(const std::filesystem::path& file)
    : file_(file.string()), parser_(std::make_unique<Parser>(file)) {
  if (ahead().starts_with(kByteOrderMark)) bytes_consumed_ = kByteOrderMark.size();
}
LineReader::LineReader(std::string file, std::string_view text)
    : file_(std::move(file)), parser_(std::make_unique<Parser>(text)) {}
LineReader::LineReader(LineReader&&) noexcept = default;
LineReader::~LineReader() = default;

std::optional<std::string_view> LineReader::next() try {
  const char* line = parser_->lines.next_line();
  if (line == nullptr) return std::nullopt;
  ++line_;
  std::string_view text(line);
  bytes_consumed_ += text.size() + 1;
  if (text.ends_with('\r')) fail(parser_->feed.fault);
  // Any line may begin with a byte order mark, because files get joined with `cat`.
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return text;
} catch (const io::error::line_length_limit_exceeded&) {
  throw InputError({file_, line_ + 1}, "the line reaches the limit of 16 MiB");
}

std::string_view LineReader::ahead() const {
  const std::string_view head = parser_->feed.head;
  return head.substr(std::min(bytes_consumed_, head.size()));
}

double LineReader::progress() const {
  const auto prepared = static_cast<double>(std::max<std::size_t>(parser_->feed.bytes_prepared, 1));
  return static_cast<double>(bytes_consumed_) / prepared * (parser_->bytes ? parser_->bytes->progress() : 1);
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
