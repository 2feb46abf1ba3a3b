// charpipe's own keyed moves, which are the files of data/moves.
#pragma once

#include <string>
#include <string_view>

#include "charpipe/rig/points.hpp"

namespace charpipe::motion {

inline constexpr std::string_view library_names =
    "idle jab cross one_two hook rear_hook body_hook overhand short_uppercut uppercut backfist spinning_backfist "
    "superman_punch low_punch elbow front_kick round_kick high_kick side_kick back_kick low_kick axe_kick sweep knee "
    "jump_kick block middle_block low_block back_handspring "
    "head_hit head_snap head_spin head_whip chin_lift crumple stagger body_fold winded liver_hit rib_hit jackknife "
    "chest_push blown_back spin_out crushed leg_buckle thigh_hit swept knockdown launched thrown "
    "karate_stance boxer_stance brawler_stance step_forward step_back jump duck roll bow taunt fist_raised defeat slam "
    "salute weapon_raised sword_stance sword_slash sword_backslash sword_overhead sword_thrust sword_rising sword_low "
    "sword_spin "
    "sword_block "
    "staff_stance staff_strike staff_butt staff_thrust staff_overhead staff_rising staff_sweep staff_block";

/// The file's text. Refuses an unknown name, with the nearest spelling.
std::string_view library_move(std::string_view name);

struct NamedPose {
  std::string name;
  rig::Pose points;
};

/// Moments of those moves, the guard first: what pictures show, and what reduction keeps the outline true in.
const std::vector<NamedPose>& stock_poses();
/// Asking for a name that is not among them is a bug and throws.
const rig::Pose& stock_pose(std::string_view name);

}  // namespace charpipe::motion
