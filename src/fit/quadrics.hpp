// Weighted squared distances to sets of planes (Garland and Heckbert 1997).
#pragma once

#include <array>

#include "charpipe/base/geometry.hpp"

namespace charpipe::fit {

struct Quadric {
  double xx = 0, xy = 0, xz = 0, yy = 0, yz = 0, zz = 0;
  Vec3 linear;
  double constant = 0;

  static Quadric of_plane(Vec3 normal, Vec3 point, double weight) {
    const Vec3 scaled = normal * weight;
    const double offset = dot(normal, point);
    return {scaled.x * normal.x, scaled.x * normal.y, scaled.x * normal.z, scaled.y * normal.y,
            scaled.y * normal.z, scaled.z * normal.z, scaled * offset,     weight * offset * offset};
  }
  Quadric& operator+=(const Quadric& other) {
    return *this = {xx + other.xx, xy + other.xy, xz + other.xz,         yy + other.yy,
                    yz + other.yz, zz + other.zz, linear + other.linear, constant + other.constant};
  }
  Quadric& operator*=(double k) {
    return *this = {xx * k, xy * k, xz * k, yy * k, yz * k, zz * k, linear * k, constant * k};
  }
  double operator()(Vec3 point) const {
    return dot(point, Mat3{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}} * point - linear * 2) + constant;
  }
  /// The point of least error, held near `anchor` along directions that the planes leave free.
  Vec3 minimum_near(Vec3 anchor) const {
    const double hold = 1e-3 * (xx + yy + zz) + 1e-12;
    const Vec3 a{xx + hold, xy, xz}, b{xy, yy + hold, yz}, c{xz, yz, zz + hold}, target = linear + anchor * hold;
    const Vec3 across = cross(b, c);
    return Vec3{dot(across, target), dot(cross(c, a), target), dot(cross(a, b), target)} * (1 / dot(a, across));
  }
};

inline constexpr int bent_pose_count = 4;

/// A number for each bent pose. The compiler works on all four at once.
struct ByPose {
  std::array<float, bent_pose_count> of{};

  template <class Combine>
  ByPose with(const ByPose& other, Combine combine) const {
    ByPose result;
    for (int pose = 0; pose < bent_pose_count; ++pose) result.of[pose] = combine(of[pose], other.of[pose]);
    return result;
  }
  ByPose operator+(const ByPose& other) const {
    return with(other, [](float a, float b) { return a + b; });
  }
  ByPose operator-(const ByPose& other) const {
    return with(other, [](float a, float b) { return a - b; });
  }
  ByPose operator*(const ByPose& other) const {
    return with(other, [](float a, float b) { return a * b; });
  }
};

struct PosedVector {
  ByPose x, y, z;

  void set(int pose, Vec3 value) {
    x.of[pose] = static_cast<float>(value.x);
    y.of[pose] = static_cast<float>(value.y);
    z.of[pose] = static_cast<float>(value.z);
  }
  PosedVector operator+(const PosedVector& other) const { return {x + other.x, y + other.y, z + other.z}; }
  PosedVector operator-(const PosedVector& other) const { return {x - other.x, y - other.y, z - other.z}; }
  PosedVector operator*(double factor) const {
    const auto k = static_cast<float>(factor);
    const ByPose all{{k, k, k, k}};
    return {x * all, y * all, z * all};
  }
  ByPose dot(const PosedVector& other) const { return x * other.x + y * other.y + z * other.z; }
};

/// A vertex's quadric in each bent pose. It is kept about the vertex's own place, where single precision is enough.
struct PosedQuadric {
  PosedVector place;
  ByPose xx, xy, xz, yy, yz, zz;
  PosedVector linear;
  ByPose constant;

  /// For planes that all pass through the vertex.
  void set(int pose, Vec3 position, const Quadric& planes) {
    place.set(pose, position);
    for (const auto& [own, value] : {std::pair{&xx, planes.xx},
                                     {&xy, planes.xy},
                                     {&xz, planes.xz},
                                     {&yy, planes.yy},
                                     {&yz, planes.yz},
                                     {&zz, planes.zz}})
      own->of[pose] = static_cast<float>(value);
  }
  PosedVector slope_at(const PosedVector& offset) const {
    return PosedVector{offset.dot({xx, xy, xz}), offset.dot({xy, yy, yz}), offset.dot({xz, yz, zz})} - linear;
  }
  ByPose operator()(const PosedVector& point) const {
    const PosedVector offset = point - place;
    return offset.dot(slope_at(offset) - linear) + constant;
  }
  /// The sum of two, kept about another place.
  PosedQuadric joined(const PosedQuadric& other, const PosedVector& at) const {
    return {at,
            xx + other.xx,
            xy + other.xy,
            xz + other.xz,
            yy + other.yy,
            yz + other.yz,
            zz + other.zz,
            (slope_at(at - place) + other.slope_at(at - other.place)) * -1,
            (*this)(at) + other(at)};
  }
};

}  // namespace charpipe::fit
