#include "charpipe/moves/roles.hpp"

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

}  // namespace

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
