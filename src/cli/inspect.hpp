#pragma once

#include "charpipe/moves/takes.hpp"
#include "command.hpp"

namespace charpipe::cli {

/// A model from another tool: its tree, roles, meshes, clips, size, facing and licence.
void inspect_source(const std::string& path, const Arguments& arguments, Report& report);
/// One action of any source: its clock, what serves for each part of the body, and its strikes.
/// Those in a video, if there is a choice.
void list_people(const Json& people, int followed, Report& report);
void inspect_take(const std::string& path, const Arguments& arguments, Report& report);
/// The names and lengths of a scene's animations, as lines and as the result's `clips`.
void describe_clips(const source::Scene& scene, Report& report);

}  // namespace charpipe::cli
