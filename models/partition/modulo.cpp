#include "models/partition/kinds.hpp"
#include "models/partition/table_partitioner.hpp"

namespace stampede {
namespace {

std::unique_ptr<Partitioner> build_modulo(const Layout& layout) {
  require_whole_weights(layout.members, "modulo");
  return std::make_unique<TablePartitioner>(
      layout.members, repeated_by_weight(layout.members, in_listed_order(layout.members)),
      standard_hash(layout.options).raw, HashTag::from(layout.options), layout.draw);
}

}  // namespace

PartitionerKind modulo_kind() {
  return {.name = "modulo", .options = with_hash_options(), .build = build_modulo};
}

}  // namespace stampede
