#include <set>

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/point_grid.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "landmarks.hpp"
#include "names.hpp"

namespace charpipe::exchange {
namespace {

struct Vertex {
  Vec3 position;
  std::vector<int> named_points;  ///< Four, or none.
  const source::Mesh* mesh;
  int number;  ///< In that mesh.
  Attachment attachment;

  Place place() const { return {"", 0, fmt::format("mesh '{}', vertex {}", mesh->name, number)}; }
};

template <class Holds>
bool holds_at_or_above(const source::Scene& scene, int node, const Holds& holds) {
  while (node >= 0 && !holds(scene.nodes[node])) node = scene.nodes[node].parent;
  return node >= 0;
}

/// The cube that Blender starts with, which an import leaves in the scene.
bool is_startup_cube(const source::Mesh& mesh, const std::vector<Affine>& to_native) {
  const std::vector<Vec3> corners = source::posed_positions(mesh, to_native);
  return mesh.name == "Cube" && std::all_of(corners.begin(), corners.end(), [](Vec3 at) {
           return distance({std::abs(at.x), std::abs(at.y), std::abs(at.z)},
                           Vec3{1, 1, 1} * authoring_units_per_metre) < 0.01;
         });
}

std::vector<const source::Mesh*> choose_meshes(const source::Scene& scene, const Authored& authored,
                                               Diagnostics& diagnostics) {
  std::vector<const source::Mesh*> all, grouped;
  for (const source::Mesh& mesh : scene.meshes) {
    const source::Node& node = scene.nodes[mesh.node];
    const bool is_grouped =
        holds_at_or_above(scene, mesh.node, [](const source::Node& each) { return each.name == names::skins; });
    const bool is_ours = node.name.starts_with(names::body) || node.properties.contains(names::toward) ||
                         node.properties.contains(names::binding) ||
                         (mesh.material >= 0 && scene.materials[mesh.material].name.starts_with(names::body));
    if ((is_ours && !is_grouped) ||
        holds_at_or_above(scene, mesh.node, [](const source::Node& each) { return each.hidden; }))
      continue;
    if (is_startup_cube(mesh, authored.first_pose)) {
      diagnostics.note("mesh.skipped"_code, {}, "left out Blender's start-up cube");
      continue;
    }
    all.push_back(&mesh);
    if (is_grouped) grouped.push_back(&mesh);
  }
  if (!grouped.empty() && grouped.size() < all.size())
    diagnostics.note(
        "mesh.skipped"_code, {},
        fmt::format("left out {} outside {}", counted(all.size() - grouped.size(), "mesh", "meshes"), names::skins));
  return grouped.empty() ? all : grouped;
}

/// From the vertex's groups, else from its mesh's property.
std::vector<int> named_points(const source::Scene& scene, const rig::Model& body, const Vertex& vertex) {
  std::set<int> points;
  for (const source::Weight& weight : vertex.mesh->weights_of(vertex.number))
    points.insert(body.find_node(scene.nodes[vertex.mesh->joints[weight.joint].node].name));
  points.erase(-1);
  const auto& properties = scene.nodes[vertex.mesh->node].properties;
  if (const auto stated = properties.find(names::landmarks); points.empty() && stated != properties.end()) {
    const std::string list = replace_all(stated->second, ",", " ");
    for (const std::string_view name : words(list)) {
      if (*points.insert(body.find_node(name)).first >= 0) continue;
      refuse("scene.landmarks"_code, vertex.place(),
             fmt::format("{} names '{}', which the rig does not have", names::landmarks, name),
             suggest(name, body.body_node_names()));
    }
  }
  if (!points.empty() && points.size() != 4)
    refuse("scene.landmarks"_code, vertex.place(),
           fmt::format("this is given {}, not four", counted(points.size(), "landmark")));
  return {points.begin(), points.end()};
}

/// Vertices that an exporter split for shading are joined again.
std::vector<Vertex> gather(const source::Scene& scene, const std::vector<const source::Mesh*>& meshes,
                           const Authored& authored, std::vector<source::Face>& out_faces) {
  std::vector<Vertex> vertices;
  PointGrid grid(1e-4);
  for (const source::Mesh* mesh : meshes) {
    const std::vector<Vec3> positions = source::posed_positions(*mesh, authored.first_pose);
    std::vector<int> merged(positions.size(), -1);
    for (source::Face face : mesh->faces) {
      for (int& corner : face) {
        if (merged[corner] < 0) {
          Vertex vertex{positions[corner], {}, mesh, corner};
          vertex.named_points = named_points(scene, authored.body, vertex);
          merged[corner] = grid.find(vertex.position,
                                     [&](int other) { return vertices[other].named_points == vertex.named_points; });
          if (merged[corner] < 0) merged[corner] = grid.add(vertices.emplace_back(std::move(vertex)).position);
        }
        corner = merged[corner];
      }
      if (face[0] != face[1] && face[1] != face[2] && face[2] != face[0]) out_faces.push_back(face);
      if (size_of(vertices) > most_geometric_vertices) {
        refuse("scene.skin-size"_code, {"", 0, fmt::format("mesh '{}'", mesh->name)},
               fmt::format("with this mesh the skin passes the limit of {} vertices", most_geometric_vertices));
      }
    }
  }
  return vertices;
}

/// The clip's own poses, and ours too for a body of the usual build.
std::vector<rig::Pose> likely_poses(const Authored& authored) {
  constexpr int of_the_clip = 8;
  std::vector<rig::Pose> poses;
  for (int i = 1; i <= of_the_clip; ++i)
    poses.push_back(authored.clip.pose((authored.clip.sample_count() - 1) * i / of_the_clip));
  bool is_usual = rig::has_standard_points(authored.body);
  for (int index = 0; is_usual && index < rig::segment::count; ++index) {
    const auto [start, end] = rig::segments[index];
    const double span = distance(authored.body.nodes[start].position, authored.body.nodes[end].position);
    is_usual = rig::segment::is_hand(index) || std::abs(span - rig::native_length(index)) < 4;
  }
  for (int i = 0; is_usual && i < size_of(motion::stock_poses()); ++i) poses.push_back(motion::stock_poses()[i].points);
  return poses;
}

void report_fault(const Vertex& vertex, const rig::Model& body, Diagnostics& diagnostics) {
  Strings chosen;
  for (const int point : vertex.named_points) chosen.push_back(body.nodes[point].name);
  const std::string subject = chosen.empty() ? "the nearby landmarks" : join(chosen);
  if (vertex.attachment.fault == Attachment::Fault::coplanar)
    diagnostics.error("scene.coplanar"_code, vertex.place(), subject + " lie in one plane");
  if (vertex.attachment.fault == Attachment::Fault::unstable) {
    diagnostics.error("scene.unstable"_code, vertex.place(),
                      fmt::format("it is so far outside {} that their every slip would move it {:.0f} times as far",
                                  subject, vertex.attachment.leverage()));
  }
}

}  // namespace

Strings add_geometric_skin(const source::Scene& scene, Authored& authored, Diagnostics& diagnostics) {
  const std::vector<const source::Mesh*> meshes = choose_meshes(scene, authored, diagnostics);
  std::vector<source::Face> faces;
  std::vector<Vertex> vertices = gather(scene, meshes, authored, faces);
  if (faces.empty()) return {};
  rig::Model& model = authored.body;
  const rig::Pose rest = model.rest_pose();
  const LandmarkChooser chooser(model, likely_poses(authored));
  parallel_for(size_of(vertices), [&](int index) {
    Vertex& vertex = vertices[index];
    const std::vector<int>& named = vertex.named_points;
    vertex.attachment = named.empty() ? chooser.choose(vertex.position)
                                      : attach(vertex.position, {named[0], named[1], named[2], named[3]}, rest);
  });
  for (const Vertex& vertex : vertices) report_fault(vertex, model, diagnostics);
  diagnostics.stop_on_errors();

  rig::Document& document = model.begin_document("skin");
  for (int index = 0; index < size_of(vertices); ++index) {
    const Attachment& attachment = vertices[index].attachment;
    rig::Node node{fmt::format("CpSkin{}", index), rig::Node::Kind::macro};
    double left = 1;
    for (int i = 0; i < 4; ++i)
      left -=
          node.children
              .emplace_back(rig::Node::Child{attachment.points[i], rounded(i < 3 ? attachment.weights[i] : left, 9)})
              .coefficient;
    for (int axis = 0; axis < 3; ++axis) node.position[axis] = rounded(vertices[index].position[axis], 5);
    if (model.add_node(node) < 0)
      refuse("scene.landmarks"_code, vertices[index].place(), "the rig already has a point called " + node.name);
  }
  const int first = document.first_node;
  for (const source::Face& face : faces)
    document.triangles.push_back(
        {fmt::format("T{}", document.triangles.size()), {first + face[0], first + face[1], first + face[2]}});
  Strings names;
  for (const source::Mesh* mesh : meshes) {
    if (names.empty() || names.back() != mesh->name) names.push_back(mesh->name);
  }
  return names;
}

}  // namespace charpipe::exchange
