#include "weapon_shape.hpp"

#include "charpipe/base/linear_algebra.hpp"

namespace charpipe::gear {
namespace {

constexpr int slice_count = 50, point_count = 20000;

double width_of(const Box& slice) { return std::max(slice.size().y, slice.size().z); }

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

template <class Measure>
double typical(const Profile& profile, double from_x, double to_x, const Measure& measure, double share = 0.5) {
  std::vector<double> values;
  for (int i = std::max(0, static_cast<int>(from_x * slice_count));
       i < std::min<double>(to_x * slice_count, slice_count); ++i) {
    if (!profile[i].empty()) values.push_back(measure(profile[i]));
  }
  return quantile(values, share);
}

/// Width over thickness: 1 for a handle, and several for a blade.
double flatness_of(const Box& slice) {
  return width_of(slice) / std::max(1e-3, std::min(slice.size().y, slice.size().z));
}

class Measured {
 public:
  explicit Measured(const Prop& prop) : points_(prop.surface_points(point_count)) {
    const PrincipalAxes found = principal_axes(points_);
    move(Affine{transpose(basis(found.axes.a, found.axes.b))} * Affine{{}, -found.center});
  }

  /// Whatever the change, the points then run from X = 0 to 1.
  void move(Affine change) {
    Box box;
    for (const Vec3 point : points_) box.add(change * point);
    change = Affine{Mat3{} * (1 / box.size().x)} * Affine{{}, {-box.low.x}} * change;
    for (Vec3& point : points_) point = change * point;
    to_shaft = change * to_shaft;
    profile = profile_of(points_, 0, 1, slice_count);
  }

  /// Lays the X axis through the middles of the narrow slices between two shares of the length.
  void straighten(double from_x, double to_x) {
    const double narrow = 1.35 * typical(profile, from_x, to_x, width_of, 0.4);
    std::vector<Vec3> middles;
    for (const Box& slice : profile) {
      if (!slice.empty() && width_of(slice) <= narrow && slice.center().x >= from_x && slice.center().x <= to_x)
        middles.push_back(slice.center());
    }
    if (middles.size() < 4) return;
    const PrincipalAxes line = principal_axes(middles);
    move(Affine{swing(line.axes.a * std::copysign(1.0, line.axes.a.x), x_axis)} * Affine{{}, -line.center});
  }

  /// Turns it about X until it is broadest in Y.
  void lay_flat() {
    double yy_less_zz = 0, yz = 0;
    for (const Vec3 point : points_) {
      yy_less_zz += square(point.y) - square(point.z);
      yz += point.y * point.z;
    }
    move({rotation(x_axis, -std::atan2(2 * yz, yy_less_zz) / 2)});
  }

  void reverse() { move({rotation(y_axis, pi)}); }

  /// The part of a head that stands out farthest from the shaft.
  Box outer_part(double from_x, double beyond_y) const {
    Box box;
    for (const Vec3 point : points_) {
      if (point.x > from_x && point.y > beyond_y) box.add(point);
    }
    return box;
  }

  Affine to_shaft;
  Profile profile;

 private:
  std::vector<Vec3> points_;
};

/// Where a handle at X = 0 ends in a guard or a blade, if it does: the handle is narrow, and all beyond is flatter.
std::optional<double> guard_of(const Profile& profile) {
  constexpr double shortest_handle = 0.08, longest_handle = 0.5, least_widening = 1.45;
  for (int i = static_cast<int>(shortest_handle * slice_count); i < longest_handle * slice_count; ++i) {
    const double x = static_cast<double>(i) / slice_count, handle = typical(profile, 0.4 * x, x, width_of, 0.4);
    if (width_of(profile[i]) < least_widening * handle) continue;
    const double blade_from = std::lerp(x, 1, 0.25), blade_to = std::lerp(x, 1, 0.8);
    const double flatness = typical(profile, blade_from, blade_to, flatness_of, 0.25);
    if (flatness > 1.3 * typical(profile, 0.4 * x, x, flatness_of) &&
        typical(profile, blade_from, blade_to, width_of, 0.25) > 0.75 * handle)
      return x;
    // A toy's blade may be no flatter than its handle, but a thin bar still crosses between them.
    constexpr double thickest_bar = 0.1;
    const bool is_a_bar =
        width_of(profile[i]) > least_widening * typical(profile, x + thickest_bar, 1, width_of, 0.3) &&
        typical(profile, x + thickest_bar, 1, width_of, 1) < width_of(profile[i]);
    if (is_a_bar && typical(profile, blade_from, blade_to, width_of) > 0.75 * handle) return x;
  }
  return std::nullopt;
}

/// How much the last third is like a head or a blade rather than a butt: broad and flat.
double headedness(const Profile& profile, double from_x, double to_x) {
  return std::log(std::max(1e-3, typical(profile, from_x, to_x, width_of, 0.8))) +
         0.5 * std::log(std::max(1.0, typical(profile, from_x, to_x, flatness_of, 0.7)));
}

WeaponShape::Form form_of_head(const Measured& measured, double shaft_width) {
  const Profile& profile = measured.profile;
  constexpr double head_from = 0.6, scythe_reach = 0.3, broad_head = 0.13;
  Box head;
  for (const Box& slice : std::span(profile).subspan(static_cast<int>(head_from * slice_count))) head.add(slice);
  // An edge is long and thin where a hammer has a face.
  const Vec3 outer = measured.outer_part(head_from, 0.6 * head.high.y).size();
  const bool is_flat = std::max(outer.x, outer.y) > 2.5 * outer.z;
  if (head.high.y > scythe_reach && -head.low.y < 0.5 * head.high.y && is_flat) return WeaponShape::Form::scythe;
  if (head.size().y > broad_head && head.size().y > 2.2 * shaft_width)
    return is_flat ? WeaponShape::Form::axe : WeaponShape::Form::hammer;
  return typical(profile, 0.82, 0.97, flatness_of) > 1.8 ? WeaponShape::Form::spear : WeaponShape::Form::pole;
}

}  // namespace

Profile profile_of(const std::vector<Vec3>& points, double low_x, double high_x, int slices) {
  Profile profile(slices);
  for (const Vec3 point : points)
    profile[static_cast<int>(std::clamp((point.x - low_x) / (high_x - low_x) * slices, 0.0, slices - 1.0))].add(point);
  return profile;
}

WeaponShape weapon_shape(const Prop& prop, bool flip) {
  // Ends that differ by less than this in headedness are alike, as a staff's are.
  constexpr double alike_ends = 0.08, clear_ends = 0.25, widest_shaft = 0.2;
  Measured measured(prop);
  for (int round = 0; round < 3; ++round) measured.straighten(0, 1);
  measured.lay_flat();
  const std::optional<double> low_guard = guard_of(measured.profile);
  const double lead = headedness(measured.profile, 0.66, 1) - headedness(measured.profile, 0, 0.34);
  measured.reverse();
  const std::optional<double> high_guard = guard_of(measured.profile);
  const bool tip_was_high = low_guard.has_value() != high_guard.has_value() ? low_guard.has_value() : lead >= 0;
  if (tip_was_high != flip) measured.reverse();

  WeaponShape shape;
  const std::optional<double> guard = tip_was_high != flip ? low_guard : high_guard;
  if (!guard) measured.straighten(0, 0.65);
  // A head stands out on the side of its edge, and a curved blade bends away from it.
  const auto middle_y = [](const Box& slice) { return slice.center().y; };
  const double bulge =
      guard ? typical(measured.profile, 0.5, 0.7, middle_y) - typical(measured.profile, 0.92, 1, middle_y)
            : typical(measured.profile, 0.6, 1, middle_y, 0) + typical(measured.profile, 0.6, 1, middle_y, 1);
  if (bulge < 0) measured.move({rotation(x_axis, pi)});
  const double handle_end = guard.value_or(0.6);
  const auto middle_z = [](const Box& slice) { return slice.center().z; };
  measured.move({{},
                 {0, -typical(measured.profile, 0.3 * handle_end, handle_end, middle_y),
                  -typical(measured.profile, 0.3 * handle_end, handle_end, middle_z)}});
  shape.to_shaft = measured.to_shaft;
  shape.guard_x = guard.value_or(0);
  shape.shaft_width = typical(measured.profile, 0.3 * handle_end, handle_end, width_of, 0.4);
  shape.form = guard ? WeaponShape::Form::blade : form_of_head(measured, shape.shaft_width);
  if (shape.shaft_width > widest_shaft) {
    shape.doubt = "it has no handle or shaft, so it may not be a weapon";
  } else if (!low_guard && !high_guard && std::abs(lead) > alike_ends && std::abs(lead) < clear_ends && !flip) {
    shape.doubt = "its two ends are much alike, so it may be the wrong way round";
  }
  return shape;
}

}  // namespace charpipe::gear
