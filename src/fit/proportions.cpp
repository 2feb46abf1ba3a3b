// A silhouette shows a limb only where it is clear of the rest. This redraws a stout or big-headed body toward the
// game's build, segment by segment, in its rest pose.
#include <numeric>

#include "body_lines.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

namespace segment = rig::segment;
using PerSegment = std::array<double, segment::framed_count>;

/// How far the flesh of a segment stands from its line. The farthest 30% of it is left out, as brims and spikes.
PerSegment measure_girths(const Character& character, const BodyLines& body, const std::vector<int>& segments) {
  std::array<std::vector<std::pair<double, double>>, segment::framed_count> spread;  // A distance, and its area.
  const SkinMesh& mesh = character.mesh;
  for (std::size_t i = 0; i < mesh.faces.size(); i += mesh.faces.size() / 4000 + 1) {
    const source::Face& face = mesh.faces[i];
    const int index = segments[anatomy::heaviest(mesh.shares[face[0]])];
    const anatomy::SurfaceClass kind = character.class_of(face[0]);
    // Hair and capes stream behind, and a held prop is no part of the limb; but a hat is as solid as a head.
    const bool counts = kind == anatomy::SurfaceClass::body ||
                        (kind == anatomy::SurfaceClass::accessory && index == segment::head) ||
                        (kind == anatomy::SurfaceClass::cloth && segment::is_limb(index));
    const Vec3 a = mesh.positions[face[0]], b = mesh.positions[face[1]], c = mesh.positions[face[2]];
    const Line& line = body.lines[index];
    const Vec3 off = reject((a + b + c) / 3 - line.start, unit(line.end - line.start, y_axis));
    // The trunk and head are seen from the side, so it is their depth that hides a limb.
    // A tail or a robe hangs below the trunk.
    if (counts && (index > segment::pelvis || a.y + b.y + c.y > 3 * line.start.y))
      spread[index].emplace_back(index <= segment::head ? std::hypot(off.x, 0.6 * off.z) : length(off),
                                 length(cross(b - a, c - a)));
  }
  PerSegment girths{};
  for (int index = 0; index < segment::framed_count; ++index) {
    std::sort(spread[index].begin(), spread[index].end());
    double left = 0;
    for (const auto& each : spread[index]) left += 0.7 * each.second;
    for (const auto& [far, area] : spread[index]) girths[index] = (left -= area) + area > 0 ? far : girths[index];
  }
  return girths;
}

/// Lengths and girths by which each segment is multiplied.
struct Redrawing {
  PerSegment along, across;
};

class Build {
 public:
  Build(const Character& character, const anatomy::Roles& roles, const std::vector<int>& segments)
      : body_(character.armature, roles), girths_(measure_girths(character, body_, segments)) {
    for (int index = 0; index < segment::framed_count; ++index)
      lengths_[index] = std::max(0.01, distance(body_.lines[index].start, body_.lines[index].end));
  }

  /// `share` of the way to the game's build. Nothing is made shorter or fatter against the trunk than it was.
  Redrawing toward_the_game(double share) const {
    // The game's fighter, in units: its trunk's length, and girths a little over its own.
    constexpr double trunk = 75, trunk_girth = 19, head_girth = 17, leg_girth = 12, arm_girth = 9;
    // Arms can start half-way down a box that is both trunk and head.
    constexpr double trunk_share_of_spine = 0.75;
    const double unit_size = std::max(sum(lengths_, segment::pelvis, segment::chest),
                                      trunk_share_of_spine * sum(lengths_, segment::pelvis, segment::neck)) /
                             trunk;
    const auto slimmed = [&](double girth, double wanted) {
      return std::pow(std::min(1.0, wanted * unit_size / std::max(girth, epsilon)), share);
    };
    Redrawing redrawing;
    redrawing.along.fill(1);
    redrawing.across.fill(slimmed(*std::max_element(girths_.begin(), girths_.begin() + segment::head), trunk_girth));
    redrawing.along[segment::head] = redrawing.across[segment::head] = slimmed(girths_[segment::head], head_girth);
    for (const int s : rig::sides) {
      for (const int upper : {segment::upper_arm[s], segment::thigh[s]}) {
        const bool is_arm = segment::is_arm(upper);
        const int lower = is_arm ? segment::forearm[s] : segment::shin[s],
                  end = is_arm ? segment::hand[s] : segment::foot[s];
        const double across = slimmed(std::max(girths_[upper], girths_[lower]), is_arm ? arm_girth : leg_girth);
        for (const int index : {upper, lower}) {
          redrawing.along[index] =
              std::pow(std::max(1.0, rig::native_length(index) * unit_size / lengths_[index]), share);
          redrawing.across[index] = across;
        }
        redrawing.along[end] = redrawing.across[end] = across;
      }
    }
    return redrawing;
  }

  /// The share of a leg, or if less of an arm, that stands clear of the trunk and head when it is held straight out.
  double clearance(const Redrawing& redrawing) const {
    double bulk = 0;
    for (int index = segment::pelvis; index <= segment::head; ++index)
      bulk = std::max(bulk, girths_[index] * redrawing.across[index]);
    const auto reach = [&](int upper, int lower) {
      return lengths_[upper] * redrawing.along[upper] + lengths_[lower] * redrawing.along[lower];
    };
    // An arm is three quarters of a leg in the game's build.
    return 1 - bulk / std::min(reach(segment::thigh[0], segment::shin[0]),
                               reach(segment::upper_arm[0], segment::forearm[0]) / 0.75);
  }

  /// For each segment, from where its flesh is to where it will be.
  std::array<Affine, segment::framed_count> maps(const Redrawing& redrawing) const {
    std::array<Affine, segment::framed_count> all;
    const auto place = [&](int index, int parent) {
      const Line& line = body_.lines[index];
      const Vec3 axis = index <= segment::head ? y_axis : unit(line.end - line.start, y_axis);
      const auto stretch = [&](Vec3 v) {
        return reject(v, axis) * redrawing.across[index] + axis * (dot(v, axis) * redrawing.along[index]);
      };
      const Mat3 axes{stretch(x_axis), stretch(y_axis), stretch(z_axis)};
      all[index] = {axes, (parent < 0 ? line.start : all[parent] * line.start) - axes * line.start};
    };
    for (int index = segment::pelvis; index <= segment::head; ++index) place(index, index - 1);
    for (const int s : rig::sides) {
      for (const auto& [index, parent] : {std::pair{segment::upper_arm[s], segment::chest},
                                          {segment::forearm[s], segment::upper_arm[s]},
                                          {segment::hand[s], segment::forearm[s]},
                                          {segment::thigh[s], segment::pelvis},
                                          {segment::shin[s], segment::thigh[s]},
                                          {segment::foot[s], segment::shin[s]}})
        place(index, parent);
    }
    return all;
  }

 private:
  static double sum(const PerSegment& values, int first, int last) {
    return std::accumulate(&values[first], &values[last] + 1, 0.0);
  }

  BodyLines body_;
  PerSegment girths_, lengths_{};
};

}  // namespace

void redraw_proportions(Character& character, const anatomy::Roles& roles, const std::vector<int>& segments,
                        std::optional<double> share, Diagnostics& diagnostics) {
  // A grown person has about 0.85. Under the first of these, kicks are lost in the body; the second is aimed at.
  constexpr double readable_clearance = 0.62, wanted_clearance = 0.72, step = 0.05;
  constexpr double farthest_by_default = 0.8;  // Beyond it, little of the model is left to know it by.
  const Build build(character, roles, segments);
  const double own = build.clearance(build.toward_the_game(0));
  double used = share.value_or(0);
  while (!share && own < readable_clearance && used < farthest_by_default &&
         build.clearance(build.toward_the_game(used)) < wanted_clearance)
    used = rounded(used + step, 2);
  const Redrawing redrawing = build.toward_the_game(used);
  character.proportions = used;
  character.limb_clearance = std::max(0.0, build.clearance(redrawing));
  if (character.limb_clearance < readable_clearance)
    diagnostics.report(
        share ? Severity::note : Severity::warning, "body.limbs-hidden"_code, {},
        fmt::format("only {:.0f}% of a limb stands clear of the trunk and head, so blows will be hard to read",
                    100 * character.limb_clearance));
  if (used == 0) return;
  const auto maps = build.maps(redrawing);
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    Vec3 moved;
    for (const anatomy::Share& each : character.mesh.shares[vertex])
      moved += maps[segments[each.index]] * character.mesh.positions[vertex] * each.weight;
    character.mesh.positions[vertex] = moved;
  }
  for (int index = 0; index < size_of(segments); ++index) {
    anatomy::Bone& bone = character.armature.bones[index];
    bone.position = maps[segments[index]] * bone.position;
    bone.centroid = maps[segments[index]] * bone.centroid;
  }
  if (!share)
    diagnostics.note("body.proportions"_code, {},
                     fmt::format("only {:.0f}% of a limb stood clear of the trunk and head, so the build is {:.0f}% of "
                                 "the way to the game's",
                                 100 * std::max(0.0, own), 100 * used));
}

}  // namespace charpipe::fit
