#include "charpipe/source/subdivide.hpp"

namespace charpipe::source {

namespace {

/// Returns the new vertex, which is `share` of the way from `a` to `b`.
int add_between(Mesh& mesh, int a, int b, float share) {
  if (!mesh.joints.empty()) {
    std::map<int, float> sums;
    for (const Weight& weight : mesh.weights_of(a)) sums[weight.joint] += weight.value * (1 - share);
    for (const Weight& weight : mesh.weights_of(b)) sums[weight.joint] += weight.value * share;
    for (const auto& [joint, value] : sums) {
      if (value > 0) mesh.weights.push_back({joint, value});
    }
    mesh.weight_starts.push_back(size_of(mesh.weights));
  }
  for (Attribute& attribute : mesh.attributes) {
    for (int i = 0; i < attribute.width; ++i)
      attribute.values.push_back(attribute.values[a * attribute.width + i] * (1 - share) +
                                 attribute.values[b * attribute.width + i] * share);
  }
  mesh.positions.push_back(mesh.positions[a] * (1 - share) + mesh.positions[b] * share);
  return size_of(mesh.positions) - 1;
}

}  // namespace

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
    const int middle = add_between(mesh, a, b, 0.5F);
    added(a, b);
    return middle;
  };
  split_edges(mesh.faces, excess, middle_of, most_splits);
}

void keep_where_positive(Mesh& mesh, const std::vector<double>& values) {
  std::map<std::pair<int, int>, int> crossings;
  std::vector<Face> faces;
  for (const Face& face : mesh.faces) {
    std::vector<int> kept;
    for (int i = 0; i < 3; ++i) {
      const auto [a, b] = std::minmax(face[i], face[(i + 1) % 3]);
      if (values[face[i]] >= 0) kept.push_back(face[i]);
      if ((values[a] >= 0) == (values[b] >= 0)) continue;
      const auto [crossing, is_new] = crossings.try_emplace({a, b}, 0);
      if (is_new) crossing->second = add_between(mesh, a, b, static_cast<float>(values[a] / (values[a] - values[b])));
      kept.push_back(crossing->second);
    }
    for (std::size_t i = 2; i < kept.size(); ++i) faces.push_back({kept[0], kept[i - 1], kept[i]});
  }
  mesh = with_faces(mesh, std::move(faces));
}

Mesh with_faces(const Mesh& mesh, std::vector<Face> faces) {
  Mesh part{mesh.name,       mesh.node,        mesh.material,     {}, std::move(faces), mesh.joints, {0}, {},
            mesh.attributes, mesh.morph_names, mesh.morph_weights};
  for (Attribute& attribute : part.attributes) attribute.values.clear();
  std::vector<int> renumbered(mesh.positions.size(), -1);
  for (Face& face : part.faces) {
    for (int& corner : face) {
      if (renumbered[corner] < 0) {
        renumbered[corner] = size_of(part.positions);
        part.positions.push_back(mesh.positions[corner]);
        part.weights.insert(part.weights.end(), mesh.weights_of(corner).begin(), mesh.weights_of(corner).end());
        part.weight_starts.push_back(size_of(part.weights));
        for (std::size_t i = 0; i < mesh.attributes.size(); ++i) {
          const std::size_t width = mesh.attributes[i].width;
          std::copy_n(&mesh.attributes[i].values[corner * width], width, std::back_inserter(part.attributes[i].values));
        }
      }
      corner = renumbered[corner];
    }
  }
  return part;
}

}  // namespace charpipe::source
