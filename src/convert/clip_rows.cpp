#include "clip_rows.hpp"

#include "charpipe/exchange/engines.hpp"
#include "charpipe/exchange/layers.hpp"
#include "charpipe/exchange/sockets.hpp"
#include "charpipe/rig/weapons.hpp"

namespace charpipe::convert {
namespace {

Json span_row(double from_seconds, double to_seconds) {
  return Json::object({{"from", rounded(from_seconds, 4)}, {"to", rounded(to_seconds, 4)}});
}

/// Null for a clip with no blow.
Json describe_phases(const ExportedClip& clip, const Json& active, double seconds) {
  if (clip.hits.size() == 0) return {};
  const double lands = std::min(clip.hits[0]["time"].number(), seconds);
  double over = clip.hits[clip.hits.size() - 1]["time"].number() + 1 / rig::ticks_per_second;
  for (const Json& span : active.items()) over = std::max(over, span["to"].number());
  if (clip.contract.contact)
    over = std::round((clip.contract.windup.value_or(lands) + *clip.contract.contact) * rig::ticks_per_second) /
           rig::ticks_per_second;
  over = std::clamp(over, lands, seconds);
  return Json::object({{"windup", span_row(0, lands)},
                       {"contact", span_row(lands, over)},
                       {"recovery", span_row(over, seconds)},
                       {"cancel_from", rounded(std::min(clip.free_from_seconds.value_or(seconds), seconds), 4)}});
}

/// Null for a clip that was made for no weapon that is known, unless both hands plainly hold one.
Json describe_grip(const StagedCharacter& staged, const StagedClip& made, double metres_per_native_unit) {
  if (made.clip.weapon.empty() && !made.support_units) return {};
  const rig::Weapon* family = rig::find_weapon_family(made.clip.weapon);
  const bool is_paired = !made.support_units && family != nullptr && family->hold == rig::Hold::paired;
  Json grip = Json::object({{"weapon", made.clip.weapon.empty() ? Json() : Json(made.clip.weapon)},
                            {"hold", to_string(made.support_units ? rig::Hold::two
                                               : is_paired        ? rig::Hold::paired
                                                                  : rig::Hold::one)},
                            {"sockets", is_paired ? Strings{"weapon_l", "weapon_r"} : Strings{"weapon_l"}}});
  if (!made.support_units) return grip;
  const double gap = exchange::support_gap_units(staged.scene, staged.character, made.animation, *made.support_units);
  grip.set("support", Json::object({{"socket", "weapon_r"},
                                    {"along_metres", rounded(*made.support_units * metres_per_native_unit, 4)},
                                    {"worst_gap_metres", rounded(gap * metres_per_native_unit, 4)}}));
  return grip;
}

/// Refuses a pattern that matches nothing.
std::set<int> animations_matching(const Strings& patterns, const source::Scene& scene) {
  std::set<int> found;
  Strings names;
  for (const source::Animation& animation : scene.animations) names.push_back(animation.name);
  for (const std::string& pattern : patterns) {
    bool is_matched = false;
    for (int i = 0; i < size_of(names); ++i) {
      if (!matches_glob(pattern, names[i])) continue;
      found.insert(i);
      is_matched = true;
    }
    if (!is_matched) {
      refuse("export.layer"_code, {}, fmt::format("no exported clip is called '{}'", pattern),
             names.empty() ? "" : suggest(pattern, names, "the clips are " + join_some(names, 30)));
    }
  }
  return found;
}

Json node_row(const source::Scene& scene, int node) {
  return Json::object({{"bone", scene.nodes[node].name}, {"node", node}});
}

Json describe_mask(const source::Scene& scene, const exchange::Mask& mask) {
  Json rows = Json::array();
  for (const auto& [node, weight] : mask) rows.push(node_row(scene, node)).set("weight", rounded(weight, 4));
  return rows;
}

Json describe_reference(const source::Scene& scene, const exchange::AdditiveClip& additive) {
  Json rows = Json::array();
  for (const auto& [node, transform] : additive.reference) {
    Json& row = rows.push(node_row(scene, node));
    exchange::describe_placement(transform, row);
    row.set("scale", exchange::vector_json(transform.scale));
  }
  return rows;
}

}  // namespace

Json describe_clip(const StagedCharacter& staged, const StagedClip& made, double metres_per_native_unit) {
  const ExportedClip& clip = made.clip;
  Json active = Json::array();
  for (const Json& attack : clip.attacks.items())
    active.push(
        span_row(attack["from"].number() / clip.points.rate(), (attack["to"].number() + 1) / clip.points.rate()));
  const int pelvis = staged.character.armature.bones[staged.character.roles[anatomy::role::pelvis]].node;
  const auto pelvis_at = [&](double seconds) {
    return staged.character.world_to_native *
           source::animated_pose(staged.scene, made.animation, seconds)[pelvis].origin;
  };
  const Vec3 travel =
      pelvis < 0 ? Vec3{} : (pelvis_at(made.animation.end_seconds) - pelvis_at(0)) * metres_per_native_unit;
  return Json::object(
      {{"name", made.animation.name},
       {"source", file_name(clip.source)},
       {"seconds", rounded(made.animation.end_seconds, 4)},
       {"loops", clip.loops},
       {"hits", clip.hits},
       {"hits_estimated", clip.hits_estimated},
       {"active", active},
       {"phases", describe_phases(clip, active, made.animation.end_seconds)},
       {"events", clip.events},
       {"grip", describe_grip(staged, made, metres_per_native_unit)},
       {"travel_metres", Json::object({{"forward", rounded(travel.x, 4)}, {"right", rounded(travel.z, 4)}})}});
}

void add_layers(StagedCharacter& staged, const CharacterExport& request, Json& sidecar, Diagnostics& diagnostics) {
  source::Scene& scene = staged.scene;
  const std::set<int> upper = animations_matching(request.upper_body, scene),
                      additive = animations_matching(request.additive, scene);
  const exchange::Mask upper_mask = exchange::upper_body_mask(scene, staged.character),
                       whole_mask = exchange::whole_body_mask(staged.character);
  Json layers = Json::array();
  for (int i = 0, count = size_of(scene.animations); i < count; ++i) {
    const bool is_upper = upper.contains(i), is_additive = additive.contains(i);
    if (!is_upper && !is_additive) continue;
    source::Animation layer = exchange::masked(scene, scene.animations[i], is_upper ? upper_mask : whole_mask);
    const std::string name =
        distinct_name(fmt::format("{}{}{}", layer.name, is_upper ? "_upper" : "", is_additive ? "_additive" : ""),
                      staged.taken_names);
    Json& row = layers.push(Json::object({{"name", name},
                                          {"of", layer.name},
                                          {"blend", is_additive ? "additive" : "override"},
                                          {"mask", is_upper ? "upper_body" : "whole_body"}}));
    if (is_additive) {
      exchange::AdditiveClip made = exchange::additive_of(scene, layer);
      row.set("reference", describe_reference(scene, made));
      layer = std::move(made.animation);
    }
    layer.name = name;
    scene.animations.push_back(std::move(layer));
  }
  if (const Strings loose = exchange::loose_upper_bones(scene, staged.character); !upper.empty() && !loose.empty()) {
    diagnostics.warning("export.loose-bones"_code, {staged.source},
                        "over another clip, these bones will not follow the trunk: " + join(loose));
  }
  sidecar.set("layers", layers);
  sidecar.set("masks", Json::object({{"upper_body", describe_mask(scene, upper_mask)},
                                     {"whole_body", describe_mask(scene, whole_mask)}}));
}

}  // namespace charpipe::convert
