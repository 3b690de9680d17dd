#include "import/nginx_syntax.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace stampede {
namespace {

bool is_nginx_space(char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; }

/// Returns the length of the word at the front, with its quotes. It is past the end if a quote is never
/// closed. As in nginx, a quote, `#` or `}` is special only at the start of a word, and `${` opens no block.
std::size_t nginx_word_length(std::string_view text) {
  const bool is_quoted = text[0] == '"' || text[0] == '\'';
  for (std::size_t i = 1; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') {
      ++i;
    } else if (is_quoted) {
      if (c == text[0]) return i + 1;
    } else if (is_nginx_space(c) || c == ';' || (c == '{' && text[i - 1] != '$')) {
      return i;
    }
  }
  return is_quoted ? std::string_view::npos : text.size();
}

}  // namespace

std::vector<NginxStatement> nginx_statements(const ImportFile& file) {
  std::vector<NginxStatement> statements;
  NginxStatement statement;
  std::size_t line = 1;
  for (std::string_view rest = file.text; !rest.empty();) {
    const char c = rest[0];
    std::size_t length = 1;
    if (statement.words.empty()) statement.line = line;
    if (c == '#') {
      length = std::min(rest.find('\n'), rest.size());
    } else if (c == ';' || c == '{' || c == '}') {
      statement.end = c;
      statements.push_back(std::exchange(statement, {}));
    } else if (!is_nginx_space(c)) {
      length = nginx_word_length(rest);
      if (length > rest.size()) throw InputError(file.at(line), "this quote is never closed");
      statement.words.emplace_back(c == '"' || c == '\'' ? rest.substr(1, length - 2)
                                                         : rest.substr(0, length));
    }
    line += std::ranges::count(rest.substr(0, length), '\n');
    rest.remove_prefix(length);
  }
  if (!statement.words.empty()) statements.push_back(std::move(statement));
  return statements;
}

}  // namespace stampede
