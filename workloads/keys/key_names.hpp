#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/key_index.hpp"
#include "workloads/keys/key.hpp"

namespace stampede {

inline constexpr std::string_view kIdPlaceholder = "$id";

/// A key of a Redis database other than 0 is named as in "[db 1] user:7". The prefix tells it apart from the
/// same key of another database, but no partitioner sees it. This returns the name without such a prefix.
std::string_view hashed_part(std::string_view name);
/// Returns the number in that prefix, if the name has one.
std::optional<std::uint32_t> database_of(std::string_view name);

/// Turns a key's text into a `Key` and back.
///
/// A text that fits a pattern needs no memory. Any other text is remembered until the next sweep, unless
/// someone asks to `keep` it. So a trace of endless keys does not fill memory.
class KeyNames {
 public:
  using Pattern = std::size_t;
  /// This is the pattern of keys that are bare numbers.
  static constexpr Pattern kNumbers = 0;

  KeyNames() { add_pattern(kIdPlaceholder); }

  /// `text` holds `$id` once. Every pattern is added before any key is made.
  Pattern add_pattern(std::string_view text);

  /// Returns whether the pattern's keys up to this id are all `Key::numbered`.
  bool numbers_all(Pattern pattern, std::uint64_t id) const {
    return id <= Key::kMostIds && !patterns_[pattern].overlaps;
  }
  Key key(Pattern pattern, std::uint64_t id) {
    return numbers_all(pattern, id) ? Key::numbered(pattern, id) : key_by_text(pattern, id);
  }
  Key key(std::string_view text);
  /// Returns the id for which the pattern gives this key, if there is one.
  std::optional<std::uint64_t> id_in(Pattern pattern, Key key) {
    if (key.is_hashed()) return std::nullopt;
    if (key.pattern() == pattern) return key.id();
    return patterns_[pattern].overlaps ? patterns_[pattern].id_of(std::string(base_text(key))) : std::nullopt;
  }

  /// Returns the text that partitioners hash. It is valid until the next call of any function here.
  std::string_view text(Key key);
  /// Returns the key as results show it, which `key` turns back into the same key.
  std::string name(Key key);

  /// Returns the text of the key, or of the original of a copy. There are `kBatch` lanes, and texts in
  /// different lanes are valid at the same time.
  std::string_view base_text(Key key, std::size_t lane = 0);

  /// Keeps the key's text through every sweep.
  Key pin(Key key);
  bool wants_sweep() const { return known_.size() >= sweep_at_; }
  /// Keeps the key's text through the next sweep.
  void keep(Key key);
  void sweep();

 private:
  static constexpr std::size_t kSweepAfter = 1 << 14;

  struct Affixes {
    std::string prefix;
    std::string suffix;
    /// Some of its texts may fit an earlier pattern too, which then names them.
    bool overlaps = false;
    std::string lanes;  // Each lane begins with the prefix.

    std::optional<std::uint64_t> id_of(std::string_view text) const;
  };
  struct Text {
    std::size_t start = 0;
    std::uint32_t length = 0;
    bool is_kept = false;
    bool is_pinned = false;
  };

  std::string_view remembered_name(Key key) const;
  Key key_by_text(Pattern pattern, std::uint64_t id);
  std::string_view format_text(Pattern pattern, std::uint64_t id, std::size_t lane = 0);

  std::vector<Affixes> patterns_;
  KeyMap<Text> known_;
  std::string letters_;
  std::string copy_text_;
  std::size_t sweep_at_ = kSweepAfter;
  std::size_t asked_to_keep_ = 0;
};

}  // namespace stampede
