// Props made of boxes, as OBJ files.
#pragma once

#include "charpipe/base/geometry.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::test {

inline std::string obj_of(const std::vector<Box>& boxes, const Mat3& turn = {}) {
  constexpr int faces[6][4] = {{1, 3, 4, 2}, {5, 6, 8, 7}, {1, 2, 6, 5}, {3, 7, 8, 4}, {1, 5, 7, 3}, {2, 4, 8, 6}};
  std::string text;
  for (const Box& box : boxes) {
    for (const double z : {box.low.z, box.high.z}) {
      for (const double y : {box.low.y, box.high.y}) {
        for (const double x : {box.low.x, box.high.x}) {
          const Vec3 corner = turn * Vec3{x, y, z};
          text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
        }
      }
    }
    for (const auto& face : faces)
      text += fmt::format("f {} {} {} {}\n", face[0] - 9, face[1] - 9, face[2] - 9, face[3] - 9);
  }
  return text;
}

/// Both have their butt at the origin, and run up Y.
inline std::vector<Box> sword_boxes() {
  return {{{-0.015, 0, -0.015}, {0.015, 0.22, 0.015}},
          {{-0.1, 0.22, -0.015}, {0.1, 0.24, 0.015}},
          {{-0.025, 0.24, -0.004}, {0.025, 1, 0.004}}};
}
inline std::vector<Box> hammer_boxes() {
  return {{{-0.015, 0, -0.015}, {0.015, 0.9, 0.015}}, {{-0.14, 0.86, -0.06}, {0.14, 1, 0.06}}};
}

}  // namespace charpipe::test
