#include "charpipe/moves/action_roles.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/motion/strikes.hpp"

namespace charpipe::moves {
namespace {

/// Heights are of the pelvis, against the standing one.
struct Traits {
  double rise = 0, sink = 0, final_sink = 0, first_sink = 0;
  double stride = 0;  ///< How far the standing foot pushes the body forward, in all.
  double stir = 0;    ///< The farthest that a hand or foot gets from where it began.
  bool turns_over = false, ends_as_it_began = false;
  std::vector<motion::Strike> strikes;
};

Traits traits_of(const motion::Take& take) {
  constexpr double standing_height = 122, same_pose_units = 25;
  const motion::Posture &first = take.postures.front(), &last = take.postures.back();
  Traits traits{.final_sink = standing_height - last.pivot.y, .first_sink = standing_height - first.pivot.y};
  const auto farthest_end = [&](const motion::Posture& posture) {
    double farthest = 0;
    for (const int s : rig::sides) {
      farthest = std::max({farthest, distance(posture.arms[s].end - posture.pivot, first.arms[s].end - first.pivot),
                           distance(posture.legs[s].end - posture.pivot, first.legs[s].end - first.pivot)});
    }
    return farthest;
  };
  for (int i = 1; i < take.count(); ++i) {
    const motion::Posture &now = take.postures[i], &before = take.postures[i - 1];
    traits.rise = std::max(traits.rise, now.pivot.y - std::min(first.pivot.y, standing_height));
    traits.sink = std::max(traits.sink, standing_height - now.pivot.y);
    traits.turns_over = traits.turns_over || now.chest.a.y < -0.3;
    traits.stir = std::max(traits.stir, farthest_end(now));
    const int low = now.legs[0].end.y < now.legs[1].end.y ? 0 : 1;
    traits.stride += dot((before.legs[low].end - before.pivot) - (now.legs[low].end - now.pivot),
                         unit(reject(now.pelvis.b, y_axis)));
  }
  traits.ends_as_it_began = farthest_end(last) < same_pose_units;
  traits.strikes = motion::find_strikes(take);
  return traits;
}

constexpr double least_walk = 40, lying_sink = 70, crouching_sink = 25, least_jump = 25, most_sway = 35;

bool stands(const Traits& traits) { return std::max(traits.first_sink, traits.final_sink) < lying_sink - 20; }
bool stays(const Traits& traits) { return stands(traits) && std::abs(traits.stride) < 2 * least_walk; }

struct Sign {
  std::string_view role, words, motion;
  bool (*holds)(const Traits&);
  bool needs_a_name;
};

/// The first that fits is taken.
constexpr Sign signs[] = {
    {"defeat", "death die dying dead defeat defeated lose ko knockout", "it ends on the floor",
     [](const Traits& t) { return t.final_sink > lying_sink && t.first_sink < lying_sink; }, false},
    {"roll", "roll somersault", "it turns over", [](const Traits& t) { return t.turns_over && stands(t); }, false},
    {"jump", "jump leap hop", "it leaves the floor and lands",
     [](const Traits& t) { return t.rise > least_jump && stands(t) && t.ends_as_it_began; }, false},
    {"block", "block blocking parry defend", "it stays on its feet", stays, true},
    {"reaction", "hit hurt damage damaged flinch react recieve receive impact", "it stays on its feet", stays, true},
    {"victory", "victory win cheer celebrate thumbsup dance", "it stays on its feet", stays, true},
    {"entrance", "intro entrance taunt bow wave salute spawn", "it stays on its feet", stays, true},
    {"duck", "duck crouch squat", "it crouches",
     [](const Traits& t) { return t.sink > crouching_sink && t.final_sink < lying_sink; }, true},
    {"attack", "attack punch kick jab hook uppercut slash stab chop slice strike melee", "it holds a blow",
     [](const Traits& t) { return !t.strikes.empty() && stands(t); }, false},
    {"step_back", "walk walking step", "it walks backward",
     [](const Traits& t) { return t.stride < -least_walk && t.ends_as_it_began && stands(t); }, false},
    {"step_forward", "walk walking step", "it walks forward",
     [](const Traits& t) { return t.stride > least_walk && t.ends_as_it_began && stands(t); }, false},
    {"stance", "idle stance guard stand standing", "it sways on the spot",
     [](const Traits& t) { return t.stir < most_sway && t.stir > 0.2 && stays(t); }, false}};

/// "Armature|SwordSlash_2" as armature, sword and slash.
Strings words_in(const std::string& name) {
  Strings found(1);
  char previous = ' ';
  for (const char c : name) {
    const bool is_capital = c >= 'A' && c <= 'Z', is_letter = is_capital || (c >= 'a' && c <= 'z');
    if (!found.back().empty() && (!is_letter || (is_capital && previous >= 'a'))) found.emplace_back();
    if (is_letter) found.back() += lower({&c, 1});
    previous = c;
  }
  std::erase(found, "");
  return found;
}

ActionRole role_for(const std::string& action, const Traits& traits) {
  const Strings said = words_in(action.substr(action.rfind('|') + 1));
  const auto says = [&](std::string_view list) {
    return std::ranges::any_of(said, [&](const std::string& word) { return is_one_of(word, list); });
  };
  if (says("sit sitting lie swim swimming shoot shooting gun aiming reload ranged spellcast pose strafe pickup throw "
           "run running"))
    return {action, "", "its name is not that of a fighting move"};
  const bool is_named = std::ranges::any_of(signs, [&](const Sign& sign) { return says(sign.words); });
  for (const Sign& sign : signs) {
    if ((is_named ? !says(sign.words) : sign.needs_a_name) || !sign.holds(traits)) continue;
    constexpr int unnamed = 100;
    return {action,
            std::string(sign.role),
            fmt::format("{}{}", is_named ? "its name says so, and " : "", sign.motion),
            !traits.strikes.empty() && traits.strikes[0].limb.is_foot,
            size_of(said) + (is_named ? 0 : unnamed),
            says("h sword dualwield weapon staff shield axe spear slash stab chop slice")};
  }
  return {action, "",
          is_named ? "its motion does not bear out its name" : "neither its name nor its motion suits a role"};
}

}  // namespace

std::vector<ActionRole> suggest_roles(const source::Scene& scene, const motion::TakeOptions& options) {
  std::vector<ActionRole> roles(scene.animations.size());
  parallel_for(size_of(roles), [&](int i) {
    motion::TakeOptions own = options;
    own.action = scene.animations[i].name;
    roles[i] = {own.action, "", "it cannot be put on the fighter"};
    Diagnostics ignored;
    attempt(ignored, [&] { roles[i] = role_for(own.action, traits_of(motion::make_take(scene, own, ignored))); });
  });
  return roles;
}

Json moves_for(const std::vector<ActionRole>& roles, bool is_armed) {
  constexpr std::array<std::string_view, 4> ways{"", "Forward+", "Back+", "Down+"};
  constexpr double usual_damage = 0.11;
  std::vector<ActionRole> ranked = roles;
  constexpr int other_hands = 10;
  std::ranges::stable_sort(
      ranked, {}, [&](const ActionRole& each) { return each.rank + (each.is_armed == is_armed ? 0 : other_hands); });
  Json moves = Json::object();
  std::array<std::size_t, 2> attacks{};
  for (const ActionRole& each : ranked) {
    if (each.role.empty() || moves.has(each.role)) continue;
    Json settings = Json::object({{"action", each.action}, {"role", each.role}});
    if (each.role == "reaction") settings.set("hears", Strings{"High", "HighShort", "Middle", "MiddleShort"});
    if (each.role != "attack") {
      moves.set(each.role, settings);
    } else if (std::size_t& count = attacks[each.is_kick ? 1 : 0]; count < ways.size()) {
      settings.set("key", fmt::format("{}{}", ways[count], each.is_kick ? "Kick" : "Punch"));
      settings.set("damage", usual_damage);
      settings.set("strike", 1);
      moves.set(fmt::format("{}_{}", each.is_kick ? "kick" : "blow", ++count), settings);
    }
  }
  return moves;
}

}  // namespace charpipe::moves
