#include "charpipe/motion/signal.hpp"
#include "compare.hpp"
#include "exported.hpp"

namespace charpipe::compare {
namespace {

using namespace rig;

/// The vertices that follow a foot, in one pose.
std::vector<Vec3> foot_of(const Exported& made, int side, const std::vector<Affine>& world) {
  std::vector<Vec3> found;
  for (const source::Mesh& mesh : made.scene.meshes) {
    const std::vector<Vec3> posed = source::posed_positions(mesh, world);
    for (int vertex = 0; vertex < size_of(posed); ++vertex) {
      if (made.follows(mesh, vertex, made.node(side, "foot"))) found.push_back(posed[vertex]);
    }
  }
  return found;
}

void measure_directions(const Exported& made, const Clip& clip, int s, ExportErrors& errors) {
  constexpr std::array parts{"upper_arm", "forearm", "hand", "thigh", "shin", "foot"};
  const std::array points{point::shoulder[s], point::elbow[s], point::wrist[s],
                          point::hip[s],      point::knee[s],  point::ankle[s]};
  for (int frame = 0; frame < clip.sample_count(); ++frame) {
    bool stands = false;
    for (int near = std::max(0, frame - 8); near < std::min(clip.sample_count(), frame + 9); ++near)
      stands = stands || clip.at(near, point::toe[s]).y < 4.5;
    for (const int i : {0, 1, 3, 4}) {
      const int from = made.node(s, parts[i]), to = made.node(s, parts[i + 1]);
      if (from < 0 || to < 0) continue;
      const Vec3 span = in_axes(made.axes, made.frames[frame][to].origin - made.frames[frame][from].origin);
      double& worst = i >= 3 && stands ? errors.standing_leg_degrees : errors.free_limb_degrees;
      worst = std::max(worst, degrees(angle_between(span, clip.at(frame, points[i + 1]) - clip.at(frame, points[i]))));
    }
  }
}

/// A grid over the foot's print at rest, in its bone's space.
std::vector<Vec3> sole_points(const Exported& made, int side) {
  constexpr int steps = 60;
  Box print;
  for (const Vec3 vertex : foot_of(made, side, made.rest)) print.add(in_axes(made.axes, vertex));
  const Affine to_bone = inverse(made.rest[made.node(side, "foot")]) * Affine{made.axes};
  std::vector<Vec3> points;
  for (int along = 0; along <= steps; ++along) {
    for (int across = 0; across <= steps; ++across)
      points.push_back(to_bone * (print.low + Vec3{print.size().x * along, 0, print.size().z * across} / steps));
  }
  return points;
}

void measure_plants(const Exported& made, const Clip& clip, int s, ExportErrors& errors) {
  if (made.node(s, "foot") < 0 || made.node(s, "shin") < 0) return;
  const auto at = [&](const char* part) { return made.frames[0][made.node(s, part)].origin; };
  const double to_cm = 89 / (distance(at("thigh"), at("shin")) + distance(at("shin"), at("foot")));
  const auto lowest = [&](const std::vector<Vec3>& vertices) {
    double height = HUGE_VAL;
    for (const Vec3 vertex : vertices) height = std::min(height, dot(vertex, made.axes.b));
    return height;
  };
  const double floor = lowest(foot_of(made, s, made.rest));
  const std::vector<Vec3> sole = sole_points(made, s);
  const auto is_still = [&](int frame) {
    const Vec3 ball = clip.at(frame, point::toe[s]);
    return ball.y < 2.5 && distance(ball, clip.at(std::max(0, frame - 1), point::toe[s])) < 0.05;
  };
  for (const motion::Run run : motion::runs_where(clip.sample_count(), is_still)) {
    double least = HUGE_VAL;
    for (const Vec3 point : sole) {
      const auto place = [&](int frame) { return made.frames[frame][made.node(s, "foot")] * point; };
      double moved = 0;
      for (int frame = run.first; frame <= run.last; ++frame)
        moved = std::max(moved, length(reject(place(frame) - place(run.first), made.axes.b)));
      least = std::min(least, moved);
    }
    errors.drift_cm = std::max(errors.drift_cm, least * to_cm);
    for (int frame = run.first; frame <= run.last; ++frame)
      errors.sunk_cm = std::max(errors.sunk_cm, (floor - lowest(foot_of(made, s, made.frames[frame]))) * to_cm);
  }
}

}  // namespace

ExportErrors measure_export(const std::string& glb_path, const Clip& clip) {
  const Exported made = read_exported(glb_path, clip.sample_count(), ticks_per_second);
  ExportErrors errors;
  for (const int side : sides) {
    measure_directions(made, clip, side, errors);
    measure_plants(made, clip, side, errors);
  }
  return errors;
}

}  // namespace charpipe::compare
