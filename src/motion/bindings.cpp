#include "charpipe/motion/bindings.hpp"

#include "charpipe/anatomy/armature.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/bake.hpp"

namespace charpipe::motion {
namespace {

/// The scene's node for each point of the body; -1 for derived ones.
std::vector<int> resolve(const Json& mapping, const anatomy::Armature& armature, const rig::Model& body) {
  require_known_keys(mapping, "version bindings", "", "");
  if (mapping["version"].integer() != 1)
    refuse("json.value"_code, {"", 0, "/version"}, "the bindings are not version 1");
  const Json& bindings = mapping["bindings"];
  require_known_keys(bindings, join(body.body_node_names(), " "), "", "/bindings");
  Strings bones, missing;
  for (const anatomy::Bone& bone : armature.bones) bones.push_back(bone.name);
  std::vector<int> nodes(body.body_node_count(), -1);
  for (int i = 0; i < size_of(nodes); ++i) {
    const std::string& name = body.nodes[i].name;
    const Place place{"", 0, "/bindings/" + name};
    if (body.nodes[i].kind != rig::Node::Kind::point) {
      if (bindings.has(name))
        refuse("take.bindings"_code, place, "this point is derived from others, and takes no bone");
      continue;
    }
    const std::vector<int> found = armature.find_bone(bindings[name].text());
    if (!bindings.has(name)) {
      missing.push_back(name);
    } else if (found.size() != 1) {
      refuse("mapping.bone"_code, place,
             fmt::format("{} called '{}'", found.empty() ? "no bone is" : "several bones are", bindings[name].text()),
             suggest(bindings[name].text(), bones));
    } else {
      nodes[i] = armature.bones[found[0]].node;
    }
  }
  if (!missing.empty())
    refuse("take.bindings"_code, {"", 0, "/bindings"}, "no bone is given for " + join_some(missing));
  return nodes;
}

}  // namespace

bool is_bindings(const Json& mapping) { return mapping.has("bindings"); }

rig::Clip carry_points(const source::Scene& scene, const TakeOptions& take, const BindingOptions& options,
                       const rig::Model& body, Diagnostics& diagnostics) {
  const Clock clock = choose_action(scene, take);
  const std::vector<int> nodes = resolve(take.mapping, anatomy::find_armature(scene, take.armature, diagnostics), body);
  const auto frame_at = [&](double track_seconds) {
    return clock.frame_at_zero + static_cast<int>(std::lround(std::clamp(track_seconds * clock.file_rate, -1e8, 1e8)));
  };
  const int start = options.start_frame.value_or(frame_at(clock.animation.start_seconds));
  const int end = options.end_frame.value_or(frame_at(clock.animation.end_seconds));
  if (end <= start)
    refuse("move.cut"_code, {}, fmt::format("the end frame, {}, is not after the start, {}", end, start));
  const source::Animator animator(scene, clock.animation);
  const auto pose_at = [&](int frame) { return animator.pose(clock.track_time(clock.seconds_of_frame(frame))); };

  const double scale = options.scale * scene.metres_per_unit;
  const std::vector<Affine> reference = pose_at(take.reference_frame.value_or(start));
  rig::Pose on_bones(nodes.size()), pose = body.rest_pose();
  pose.resize(nodes.size());
  for (int i = 0; i < size_of(nodes); ++i) {
    if (nodes[i] >= 0) on_bones[i] = inverse(reference[nodes[i]]) * (pose[i] / scale);
    if (!is_finite(on_bones[i]))
      refuse("take.bindings"_code, {"", 0, "/bindings/" + body.nodes[i].name},
             "its bone has no size at the reference frame");
  }
  rig::Baker baker(body, clock.rate, "");
  for (int frame = start; frame <= end; ++frame) {
    const std::vector<Affine> world = pose_at(frame);
    for (int i = 0; i < size_of(nodes); ++i) {
      if (nodes[i] >= 0) pose[i] = world[nodes[i]] * on_bones[i] * scale;
    }
    baker.add(pose);
  }
  return baker.finish();
}

}  // namespace charpipe::motion
