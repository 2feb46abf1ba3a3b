#include "charpipe/base/text.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/motion/pose_mixing.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "names.hpp"

namespace charpipe::exchange {
namespace {

/// Along X.
source::Mesh capsule_mesh(double from_x, double to_x, double radius) {
  constexpr int around = 10, rings = 8;
  source::Mesh mesh;
  source::Attribute normals{"NORMAL"};
  for (int ring = 0; ring < rings; ++ring) {
    const bool is_far = ring >= rings / 2;
    const double latitude = pi * (ring - (is_far ? 1 : 0)) / (rings - 2);
    for (int i = 0; i < around; ++i) {
      const Vec3 normal = rotation(x_axis, 2 * pi * i / around) * Vec3{-std::cos(latitude), std::sin(latitude), 0};
      mesh.positions.push_back((x_axis * (is_far ? to_x : from_x) + normal * radius) / authoring_units_per_metre);
      for (int axis = 0; axis < 3; ++axis) normals.values.push_back(static_cast<float>(normal[axis]));
      const int here = ring * around + i, next = ring * around + (i + 1) % around;
      if (ring > 1) mesh.faces.push_back({here - around, next - around, next});
      if (ring > 0 && ring + 1 < rings) mesh.faces.push_back({here - around, next, here});
    }
  }
  mesh.attributes.push_back(std::move(normals));
  return mesh;
}

/// An editor would move each point straight from one sample to the next, which shortens a limb that swings.
PointClip on_every_tick(const PointClip& clip) {
  const int ticks = clip.mid_frames + 1;
  PointClip dense{clip.name};
  for (int tick = 0; tick < (size_of(clip.poses) - 1) * ticks; ++tick) {
    dense.poses.push_back(
        motion::pose_between(clip.poses[tick / ticks], clip.poses[tick / ticks + 1], 1.0 * (tick % ticks) / ticks));
  }
  if (!clip.poses.empty()) dense.poses.push_back(clip.poses.back());
  return dense;
}

class Builder {
 public:
  Builder(const rig::Rig& rig, const PointClip& clip, double start_seconds)
      : poses_(clip.poses.empty() ? std::vector<rig::Pose>(1, rig.model.rest_pose()) : clip.poses),
        animation_{clip.name} {
    for (int i = 0; i < size_of(clip.poses); ++i) seconds_.push_back(start_seconds + i / clip.rate());
    scene_.materials.push_back({names::body, false, {0.25, 0.22, 0.2}});
    scene_.nodes.push_back({names::points});
    if (rig.sha256 != rig::standard_rig().sha256) scene_.nodes[0].properties[names::rig] = rig.xml;
    for (int point = 0; point < rig.model.body_node_count(); ++point) add_point(rig.model.nodes[point], point);
    scene_.nodes.push_back({names::skins});
  }

  /// A part of the body hangs from the point at one end of its edge, and turns toward the other.
  void add_part(const rig::Model& model, const rig::Capsule& capsule) {
    const rig::Edge& edge = model.edges[capsule.edge];
    const int node = size_of(scene_.nodes);
    source::Track track{node, source::Track::Path::rotation, source::Track::Interpolation::linear, seconds_};
    Quat turn;
    for (const rig::Pose& pose : poses_) {
      const Vec3 before = to_matrix(turn).a;
      turn = normalized(to_quat(swing(before, unit(pose[edge.end2] - pose[edge.end1], before))) * turn);
      if (track.values.empty()) {
        scene_.nodes.push_back({fmt::format("{}_{}", names::body, scene_.meshes.size() + 1),
                                1 + edge.end1,
                                {to_matrix(turn)},
                                {{}, turn}});
      }
      track.values.insert(track.values.end(), {turn.v.x, turn.v.y, turn.v.z, turn.w});
    }
    scene_.nodes[node].properties[names::toward] = model.nodes[edge.end2].name;
    animation_.tracks.push_back(std::move(track));
    const double span = distance(poses_[0][edge.end1], poses_[0][edge.end2]);
    source::Mesh& mesh =
        scene_.meshes.emplace_back(capsule_mesh(span * capsule.margin1, span * (1 - capsule.margin2), capsule.radius1));
    mesh.name = scene_.nodes[node].name;
    mesh.node = node;
    mesh.material = 0;
  }

  source::Scene finish() {
    if (!seconds_.empty()) scene_.animations.push_back(std::move(animation_));
    return std::move(scene_);
  }

 private:
  void add_point(const rig::Node& point, int index) {
    source::Track track{size_of(scene_.nodes), source::Track::Path::translation, source::Track::Interpolation::linear,
                        seconds_};
    for (const rig::Pose& pose : poses_) {
      const Vec3 at = pose[index] / authoring_units_per_metre;
      track.values.insert(track.values.end(), {at.x, at.y, at.z});
    }
    const Vec3 first = poses_[0][index] / authoring_units_per_metre;
    source::Node& node = scene_.nodes.emplace_back(source::Node{point.name, 0, {{}, first}, {first}});
    node.properties = {{names::binding, point.name}, {names::mass, fmt::format("{}", point.mass)}};
    animation_.tracks.push_back(std::move(track));
  }

  std::vector<rig::Pose> poses_;
  std::vector<double> seconds_;
  source::Animation animation_;
  source::Scene scene_;
};

}  // namespace

source::Scene make_authoring_scene(const rig::Rig& rig, const rig::Model& shown, const PointClip& clip,
                                   double start_seconds) {
  Builder builder(rig, rig::has_standard_points(rig.model) ? on_every_tick(clip) : clip, start_seconds);
  for (const rig::Document& document : shown.documents) {
    for (const rig::Capsule& capsule : document.capsules) builder.add_part(shown, capsule);
  }
  return builder.finish();
}

}  // namespace charpipe::exchange
