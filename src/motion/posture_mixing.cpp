// Moving, mirroring and mixing postures.
#include "charpipe/motion/posture.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

/// Calls a function for each kind of part, with that part of all the postures given.
template <class Point, class Direction, class Axes, class... Postures>
void each_part(const Point& point, const Direction& direction, const Axes& axes, Postures&... postures) {
  point(postures.pivot...);
  direction(postures.neck...);
  for (const auto part : {&Posture::pelvis, &Posture::stomach, &Posture::chest, &Posture::head})
    axes(postures.*part...);
  for (const int s : rig::sides) {
    direction(postures.clavicles[s]...);
    for (const auto pair : {&Posture::arms, &Posture::legs}) {
      point((postures.*pair)[s].end...);
      direction((postures.*pair)[s].bend...);
      axes((postures.*pair)[s].axes...);
    }
  }
}

Vec3 turned_toward(Vec3 from, Vec3 to, double share) { return slerp(Mat3{}, swing(from, to), share) * from; }

/// Where a limb hangs from, and the axes of that part.
struct Socket {
  Vec3 root;
  Mat3 axes;
};

LimbPosture blend_limb(const LimbPosture& from, const LimbPosture& to, const std::array<Socket, 3>& sockets,
                       double bone_length, double share) {
  const auto plane = [&](const LimbPosture& limb, const Socket& socket) {
    return transpose(socket.axes) * basis(limb.end - socket.root, limb.bend);
  };
  const auto on_lower_bone = [&](const LimbPosture& limb, const Socket& socket) {
    return transpose(lower_bone_axes(socket.root, limb, bone_length)) * limb.axes;
  };
  const Mat3 first = plane(from, sockets[0]), second = plane(to, sockets[1]);
  const Vec3 along = turned_toward(first.a, second.a, share);
  const double twist = signed_angle(swing(first.a, second.a) * first.b, second.b, second.a);
  const double reach = std::lerp(distance(from.end, sockets[0].root), distance(to.end, sockets[1].root), share);
  LimbPosture limb{sockets[2].root + sockets[2].axes * along * reach,
                   sockets[2].axes * (rotation(along, twist * share) * (swing(first.a, along) * first.b))};
  limb.axes = lower_bone_axes(sockets[2].root, limb, bone_length) *
              slerp(on_lower_bone(from, sockets[0]), on_lower_bone(to, sockets[1]), share);
  limb.curl_radians = std::lerp(from.curl_radians, to.curl_radians, share);
  return limb;
}

}  // namespace

void move_by(Posture& posture, Vec3 offset) {
  each_part([&](Vec3& point) { point += offset; }, [](Vec3&) {}, [](Mat3&) {}, posture);
}

Posture turned(Posture posture, const Mat3& turn) {
  const auto apply = [&](auto& part) { part = turn * part; };
  each_part(apply, apply, apply, posture);
  return posture;
}

Posture mirrored(Posture posture) {
  const auto reflect = [](Vec3& v) { v = across_the_middle(v); };
  each_part(
      reflect, reflect,
      [](Mat3& axes) {
        axes = {across_the_middle(axes.a), across_the_middle(axes.b), -across_the_middle(axes.c)};
      },
      posture);
  std::swap(posture.clavicles[0], posture.clavicles[1]);
  std::swap(posture.arms[0], posture.arms[1]);
  std::swap(posture.legs[0], posture.legs[1]);
  return posture;
}

Posture interpolate(const Posture& from, const Posture& to, double share) {
  if (share < 1e-9 || share > 1 - 1e-9) return share < 0.5 ? from : to;
  Posture result = from;
  each_part([&](Vec3& a, Vec3 b) { a = lerp(a, b, share); }, [&](Vec3& a, Vec3 b) { a = unit(lerp(a, b, share), a); },
            [&](Mat3& a, const Mat3& b) { a = slerp(a, b, share); }, result, to);
  for (const int s : rig::sides) {
    result.arms[s].curl_radians = std::lerp(from.arms[s].curl_radians, to.arms[s].curl_radians, share);
    result.legs[s].curl_radians = std::lerp(from.legs[s].curl_radians, to.legs[s].curl_radians, share);
  }
  return result;
}

Posture shifted(Posture posture, const Posture& from, const Posture& to, double share) {
  each_part([&](Vec3& own, Vec3 a, Vec3 b) { own += (b - a) * share; },
            [&](Vec3& own, Vec3 a, Vec3 b) { own = slerp(Mat3{}, swing(a, b), share) * own; },
            [&](Mat3& own, const Mat3& a, const Mat3& b) { own = slerp(Mat3{}, b * transpose(a), share) * own; },
            posture, from, to);
  for (const int s : rig::sides) {
    posture.arms[s].curl_radians += (to.arms[s].curl_radians - from.arms[s].curl_radians) * share;
    posture.legs[s].curl_radians += (to.legs[s].curl_radians - from.legs[s].curl_radians) * share;
  }
  return posture;
}

Posture blend(const Posture& from, const Posture& to, double share, double turn_radians) {
  Posture result{lerp(from.pivot, to.pivot, share), slerp_turning(from.pelvis, to.pelvis, share, turn_radians)};
  const auto hang = [&](Mat3 Posture::*part, Mat3 Posture::*parent) {
    result.*part =
        result.*parent * slerp(transpose(from.*parent) * from.*part, transpose(to.*parent) * to.*part, share);
  };
  hang(&Posture::stomach, &Posture::pelvis);
  hang(&Posture::chest, &Posture::stomach);
  hang(&Posture::head, &Posture::chest);
  const auto on_chest = [&](Vec3 a, Vec3 b) {
    return result.chest * turned_toward(in_axes(from.chest, a), in_axes(to.chest, b), share);
  };
  result.neck = on_chest(from.neck, to.neck);
  for (const int s : rig::sides) {
    result.clavicles[s] = on_chest(from.clavicles[s], to.clavicles[s]);
    const auto shoulder = [&](const Posture& of) { return Socket{shoulder_of(of, s), of.chest}; };
    const auto hip = [&](const Posture& of) { return Socket{hip_of(of, s), of.pelvis}; };
    result.arms[s] =
        blend_limb(from.arms[s], to.arms[s], {shoulder(from), shoulder(to), shoulder(result)}, arm_bone_length, share);
    result.legs[s] = blend_limb(from.legs[s], to.legs[s], {hip(from), hip(to), hip(result)}, leg_bone_length, share);
  }
  return result;
}

}  // namespace charpipe::motion
