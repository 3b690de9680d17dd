#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.hpp"
#include "scenario/programs/program.hpp"

namespace stampede {

/// Says what works with a key, which by default nothing does. So a key that is added with no thought for the
/// shortcuts or the fluid model is slow, but never wrong. With `kLive`, a `set` event can change it.
enum Support : std::uint8_t { kNeither = 0, kShortcuts = 1, kEstimate = 2, kBoth = 3, kLive = 4 };

struct KeySpec {
  std::string_view name;
  /// This is the default as TOML. It is empty if there is none, or if it depends on other keys.
  std::string_view fallback = {};
  unsigned support = kNeither;
};

struct TableSpec {
  std::string_view name;
  std::vector<KeySpec> keys;
};

/// Returns every table of keys.cpp. The top level is named "scenario".
std::vector<TableSpec> scenario_schema();

/// A value as it was read, including defaults. A tree of these makes up the resolved scenario.
struct ResolvedValue {
  std::string key;
  const toml::node* node = nullptr;
  bool is_default = false;
  /// These are the parts of a table or a list that were read, in the order of reading.
  std::list<ResolvedValue> parts;
  /// This owns a value that is not in the document.
  toml::table own;
  /// The origin is kept from the first reading, because a restated value has no line.
  std::optional<Origin> origin;
  KeySpec spec;
  /// This names the value, if it has less support than its key.
  std::string kind;
  /// The value is a default that a preset gave.
  bool is_preset = false;
};

class Section;

/// One value of a scenario. Asking for it as a type or in a range that it does not have is an `InputError`
/// that gives its line, what was found and what was wanted.
class Field {
 public:
  /// The presets must outlive the field and all its parts.
  Field(ResolvedValue& resolved, std::string path, const Origin& parent,
        std::span<const Preset> presets = {});

  const Origin& origin() const { return origin_; }
  const std::string& path() const { return path_; }
  const toml::node& node() const { return *resolved_->node; }
  bool is_default() const { return resolved_->is_default; }
  [[noreturn]] void fail(std::string_view why) const;
  [[noreturn]] void want(std::string_view wanted) const;

  bool is_text() const { return node().is_string(); }
  /// Returns whether the value is this word, in any letter case.
  bool is_word(std::string_view word) const;
  bool is_number() const { return node().is_number(); }
  /// Returns whether the value is a number in quotes, as in `nodes = "4"`.
  bool is_quoted_number() const;
  /// Returns whether the value is `false`, which switches off a table that would be on by default.
  bool is_off() const { return node().value_exact<bool>() == false; }
  bool is_list() const { return node().is_array(); }
  bool is_table() const { return node().is_table(); }

  bool flag() const;
  std::int64_t count(std::int64_t least, std::int64_t most) const;
  double number(double least, double most) const;
  std::string any_text() const;
  /// Returns the text, and refuses an empty one.
  std::string text() const;
  /// Returns the index of the value among these words, ignoring letter case.
  std::size_t choice(std::string_view what, std::span<const std::string_view> words) const;
  Duration time() const;
  Duration positive_time() const;
  /// Returns the time, or `kNever` for "never".
  Duration time_or_never(bool may_be_zero = false) const;
  Bytes size() const;

  /// A value that is not a list is taken as a list of one.
  std::vector<Field> items() const;
  /// Returns one of the `items` again, with what has been read of it.
  Field item(std::size_t index) const;
  Section table(std::string_view spec) const;
  Section table(std::vector<KeySpec> keys) const;
  /// Works like `table`, but a bare text stands for a table that has the text under `key`.
  Section table_or(std::string_view key, std::vector<KeySpec> keys) const;
  /// Returns the names of its keys, if it is a table.
  std::vector<std::string> keys() const;

  /// Makes the resolved scenario show this TOML in place of the value.
  void restate(const std::string& toml) const;
  /// Does the same for a value whose parts have been read.
  void restate_whole(const std::string& toml) const {
    resolved_->parts.clear();
    restate(toml);
  }
  /// Says that this value of the key has no more than this support.
  void limit_support(Support support, std::string_view kind = "") const {
    resolved_->spec.support &= support;
    resolved_->kind = kind;
  }

 private:
  friend class Section;

  /// Returns the digits of a number, whether or not it is in quotes, or none for any other value.
  std::optional<std::string> numeral() const;

  ResolvedValue* resolved_;
  std::string path_;
  Origin origin_;
  std::span<const Preset> presets_;
};

/// A table of a scenario. An unknown key is refused when the table is opened, and a key that was never read
/// is refused by `finish`, so nothing is ignored.
class Section {
 public:
  Section(Field whole, std::vector<KeySpec> keys);

  const Field& whole() const { return whole_; }
  bool has(std::string_view key) const { return whole_.node().as_table()->contains(key); }
  /// Returns the default that a preset gives the key, or nothing. It comes before any other default.
  std::string_view preset(std::string_view key) const;
  /// Returns the key's value, or else its default. It must have one or the other.
  Field operator[](std::string_view key) const;
  /// Works like `operator[]`, for a default that depends on other keys. `fallback` is TOML.
  Field get(std::string_view key, std::string_view fallback) const;
  std::optional<Field> find(std::string_view key) const;

  /// Refuses the key if it is given and can have no effect. `why` gives the cause and one remedy.
  void refuse_idle(std::string_view key, bool is_idle, std::string_view why) const;
  /// Refuses any key that was not read. The message says that it does not apply to `context`.
  void finish(std::string_view context) const;

 private:
  std::string path_of(std::string_view key) const;

  Field whole_;
  std::vector<KeySpec> keys_;
};

std::vector<KeySpec> keys_of(std::string_view spec);

/// Returns the text of the resolved scenario.
std::string resolved_text(const ResolvedValue& root);

}  // namespace stampede
