#pragma once

#include <optional>
#include <string>

#include "models/options/model.hpp"
#include "scenario/field.hpp"

// A released default never changes. These functions warn when a scenario keeps a default that differs from
// the behaviour of the real program, which they recognize by the partitioner.

namespace stampede {

std::optional<std::string> misleading_default_in(const Section& table, const EventOptions& event,
                                                 const Model& model);

/// The section is that of `clients.ejection`.
std::optional<std::string> misleading_rehash_in(const Section& table, const Model& model);

}  // namespace stampede
