#include "charpipe/exchange/engines.hpp"
#include "charpipe/exchange/sockets.hpp"
#include "charpipe/motion/pose_mixing.hpp"
#include "charpipe/skin/playback.hpp"
#include "charpipe/skin/visual_rig.hpp"
#include "puppet.hpp"

namespace charpipe::exchange {
namespace {

using source::Track;

/// The tracks that a node needs: none for a part that never leaves its stored value.
void add_tracks(int node, const source::Transform& stored, const std::vector<Affine>& locals, double least_move,
                std::vector<Track>& tracks) {
  std::array<Track, 3> parts{Track{node, Track::Path::translation}, Track{node, Track::Path::rotation},
                             Track{node, Track::Path::scale}};
  std::array<bool, 3> differs{};
  Quat before = stored.rotation;
  for (const Affine& local : locals) {
    const source::Transform now = source::decompose(local);
    before = now.rotation * (dot(now.rotation, before) < 0 ? -1 : 1);
    parts[0].values.insert(parts[0].values.end(), {now.translation.x, now.translation.y, now.translation.z});
    parts[1].values.insert(parts[1].values.end(), {before.v.x, before.v.y, before.v.z, before.w});
    parts[2].values.insert(parts[2].values.end(), {now.scale.x, now.scale.y, now.scale.z});
    differs[0] = differs[0] || distance(now.translation, stored.translation) > least_move;
    differs[1] = differs[1] || std::abs(dot(now.rotation, stored.rotation)) < 1 - 1e-8;
    differs[2] = differs[2] || distance(now.scale, stored.scale) > 1e-3 * length(stored.scale);
  }
  for (int part = 0; part < 3; ++part) {
    if (!differs[part]) continue;
    for (int i = 0; i < size_of(locals); ++i) parts[part].seconds.push_back(i / rig::ticks_per_second);
    tracks.push_back(std::move(parts[part]));
  }
}

/// Those that a spring moves, which an engine must be free to simulate.
std::vector<bool> cosmetic_nodes(const source::Scene& scene, const fit::Character& character) {
  std::vector<bool> cosmetic(scene.nodes.size());
  for (int bone = 0; bone < size_of(character.bone_springs); ++bone) {
    const int node = character.armature.bones[bone].node;
    if (node >= 0) cosmetic[node] = character.bone_springs[bone] >= 0;
  }
  return cosmetic;
}

}  // namespace

std::vector<motion::Posture> postures_of(const PointClip& clip) {
  const rig::Clip stored(clip.poses);
  const skin::Playback playback(stored, {clip.mid_frames});
  std::vector<motion::Posture> postures(clip.mid_frames == 0 ? size_of(clip.poses) : playback.tick_count());
  skin::SideMemory memory;
  for (int i = 0; i < size_of(postures); ++i) {
    rig::Pose pose = clip.mid_frames == 0 ? clip.poses[i] : playback.pose(i);
    motion::put_sides_right(pose, memory);
    postures[i] = motion::to_posture(pose);
  }
  const Vec3 start = reject(postures.at(0).pivot, y_axis);
  for (motion::Posture& posture : postures) motion::move_by(posture, -start);
  return postures;
}

source::Animation animate(const source::Scene& scene, const fit::Character& character, std::string name,
                          const std::vector<motion::Posture>& postures) {
  return animate(scene, character, std::move(name), postures, std::nullopt);
}

source::Animation animate(const source::Scene& scene, const fit::Character& character, std::string name,
                          const std::vector<motion::Posture>& postures, std::optional<double> support_units) {
  const anatomy::Armature& armature = character.armature;
  Puppet puppet = puppet_of(character);
  if (support_units) {
    puppet.shared_grip = {weapon_socket(character, rig::left).frame * (y_axis * *support_units),
                          weapon_socket(character, rig::right).frame.origin};
  }
  const std::vector<std::vector<Affine>> frames = perform(puppet, postures);
  const Affine to_world = inverse(character.world_to_native);
  const std::vector<bool> cosmetic = cosmetic_nodes(scene, character);
  std::vector<int> bone_of_node(scene.nodes.size(), -1);
  for (int bone = 0; bone < size_of(armature.bones); ++bone) {
    if (armature.bones[bone].node >= 0) bone_of_node[armature.bones[bone].node] = bone;
  }

  source::Animation animation{std::move(name), 0, (size_of(postures) - 1) / rig::ticks_per_second,
                              rig::ticks_per_second};
  std::vector<std::vector<Affine>> worlds(scene.nodes.size());
  std::vector<Affine> locals(frames.size());
  for (const int node : source::parents_first(scene)) {
    const source::Node& own = scene.nodes[node];
    const int bone = bone_of_node[node];
    bool is_keyed = bone >= 0 && !cosmetic[node];
    for (int i = 0; i < size_of(frames); ++i) {
      const Affine above = own.parent < 0 ? Affine{} : worlds[own.parent][i];
      worlds[node].push_back(is_keyed
                                 ? to_world * frames[i][bone] * character.world_to_native * armature.node_to_world[node]
                                 : above * own.local);
      locals[i] = inverse(above) * worlds[node][i];
    }
    is_keyed =
        is_keyed && std::all_of(locals.begin(), locals.end(), [](const Affine& local) { return is_finite(local); });
    const double parent_scale = own.parent < 0 ? 1 : length(armature.node_to_world[own.parent].axes.a);
    if (is_keyed)
      add_tracks(node, source::decompose(own.local), locals, 2e-5 * character.source_axes.size / parent_scale,
                 animation.tracks);
  }
  return animation;
}

}  // namespace charpipe::exchange
