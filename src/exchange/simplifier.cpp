#include "simplifier.hpp"

#include <meshoptimizer.h>

#include <numeric>

#include "charpipe/base/text.hpp"

namespace charpipe::exchange {
namespace {

Vec3 vector_at(const source::Attribute& attribute, int vertex) {
  const float* value = &attribute.values[static_cast<std::size_t>(vertex) * 3];
  return {value[0], value[1], value[2]};
}

/// Orders vertices by all that must not be mixed up: place, weights, texture coordinates, colours and shapes.
class VertexOrder {
 public:
  explicit VertexOrder(const source::Mesh& mesh) : mesh_(mesh) {
    for (const source::Attribute& attribute : mesh.attributes) {
      if (!is_one_of(attribute.name, "NORMAL TANGENT")) attributes_.push_back(&attribute);
    }
  }

  bool operator()(int a, int b) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (mesh_.positions[a][axis] != mesh_.positions[b][axis])
        return mesh_.positions[a][axis] < mesh_.positions[b][axis];
    }
    for (const source::Attribute* attribute : attributes_) {
      const std::size_t width = attribute->width;
      const float *of_a = &attribute->values[a * width], *of_b = &attribute->values[b * width];
      if (const auto [x, y] = std::mismatch(of_a, of_a + width, of_b); x != of_a + width) return *x < *y;
    }
    const auto of_a = mesh_.weights_of(a), of_b = mesh_.weights_of(b);
    return std::lexicographical_compare(of_a.begin(), of_a.end(), of_b.begin(), of_b.end(),
                                        [](const source::Weight& x, const source::Weight& y) {
                                          return std::pair(x.joint, x.value) < std::pair(y.joint, y.value);
                                        });
  }

 private:
  const source::Mesh& mesh_;
  std::vector<const source::Attribute*> attributes_;
};

/// Posed, and partly morphed: a part that is flat at rest keeps the vertices that it needs to bend or to smile.
std::vector<Vec3> telling_positions(const source::Mesh& mesh, const std::vector<Affine>& node_to_world) {
  constexpr double morph_share = 0.3;
  std::vector<Vec3> farthest(mesh.positions.size());
  for (const source::Attribute& shape : mesh.attributes) {
    for (int vertex = 0; shape.name == "POSITION" && vertex < size_of(farthest); ++vertex) {
      if (const Vec3 offset = vector_at(shape, vertex); dot(offset, offset) > dot(farthest[vertex], farthest[vertex]))
        farthest[vertex] = offset;
    }
  }
  source::Mesh morphed{{}, mesh.node, -1, mesh.positions, {}, mesh.joints, mesh.weight_starts, mesh.weights};
  for (int vertex = 0; vertex < size_of(farthest); ++vertex)
    morphed.positions[vertex] += farthest[vertex] * morph_share;
  return source::posed_positions(morphed, node_to_world);
}

}  // namespace

Simplifier::Simplifier(std::vector<const source::Mesh*> meshes, const std::vector<Affine>& node_to_world)
    : meshes_(std::move(meshes)) {
  for (int index = 0; index < size_of(meshes_); ++index) {
    const source::Mesh& mesh = *meshes_[index];
    const std::vector<Vec3> posed = telling_positions(mesh, node_to_world);
    const VertexOrder before(mesh);
    std::vector<int> order(posed.size()), point_of(posed.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), std::cref(before));
    for (int i = 0; i < size_of(order); ++i) {
      if (i == 0 || before(order[i - 1], order[i])) {
        points_.push_back({index});
        for (int axis = 0; axis < 3; ++axis) places_.push_back(static_cast<float>(posed[order[i]][axis]));
      }
      points_.back().vertices.push_back(order[i]);
      point_of[order[i]] = size_of(points_) - 1;
    }
    for (const source::Face& face : mesh.faces) {
      for (const int corner : face) corners_.push_back(point_of[corner]);
    }
  }
}

/// At a hard edge, each corner takes the vertex whose normal suits the new face.
source::Face Simplifier::face_at(const unsigned* points) const {
  const source::Mesh& mesh = *meshes_[points_[points[0]].mesh];
  source::Face face{points_[points[0]].vertices[0], points_[points[1]].vertices[0], points_[points[2]].vertices[0]};
  const auto normals = std::find_if(mesh.attributes.begin(), mesh.attributes.end(), [](const source::Attribute& each) {
    return each.name == "NORMAL" && each.morph_target < 0;
  });
  if (normals == mesh.attributes.end()) return face;
  const Vec3 facing =
      cross(mesh.positions[face[1]] - mesh.positions[face[0]], mesh.positions[face[2]] - mesh.positions[face[0]]);
  for (int i = 0; i < 3; ++i) {
    face[i] = std::ranges::max(points_[points[i]].vertices, {},
                               [&](int vertex) { return dot(vector_at(*normals, vertex), facing); });
  }
  return face;
}

std::vector<std::vector<source::Face>> Simplifier::faces(int triangles, double error_share,
                                                         const std::vector<std::vector<bool>>& pinned) const {
  // meshoptimizer never moves a place where three vertices meet, and Debian's has no other way to lock one.
  std::vector<float> places = places_;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const Point& point = points_[i];
    if (std::ranges::none_of(point.vertices, [&](int vertex) { return pinned[point.mesh][vertex]; })) continue;
    for (int copy = 0; copy < 2; ++copy) places.insert(places.end(), &places_[3 * i], &places_[3 * i] + 3);
  }
  std::vector<unsigned> kept(corners_.size());
  kept.resize(meshopt_simplify(kept.data(), corners_.data(), corners_.size(), places.data(), places.size() / 3,
                               3 * sizeof(float), 3 * static_cast<std::size_t>(triangles),
                               static_cast<float>(error_share), 0, nullptr));
  std::vector<std::vector<source::Face>> faces(meshes_.size());
  for (std::size_t at = 0; at < kept.size(); at += 3) {
    const int mesh = points_[kept[at]].mesh;
    if (points_[kept[at + 1]].mesh == mesh && points_[kept[at + 2]].mesh == mesh)
      faces[mesh].push_back(face_at(&kept[at]));
  }
  return faces;
}

}  // namespace charpipe::exchange
