#pragma once

#include <utility>

#include "models/partition/hashes.hpp"
#include "models/partition/members.hpp"
#include "models/partition/partitioner.hpp"

namespace stampede {

/// Gives a key to the entry of a table at its hash modulo the table's size.
class TablePartitioner : public Partitioner {
 public:
  TablePartitioner(std::span<const Member> members, MemberList table, HashFunction hash, HashTag tag = {})
      : Partitioner(members, tag), table_(std::move(table)), hash_(hash) {}

  std::size_t owner(std::string_view key) const override {
    return table_[hash_(hashed_part(key)) % table_.size()];
  }

 private:
  MemberList table_;
  HashFunction hash_;
};

}  // namespace stampede
