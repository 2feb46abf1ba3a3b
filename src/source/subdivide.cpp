#include "charpipe/source/subdivide.hpp"

namespace charpipe::source {

void split_edges(std::vector<Face>& faces, const std::function<double(int, int)>& excess,
                 const std::function<int(int, int)>& middle_of, int most_splits) {
  const int most_faces = size_of(faces) + most_splits;
  std::map<std::pair<int, int>, int> middles;
  for (std::size_t i = 0; i < faces.size() && size_of(faces) < most_faces;) {
    Face face = faces[i];
    const std::array spans{excess(face[0], face[1]), excess(face[1], face[2]), excess(face[2], face[0])};
    const auto widest = std::max_element(spans.begin(), spans.end());
    if (!(*widest > 0)) {
      ++i;
      continue;
    }
    std::rotate(face.begin(), face.begin() + (widest - spans.begin()), face.end());
    const auto [middle, is_new] = middles.try_emplace(std::minmax(face[0], face[1]), 0);
    if (is_new) middle->second = middle_of(face[0], face[1]);
    faces[i] = {face[0], middle->second, face[2]};
    faces.push_back({middle->second, face[1], face[2]});
  }
}

void subdivide(Mesh& mesh, const std::function<double(int, int)>& excess, const std::function<void(int, int)>& added,
               int most_splits) {
  const auto middle_of = [&](int a, int b) {
    if (!mesh.joints.empty()) {
      std::map<int, float> sums;
      for (const int end : {a, b}) {
        for (const Weight& weight : mesh.weights_of(end)) sums[weight.joint] += weight.value / 2;
      }
      for (const auto& [joint, value] : sums) mesh.weights.push_back({joint, value});
      mesh.weight_starts.push_back(size_of(mesh.weights));
    }
    for (Attribute& attribute : mesh.attributes) {
      for (int i = 0; i < attribute.width; ++i)
        attribute.values.push_back(
            (attribute.values[a * attribute.width + i] + attribute.values[b * attribute.width + i]) / 2);
    }
    mesh.positions.push_back(midpoint(mesh.positions[a], mesh.positions[b]));
    added(a, b);
    return size_of(mesh.positions) - 1;
  };
  split_edges(mesh.faces, excess, middle_of, most_splits);
}

}  // namespace charpipe::source
