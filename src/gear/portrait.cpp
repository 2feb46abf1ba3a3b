#include "charpipe/gear/portrait.hpp"

#include "charpipe/fit/complete.hpp"
#include "charpipe/render/painting.hpp"
#include "charpipe/source/picture.hpp"
#include "prop.hpp"

namespace charpipe::gear {
namespace {

constexpr int portrait_pixels = 512;

}  // namespace

std::string portrait_of(source::Scene scene, fit::CharacterOptions options) {
  // The picture is this many heads high, and the head is this far above its middle, in halves of the picture.
  constexpr double heads_high = 1.7, head_lift = 0.22;
  options.proportions = 0;
  options.leg_room = options.grow_cloth = false;
  Diagnostics said_already;
  fit::complete_scene(scene, options, said_already);
  const fit::Character character = fit::make_character(scene, options, said_already);
  Box head;
  for (int i = 0; i < character.mesh.vertex_count(); ++i) {
    const anatomy::Share main = std::ranges::max(character.mesh.shares[i], {}, &anatomy::Share::weight);
    const fit::Region& region = character.binding.regions[main.index];
    if (region.segment == rig::segment::head && region.spring < 0) head.add(character.mesh.positions[i]);
  }
  Prop prop;
  for (int i = 0; i < size_of(scene.meshes); ++i) {
    const fit::SurfaceReport& surface = character.surfaces[i];
    const bool is_drawn = surface.skipped.empty() && surface.kind != anatomy::SurfaceClass::outline;
    prop.positions.push_back(is_drawn ? source::posed_positions(scene.meshes[i], character.armature.node_to_world)
                                      : std::vector<Vec3>());
  }
  prop.scene = std::move(scene);
  prop.move(character.world_to_native);
  if (head.empty()) head = prop.bounds();
  // A block of a head may have only its top weighted to it.
  constexpr double smallest_head_units = 30;
  head.add(Vec3{head.center().x, head.high.y - smallest_head_units, head.center().z});
  const double scale = 2 / (heads_high * std::max({head.size().y, 0.8 * head.size().z, epsilon}));
  const Mat3 view = rotation(y_axis, radians(-65)) * scale;
  return prop.picture({view, y_axis * head_lift - view * head.center()}, portrait_pixels);
}

std::string portrait_from(std::string_view bytes, const std::string& file) {
  std::optional<source::Picture> picture = source::decode_picture(bytes, 4);
  if (!picture)
    refuse("boss.picture"_code, {file}, "this is not a PNG, JPEG, TGA or BMP picture of at most 8192 pixels a side");
  const double side = std::min(picture->width, picture->height), x = picture->width / side, y = picture->height / side;
  const render::Texture texture{picture->width, picture->height, std::move(picture->values)};
  // A tall picture keeps its top, where the face is.
  return render::paint({{.positions = {{-x, 1}, {x, 1}, {x, 1 - 2 * y}, {-x, 1 - 2 * y}},
                         .faces = {{0, 1, 2}, {0, 2, 3}},
                         .texture = &texture,
                         .texture_places = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
                         .is_lit = false}},
                       portrait_pixels);
}

}  // namespace charpipe::gear
