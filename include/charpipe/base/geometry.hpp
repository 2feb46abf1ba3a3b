// Small fixed-size geometry in double precision. Nearly every file includes this, so it stays free of heavy
// templates; decompositions are in base/linear_algebra.hpp.
#pragma once

#include <algorithm>
#include <cmath>

namespace charpipe {

/// Lengths at or below this count as zero, as in the game.
inline constexpr double epsilon = 1e-6;
inline constexpr double pi = 3.14159265358979323846;
constexpr double radians(double angle_degrees) { return angle_degrees * (pi / 180); }
constexpr double degrees(double angle_radians) { return angle_radians * (180 / pi); }
constexpr double square(double value) { return value * value; }

/// Eases from 0 at `from` to 1 at `to`.
inline double smoothstep(double from, double to, double value) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

/// A container's size as an int, the index type throughout.
template <class Container>
constexpr int size_of(const Container& container) {
  return static_cast<int>(container.size());
}

struct Vec3 {
  double x = 0, y = 0, z = 0;
  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

inline constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }
constexpr Vec3 operator*(double k, Vec3 a) { return a * k; }
constexpr Vec3 operator/(Vec3 a, double k) { return {a.x / k, a.y / k, a.z / k}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
constexpr Vec3 lerp(Vec3 a, Vec3 b, double t) { return a + (b - a) * t; }
constexpr Vec3 midpoint(Vec3 a, Vec3 b) { return (a + b) * 0.5; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline double distance(Vec3 a, Vec3 b) { return length(a - b); }
inline bool is_finite(Vec3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }
inline double largest_magnitude(Vec3 a) { return std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)}); }

/// The direction of `a`, or `fallback` when it is too short to have one.
inline Vec3 unit(Vec3 a, Vec3 fallback = {}) {
  const double size = length(a);
  return size > epsilon ? a / size : fallback;
}
/// The part of `a` perpendicular to the unit vector `normal`.
constexpr Vec3 reject(Vec3 a, Vec3 normal) { return a - normal * dot(a, normal); }
inline double angle_between(Vec3 a, Vec3 b) { return std::atan2(length(cross(a, b)), dot(a, b)); }
/// The turn about the unit `axis` that carries `from` toward `to`, in (-pi, pi].
double signed_angle(Vec3 from, Vec3 to, Vec3 axis);
/// The game's fixed choice of a perpendicular.
Vec3 perpendicular(Vec3 direction);
Vec3 nearest_on_segment(Vec3 point, Vec3 start, Vec3 end);

/// Columns a, b, c.
struct Mat3 {
  Vec3 a = x_axis, b = y_axis, c = z_axis;
};

constexpr Vec3 operator*(const Mat3& m, Vec3 v) { return m.a * v.x + m.b * v.y + m.c * v.z; }
constexpr Mat3 operator*(const Mat3& m, const Mat3& n) { return {m * n.a, m * n.b, m * n.c}; }
constexpr Mat3 operator*(const Mat3& m, double k) { return {m.a * k, m.b * k, m.c * k}; }
constexpr Mat3 transpose(const Mat3& m) {
  return {{m.a.x, m.b.x, m.c.x}, {m.a.y, m.b.y, m.c.y}, {m.a.z, m.b.z, m.c.z}};
}
/// The components of `v` along the columns of `axes`.
constexpr Vec3 in_axes(const Mat3& axes, Vec3 v) { return {dot(axes.a, v), dot(axes.b, v), dot(axes.c, v)}; }
constexpr double determinant(const Mat3& m) { return dot(m.a, cross(m.b, m.c)); }
/// Not finite for a singular matrix.
Mat3 inverse(const Mat3& m);
/// The axis is used as given, not normalised.
Mat3 rotation(Vec3 axis, double angle_radians);
/// The smallest rotation carrying one unit vector to another.
Mat3 swing(Vec3 from, Vec3 to);
/// Right-handed axes: the first along `main`, the second toward `secondary`.
Mat3 basis(Vec3 main, Vec3 secondary);

struct Quat {
  double w = 1;
  Vec3 v;
};

constexpr Quat operator*(Quat a, Quat b) {
  return {a.w * b.w - dot(a.v, b.v), b.v * a.w + a.v * b.w + cross(a.v, b.v)};
}
constexpr Quat operator*(Quat a, double k) { return {a.w * k, a.v * k}; }
constexpr Quat operator+(Quat a, Quat b) { return {a.w + b.w, a.v + b.v}; }
constexpr double dot(Quat a, Quat b) { return a.w * b.w + dot(a.v, b.v); }
Quat normalized(Quat q);
/// Not normalised afterwards: the game converts slightly skewed axes this way too.
Quat to_quat(const Mat3& m);
Mat3 to_matrix(Quat unit_quat);
/// Along the shorter arc.
Quat slerp(Quat from, Quat to, double t);
Mat3 slerp(const Mat3& from, const Mat3& to, double t);

/// A linear map, then a translation. As a frame: its axes and its origin.
struct Affine {
  Mat3 axes;
  Vec3 origin;
};

constexpr Vec3 operator*(const Affine& t, Vec3 point) { return t.origin + t.axes * point; }
constexpr Affine operator*(const Affine& t, const Affine& u) { return {t.axes * u.axes, t * u.origin}; }
Affine inverse(const Affine& t);
bool is_finite(const Affine& t);

struct Box {
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(Vec3 p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  void add(const Box& other) {
    if (other.empty()) return;
    add(other.low);
    add(other.high);
  }
  bool empty() const { return low.x > high.x; }
  Vec3 size() const { return empty() ? Vec3{} : high - low; }
  Vec3 center() const { return empty() ? Vec3{} : midpoint(low, high); }
  double diagonal() const { return length(size()); }
};

}  // namespace charpipe
