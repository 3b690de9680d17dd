#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stampede {

/// Sorts keys into families by their shape, so that "user:7:cart" and "user:12:cart" are both of the family
/// "user:$id:cart". A rare shape joins the family of its first word if that is common, and otherwise the last
/// family, which takes all the rest.
class KeyFamilies {
 public:
  /// Chooses the families from the keys of some requests.
  explicit KeyFamilies(std::span<const std::string> sample);

  /// Returns each family's `key_pattern`.
  const std::vector<std::string>& patterns() const { return patterns_; }
  std::size_t family_of(std::string_view key);

 private:
  void add_common(const std::map<std::string, std::size_t>& counts, std::size_t least);

  std::map<std::string, std::size_t, std::less<>> shapes_;
  std::vector<std::string> patterns_;
  std::string shape_;
};

}  // namespace stampede
