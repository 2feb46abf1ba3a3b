#include "charpipe/fit/skin_mesh.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::fit {
namespace {

Vec3 rounded_point(Vec3 v, int decimals) {
  return {rounded(v.x, decimals), rounded(v.y, decimals), rounded(v.z, decimals)};
}

rig::Influence to_influence(const std::array<int, rig::point::count>& landmarks, const Binding& binding,
                            const Region& region, Vec3 position, double weight) {
  const Affine& frame = binding.frame_of(region);
  const Vec3 local = rounded_point(in_axes(frame.axes, position - frame.origin), 3);
  const auto limited = [](double value) {
    return std::clamp(value, -rig::largest_local_coordinate, rig::largest_local_coordinate);
  };
  return {.start = landmarks[rig::segments[region.segment].start],
          .end = landmarks[rig::segments[region.segment].end],
          .weight = rounded(weight, 4),
          .local = {limited(local.x), limited(local.y), limited(local.z)},
          .segment = region.segment,
          .spring = region.spring,
          .curl_level = region.curl_level,
          .pivots = region.pivots};
}

}  // namespace

int SkinMesh::add_vertex(Vec3 position, anatomy::Shares weights, int surface) {
  positions.push_back(position);
  shares.push_back(std::move(weights));
  surfaces.push_back(surface);
  return vertex_count() - 1;
}

void compact(SkinMesh& mesh) {
  // Repeats are found in either winding. Chaining faces by two corners keeps the chains short around a fan's hub.
  std::vector<int> latest(2 * mesh.positions.size(), -1), earlier, renumbered(mesh.positions.size(), -1);
  std::vector<source::Face> sorted_faces;
  SkinMesh kept;
  sorted_faces.reserve(mesh.faces.size());
  kept.faces.reserve(mesh.faces.size());
  for (source::Face face : mesh.faces) {
    source::Face sorted = face;
    std::sort(sorted.begin(), sorted.end());
    int& chain = latest[(3 * sorted[0] + sorted[2]) / 2];
    int same = chain;
    while (same >= 0 && sorted_faces[same] != sorted) same = earlier[same];
    if (same >= 0 || sorted[0] == sorted[1] || sorted[1] == sorted[2]) continue;
    earlier.push_back(chain);
    chain = size_of(sorted_faces);
    sorted_faces.push_back(sorted);
    for (int& corner : face) {
      if (renumbered[corner] < 0)
        renumbered[corner] =
            kept.add_vertex(mesh.positions[corner], std::move(mesh.shares[corner]), mesh.surfaces[corner]);
      corner = renumbered[corner];
    }
    kept.faces.push_back(face);
  }
  mesh = std::move(kept);
}

const Affine& Binding::frame_of(const Region& region) const {
  return (region.spring >= 0 ? rest.springs[region.spring].source_frame : rest.source_frames[region.segment]).value();
}

rig::Model to_bare_model(const rig::Model& body, const SkinMesh& mesh, const Binding& binding) {
  rig::Model model = body;
  const auto landmarks = body.landmarks();
  rig::Document& document = model.begin_document("skin");
  document.proportions = binding.proportions;
  document.rest = binding.rest;
  model.nodes.resize(body.nodes.size() + mesh.positions.size(), {"", rig::Node::Kind::skinned});
  parallel_batches(mesh.vertex_count(), [&](int vertex) {
    anatomy::Shares shares = mesh.shares[vertex];
    anatomy::normalize(shares, 0, rig::most_influences);
    // The game takes the rest position and the quaternions' signs from the first influence, so the main one leads.
    std::sort(shares.begin(), shares.end(), [](const anatomy::Share& a, const anatomy::Share& b) {
      return a.weight != b.weight ? a.weight > b.weight : a.index < b.index;
    });
    std::vector<rig::Influence>& influences = model.nodes[body.nodes.size() + vertex].influences;
    influences.reserve(shares.size());
    double total = 0;
    for (const anatomy::Share& share : shares) {
      influences.push_back(
          to_influence(landmarks, binding, binding.regions[share.index], mesh.positions[vertex], share.weight));
      total += influences.back().weight;
    }
    influences[0].weight = rounded(influences[0].weight + 1 - total, 4);
  });
  return model;
}

rig::Model to_model(const rig::Model& body, const SkinMesh& mesh, const Binding& binding,
                    const std::vector<anatomy::SurfaceClass>& classes) {
  rig::Model model = to_bare_model(body, mesh, binding);
  std::vector<rig::Node> nameless(std::make_move_iterator(model.nodes.begin() + size_of(body.nodes)),
                                  std::make_move_iterator(model.nodes.end()));
  model.nodes.resize(body.nodes.size());
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    nameless[vertex].name =
        fmt::format("{}{}", anatomy::node_prefixes[static_cast<int>(classes[mesh.surfaces[vertex]])], vertex);
    model.add_node(std::move(nameless[vertex]));
  }
  rig::Document& document = model.documents.back();
  document.triangles.reserve(mesh.faces.size());
  for (const source::Face& face : mesh.faces) {
    const int first = document.first_node;
    document.triangles.push_back(
        {fmt::format("T{}", document.triangles.size()), {first + face[0], first + face[1], first + face[2]}});
  }
  return model;
}

}  // namespace charpipe::fit
