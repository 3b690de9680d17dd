#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>
#include <vector>

#include "base/options.hpp"
#include "scenario/field.hpp"

namespace stampede {

/// A key that a `set` event can change, by its path from an `Owner`.
template <class Owner>
struct LiveKey {
  std::string path;
  /// Copies its value to the first owner from the second.
  std::function<void(Owner&, const Owner&)> copy;
};

template <class Owner>
struct KeyTable;

/// All that is known of one key: its name, its default, what supports it, its type and the member that it
/// sets. A member is anything that `std::invoke` takes to a part of the owner.
template <class Owner>
struct KeyRow : KeySpec {
  /// This is empty if the key's meaning depends on other keys, so that the reader of its table has to read
  /// it.
  std::function<void(const Field&, Owner&)> read;
  std::vector<LiveKey<Owner>> live;

  KeyRow(std::string_view key, std::string_view usual, unsigned supported) : KeySpec{key, usual, supported} {}

  /// `type` takes a field to the member's value, and refuses any other.
  KeyRow(std::string_view key, std::string_view usual, unsigned supported, auto member, auto type)
      : KeySpec{key, usual, supported}, read([=](const Field& field, Owner& owner) {
          std::invoke(member, owner) = std::invoke(type, field);
        }) {
    if ((support & kLive) == 0) return;
    live.push_back({std::string(name), [=](Owner& to, const Owner& from) {
                      std::invoke(member, to) = std::invoke(member, from);
                    }});
  }

  /// Makes the row of a table whose keys set the member, which may be optional.
  template <class Inner>
  KeyRow(std::string_view key, std::string_view usual, unsigned supported, auto member,
         const KeyTable<Inner>& table)
      : KeySpec{key, usual, supported}, read([=, &table](const Field& field, Owner& owner) {
          auto& part = std::invoke(member, owner);
          if constexpr (requires { part.emplace(); }) {
            if (!field.is_off()) table.read(field, part.emplace());
          } else {
            table.read(field, part);
          }
        }) {
    if constexpr (std::convertible_to<std::invoke_result_t<decltype(member), Owner&>, Inner&>)
      live = table.template live_keys<Owner>(name, member);
  }
};

/// The keys of one kind of table in a scenario.
template <class Owner>
struct KeyTable {
  std::string_view name;
  std::vector<KeyRow<Owner>> rows;

  TableSpec spec() const { return {name, {rows.begin(), rows.end()}}; }

  /// Reads one key, if it is given or has a default.
  void read(const Section& table, std::string_view key, Owner& owner) const {
    const KeyRow<Owner>& row = row_named(rows, "key", key);
    if (row.read && (table.has(key) || !row.fallback.empty() || !table.preset(key).empty()))
      row.read(table[key], owner);
  }

  /// Reads every key that its row alone explains.
  Section read(const Field& field, Owner& owner) const {
    Section table = field.table(spec().keys);
    for (const KeyRow<Owner>& row : rows) read(table, row.name, owner);
    return table;
  }

  /// Returns the keys that can change, as seen from the owner of a member that has this table's keys.
  template <class Outer>
  std::vector<LiveKey<Outer>> live_keys(std::string_view path, auto member) const {
    std::vector<LiveKey<Outer>> all;
    for (const KeyRow<Owner>& row : rows) {
      for (const LiveKey<Owner>& key : row.live) {
        all.push_back(
            {fmt::format("{}.{}", path, key.path), [member, copy = key.copy](Outer& to, const Outer& from) {
               copy(std::invoke(member, to), std::invoke(member, from));
             }});
      }
    }
    return all;
  }
};

}  // namespace stampede
