#include "charpipe/base/text.hpp"
#include "charpipe/source/write.hpp"

namespace charpipe::source {
namespace {

std::string numbers(Vec3 v) {
  return fmt::format("{} {} {}", format_number(v.x, 4), format_number(v.y, 4), format_number(v.z, 4));
}

void write_joint(const std::vector<Node>& nodes, int index, const std::string& indent, std::string& text) {
  const Node& node = nodes[index];
  const std::string heading = !node.is_joint ? "End Site" : (index == 0 ? "ROOT " : "JOINT ") + node.name;
  text += fmt::format("{0}{1}\n{0}{{\n{0}\tOFFSET {2}\n", indent, heading,
                      numbers(index == 0 ? Vec3{} : node.local.origin));
  if (node.is_joint) {
    text += fmt::format("{}\tCHANNELS {} Zrotation Xrotation Yrotation\n", indent,
                        index == 0 ? "6 Xposition Yposition Zposition" : "3");
  }
  for (int child = index + 1; child < size_of(nodes); ++child) {
    if (nodes[child].parent == index) write_joint(nodes, child, indent + "\t", text);
  }
  text += indent + "}\n";
}

/// Of the angles that give the same turn, those nearest the last frame's, so that curves do not jump.
Vec3 continuing(Vec3 angles, Vec3 before) {
  const auto wound = [&](Vec3 choice) {
    for (int axis = 0; axis < 3; ++axis) choice[axis] = before[axis] + std::remainder(choice[axis] - before[axis], 360);
    return choice;
  };
  const Vec3 one = wound(angles), other = wound({angles.x + 180, 180 - angles.y, angles.z + 180});
  return distance(one, before) <= distance(other, before) ? one : other;
}

}  // namespace

Vec3 euler_degrees(const Mat3& turn, std::string_view order) {
  const int i = order[0] - 'X', j = order[1] - 'X', k = order[2] - 'X';
  const double sign = (j - i + 3) % 3 == 1 ? 1 : -1;
  const auto at = [&](int row, int column) { return std::array{turn.a, turn.b, turn.c}[column][row]; };
  const double middle = degrees(std::asin(std::clamp(sign * at(i, k), -1.0, 1.0)));
  // At a right angle the outer two axes coincide, and the first takes the whole turn.
  if (std::abs(at(i, k)) > 1 - 1e-12) return {degrees(std::atan2(sign * at(k, j), at(j, j))), middle, 0};
  return {degrees(std::atan2(-sign * at(j, k), at(k, k))), middle, degrees(std::atan2(-sign * at(i, j), at(i, i)))};
}

std::string write_bvh(const std::vector<Node>& nodes, const std::vector<std::vector<Affine>>& frames,
                      double frames_per_second) {
  std::string text = "HIERARCHY\n";
  write_joint(nodes, 0, "", text);
  text += fmt::format("MOTION\nFrames: {}\nFrame Time: {:.8f}\n", frames.size(), 1 / frames_per_second);
  std::vector<Vec3> angles(nodes.size());
  for (const std::vector<Affine>& world : frames) {
    text += numbers(world[0].origin);
    for (int i = 0; i < size_of(nodes); ++i) {
      if (!nodes[i].is_joint) continue;
      const Mat3 local = i == 0 ? world[0].axes : transpose(world[nodes[i].parent].axes) * world[i].axes;
      text += " " + numbers(angles[i] = continuing(euler_degrees(local, "ZXY"), angles[i]));
    }
    text += "\n";
  }
  return text;
}

}  // namespace charpipe::source
