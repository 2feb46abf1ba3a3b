#include <set>

#include "charpipe/base/text.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/model_xml.hpp"
#include "names.hpp"

namespace charpipe::exchange {
namespace {

bool is_bound(const source::Node& node) { return node.properties.contains(names::binding); }

/// With no custom properties left in the file, names are all there is. A bone counts only where no object does.
std::vector<std::vector<int>> claims_by_name(const source::Scene& scene, const rig::Model& rig) {
  std::vector<std::vector<int>> claims(rig.body_node_count());
  for (const bool bones : {false, true}) {
    const auto earlier = claims;
    for (int node = 0; node < size_of(scene.nodes); ++node) {
      const int point = rig.find_node(scene.nodes[node].name);
      if (point >= 0 && scene.nodes[node].is_joint == bones && earlier[point].empty()) claims[point].push_back(node);
    }
  }
  return claims;
}

std::vector<std::vector<int>> claims_by_binding(const source::Scene& scene, const rig::Model& rig,
                                                Diagnostics& diagnostics) {
  std::vector<std::vector<int>> claims(rig.body_node_count());
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    if (!is_bound(scene.nodes[node])) continue;
    const std::string& name = scene.nodes[node].properties.at(names::binding);
    if (const int point = rig.find_node(name); point >= 0) {
      claims[point].push_back(node);
      continue;
    }
    diagnostics.error("scene.binding-unknown"_code, {"", 0, scene.nodes[node].name},
                      fmt::format("this is bound to '{}', which the rig does not have", name),
                      suggest(name, rig.body_node_names()));
  }
  return claims;
}

/// The scene's node for each point.
std::vector<int> find_points(const source::Scene& scene, const rig::Model& rig, Diagnostics& diagnostics) {
  const bool has_bindings = std::any_of(scene.nodes.begin(), scene.nodes.end(), is_bound);
  const auto claims = has_bindings ? claims_by_binding(scene, rig, diagnostics) : claims_by_name(scene, rig);
  if (std::all_of(claims.begin(), claims.end(), [](const std::vector<int>& nodes) { return nodes.empty(); }))
    refuse("scene.not-authoring"_code, {}, "this is not an authoring scene: it has none of the rig's points");
  if (!has_bindings)
    diagnostics.note("scene.by-name"_code, {},
                     "the file has no custom properties, so points are found by name and keep the rig's masses");
  std::vector<int> nodes;
  for (int point = 0; point < size_of(claims); ++point) {
    const std::string& name = rig.nodes[point].name;
    Strings holders;
    for (const int node : claims[point]) holders.push_back("'" + scene.nodes[node].name + "'");
    if (holders.empty()) {
      diagnostics.error(
          "scene.binding-lost"_code, {"", 0, name}, fmt::format("nothing in the scene is bound to {}", name),
          has_bindings ? "" : "export again with Include > Custom Properties ticked, or give the point its name back");
    }
    if (holders.size() > 1)
      diagnostics.error("scene.binding-duplicate"_code, {"", 0, name},
                        fmt::format("{} are all bound to {}", join_some(holders), name));
    nodes.push_back(holders.empty() ? -1 : claims[point][0]);
  }
  diagnostics.stop_on_errors();
  return nodes;
}

/// Editors often write one animation for each object.
source::Animation choose_animation(const source::Scene& scene, const std::string& action) {
  source::Animation all{"", HUGE_VAL, -HUGE_VAL};
  Strings names;
  std::set<std::pair<int, source::Track::Path>> keyed;
  for (const source::Animation& animation : scene.animations) {
    names.push_back(animation.name);
    if (animation.tracks.empty() || (!action.empty() && animation.name != action)) continue;
    all.start_seconds = std::min(all.start_seconds, animation.start_seconds);
    all.end_seconds = std::max(all.end_seconds, animation.end_seconds);
    all.tracks.insert(all.tracks.end(), animation.tracks.begin(), animation.tracks.end());
  }
  for (const source::Track& track : all.tracks) keyed.insert({track.node, track.path});
  if (action.empty() && names.size() > 1 && keyed.size() < all.tracks.size())
    refuse("take.action"_code, {},
           fmt::format("the scene has {} actions that move the same points: {}", names.size(), join_some(names)),
           "name one with --action; from Blender, export an FBX without NLA Strips and All Actions");
  if (!action.empty() && all.tracks.empty())
    refuse("take.action"_code, {},
           fmt::format("there is no action '{}'; the file has {}", action, names.empty() ? "none" : join_some(names)),
           suggest(action, names));
  return all.tracks.empty() ? source::Animation{} : all;
}

/// Blender's default of 24 frames a second quietly drops most of a 60 Hz clip's keys.
void warn_if_resampled(const source::Animation& animation, Diagnostics& diagnostics) {
  std::size_t keys = 0;
  for (const source::Track& track : animation.tracks) keys = std::max(keys, track.seconds.size());
  const double rate = (static_cast<double>(keys) - 1) / (animation.end_seconds - animation.start_seconds);
  if (keys > 4 && std::abs(rate - 24) < 0.01)
    diagnostics.warning("scene.rate"_code, {}, "the scene was saved at 24 frames a second, so finer motion is lost");
}

rig::Model with_masses(rig::Model body, const source::Scene& scene, const std::vector<int>& nodes) {
  for (int point = 0; point < size_of(nodes); ++point) {
    const source::Node& node = scene.nodes[nodes[point]];
    const auto stated = node.properties.find(names::mass);
    if (stated == node.properties.end()) continue;
    const double mass = parse_number(stated->second).value_or(-1);
    if (mass < 0 || mass > rig::largest_coordinate)
      refuse("scene.mass"_code, {"", 0, node.name},
             fmt::format("{} is '{}', which cannot be a mass", names::mass, stated->second));
    // A pass through single precision is no change.
    if (std::abs(mass - body.nodes[point].mass) > 1e-6 * mass) body.nodes[point].mass = rounded(mass, 6);
  }
  for (rig::Node& node : body.nodes) {
    if (node.kind == rig::Node::Kind::center_of_mass && !rig::share_by_mass(body, node))
      refuse("scene.mass"_code, {"", 0, node.name}, "every point of this centre of mass has a mass of 0");
  }
  return body;
}

void put_at_rest(rig::Model& body, rig::Pose pose) {
  for (Vec3& at : pose) at = {rounded(at.x, 5), rounded(at.y, 5), rounded(at.z, 5)};
  rig::recompute_derived(body, pose);
  for (int point = 0; point < size_of(pose); ++point) body.nodes[point].position = pose[point];
  for (rig::Edge& edge : body.edges) edge.length = rounded(distance(pose[edge.end1], pose[edge.end2]), 5);
}

}  // namespace

std::string stored_rig(const source::Scene& scene) {
  for (const source::Node& node : scene.nodes) {
    if (const auto found = node.properties.find(names::rig); found != node.properties.end()) return found->second;
  }
  return {};
}

Authored read_authoring_scene(const source::Scene& scene, const rig::Model& rig, const std::string& action,
                              Diagnostics& diagnostics) {
  const std::vector<int> nodes = find_points(scene, rig, diagnostics);
  const source::Animation animation = choose_animation(scene, action);
  constexpr double blender_default_seconds = 249.0 / 24;
  if (scene.format != "Blender") warn_if_resampled(animation, diagnostics);
  if (scene.format == "Blender" && animation.end_seconds == blender_default_seconds)
    diagnostics.warning("scene.rate"_code, {}, "all of Blender's default 250 frames at 24 a second are baked",
                        "set the scene's frame rate and range");
  const double steps = std::round((animation.end_seconds - animation.start_seconds) * rig::ticks_per_second);
  if (steps < 1)
    diagnostics.note("scene.still"_code, {}, "nothing in the scene is animated, so the clip holds its one pose");
  if (!(steps < rig::most_clip_samples))
    refuse("bake.length"_code, {},
           fmt::format("at 60 fps the clip would pass the limit of {} samples", rig::most_clip_samples));

  const Affine to_native{rotation(x_axis, scene.z_up ? -pi / 2 : 0) *
                         (authoring_units_per_metre * scene.metres_per_unit)};
  const source::Animator animator(scene, animation);
  Authored authored{with_masses(rig, scene, nodes), rig::Clip(), animator.pose(animation.start_seconds)};
  for (Affine& node : authored.first_pose) node = to_native * node;
  rig::Baker baker(authored.body, rig::ticks_per_second, "");
  rig::Pose pose(nodes.size());
  for (int sample = 0; sample <= std::max(1.0, steps); ++sample) {
    // glTF's times are in single precision; asking in the same hits its keys exactly, however long the clip.
    const double seconds = animation.start_seconds + sample / rig::ticks_per_second;
    const std::vector<Affine> world = animator.pose(scene.format == "glTF" ? static_cast<float>(seconds) : seconds);
    for (int point = 0; point < size_of(pose); ++point) pose[point] = to_native * world[nodes[point]].origin;
    baker.add(pose);
    if (sample == 0) put_at_rest(authored.body, pose);
  }
  authored.clip = baker.finish();
  const auto total_length = [](const rig::Model& body) {
    double total = epsilon;
    for (const rig::Edge& edge : body.edges) total += edge.length;
    return total;
  };
  if (const double scale = total_length(authored.body) / total_length(rig); scale < 0.5 || scale > 2)
    diagnostics.warning("scene.scale"_code, {}, fmt::format("the body is {:.2g} times the size of its rig", scale));
  return authored;
}

}  // namespace charpipe::exchange
