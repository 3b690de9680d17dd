#pragma once

#include <cstdint>
#include <utility>

#include "models/partition/hashes.hpp"
#include "models/partition/members.hpp"
#include "models/partition/partitioner.hpp"

namespace stampede {

/// Gives a key to the entry of a table at its hash modulo the table's size.
class TablePartitioner : public Partitioner {
 public:
  TablePartitioner(std::span<const Member> members, MemberList table, HashFunction hash, HashTag tag = {},
                   std::uint64_t draw = 0)
      : Partitioner(members, tag), table_(std::move(table)), hash_(hash), draw_(draw) {}

  std::size_t owner(std::string_view key) const override {
    return table_[redrawn(hash_(hashed_part(key)), draw_) % table_.size()];
  }

 private:
  MemberList table_;
  HashFunction hash_;
  std::uint64_t draw_;
};

}  // namespace stampede
