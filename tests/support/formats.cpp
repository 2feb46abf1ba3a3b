#include "formats.hpp"

#include "charpipe/base/bytes.hpp"
#include "support.hpp"

namespace charpipe::test {
namespace {

struct PlacedVertex {
  Vec3 position;
  std::array<source::Weight, 4> weights{};  ///< On nodes, the heaviest first.
};

std::vector<PlacedVertex> placed_vertices(const source::Scene& scene, const source::Mesh& mesh) {
  std::vector<PlacedVertex> all;
  for (const Vec3 position : source::posed_positions(mesh, source::stored_pose(scene))) {
    PlacedVertex vertex{position, {{{scene.nodes[mesh.node].parent, 1}}}};
    int slot = 0;
    for (const source::Weight& weight : mesh.weights_of(size_of(all)))
      vertex.weights.at(slot++) = {mesh.joints[weight.joint].node, weight.value};
    std::stable_sort(vertex.weights.begin(), vertex.weights.end(), [](auto a, auto b) { return a.value > b.value; });
    all.push_back(vertex);
  }
  return all;
}

void append_floats(std::string& bytes, Vec3 v) {
  for (int axis = 0; axis < 3; ++axis) append(bytes, static_cast<float>(v[axis]));
}
void append_mmd(std::string& bytes, Vec3 metres) { append_floats(bytes, Vec3{metres.x, metres.y, -metres.z} / 0.08); }

std::string padded(std::string text, std::size_t size) {
  text.resize(size);
  return text;
}

/// The vertices and faces, which PMX and PMD lay out alike. `weigh` ends a vertex.
void append_mmd_geometry(std::string& bytes, const source::Scene& scene,
                         const std::function<void(const PlacedVertex&)>& weigh) {
  std::vector<std::uint16_t> indices;
  int count = 0;
  for (const source::Mesh& mesh : scene.meshes) {
    for (const source::Face& face : mesh.faces) {
      for (const int corner : {0, 2, 1}) indices.push_back(static_cast<std::uint16_t>(count + face[corner]));
    }
    count += size_of(mesh.positions);
  }
  append(bytes, count);
  for (const source::Mesh& mesh : scene.meshes) {
    for (const PlacedVertex& vertex : placed_vertices(scene, mesh)) {
      append_mmd(bytes, vertex.position);
      bytes.append(20, '\0');
      weigh(vertex);
    }
  }
  append(bytes, size_of(indices));
  for (const std::uint16_t index : indices) append(bytes, index);
}

std::string spaced(Vec3 v) { return fmt::format("{:.6f} {:.6f} {:.6f}", v.x, v.y, v.z); }

}  // namespace

Vec3 to_euler_radians(const Mat3& turn) {
  return {std::atan2(turn.b.z, turn.c.z), std::asin(std::clamp(-turn.a.z, -1.0, 1.0)), std::atan2(turn.a.y, turn.a.x)};
}

std::string to_pmx(const source::Scene& scene) {
  std::string bytes = "PMX ";
  const auto text = [&](const std::string& each) {
    append(bytes, size_of(each));
    bytes += each;
  };
  append(bytes, 2.0F);
  bytes.append({8, 1, 0, 2, 1, 1, 4, 1, 1});
  for (const char* each : {"浪人", "", "", ""}) text(each);
  append_mmd_geometry(bytes, scene, [&](const PlacedVertex& vertex) {
    bytes += '\2';
    for (const source::Weight& weight : vertex.weights) append(bytes, weight.joint);
    for (const source::Weight& weight : vertex.weights) append(bytes, weight.value);
    append(bytes, 1.0F);
  });
  append(bytes.append(4, '\0'), size_of(scene.meshes));
  for (const source::Mesh& mesh : scene.meshes) {
    text(mesh.name);
    append(bytes.append(16, '\0'), 1.0F);
    append(bytes.append(49, '\0').append("\xFF\xFF\0\1\0", 5).append(4, '\0'), 3 * size_of(mesh.faces));
  }
  append(bytes, size_of(scene.nodes));
  const std::vector<Affine> world = source::stored_pose(scene);
  for (int node = 0; node < size_of(world); ++node) {
    text(scene.nodes[node].name);
    text("");
    append_mmd(bytes, world[node].origin);
    append(bytes, scene.nodes[node].parent);
    bytes.append(18, '\0');
  }
  return bytes;
}

std::string to_pmd(const source::Scene& scene) {
  std::string bytes = padded("Pmd", 7) + padded("Ronin", 276);
  append_mmd_geometry(bytes, scene, [&](const PlacedVertex& vertex) {
    const auto& weights = vertex.weights;
    for (const int slot : {0, 1}) append(bytes, static_cast<std::int16_t>(weights[slot].joint));
    append(bytes,
           static_cast<std::uint16_t>(std::lround(100 * weights[0].value / (weights[0].value + weights[1].value))));
  });
  append(bytes, size_of(scene.meshes));
  for (const source::Mesh& mesh : scene.meshes) {
    append(bytes.append(12, '\0'), 1.0F);
    append(bytes.append(30, '\0'), 3 * size_of(mesh.faces));
    bytes.append(20, '\0');
  }
  append(bytes, static_cast<std::uint16_t>(scene.nodes.size()));
  const std::vector<Affine> world = source::stored_pose(scene);
  for (int node = 0; node < size_of(world); ++node) {
    append(bytes += padded(scene.nodes[node].name, 20), static_cast<std::int16_t>(scene.nodes[node].parent));
    append_mmd(bytes.append(5, '\0'), world[node].origin);
  }
  return bytes;
}

std::string to_xps(const source::Scene& scene, bool binary) {
  std::string bytes;
  const auto numbers = [&](auto... values) {
    (..., (binary ? append(bytes, values) : void(bytes += fmt::format("{} ", values))));
    bytes += binary ? "" : "\r\n";
  };
  const auto text = [&](const std::string& each) {
    bytes += binary ? static_cast<char>(each.size()) + each : each + "\r\n";
  };
  const auto vector = [&](Vec3 v) { binary ? append_floats(bytes, v) : void(bytes += spaced(v) + "\r\n"); };
  const auto half = [](int value) { return static_cast<std::int16_t>(value); };
  const std::vector<Affine> world = source::stored_pose(scene);
  numbers(size_of(world));
  for (int node = 0; node < size_of(world); ++node) {
    text(scene.nodes[node].name);
    numbers(half(scene.nodes[node].parent));
    vector(world[node].origin);
  }
  numbers(size_of(scene.meshes));
  for (const source::Mesh& mesh : scene.meshes) {
    text("5_" + mesh.name + "_0.1_0_0");
    for (const int count : {0, 0, size_of(mesh.positions)}) numbers(count);
    for (const auto& [position, w] : placed_vertices(scene, mesh)) {
      vector(position);
      vector(y_axis);
      numbers(-1);
      numbers(half(w[0].joint), half(w[1].joint), half(w[2].joint), half(w[3].joint));
      numbers(w[0].value, w[1].value, w[2].value, w[3].value);
    }
    numbers(size_of(mesh.faces));
    for (const source::Face& face : mesh.faces) numbers(face[0], face[2], face[1]);
  }
  return bytes;
}

std::string to_smd(const source::Scene& scene, const source::Animation* animation) {
  const Mat3 z_up = rotation(x_axis, pi / 2);
  constexpr double inches = 1 / 0.0254;
  std::string text = "version 1\nnodes\n";
  for (int node = 0; node < size_of(scene.nodes); ++node)
    text += fmt::format("{} \"{}\" {}\n", node, scene.nodes[node].name, scene.nodes[node].parent);
  text += "end\nskeleton\n";
  for (int frame = 0; frame <= (animation == nullptr ? 0 : 30 * animation->end_seconds); ++frame) {
    const std::vector<Affine> world =
        animation == nullptr ? source::stored_pose(scene) : source::animated_pose(scene, *animation, frame / 30.0);
    text += fmt::format("time {}\n", frame);
    for (int node = 0; node < size_of(world); ++node) {
      const int parent = scene.nodes[node].parent;
      const Affine local = (parent < 0 ? Affine{z_up} : inverse(world[parent])) * world[node];
      text += fmt::format("{} {} {}\n", node, spaced(local.origin * inches), spaced(to_euler_radians(local.axes)));
    }
  }
  if (animation != nullptr) return text + "end\n";
  text += "end\ntriangles\n";
  for (const source::Mesh& mesh : scene.meshes) {
    const std::vector<PlacedVertex> vertices = placed_vertices(scene, mesh);
    for (const source::Face& face : mesh.faces) {
      text += mesh.name + ".bmp\n";
      for (const int corner : face) {
        text += fmt::format("0 {} 0 0 1 0 0 4", spaced(z_up * vertices[corner].position * inches));
        for (const source::Weight& weight : vertices[corner].weights)
          text += fmt::format(" {} {}", weight.joint, weight.value);
        text += '\n';
      }
    }
  }
  return text + "end\n";
}

std::string kicking_vmd() {
  std::string bytes = padded("Vocaloid Motion Data 0002", 50);
  append(bytes, 3);
  for (const int frame : {20, 0, 10}) {
    append(bytes += padded("\x89\x45\x91\xAB\x82\x68\x82\x6A", 15), frame);  // 右足ＩＫ in Shift-JIS.
    append_floats(bytes, frame == 10 ? Vec3{0, 8, -7} : Vec3{});
    append(bytes.append(12, '\0'), 1.0F);
    for (int row = 0; row < 4; ++row) bytes.append(8, 20).append(8, 107);
  }
  return bytes;
}

std::string two_bone_asf() {
  return R"(:version 1.10
:units
  angle deg
:root
  order TX TY TZ RX RY RZ
:bonedata
  begin
    name upper
    direction 0 -1 0
    length 2
    axis 0 0 0 XYZ
  end
  begin
    name lower
    direction 0 -1 0
    length 2
    axis 0 90 0 XYZ
    dof rx
  end
:hierarchy
  begin
    root upper
    upper lower
  end
)";
}

std::string two_bone_amc() {
  return ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 0 0 0 0 0 0\nlower 0\n2\nroot 0 1 0 0 0 0\nlower 90\n";
}

std::string half_clear_tga() {
  constexpr char side = 64;
  std::string bytes{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, side, 0, side, 0, 32, 8};
  for (int pixel = 0; pixel < side * side; ++pixel)
    bytes += std::string("abc") + (pixel % side < side / 2 ? '\0' : '\xFF');
  return bytes;
}

}  // namespace charpipe::test
