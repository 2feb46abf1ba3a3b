#include "charpipe/moves/roles.hpp"

#include "charpipe/rig/skeleton.hpp"
#include "move_parts.hpp"

namespace charpipe::moves {
namespace {

struct NamedRole {
  std::string_view name, key;
  std::optional<Role> role;
  bool loops = false, strikes = false;
};

constexpr NamedRole named_roles[] = {{"attack", "", {}, false, true},
                                     {"stance", "none", {}, true},
                                     {"step_forward", "Forward", {}, true},
                                     {"step_back", "Back", {}, true},
                                     {"jump", "Up"},
                                     {"duck", "Down"},
                                     {"roll", "Down-Forward"},
                                     {"back_roll", "Down-Back"},
                                     {"block", "none", Role::block},
                                     {"reaction", "none", Role::reaction},
                                     {"throw", "Forward+Punch", Role::throwing, false, true},
                                     {"entrance", "none", Role::entrance},
                                     {"victory", "none", Role::victory},
                                     {"defeat", "none", Role::defeat}};

const NamedRole& role_named(const MoveSettings& settings) {
  return *std::ranges::find(named_roles, settings.role.value_or(settings.hears ? "reaction" : "attack"),
                            &NamedRole::name);
}

/// Empty if the motion suits the role.
std::string_view misfit_of(const std::string& role, const std::vector<rig::Pose>& poses) {
  constexpr double least_stride = 15, least_toe_lift = 15, least_duck = 25, highest_fallen_neck = 150;
  const auto ever = [&](const auto& holds) { return std::ranges::any_of(poses, holds); };
  const double travel = (poses.back()[rig::point::pivot] - poses[0][rig::point::pivot]).x;
  if (role == "step_forward" && travel < least_stride) return "does not travel forward";
  if (role == "step_back" && travel > -least_stride) return "does not travel backward";
  if (role == "jump" && !ever([](const rig::Pose& pose) {
        return std::min(pose[rig::point::toe[0]].y, pose[rig::point::toe[1]].y) > least_toe_lift;
      }))
    return "never leaves the floor";
  if (is_one_of(role, "duck roll back_roll") && !ever([](const rig::Pose& pose) {
        return pose[rig::point::neck].y < rig::guard_pose()[rig::point::neck].y - least_duck;
      }))
    return "never gets the head down";
  if (role == "roll" && travel < least_stride) return "does not travel forward";
  if (role == "back_roll" && travel > -least_stride) return "does not travel backward";
  return role == "defeat" && poses.back()[rig::point::neck].y > highest_fallen_neck ? "ends standing" : "";
}

}  // namespace

void warn_if_unlike_its_role(const MoveSettings& settings, const motion::Motion& motion, Diagnostics& diagnostics) {
  const std::string role = settings.role.value_or("");
  if (const std::string_view misfit = misfit_of(role, motion.poses); !misfit.empty())
    diagnostics.warning("move.role"_code, {}, fmt::format("it has the role {}, but {}", role, misfit));
}

MoveSettings with_role_defaults(MoveSettings settings, const MoveSettings& asked) {
  using S = MoveSettings;
  const NamedRole& named = role_named(settings);
  const std::string to_it = fmt::format("to the role {}", named.name);
  if (!settings.after) forbid(settings, {&S::window}, "without --after");
  if (named.role != Role::block && named.role != Role::reaction) forbid(settings, {&S::hears}, to_it);
  if (settings.after && lower(settings.key.value_or("")) == "none")
    refuse("move.settings"_code, {}, "a chain needs a key", "give it one with --key, such as Punch");
  if (named.name == "attack") return settings;
  forbid(settings, {&S::after}, to_it);
  if (named.key == "none" && lower(asked.key.value_or("none")) != "none") forbid(asked, {&S::key}, to_it);
  if (!asked.key) settings.key = named.key;
  if (named.loops) settings.loop = true;
  if (!named.strikes) {
    forbid(asked, {&S::damage, &S::strike}, to_it);
    settings.damage.reset();
    settings.hits.emplace();
    settings.windup = settings.contact = settings.recovery = std::nullopt;
  }
  if (named.role == Role::block) {
    if (!asked.cancel) settings.cancel.reset();
    if (!settings.hears)
      settings.hears = Strings{"High", "HighShort", "Middle", "MiddleShort", "Low", "Sweep", "Spinning", "Overhead"};
  }
  // The loser stays down.
  if (named.role == Role::defeat && !settings.blend) settings.blend = false;
  return settings;
}

std::optional<Role> declared_role(const MoveSettings& settings) {
  return settings.after ? Role::chain : role_named(settings).role;
}

}  // namespace charpipe::moves
