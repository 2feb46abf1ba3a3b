// The JSON that the page reads. data/studio/studio_types.js describes it.
#pragma once

#include "workbench.hpp"

namespace charpipe::studio {

/// The text of an object that has members, with one more whose value is JSON text already.
std::string with_member(std::string object, std::string_view key, std::string_view value);

Json problem_rows(const Diagnostics& diagnostics);
Json state_of(const Snapshot& view);
/// What never changes: the tables of settings, and the built-in moves and styles.
Json catalogue();
Json model_view(const Snapshot& view, source::LoadOptions load);
/// Null unless a weapon of the mod is in hand.
Json weapon_view(const Snapshot& view);

}  // namespace charpipe::studio
