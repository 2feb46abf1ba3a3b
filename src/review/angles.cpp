#include "charpipe/review/angles.hpp"

#include "charpipe/base/text.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::review {
namespace {

namespace joint = tracking::joint;
using Kind = Quantity::Kind;

Vec3 middle_of(const tracking::Joints& body, joint::Pair pair) { return midpoint(body[pair[0]], body[pair[1]]); }

Vec3 bone_of(const Quantity& quantity, const tracking::Joints& body) {
  return quantity.kind == Kind::lean ? middle_of(body, joint::shoulder) - middle_of(body, joint::hip)
                                     : body[quantity.b] - body[quantity.a];
}

double value_of(const Quantity& quantity, const tracking::Joints& body, int forward) {
  if (quantity.is_height()) return middle_of(body, {quantity.a, quantity.b}).y * rig::metres_per_unit;
  const Vec3 bone = bone_of(quantity, body);
  if (quantity.kind == Kind::flexion) return degrees(angle_between(bone, body[quantity.c] - body[quantity.b]));
  return degrees(std::atan2(forward * bone.x, quantity.kind == Kind::lean ? bone.y : -bone.y));
}

bool is_end_on(const Quantity& quantity, const tracking::Joints& body) {
  constexpr double nearest_cosine = 0.9;
  return (quantity.kind == Kind::hanging || quantity.kind == Kind::lean) &&
         std::abs(unit(bone_of(quantity, body)).z) > nearest_cosine;
}

}  // namespace

const std::vector<Quantity>& quantities() {
  static const std::vector<Quantity> all = [] {
    using namespace joint;
    std::vector<Quantity> list;
    const auto add = [&](int side, std::string_view part, Kind kind, int a, int b, int c = -1) {
      list.push_back({fmt::format("{}_{}", rig::side_name(side), part), kind, a, b, c});
    };
    for (const int s : rig::sides) {
      add(s, "thigh", Kind::hanging, hip[s], knee[s]);
      add(s, "shank", Kind::hanging, knee[s], ankle[s]);
      add(s, "knee", Kind::flexion, hip[s], knee[s], ankle[s]);
      add(s, "ankle", Kind::height, ankle[s], ankle[s]);
    }
    for (const int s : rig::sides) {
      add(s, "upper_arm", Kind::hanging, shoulder[s], elbow[s]);
      add(s, "forearm", Kind::hanging, elbow[s], wrist[s]);
      add(s, "elbow", Kind::flexion, shoulder[s], elbow[s], wrist[s]);
      list.push_back(s == rig::left ? Quantity{"trunk_lean", Kind::lean}
                                    : Quantity{"hips", Kind::height, hip[0], hip[1]});
    }
    return list;
  }();
  return all;
}

std::vector<double> curve_of(const Quantity& quantity, std::span<const tracking::Joints> bodies, int forward) {
  std::vector<double> curve;
  for (const tracking::Joints& body : bodies) {
    const double value = value_of(quantity, body, forward);
    curve.push_back(curve.empty() || quantity.is_height() ? value
                                                          : curve.back() + std::remainder(value - curve.back(), 360));
  }
  return curve;
}

double rms_difference(const Quantity& quantity, std::span<const tracking::Joints> first,
                      std::span<const tracking::Joints> second) {
  double sum = 0;
  int count = 0;
  for (int i = 0; i < size_of(first); ++i) {
    if (is_end_on(quantity, first[i]) || is_end_on(quantity, second[i])) continue;
    sum += square(std::remainder(value_of(quantity, first[i], 1) - value_of(quantity, second[i], 1), 360));
    ++count;
  }
  return count > 0 ? std::sqrt(sum / count) : NAN;
}

int forward_of(std::span<const tracking::Joints> bodies) {
  double rightward = 0;
  for (const tracking::Joints& body : bodies) {
    rightward += unit(body[joint::nose] - middle_of(body, joint::ear)).x +
                 unit(middle_of(body, joint::toe) - middle_of(body, joint::heel)).x;
  }
  return rightward < 0 ? -1 : 1;
}

tracking::Joints joints_of(const rig::Pose& pose) {
  namespace point = rig::point;
  constexpr std::array<std::pair<joint::Pair, rig::Pair>, 9> pairs{{{joint::ear, point::head_side},
                                                                    {joint::shoulder, point::shoulder},
                                                                    {joint::elbow, point::elbow},
                                                                    {joint::wrist, point::wrist},
                                                                    {joint::hip, point::hip},
                                                                    {joint::knee, point::knee},
                                                                    {joint::ankle, point::ankle},
                                                                    {joint::heel, point::heel},
                                                                    {joint::toe, point::toe_tip}}};
  tracking::Joints body;
  body[joint::nose] = pose[point::head_front];
  for (const auto& [joints, points] : pairs) {
    for (const int s : rig::sides) body[joints[s]] = pose[points[s]];
  }
  return body;
}

}  // namespace charpipe::review
