// Parts are read in a space where Y is up and Z runs across the body, from its middle.
#include "charpipe/anatomy/parts.hpp"

#include "charpipe/anatomy/names.hpp"

namespace charpipe::anatomy {
namespace {

double volume_of(const Box& box) { return box.size().x * box.size().y * box.size().z; }

double gap_between(const Box& a, const Box& b) {
  Vec3 gap;
  for (int axis = 0; axis < 3; ++axis)
    gap[axis] = std::max({0.0, a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]});
  return length(gap);
}

class PartReader {
 public:
  PartReader(const std::vector<RigidPart>& parts, const Mat3& axes) : parts_(parts), axes_(axes), boxes_(parts.size()) {
    for (int i = 0; i < size_of(parts); ++i) {
      for (const Vec3 point : parts[i].points) boxes_[i].add(in_axes(axes, point));
      whole_.add(boxes_[i]);
    }
  }

  std::optional<PartFigure> read() {
    if (!find_feet()) return std::nullopt;
    for (Box& box : boxes_) box = {box.low - z_axis * middle_, box.high - z_axis * middle_};
    if (!find_trunk() || !find_limbs()) return std::nullopt;
    PartFigure figure{.role_of_part = std::vector<int>(parts_.size(), -1)};
    const int left_half = half_on_the_left(figure.is_facing_known);
    for (const int half : {0, 1}) {
      const int side = half == left_half ? rig::left : rig::right;
      place_limb(arms_[half], role::upper_arm[side], figure);
      place_limb(legs_[half], role::thigh[side], figure);
    }
    place_trunk_and_head(figure);
    // What is left, such as a hat or a sword, goes with the part that it touches.
    const std::vector<int> placed = figure.role_of_part;
    for (int i = 0; i < size_of(parts_); ++i) {
      double least = HUGE_VAL;
      for (int other = 0; other < size_of(parts_) && placed[i] < 0; ++other) {
        const double gap =
            gap_between(boxes_[i], boxes_[other]) + 0.1 * distance(boxes_[i].center(), boxes_[other].center());
        if (placed[other] < 0 || gap >= least) continue;
        least = gap;
        figure.role_of_part[i] = placed[other];
      }
    }
    return figure;
  }

 private:
  double height() const { return whole_.size().y; }
  /// -1 for a part on the middle line.
  int half_of(int part) const {
    const Box& box = boxes_[part];
    return std::abs(box.center().z) < 0.3 * box.size().z ? -1 : box.center().z > 0 ? 1 : 0;
  }
  bool are_alike(int a, int b) const {
    constexpr double tolerance_share_of_height = 0.08;
    const Vec3 apart = boxes_[a].center() - boxes_[b].center();
    return largest_magnitude(boxes_[a].size() - boxes_[b].size()) < 2 * tolerance_share_of_height * height() &&
           std::hypot(apart.x, apart.y) < tolerance_share_of_height * height();
  }
  bool has_twin(int part) const {
    for (int other = 0; other < size_of(parts_); ++other) {
      if (half_of(other) == 1 - half_of(part) && are_alike(part, other) &&
          std::abs(boxes_[part].center().z + boxes_[other].center().z) < 0.08 * height())
        return true;
    }
    return false;
  }

  /// The largest two alike, side by side on the floor, give the middle.
  bool find_feet() {
    double largest = 0;
    const auto stands = [&](int part) { return boxes_[part].low.y < whole_.low.y + 0.04 * height(); };
    for (int a = 0; a < size_of(parts_); ++a) {
      for (int b = 0; b < a && stands(a); ++b) {
        const double apart = std::abs(boxes_[a].center().z - boxes_[b].center().z);
        if (!stands(b) || !are_alike(a, b) || apart < 0.6 * boxes_[a].size().z || volume_of(boxes_[a]) <= largest)
          continue;
        largest = volume_of(boxes_[a]);
        middle_ = (boxes_[a].center().z + boxes_[b].center().z) / 2;
        feet_top_ = boxes_[a].high.y;
      }
    }
    return largest > 0;
  }

  /// The trunk starts with the lowest large part on the middle line that is clear of the floor. A cape is not large.
  bool find_trunk() {
    constexpr double shortest_legs_share = 0.08, least_share_of_largest = 0.08;
    double largest = 0;
    for (int i = 0; i < size_of(parts_); ++i) largest = std::max(largest, half_of(i) < 0 ? volume_of(boxes_[i]) : 0);
    for (int i = 0; i < size_of(parts_); ++i) {
      const Box& box = boxes_[i];
      if (half_of(i) >= 0 || volume_of(box) < least_share_of_largest * largest ||
          (parts_[i].is_prop && box.center().y < whole_.center().y) ||
          mentions(name_words(parts_[i].name), "cape cloak tail wing backpack"))
        continue;
      if (box.low.y < whole_.low.y + shortest_legs_share * height()) return false;
      central_.push_back(i);
    }
    std::stable_sort(central_.begin(), central_.end(),
                     [&](int a, int b) { return boxes_[a].center().y < boxes_[b].center().y; });
    return !central_.empty();
  }

  bool find_limbs() {
    constexpr double shortest_arm_share = 0.12, least_piece_share_of_height = 0.04;
    const Box& seat = boxes_[central_[0]];
    for (int i = 0; i < size_of(parts_); ++i) {
      const Box& box = boxes_[i];
      if (half_of(i) < 0 || !has_twin(i) || parts_[i].is_prop ||
          box.diagonal() < least_piece_share_of_height * height())
        continue;
      const double out = std::abs(box.center().z);
      const bool is_outside = std::all_of(central_.begin(), central_.end(), [&](int part) {
        return boxes_[part].low.y > box.center().y || out > 0.9 * boxes_[part].high.z;
      });
      const bool is_low = box.center().y < std::max(seat.low.y, feet_top_);
      if (is_low && (box.low.y < feet_top_ || out < 1.1 * seat.high.z)) {
        legs_[half_of(i)].push_back(i);
      } else if (is_outside) {
        arms_[half_of(i)].push_back(i);
      }
    }
    for (const int half : {0, 1}) {
      if (legs_[half].empty() || arms_[half].empty()) return false;
      keep_touching(arms_[half]);
      if (largest_magnitude(box_of(arms_[half]).size()) < shortest_arm_share * height()) return false;
    }
    return box_of(legs_[0]).high.y > seat.low.y - 0.1 * height();
  }

  Box box_of(const std::vector<int>& pieces) const {
    Box box;
    for (const int piece : pieces) box.add(boxes_[piece]);
    return box;
  }

  /// Ears and horns come in pairs too. An arm is the longest piece, and those that lead on from it.
  void keep_touching(std::vector<int>& pieces) const {
    std::stable_sort(pieces.begin(), pieces.end(),
                     [&](int a, int b) { return boxes_[a].diagonal() > boxes_[b].diagonal(); });
    std::vector<int> kept{pieces[0]};
    for (std::size_t next = 0; next < kept.size(); ++next) {
      for (const int piece : pieces) {
        if (std::count(kept.begin(), kept.end(), piece) == 0 &&
            gap_between(boxes_[piece], boxes_[kept[next]]) < 0.03 * height())
          kept.push_back(piece);
      }
    }
    pieces = std::move(kept);
  }

  /// By the parts' names, or else the way that the feet point, or else as files usually face.
  int half_on_the_left(bool& out_is_known) const {
    Strings names;
    for (const RigidPart& part : parts_) names.push_back(part.name);
    const BoneNames parsed = parse_bone_names(names);
    out_is_known = true;
    for (const int piece : {arms_[0][0], legs_[0][0]}) {
      if (parsed.bones[piece].side >= 0) return parsed.bones[piece].side == rig::left ? 0 : 1;
    }
    const double toes = box_of(legs_[0]).center().x - boxes_[central_[0]].center().x;
    out_is_known = std::abs(toes) > 0.02 * height();
    return (out_is_known ? toes : dot(axes_.a, z_axis - y_axis + x_axis * 0.5)) > 0 ? 0 : 1;
  }

  Vec3 to_file(Vec3 point) const { return axes_ * (point + z_axis * middle_); }

  void place_limb(std::vector<int> pieces, int root, PartFigure& figure) const {
    const Box whole = box_of(pieces);
    const bool is_level = role::is_arm(root) && whole.size().z > whole.size().y;
    const Vec3 along = is_level ? z_axis * std::copysign(1.0, whole.center().z) : -y_axis;
    const auto from = [&](const Box& box) { return std::min(dot(box.low, along), dot(box.high, along)); };
    const auto size = [&](const Box& box) { return std::abs(dot(box.size(), along)); };
    std::stable_sort(pieces.begin(), pieces.end(), [&](int a, int b) { return from(boxes_[a]) < from(boxes_[b]); });
    // A piece starts the next bone if it lies well along the limb: a forearm about half-way, a hand near the end.
    constexpr double middle_from_share = 0.28, end_from_share = 0.68;
    for (const int piece : pieces) {
      const Box& box = boxes_[piece];
      const double share = (from(box) - from(whole)) / size(whole);
      const int index = figure.role_of_part[piece] = root + (share >= end_from_share      ? 2
                                                             : share >= middle_from_share ? 1
                                                                                          : 0);
      if (figure.joints[index]) continue;
      // A limb that is held out at a slant starts at the corner of its box, so the joint is taken from its points.
      Box end;
      for (const Vec3 point : parts_[piece].points) {
        const Vec3 at = in_axes(axes_, point) - z_axis * middle_;
        if (dot(at, along) < from(box) + 0.3 * size(box)) end.add(at);
      }
      const double thickness = std::min({end.size().x, box.size().y, box.size().z});
      const double inset =
          index == root && role::is_arm(root) && !is_level ? std::min(thickness / 2, 0.2 * size(whole)) : 0;
      Vec3 joint = end.center() + along * (from(box) + inset - dot(end.center(), along));
      if (index == root + 2 && !role::is_arm(root)) joint.x = in_axes(axes_, figure.joints[root].value_or(Vec3{})).x;
      figure.joints[index] = to_file(joint);
      figure.names[index] = parts_[piece].name;
    }
  }

  /// The head is what is centred above the shoulders, unless that is all the trunk there is.
  void place_trunk_and_head(PartFigure& figure) const {
    const auto level_of = [&](int index) { return in_axes(axes_, figure.joints[index].value_or(Vec3{})).y; };
    const double shoulders = level_of(role::upper_arm[0]), hips = level_of(role::thigh[0]);
    const double depth = boxes_[central_[0]].center().x;
    double top = shoulders;
    figure.joints[role::pelvis] = to_file({depth, hips, 0});
    for (const int part : central_) {
      const Box& box = boxes_[part];
      const bool is_head =
          part != central_[0] && box.center().y > shoulders && box.low.y > lerp({0, hips}, {0, shoulders}, 0.7).y;
      const bool is_seat = part == central_[0] && box.high.y < (hips + shoulders) / 2 + 0.1 * (shoulders - hips);
      const int index = figure.role_of_part[part] = is_head ? role::head : is_seat ? role::pelvis : role::chest;
      if (!is_head) top = std::max(top, box.high.y);
      if (!figure.names[index].empty()) continue;
      figure.names[index] = parts_[part].name;
      if (is_head) figure.joints[index] = to_file({depth, std::max(box.low.y, shoulders + 0.02 * height()), 0});
    }
    if (!figure.joints[role::head]) figure.joints[role::head] = to_file({depth, top + 0.02 * height(), 0});
    figure.joints[role::chest] = to_file({depth, (hips + shoulders) / 2, 0});
  }

  const std::vector<RigidPart>& parts_;
  Mat3 axes_;
  std::vector<Box> boxes_;
  Box whole_;
  double middle_ = 0, feet_top_ = 0;
  std::vector<int> central_;
  std::array<std::vector<int>, 2> arms_, legs_;  // Toward -Z, then +Z.
};

}  // namespace

std::optional<PartFigure> find_part_figure(const std::vector<RigidPart>& parts) {
  constexpr int fewest_parts = 5, most_parts = 300;
  if (size_of(parts) < fewest_parts || size_of(parts) > most_parts) return std::nullopt;
  for (const auto& [up, across] : {std::pair{y_axis, x_axis}, {y_axis, z_axis}, {z_axis, x_axis}, {z_axis, y_axis}}) {
    if (auto figure = PartReader(parts, {cross(up, across), up, across}).read()) return figure;
  }
  return std::nullopt;
}

}  // namespace charpipe::anatomy
