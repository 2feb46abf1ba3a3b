#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/attack_window.hpp"
#include "charpipe/moves/controls.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/pace.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "move_parts.hpp"

namespace charpipe::moves {
namespace {

/// The technique of a single blow, else the name of the action or file.
std::string default_name(const MoveSettings& settings, const motion::Motion& motion) {
  const std::string wanted = settings.action ? *settings.action
                             : motion.blows.size() == 1 && !is_keyed(identify(settings.source))
                                 ? std::string(to_string(motion.blows[0].strike.technique))
                                 : input_stem(settings.source);
  // The legs' name alone would replace the plain move of that name.
  const std::optional<std::string>& layer = settings.upper_body ? settings.upper_body : settings.additive;
  const std::string name = modfile::name_from(layer ? fmt::format("{} {}", wanted, input_stem(*layer)) : wanted);
  return name.empty() ? "move" : name;
}

void override_attacks(const MoveSettings& settings, const rig::Model& body, MoveScript& script) {
  if (settings.active) {
    const int first = Json((*settings.active)[0]).integer(), last = Json((*settings.active)[1]).integer();
    if (first < 0 || first > last || last >= script.samples - 1) {
      refuse("move.settings"_code, {},
             fmt::format("--active takes two frames in order, from 0 to {}", script.samples - 2),
             "give frames of the finished clip, as a preview numbers them");
    }
    if (script.attacks.empty() && settings.edges) script.attacks.push_back({0, 0, {}, "High", {245, 0, 0}});
    script.attacks.resize(std::min<std::size_t>(script.attacks.size(), 1));
    for (motion::Attack& attack : script.attacks) std::tie(attack.from, attack.to) = std::pair(first, last);
  }
  for (const std::string& edge : settings.edges.value_or(Strings())) {
    if (body.find_edge(edge) >= 0) continue;
    Strings names;
    for (const rig::Edge& each : body.edges) names.push_back(each.name);
    refuse("move.edge-unknown"_code, {}, fmt::format("the fighter has no edge '{}'", edge), suggest(edge, names));
  }
  for (motion::Attack& attack : script.attacks) {
    if (settings.edges) attack.edges = settings.edges.value_or(Strings());
    if (settings.hit_type) attack.hit = settings.hit_type.value_or("");
    if (settings.impulse) attack.impulse = {(*settings.impulse)[0], (*settings.impulse)[1], 0};
  }
}

/// The game's own attacks give control back about four fifths of the way through.
std::optional<int> free_from(const MoveSettings& settings, const MoveScript& script, Diagnostics& diagnostics) {
  const int last = script.samples - 1;
  if (const auto cancel = settings.cancel) {
    const int frame = static_cast<int>(std::lround(*cancel * rig::ticks_per_second));
    if (frame > last) {
      refuse("move.settings"_code, {},
             fmt::format("--cancel is {} s, but the clip lasts {:.2f} s", *cancel, last / rig::ticks_per_second),
             "give a second of the finished clip");
    }
    if (script.hurts() && frame < script.attacks[0].from) {
      diagnostics.warning("move.unusual"_code, {},
                          fmt::format("--cancel gives control back at frame {}, before the blow at frame {}", frame,
                                      script.attacks[0].from));
    }
    return frame;
  }
  // As long as the game's own light blocks hold a fighter.
  constexpr int block_frames = 21;
  if (script.role == Role::block) return std::min(block_frames, last);
  if (!script.hurts() && !script.controls.empty()) return std::nullopt;
  // On a whole sample of the game's rate, so that the clip has the same frame data at either.
  return std::max(script.hurts() ? script.attacks.back().to + 1 : 0,
                  std::max(last - last / 5, last - 12) / frames_per_sample * frames_per_sample);
}

void warn_of_reach(const MoveScript& script, Diagnostics& diagnostics) {
  // The game's elbow strike takes the key within 100 units; nearer than this, the two are in a clinch.
  constexpr double closest_opponent = 90;
  const Place place{"", 0, fmt::format("frame {}", script.attacks[0].from)};
  if (script.hurts() && script.nearest_chosen) {
    diagnostics.note(
        "move.too-near"_code, place,
        fmt::format("the blow misses a near opponent, so within {} units its keys give the game's own move",
                    *script.nearest_chosen));
  }
  if (script.reach.value_or(0) >= closest_opponent) return;
  diagnostics.report(
      script.hurts() ? Severity::warning : Severity::note, "move.reach"_code, place,
      script.reach
          ? fmt::format("the blow cannot reach an opponent in guard who is more than {:.0f} units away", *script.reach)
          : "the blow passes over or under an opponent in guard");
}

/// A loop that goes somewhere is a walk, and one that does not is an idle.
std::string default_key(const motion::Motion& motion, const MoveScript& script) {
  constexpr double least_stride = 15;
  if (!motion.loops || !motion.blows.empty()) return script.is_kick ? "Kick" : "Punch";
  const double travel = (motion.poses.back()[rig::point::pivot] - motion.poses[0][rig::point::pivot]).x;
  return std::abs(travel) < least_stride ? "none" : travel > 0 ? "Forward" : "Back";
}

/// A stored key that no player can enter only warns, so that the rest of its mod still builds.
Strings controls_of(const MoveSettings& settings, const motion::Motion& motion, const MoveScript& script,
                    Diagnostics& diagnostics) {
  const std::string key = settings.key ? *settings.key : default_key(motion, script);
  if (lower(key) == "none") return {};
  Strings controls = read_controls(key, {});
  if (motion.loops && settings.source == std::string(builtin_prefix) + "idle") {
    diagnostics.note("move.key-unused"_code, {}, fmt::format("an idle plays by itself, so {} is left free", key));
    return {};
  }
  if (const auto fault = controls_fault(controls))
    diagnostics.warning("move.key"_code, {}, fault->message, fault->hint);
  const fight::Controls taps = input_for(controls).taps;
  if (const auto diagonal = taps.size() == 2 ? fight::diagonal_of(taps[0], taps[1]) : std::nullopt) {
    diagnostics.warning("move.input"_code, {}, fmt::format("{} is two taps in either order, not a diagonal", key),
                        fmt::format("for the diagonal, write {}", to_string(*diagonal)));
  }
  return controls;
}

/// The heel that moves less while the game blends into the move.
std::string planted_heel(const motion::Motion& motion) {
  constexpr int blend_frames = 9;
  const auto moved = [&](int side) {
    const int heel = rig::point::heel[side];
    return distance(motion.poses[0][heel], motion.poses[std::min(blend_frames, motion.last_frame())][heel]);
  };
  return moved(rig::left) + 1 < moved(rig::right) ? "NHeel_1" : "NHeel_2";
}

std::optional<int> floored_from(const motion::Motion& motion) {
  // Lower than in any crouch.
  constexpr double highest_lying_neck = 60;
  const auto lies = [](const rig::Pose& pose) { return pose[rig::point::neck].y < highest_lying_neck; };
  const auto first = std::ranges::find_if(motion.poses, lies);
  return first == motion.poses.end() ? std::nullopt : std::optional<int>(first - motion.poses.begin());
}

/// From the first frame with both feet well off the floor to the last.
std::optional<std::pair<int, int>> airborne_frames(const motion::Motion& motion) {
  constexpr double least_height = 20;
  std::optional<std::pair<int, int>> frames;
  for (int i = 0; i < size_of(motion.poses); ++i) {
    if (std::ranges::all_of(rig::point::toe, [&](int toe) { return motion.poses[i][toe].y > least_height; }))
      frames = {frames ? frames->first : i, i};
  }
  return frames;
}

void add_blows(const motion::Motion& motion, MoveScript& script) {
  for (const motion::Blow& blow : motion.blows) {
    motion::Attack& attack = script.attacks.emplace_back(motion::attack_of(blow));
    const motion::Limb limb = blow.strike.limb;
    // A throw starts only close up, where the hands may already be past the opponent.
    if (script.role == Role::throwing)
      attack.edges = {"EChest", "EArm_1", "EArm_2", "EForearm_1", "EForearm_2", "EHand_1", "EHand_2"};
    if (!script.weapon || limb.is_foot || limb.part != motion::Limb::Part::end || script.role == Role::throwing ||
        (script.weapon->hold == rig::Hold::one && limb.side == rig::right))
      continue;
    attack.edges = script.weapon->edge_names(limb.side);
    script.strikes_with_weapon = true;
  }
  if (!motion.blows.empty() && !script.strikes_with_weapon) script.like = like_of(motion.blows[0].strike).name;
}

}  // namespace

MoveScript derive_script(const std::string& name, const MoveSettings& settings, const motion::Motion& motion,
                         const rig::Clip& clip, std::optional<int> opening_frame, const rig::Model& body,
                         const std::optional<rig::Weapon>& weapon, Diagnostics& diagnostics) {
  MoveScript script{name.empty() ? default_name(settings, motion) : name};
  script.clip = script.id;
  script.samples = clip.sample_count();
  // From sample 1, each frame is reached on the tick of its number.
  script.first_frame = script.samples > 2 ? 1 : 0;
  script.loops = motion.loops;
  script.is_kick = !motion.blows.empty() && motion.blows[0].strike.limb.is_foot;
  script.controls = controls_of(settings, motion, script, diagnostics);
  script.priority = settings.priority;
  const bool is_standard = !motion.poses.empty();
  if (is_standard) script.align_node = planted_heel(motion);
  script.floored_from = floored_from(motion);
  script.role = declared_role(settings);
  script.hears = settings.hears.value_or(Strings());
  script.after = settings.after.value_or("");
  script.weapon = weapon;
  if (settings.role == "jump") script.airborne = airborne_frames(motion);
  add_blows(motion, script);
  override_attacks(settings, armed_body(body, weapon), script);
  const bool is_timed = settings.active || settings.windup || settings.contact || settings.recovery;
  if (is_standard && !is_timed && !script.attacks.empty()) fit_attack_windows(script, clip, opening_frame);
  script.damage = settings.damage;
  if (script.damage && script.attacks.empty())
    refuse("move.no-strike"_code, {}, "damage needs a blow, and none was found in the cut");
  script.hit_move = settings.hit_move.value_or("");
  script.free_from = free_from(settings, script, diagnostics);
  if (script.damage > 1)
    diagnostics.warning(
        "move.unusual"_code, {},
        fmt::format("a damage of {0} is {0} times full health; 0.12 is 12%", settings.damage.value_or(0)));
  script.blocks = settings.block.value_or(true);
  script.ai = settings.ai.value_or(!motion.loops);
  const bool has_a_like = !script.role && !script.strikes_with_weapon;
  script.ai_like = settings.ai_like.value_or(!has_a_like ? "" : script.is_kick ? "FrontKick" : "HighPunch");
  if (is_standard && !script.attacks.empty()) {
    measure_reach(script, clip);
    warn_of_reach(script, diagnostics);
  }
  return script;
}

}  // namespace charpipe::moves
