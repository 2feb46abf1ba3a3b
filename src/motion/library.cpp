#include "charpipe/motion/library.hpp"

#include <stdexcept>

#include "charpipe/base/embedded.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/motion/keys.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

struct Moment {
  const char *name, *move;
  double seconds;
};

/// Between them they bend and straighten every joint, and turn the body every way up.
constexpr Moment moments[] = {{"jab", "jab", 0.24},
                              {"cross", "cross", 0.37},
                              {"hook", "hook", 0.31},
                              {"crouch", "uppercut", 0.19},
                              {"uppercut", "uppercut", 0.63},
                              {"block", "block", 0.2},
                              {"chamber", "front_kick", 0.3},
                              {"front kick", "front_kick", 0.4},
                              {"axe kick", "axe_kick", 0.45},
                              {"sweep", "sweep", 0.42},
                              {"back arch", "back_handspring", 0.52},
                              {"handstand", "back_handspring", 0.66},
                              {"pike", "back_handspring", 0.88},
                              {"flight", "knockdown", 0.3},
                              {"sitting up", "knockdown", 1.75}};

}  // namespace

std::string_view library_move(std::string_view name) {
  if (is_one_of(name, library_names)) return embedded_file(fmt::format("{}.json", name));
  const auto names = words(library_names);
  refuse("move.name"_code, {}, fmt::format("there is no built-in move '{}'", name),
         suggest(name, {names.begin(), names.end()}, "charpipe moves lists them"));
}

const std::vector<NamedPose>& stock_poses() {
  static const std::vector<NamedPose> poses = [] {
    std::vector<NamedPose> all{{"guard", rig::guard_pose()}};
    std::map<std::string_view, KeyedMove> moves;
    for (const auto& [name, move, seconds] : moments) {
      if (!moves.contains(move))
        moves.emplace(move, KeyedMove(Json::parse(std::string(library_move(move)), move), move));
      all.push_back({name, to_points(moves.at(move).at(seconds))});
    }
    return all;
  }();
  return poses;
}

const rig::Pose& stock_pose(std::string_view name) {
  for (const NamedPose& pose : stock_poses()) {
    if (pose.name == name) return pose.points;
  }
  throw std::logic_error("no stock pose is called " + std::string(name));
}

}  // namespace charpipe::motion
