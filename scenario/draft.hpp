#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

namespace stampede {

/// Returns text as a quoted TOML string on one line, which is also safe inside a comment.
/// Bytes that are not UTF-8 do not survive.
std::string toml_string(std::string_view text);
/// Returns a whole number with marks between its thousands, as 1_000_000.
std::string toml_count(double count);
/// Returns a number to four significant digits, or as a whole number if it is larger than that.
std::string toml_number(double number);
/// Returns a quoted time in a unit that suits it, as "1.25ms".
std::string toml_time(double seconds);

/// These return the inside of a distribution's table, from values in TOML.
std::string evenly(std::string_view least, std::string_view most);
std::string around(std::string_view median, std::string_view p99);

/// These make the comment that says where a value came from.
std::string from_file(std::string_view file, std::string_view how = "");
std::string guess(std::string_view what);

/// One table of a scenario that is being written for a person to read and edit.
class DraftTable {
 public:
  explicit DraftTable(std::string header) : header_(std::move(header)) {}

  /// Sets a key to a value in TOML, in place of any value that it has. `source` becomes its comment.
  void set(std::string_view key, std::string value, std::string source);
  bool has(std::string_view key) const;
  bool empty() const { return lines_.empty(); }
  /// Adds a comment below the table's header. Text from a user's file must go through `toml_string`.
  void note(std::string sentence) { notes_.push_back(std::move(sentence)); }
  std::string text() const;

 private:
  struct Line {
    std::string key;
    std::string value;
    std::string source;
  };

  std::string header_;
  std::vector<std::string> notes_;
  std::vector<Line> lines_;
};

/// A scenario that is being written, in which every value says where it came from.
struct ScenarioDraft {
  DraftTable top{""};
  std::list<DraftTable> workloads;
  DraftTable clients{"[clients]"};
  /// This is a table of its own, so that a script can still append a `[clients]` table if there is no other.
  DraftTable ejection{"[clients.ejection]"};
  DraftTable cache{"[cache]"};
  DraftTable database{"[database]"};
  DraftTable uncertain{"[uncertain]"};
  /// This is written commented out, as an example.
  DraftTable event{"[[event]]"};

  DraftTable& add_workload() { return workloads.emplace_back("[[workload]]"); }
  /// Gives a key a range. `distribution` is the inside of its table, and `narrowed_by` names the file that
  /// would tell more.
  void add_range(std::string_view key, std::string_view distribution, std::string_view narrowed_by,
                 std::string reason);
  /// Gives the database a guess for each key that it needs and does not have.
  void guess_database();
  std::string text() const;
};

}  // namespace stampede
