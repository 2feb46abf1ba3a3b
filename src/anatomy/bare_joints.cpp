// From the ways that a shape might stand to one set of joints.
#include "bare_axes.hpp"
#include "charpipe/anatomy/body.hpp"
#include "charpipe/base/parallel.hpp"
#include "figure.hpp"

namespace charpipe::anatomy {
namespace {

/// A shape stood up as read_figure wants it.
struct Standing {
  Affine to_file;
  Soup soup;
  double widest = 0;

  Standing(const Soup& body, const Stance& stance) : soup(body) {
    Box box;
    for (Vec3& position : soup.positions) box.add(position = in_axes(stance.axes, position));
    const Vec3 floor{box.center().x, box.low.y, stance.middle};
    const double unit = std::max(box.size().y, 1e-9 * box.diagonal()) / 100;
    for (Vec3& position : soup.positions) position = (position - floor) / unit;
    to_file = {stance.axes * unit, stance.axes * floor};
    widest = std::max({box.size().x, box.size().y, 2 * (box.high.z - stance.middle), 2 * (stance.middle - box.low.z)}) /
             unit;
  }
};

/// Toward -Z, then +Z. What one side alone has, such as a sword, is left out; only if that leaves no arms are the
/// sides read apart.
std::array<Figure, 2> read_sides(const Standing& standing, int voxels_high) {
  constexpr double widest_gap = 5, widest_body = 260;
  constexpr double symmetric_share = 0.97, whole_arm_share_of_shoulder_height = 0.36;
  Figure none;
  none.was_read = false;
  none.fault = "it is far wider or longer than it is high";
  if (standing.widest > widest_body) return {none, none};
  Solid whole(standing.soup, std::max(100.0, standing.widest / 1.4) / voxels_high);
  whole.join_pieces(widest_gap);
  const double symmetry = whole.symmetry();
  Solid common = whole;
  common.keep_symmetric_part();
  common.copy_side(1);
  common.join_pieces(widest_gap);
  const Figure figure = read_figure(common);
  if (symmetry > symmetric_share ||
      (figure.fault.empty() && figure.arm.is_free &&
       distance(figure.arm.shoulder, figure.arm.tip) > whole_arm_share_of_shoulder_height * figure.arm.shoulder.y))
    return {figure, figure};
  std::array<Figure, 2> sides;
  for (const int side : {0, 1}) {
    Solid copied = whole;
    copied.copy_side(side == 0 ? -1 : 1);
    sides[side] = read_figure(copied);
    sides[side].doubt(0.85, "its sides differ");
    if (!sides[side].fault.empty()) return {figure, figure};
  }
  return sides;
}

/// +1 if it faces along X, -1 against.
double facing_sign(const Figure& figure, const Stance& stance, const JointHints& hints, Figure& verdict) {
  constexpr double telling_foot_percent_of_height = 0.6;
  if (hints.forward) return std::copysign(1.0, dot(*hints.forward, stance.axes.a));
  if (std::abs(figure.leg.foot_reach) > telling_foot_percent_of_height)
    return std::copysign(1.0, figure.leg.foot_reach);
  verdict.doubt(0.65, "the feet do not show which way it faces, so the usual way for such a file is taken");
  return std::copysign(1.0, dot(stance.axes.a, z_axis - y_axis + x_axis * 0.5));
}

Fitting to_fitting(const std::array<Figure, 2>& sides, const Standing& standing, const Stance& stance,
                   const JointHints& hints) {
  Figure verdict = sides[sides[0].confidence < sides[1].confidence ? 0 : 1];
  const double sign = facing_sign(sides[1], stance, hints, verdict);
  constexpr double lopsided_symmetry = 0.85;
  if (stance.symmetry < lopsided_symmetry)
    verdict.doubt(0.68, "much of it is on one side only, such as something that it holds");
  Fitting fitting{
      {stance.axes.a * sign, stance.axes.b, stance.axes.c * sign}, {}, {}, verdict.confidence, verdict.doubts};
  for (const int half : {0, 1}) {
    const auto& [leg, arm, neck] = std::tie(sides[half].leg, sides[half].arm, sides[half].neck);
    const int s = (half == 1) == (sign > 0) ? rig::right : rig::left;
    const auto place = [&](Vec3 point) {
      return standing.to_file * Vec3{point.x, point.y, half == 0 ? -point.z : point.z};
    };
    int index = role::upper_arm[s];
    for (const Vec3 joint : {arm.shoulder, arm.elbow, arm.wrist, leg.hip, leg.knee, leg.ankle})
      fitting.joints[index++] = place(joint);
    fitting.toes[s] =
        place({leg.ankle.x + leg.foot_reach + sign * 0.22 * leg.foot_length, 0.3 * leg.ankle.y, leg.ankle.z});
    fitting.joints[role::head] += place(neck.head) / 2;
  }
  return fitting;
}

int twin_of(int limb_role) { return limb_role + (role::side_of(limb_role) == rig::left ? 6 : -6); }

void apply_hints(const JointHints& hints, Fitting& fitting) {
  const double middle = dot(midpoint(fitting.joints[role::thigh[0]], fitting.joints[role::thigh[1]]), fitting.axes.c);
  const auto move = [&](int index, Vec3 to) {
    for (const int s : rig::sides) fitting.toes[s] += index == role::foot[s] ? to - fitting.joints[index] : Vec3{};
    fitting.joints[index] = to;
  };
  for (const auto& [index, at] : hints.joints) {
    move(index, at);
    if (index != role::head && !hints.joints.contains(twin_of(index)))
      move(twin_of(index), at - fitting.axes.c * (2 * (dot(at, fitting.axes.c) - middle)));
  }
}

void require_sensible(const Fitting& fitting) {
  const auto require_apart = [&](int index, int other, Vec3 way, const char* wrongly) {
    if (dot(fitting.joints[index] - fitting.joints[other], way) > 0) return;
    refuse("rigging.settings"_code, {},
           fmt::format("with these joints, the {} is {} the {}", role_name(index), wrongly, role_name(other)),
           fmt::format("give joints in the file's own axes, as import.json does: up is {} and the body's right is {}",
                       describe_direction(fitting.axes.b), describe_direction(fitting.axes.c)));
  };
  for (const rig::Pair pair : {role::thigh, role::upper_arm})
    require_apart(pair[rig::right], pair[rig::left], fitting.axes.c, "not to the right of");
  for (const int s : rig::sides) {
    require_apart(role::upper_arm[s], role::thigh[s], fitting.axes.b, "not above");
    require_apart(role::thigh[s], role::foot[s], fitting.axes.b, "not above");
    require_apart(role::head, role::thigh[s], fitting.axes.b, "not above");
  }
}

Fitting from_hints_alone(const JointHints& hints) {
  Fitting fitting;
  Joints& joints = fitting.joints;
  for (const auto& [index, at] : hints.joints) joints[index] = at;
  const Vec3 ankles = midpoint(joints[role::foot[0]], joints[role::foot[1]]);
  const double size = distance(joints[role::head], ankles);
  if (!(size > 0)) refuse("body.degenerate"_code, {}, "the hints put the head and the feet in one place");
  const Mat3 axes = basis(hints.up.value_or((joints[role::head] - ankles) / size),
                          (joints[role::thigh[rig::right]] - joints[role::thigh[rig::left]]) / size);
  fitting.axes = {axes.c, axes.a, axes.b};
  for (const int s : rig::sides) fitting.toes[s] = joints[role::foot[s]] + fitting.axes * Vec3{0.08, -0.04, 0} * size;
  return fitting;
}

Fitting from_shape(const Soup& body, const JointHints& hints) {
  constexpr int rough_voxels = 72, fine_voxels = 150;
  const std::vector<Stance> stances = possible_stances(body, hints);
  std::vector<Figure> figures(stances.size());
  parallel_for(size_of(stances), [&](int i) { figures[i] = read_sides(Standing(body, stances[i]), rough_voxels)[1]; });
  // Rough voxels can fuse what fine ones part, so a stance that failed is still worth a closer look if none passed.
  const auto merit = [&](int i) { return stances[i].symmetry * stances[i].likelihood * figures[i].evidence(); };
  int best = 0;
  for (int i = 0; i < size_of(stances); ++i) best = merit(i) > merit(best) ? i : best;
  std::string fault = "it has no plane of symmetry through that up";
  if (!stances.empty()) {
    const Standing standing(body, stances[best]);
    // A bulky shape has no fine features to part, and would take long.
    const double bulk = size_of(Solid(standing.soup, std::max(100.0, standing.widest) / 32).cells()) *
                        std::pow(std::max(1.0, standing.widest / 100) / 32, 3);
    const std::array<Figure, 2> sides =
        read_sides(standing, std::clamp(static_cast<int>(std::cbrt(5e5 / bulk)), rough_voxels, fine_voxels));
    // An animal seen from its side has two legs, and its head and tail for arms; but it is not symmetric that way.
    constexpr double least_share_of_best_symmetry = 0.9, doubtful_confidence = 0.6;
    // With no arm to show for it, anything upright with a narrow place would do; but not a plant, whose sides differ.
    constexpr double least_symmetry_without_arms = 0.9;
    const bool is_sideways =
        (stances[best].symmetry < least_share_of_best_symmetry * stances[0].symmetry &&
         sides[1].confidence < doubtful_confidence) ||
        (!sides[1].arm.is_free && stances[best].symmetry < least_symmetry_without_arms && hints.joints.empty());
    if (sides[1].fault.empty() && !is_sideways) return to_fitting(sides, standing, stances[best], hints);
    fault = sides[1].fault.empty() ? "its left and right sides do not match" : sides[1].fault;
  }
  refuse("body.not-humanoid"_code, {}, "this shape is not a humanoid that can be rigged: " + fault,
         "it must stand upright, alone, with its arms out or down; --exclude drops a stand or scenery, and --joints "
         "can give every joint. If it is a prop, import it with --weapon, --helm or --armor");
}

}  // namespace

void place_trunk(Joints& joints) {
  const Vec3 hips = midpoint(joints[role::thigh[0]], joints[role::thigh[1]]);
  const Vec3 shoulders = midpoint(joints[role::upper_arm[0]], joints[role::upper_arm[1]]);
  joints[role::pelvis] = hips;
  joints[role::spine] = lerp(hips, shoulders, 0.3);
  joints[role::chest] = lerp(hips, shoulders, 0.64);
  joints[role::neck] = lerp(shoulders, joints[role::head], 0.45);
}

Fitting fit_joints(const Soup& body, const JointHints& hints) {
  Box box;
  for (const Vec3 position : body.positions) box.add(position);
  if (!(box.diagonal() > 1e-12 && box.diagonal() < 1e12))
    refuse("mesh.none"_code, {}, "there is no visible mesh to rig");
  for (const auto& [index, at] : hints.joints) {
    if (distance(at, box.center()) > box.diagonal())
      refuse("json.value"_code, {"", 0, role_name(index)}, "this joint lies far outside the model",
             "give it in the file's own units and axes, as import.json does");
  }
  const bool is_complete = size_of(hints.joints) == role::count - role::head;
  Fitting fitting = is_complete ? from_hints_alone(hints) : from_shape(body, hints);
  apply_hints(hints, fitting);
  if (!hints.joints.empty()) require_sensible(fitting);
  place_trunk(fitting.joints);
  return fitting;
}

}  // namespace charpipe::anatomy
