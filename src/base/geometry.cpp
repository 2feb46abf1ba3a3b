#include "charpipe/base/geometry.hpp"

namespace charpipe {

double signed_angle(Vec3 from, Vec3 to, Vec3 axis) {
  const Vec3 a = reject(from, axis), b = reject(to, axis);
  return std::atan2(dot(axis, cross(a, b)), dot(a, b));
}

Vec3 perpendicular(Vec3 direction) {
  return unit(std::abs(direction.z) < 0.9 ? Vec3{direction.y, -direction.x, 0} : Vec3{0, direction.z, -direction.y});
}

Vec3 nearest_on_segment(Vec3 point, Vec3 start, Vec3 end) {
  const Vec3 span = end - start;
  const double length_squared = dot(span, span);
  if (length_squared == 0) return start;
  return start + span * std::clamp(dot(point - start, span) / length_squared, 0.0, 1.0);
}

Mat3 inverse(const Mat3& m) {
  return transpose({cross(m.b, m.c), cross(m.c, m.a), cross(m.a, m.b)}) * (1 / determinant(m));
}

Mat3 rotation(Vec3 axis, double angle_radians) {
  const double cosine = std::cos(angle_radians), sine = std::sin(angle_radians);
  const auto turn = [&](Vec3 v) { return v * cosine + cross(axis, v) * sine + axis * (dot(axis, v) * (1 - cosine)); };
  return {turn(x_axis), turn(y_axis), turn(z_axis)};
}

Mat3 swing(Vec3 from, Vec3 to) {
  const Vec3 normal = cross(from, to);
  const double sine = length(normal), cosine = std::clamp(dot(from, to), -1.0, 1.0);
  if (sine >= epsilon) return rotation(normal / sine, std::atan2(sine, cosine));
  return cosine > 0 ? Mat3{} : rotation(perpendicular(from), pi);
}

Mat3 basis(Vec3 main, Vec3 secondary) {
  const Vec3 a = unit(main, y_axis);
  const Vec3 b = unit(reject(secondary, a), perpendicular(a));
  return {a, b, cross(a, b)};
}

Quat normalized(Quat q) {
  const double size = std::sqrt(dot(q, q));
  return size > 0 ? q * (1 / size) : Quat{};
}

Quat to_quat(const Mat3& m) {
  const auto scaled = [](double rho, Quat q) { return q * (0.5 / std::sqrt(rho)); };
  if (m.a.x + m.b.y + m.c.z > 0) {
    const double rho = 1 + m.a.x + m.b.y + m.c.z;
    return scaled(rho, {rho, {m.b.z - m.c.y, m.c.x - m.a.z, m.a.y - m.b.x}});
  }
  if (m.a.x > m.b.y && m.a.x > m.c.z) {
    const double rho = 1 + m.a.x - m.b.y - m.c.z;
    return scaled(rho, {m.b.z - m.c.y, {rho, m.b.x + m.a.y, m.c.x + m.a.z}});
  }
  if (m.b.y > m.c.z) {
    const double rho = 1 - m.a.x + m.b.y - m.c.z;
    return scaled(rho, {m.c.x - m.a.z, {m.b.x + m.a.y, rho, m.c.y + m.b.z}});
  }
  const double rho = 1 - m.a.x - m.b.y + m.c.z;
  return scaled(rho, {m.a.y - m.b.x, {m.c.x + m.a.z, m.c.y + m.b.z, rho}});
}

Mat3 to_matrix(Quat unit_quat) {
  const auto turn = [&](Vec3 p) { return p + 2 * cross(unit_quat.v, cross(unit_quat.v, p) + p * unit_quat.w); };
  return {turn(x_axis), turn(y_axis), turn(z_axis)};
}

Quat slerp(Quat from, Quat to, double t) {
  if (dot(from, to) < 0) to = to * -1;
  const double angle = std::acos(std::min(1.0, dot(from, to)));
  if (angle < 1e-4) return normalized(from * (1 - t) + to * t);
  return normalized(from * std::sin((1 - t) * angle) + to * std::sin(t * angle));
}

Mat3 slerp(const Mat3& from, const Mat3& to, double t) { return to_matrix(slerp(to_quat(from), to_quat(to), t)); }

Affine inverse(const Affine& t) {
  const Mat3 axes = inverse(t.axes);
  return {axes, -(axes * t.origin)};
}

bool is_finite(const Affine& t) {
  return is_finite(t.axes.a) && is_finite(t.axes.b) && is_finite(t.axes.c) && is_finite(t.origin);
}

}  // namespace charpipe
