#include "base/table/row_splitter.hpp"

#include "base/ascii.hpp"

namespace stampede {

RowSplitter::Outcome RowSplitter::split(std::string_view line) {
  fields_.clear();
  for (std::string_view rest = line;;) {
    const std::size_t end = rest.find(separator_);
    const std::string_view field = unpadded(rest.substr(0, end));
    if (field.starts_with('"')) break;
    fields_.emplace_back(field.data(), field.size());
    if (end == std::string_view::npos) return Outcome::complete;
    rest.remove_prefix(end + 1);
  }
  unquoted_.clear();
  ends_.clear();
  return split_quoted(line, false);
}

RowSplitter::Outcome RowSplitter::resume(std::string_view line) {
  unquoted_ += '\n';
  return split_quoted(line, true);
}

RowSplitter::Outcome RowSplitter::split_quoted(std::string_view rest, bool inside_quotes) {
  for (;; inside_quotes = false) {
    if (!inside_quotes && unpadded(rest.substr(0, rest.find(separator_))).starts_with('"')) {
      rest.remove_prefix(rest.find('"') + 1);
      inside_quotes = true;
    }
    if (inside_quotes && !take_quoted(rest)) return Outcome::inside_quotes;
    const std::size_t end = rest.find(separator_);
    const std::string_view bare = unpadded(rest.substr(0, end));
    if (inside_quotes && !bare.empty()) return Outcome::text_after_quotes;
    unquoted_ += bare;
    ends_.push_back(unquoted_.size());
    if (end == std::string_view::npos) break;
    rest.remove_prefix(end + 1);
  }
  fields_.clear();
  std::size_t begin = 0;
  for (const std::size_t end : ends_) {
    fields_.emplace_back(unquoted_.data() + begin, end - begin);
    begin = end;
  }
  return Outcome::complete;
}

/// Consumes the text up to and including the closing quote. Returns false if the line ends first.
bool RowSplitter::take_quoted(std::string_view& rest) {
  while (true) {
    const std::size_t quote = rest.find('"');
    unquoted_ += rest.substr(0, quote);
    if (quote == std::string_view::npos) return false;
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) return true;
    unquoted_ += '"';
    rest.remove_prefix(1);
  }
}

}  // namespace stampede
