// MikuMikuDance's motions. They hold keys by the name of a bone and no skeleton, and their legs usually follow IK
// bones.
#include <climits>

#include "building.hpp"
#include "byte_reader.hpp"
#include "charpipe/base/embedded.hpp"
#include "charpipe/base/files.hpp"
#include "line_reader.hpp"
#include "mmd.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

constexpr double vmd_frames_per_second = 30;

struct VmdKey {
  Vec3 travel;
  Quat turn;
  std::string_view easing;  ///< Toward this key: x1, y1, x2 and y2, each for X, Y, Z and the turn.
};
using VmdKeys = std::map<int, VmdKey>;  // By frame.

struct VmdMotion {
  std::map<std::string, VmdKeys> bones;
  std::map<std::string, std::map<int, bool>> ik_switches;
  int last_frame = 0;
};

VmdMotion read_vmd_keys(ByteReader& file) {
  const std::string_view signature = file.take(30);
  if (!signature.starts_with("Vocaloid Motion Data")) file.invalid("this does not start as a VMD file does");
  file.take(contains(signature, "0002") ? 20 : 10);
  VmdMotion motion;
  std::map<std::string_view, VmdKeys*> by_field;
  file.enter("keys");
  for (int left = file.count(111); left > 0; --left) {
    const std::string_view field = file.take(15);
    VmdKeys*& keys = by_field[field.substr(0, field.find('\0'))];
    if (keys == nullptr) keys = &motion.bones[mmd_text(field)];
    const auto frame = file.read<std::uint32_t>();
    require_count_within(frame, most_take_frames, "frames", file.path());
    const Vec3 travel = file.vector(), axis = file.vector();
    (*keys)[static_cast<int>(frame)] = {from_mmd(travel), normalized(from_mmd(Quat{file.read<float>(), axis})),
                                        file.take(64)};
    motion.last_frame = std::max(motion.last_frame, static_cast<int>(frame));
  }
  // Faces, the camera, the light and shadows follow, then the switches. Older files end before any of them.
  Diagnostics ends_early;
  attempt(ends_early, [&] {
    for (const std::size_t key_bytes : {23, 61, 28, 9}) file.take(key_bytes * file.count(key_bytes));
    for (int left = file.count(9); left > 0; --left) {
      const int frame = file.read<std::int32_t>();
      file.take(1);
      for (int switches = file.count(21); switches > 0; --switches) {
        std::map<int, bool>& own = motion.ik_switches[mmd_text(file.take(20))];
        own[frame] = file.read<std::uint8_t>() != 0;
      }
    }
  });
  return motion;
}

/// A Bezier curve from (0, 0) to (1, 1), for one of the four channels.
double eased_share(std::string_view easing, int channel, double share) {
  // Each row after the first repeats it, one place on. In the first, newer versions use two bytes for physics.
  const auto handle = [&](int index) { return (easing[16 * channel + 4 * index] & 0x7F) / 127.0; };
  const auto curve = [](double first, double second, double t) {
    return 3 * t * (1 - t) * std::lerp(first, second, t) + t * t * t;
  };
  double low = 0, high = 1;
  for (int step = 0; step < 20; ++step)
    (curve(handle(0), handle(2), (low + high) / 2) < share ? low : high) = (low + high) / 2;
  return curve(handle(1), handle(3), low);
}

VmdKey key_at(const VmdKeys& keys, int frame) {
  const auto to = keys.lower_bound(frame);
  if (to == keys.end()) return keys.rbegin()->second;
  if (to == keys.begin() || to->first == frame) return to->second;
  const auto& [from_frame, from] = *std::prev(to);
  const double share = static_cast<double>(frame - from_frame) / (to->first - from_frame);
  VmdKey key{from.travel, slerp(from.turn, to->second.turn, eased_share(to->second.easing, 3, share))};
  for (int axis = 0; axis < 3 && from.travel != to->second.travel; ++axis)
    key.travel[axis] =
        std::lerp(from.travel[axis], to->second.travel[axis], eased_share(to->second.easing, axis, share));
  return key;
}

Scene usual_mmd_skeleton() {
  const std::string name = "mmd_skeleton.txt";
  LineReader table(std::string(embedded_file(name)), name, "#");
  Scene scene;
  std::vector<Vec3> positions;
  std::map<std::string, int> nodes{{"-", -1}};
  while (table.advance()) {
    for (const bool is_right : {false, true}) {
      const auto sided = [&](int word) { return replace_all(table.word(word), "左", is_right ? "右" : "左"); };
      if (!nodes.try_emplace(sided(0), size_of(positions)).second) continue;
      scene.nodes.push_back({sided(0), nodes.at(sided(1))});
      positions.push_back({is_right ? -table.number(2) : table.number(2), table.number(3), table.number(4)});
    }
  }
  place_joints_at(scene, positions);
  return scene;
}

/// The skeleton in one frame.
class VmdPose {
 public:
  explicit VmdPose(const Scene& scene) : scene_(scene) {
    for (const Node& node : scene.nodes) parts.push_back(node.parts);
  }

  Affine world(int node) const {
    return node < 0 ? Affine{} : world(scene_.nodes[node].parent) * to_affine(parts[node]);
  }

  /// Bends the knee by as much as the distance needs, then swings the thigh from where its keys have it.
  void reach(int thigh, int knee, int ankle, Vec3 target) {
    const Vec3 hip = world(thigh).origin;
    const auto span_at = [&](double bend_radians) {
      parts[knee].rotation = euler_turn(x_axis * bend_radians);
      return distance(hip, world(ankle).origin);
    };
    double low = 0, high = radians(170);
    for (int step = 0; step < 16; ++step)
      (span_at((low + high) / 2) > distance(hip, target) ? low : high) = (low + high) / 2;
    span_at(low);
    point(thigh, ankle, target);
  }

  /// Turns a bone as little as will put another, below it, in line with the target.
  void point(int bone, int end, Vec3 target) {
    const Affine own = world(bone);
    turn_to(bone, swing(unit(world(end).origin - own.origin, y_axis), unit(target - own.origin, y_axis)) * own.axes);
  }
  void turn_to(int bone, const Mat3& axes) {
    parts[bone].rotation = normalized(to_quat(transpose(world(scene_.nodes[bone].parent).axes) * axes));
  }

  std::vector<Transform> parts;

 private:
  const Scene& scene_;
};

class VmdLeg {
 public:
  VmdLeg(const Scene& scene, const VmdMotion& motion, const std::string& side) {
    const auto find = [&](const char* name) {
      const auto found = std::find_if(scene.nodes.begin(), scene.nodes.end(),
                                      [&](const Node& node) { return node.name == side + name; });
      return found == scene.nodes.end() ? -1 : static_cast<int>(found - scene.nodes.begin());
    };
    bones = {find("足"), find("ひざ"), find("足首")};
    goal_ = find("足ＩＫ");
    const auto moves = [&](const char* name) {
      return motion.bones.contains(side + name) && motion.bones.at(side + name).size() > 2;
    };
    // Captures key the knees, and ask in their notes for IK to be switched off.
    switches_[INT_MIN] = moves("足ＩＫ") || !moves("ひざ");
    if (const auto own = motion.ik_switches.find(side + "足ＩＫ");
        own != motion.ik_switches.end() && switches_[INT_MIN])
      switches_.insert(own->second.begin(), own->second.end());
  }

  void solve(int frame, VmdPose& pose) const {
    if (std::min({goal_, bones[0], bones[1], bones[2]}) < 0 || !std::prev(switches_.upper_bound(frame))->second) return;
    const Affine goal = pose.world(goal_);
    pose.reach(bones[0], bones[1], bones[2], goal.origin);
    pose.turn_to(bones[2], goal.axes);
  }

  std::array<int, 3> bones{};

 private:
  int goal_;
  std::map<int, bool> switches_;
};

}  // namespace

Scene read_vmd(std::string_view bytes, const std::string& path, const LoadOptions& options) {
  ByteReader file(bytes, path);
  const VmdMotion motion = read_vmd_keys(file);
  if (!options.skeleton.empty() && !is_one_of(file_extension(options.skeleton), ".pmx .pmd"))
    refuse("take.skeleton"_code, {options.skeleton}, "a VMD is played on a PMX or PMD model, and this is neither",
           "name the model that it was made for, or leave --skeleton out");
  Scene scene = options.skeleton.empty() ? usual_mmd_skeleton()
                                         : read_mmd_model(read_input(options.skeleton, options), options.skeleton, {});
  check_scene(scene, options.skeleton);
  scene = {.format = "VMD", .nodes = std::move(scene.nodes), .metres_per_unit = mmd_metres_per_unit};
  if (!options.skeleton.empty()) scene.other_files.push_back(options.skeleton);
  const std::array legs{VmdLeg(scene, motion, "左"), VmdLeg(scene, motion, "右")};
  Animation animation{"take", 0, motion.last_frame / vmd_frames_per_second, vmd_frames_per_second};
  std::vector<std::pair<int, const VmdKeys*>> keyed;
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    const auto keys = motion.bones.find(scene.nodes[node].name);
    if (keys != motion.bones.end()) keyed.emplace_back(node, &keys->second);
    if (keys == motion.bones.end() && std::count(legs[0].bones.begin(), legs[0].bones.end(), node) +
                                              std::count(legs[1].bones.begin(), legs[1].bones.end(), node) ==
                                          0)
      continue;
    animation.tracks.insert(animation.tracks.end(), {{node, Track::Path::translation}, {node, Track::Path::rotation}});
  }
  if (keyed.empty())
    refuse("take.no-motion"_code, {path}, "this VMD moves no bone of a body; it may be for a camera or a face");
  KeyBudget(path).spend(size_of(animation.tracks) * (motion.last_frame + 1.0));
  for (int frame = 0; frame <= motion.last_frame; ++frame) {
    VmdPose pose(scene);
    for (const auto& [node, keys] : keyed) {
      const VmdKey key = key_at(*keys, frame);
      pose.parts[node] = {pose.parts[node].translation + key.travel, key.turn};
    }
    for (const VmdLeg& leg : legs) leg.solve(frame, pose);
    for (Track& track : animation.tracks) {
      const Transform& part = pose.parts[track.node];
      track.path == Track::Path::rotation ? add_key(track, frame / vmd_frames_per_second, part.rotation)
                                          : add_key(track, frame / vmd_frames_per_second, part.translation);
    }
  }
  scene.animations.push_back(std::move(animation));
  return scene;
}

}  // namespace charpipe::source
