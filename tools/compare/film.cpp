#include "charpipe/base/files.hpp"
#include "charpipe/render/painting.hpp"
#include "charpipe/source/picture.hpp"
#include "footage.hpp"

namespace charpipe::compare {
namespace {

Vec3 vector_of(const Json& numbers) { return {numbers[0].number(), numbers[1].number(), numbers[2].number()}; }

render::Texture read_texture(const Json& path) {
  if (path.is_null()) return {};
  source::Picture picture = source::decode_picture(read_file(path.text()), 4).value();
  return {picture.width, picture.height, std::move(picture.values)};
}

/// One for each of the scene's, without positions.
std::vector<render::PaintedMesh> dressed_meshes(const source::Scene& scene, const Json& materials,
                                                const std::vector<render::Texture>& textures) {
  std::vector<render::PaintedMesh> meshes;
  for (const source::Mesh& mesh : scene.meshes) {
    render::PaintedMesh& painted = meshes.emplace_back(render::PaintedMesh{.faces = mesh.faces});
    if (mesh.material < 0) continue;
    painted.color = vector_of(materials[mesh.material]["color"]);
    const auto places = std::ranges::find(mesh.attributes, "TEXCOORD_0", &source::Attribute::name);
    if (places == mesh.attributes.end() || textures.at(mesh.material).values.empty()) continue;
    painted.texture = &textures[mesh.material];
    for (std::size_t at = 0; at < places->values.size(); at += 2)
      painted.texture_places.push_back({places->values[at], places->values[at + 1]});
  }
  return meshes;
}

/// Paints only the rectangle that the meshes cover. Their positions are pixels from the top left, with Z toward the
/// camera.
void paint_over(std::string& frame, int width, int height, std::vector<render::PaintedMesh>& meshes) {
  Box box;
  for (const render::PaintedMesh& mesh : meshes) {
    for (const Vec3 position : mesh.positions) box.add(position);
  }
  const auto within = [](double value, int size) { return static_cast<int>(std::clamp<double>(value, 0, size)); };
  const int left = within(box.low.x, width), across = within(box.high.x + 1, width) - left;
  const int top = within(box.low.y, height), down = within(box.high.y + 1, height) - top;
  if (across <= 0 || down <= 0) return;
  for (render::PaintedMesh& mesh : meshes) {
    for (Vec3& at : mesh.positions) at = Vec3{at.x - left - across / 2.0, top + down / 2.0 - at.y, at.z} * 2 / across;
  }
  const render::Texture figure = render::paint_texture(meshes, across, down);
  for (std::size_t pixel = 0; pixel < figure.values.size() / 4; ++pixel) {
    const std::uint8_t* over = &figure.values[4 * pixel];
    char* under = &frame[3 * ((top + pixel / across) * width + left + pixel % across)];
    for (int i = 0; i < 3; ++i)
      under[i] = static_cast<char>((over[i] * over[3] + static_cast<std::uint8_t>(under[i]) * (255 - over[3])) / 255);
  }
}

}  // namespace

void film(const Exported& made, const Json& shot, std::ostream& frames) {
  const int width = shot["width"].integer(), height = shot["height"].integer();
  const double focal_pixels = shot["focal_pixels"].number();
  const Affine world_to_camera =
      inverse(Affine{basis(vector_of(shot["right"]), vector_of(shot["up"])), vector_of(shot["position"])});
  const std::string backdrop = read_file(shot["backdrop"].text());
  if (size_of(backdrop) != 3 * width * height) throw std::invalid_argument("the backdrop is not of the shot's size");
  std::vector<render::Texture> textures;
  for (const Json& material : shot["materials"].items()) textures.push_back(read_texture(material["picture"]));
  std::vector<render::PaintedMesh> meshes = dressed_meshes(made.scene, shot["materials"], textures);
  for (const std::vector<Affine>& node_to_world : made.frames) {
    for (int i = 0; i < size_of(meshes); ++i) {
      meshes[i].positions = source::posed_positions(made.scene.meshes[i], node_to_world);
      for (Vec3& at : meshes[i].positions) {
        const Vec3 seen = world_to_camera * at;
        // With the logarithm, depth has the same scale as the picture at every distance, so shading stays true.
        at = Vec3{width / 2.0, height / 2.0} +
             Vec3{seen.x / -seen.z, seen.y / seen.z, -std::log(-seen.z)} * focal_pixels;
      }
    }
    std::string frame = backdrop;
    paint_over(frame, width, height, meshes);
    frames << frame;
  }
}

}  // namespace charpipe::compare
