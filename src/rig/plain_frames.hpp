// The list of frames is nearly all of a frames.json. Where it is as it should be, it is parsed a piece at a time on all
// cores, which needs no index of the whole text.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "charpipe/rig/points.hpp"

namespace charpipe::rig {

/// What lies between the brackets of the first member that looks like `"frames": [...]`. It may yet be a nested one.
std::optional<std::string_view> find_frames(std::string_view json);

/// Gives `take` each frame in order. Returns false, perhaps part way, unless all have `point_count` points in range.
bool read_plain_frames(std::string_view frames, int point_count,
                       const std::function<void(std::span<const Vec3>)>& take);

}  // namespace charpipe::rig
