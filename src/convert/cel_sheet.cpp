#include "charpipe/convert/cel_sheet.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/exchange/cel_look.hpp"
#include "charpipe/exchange/engines.hpp"
#include "charpipe/gear/paints.hpp"
#include "charpipe/render/cameras.hpp"
#include "staged_character.hpp"

namespace charpipe::convert {
namespace {

constexpr int cel_cell_height = 620, cel_title_height = 36, cel_label_height = 26;

/// The file's own normals, posed; empty if it has none.
std::vector<Vec3> posed_normals(source::Mesh mesh, const std::vector<Affine>& pose, const std::vector<Vec3>& posed) {
  const auto own = std::find_if(mesh.attributes.begin(), mesh.attributes.end(), [](const source::Attribute& each) {
    return each.name == "NORMAL" && each.morph_target < 0;
  });
  if (own == mesh.attributes.end() || own->values.size() != 3 * posed.size()) return {};
  for (std::size_t i = 0; i < posed.size(); ++i)
    mesh.positions[i] += Vec3{own->values[3 * i], own->values[3 * i + 1], own->values[3 * i + 2]};
  std::vector<Vec3> normals = source::posed_positions(mesh, pose);
  for (std::size_t i = 0; i < posed.size(); ++i) {
    normals[i] = (normals[i] - posed[i]) / distance(normals[i], posed[i]);
    if (!is_finite(normals[i])) return {};
  }
  return normals;
}

render::CelShading shading_for(const exchange::CelLook& look, double height_units) {
  constexpr double line_depth_share = 0.012;
  return {look.terminator,
          look.softness,
          look.shade_tint,
          look.outline_tint,
          look.outline_height_share * height_units,
          line_depth_share * height_units};
}

/// Gives the meshes their places in body space, and their looks.
void pose_and_shade(std::vector<render::PaintedMesh>& meshes, const std::vector<int>& drawn,
                    const StagedCharacter& staged, std::vector<Affine> pose, bool class_colors) {
  constexpr std::array class_paints{Vec3{0.86, 0.80, 0.72}, Vec3{0.25, 0.52, 0.76}, Vec3{0.86, 0.40, 0.17},
                                    Vec3{0.37, 0.63, 0.28}};
  const double height_units = exchange::height_units(staged.character);
  for (Affine& node : pose) node = staged.character.world_to_native * node;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const source::Mesh& mesh = staged.scene.meshes[drawn[i]];
    const anatomy::SurfaceClass kind = staged.character.surfaces[drawn[i]].kind;
    meshes[i].positions = source::posed_positions(mesh, pose);
    meshes[i].normals = posed_normals(mesh, pose, meshes[i].positions);
    meshes[i].cel = shading_for(exchange::cel_look(kind).value_or(exchange::CelLook()), height_units);
    if (!class_colors) continue;
    meshes[i].color = class_paints.at(static_cast<int>(kind));
    meshes[i].uses_texture_color = false;
  }
}

/// `middle` is in the camera's axes, and `scale` takes native units to halves of the picture's width.
render::Canvas paint_view(std::vector<render::PaintedMesh> meshes, const render::Camera& camera, Vec3 middle,
                          double scale, int width) {
  for (render::PaintedMesh& mesh : meshes) {
    for (Vec3& position : mesh.positions) position = (camera.turn * position - middle) * scale;
    for (Vec3& normal : mesh.normals) normal = camera.turn * normal;
    if (!mesh.cel) continue;
    mesh.cel->line_width *= scale;
    mesh.cel->line_depth *= scale;
  }
  render::Canvas canvas(width, cel_cell_height + cel_label_height, render::ink::paper);
  const double floor = cel_cell_height / 2.0 + middle.y * scale * width / 2;
  if (const int top = static_cast<int>(std::clamp<double>(floor, 0, cel_cell_height)); camera.sees_floor)
    canvas.fill_rectangle(0, top, width, canvas.height() - top, render::ink::ground);
  const render::Texture painted = render::paint_texture(meshes, width, cel_cell_height);
  for (int pixel = 0; pixel < width * cel_cell_height; ++pixel) {
    const std::uint8_t* value = &painted.values[4 * static_cast<std::size_t>(pixel)];
    const render::Color under = canvas.pixels()[pixel];
    const auto over = [&](int channel, int beneath) {
      return static_cast<std::uint8_t>((value[channel] * value[3] + beneath * (255 - value[3]) + 127) / 255);
    };
    canvas.set(pixel % width, pixel / width, {over(0, under.red), over(1, under.green), over(2, under.blue)});
  }
  canvas.text(10, canvas.height() - 9, camera.name, 15, render::ink::label);
  return canvas;
}

/// All the views have one scale.
render::Canvas paint_views(const std::vector<render::PaintedMesh>& meshes, const std::vector<render::Camera>& cameras,
                           const std::string& title) {
  constexpr int narrowest = 320, widest = 560, gap = 2, most_columns = 4;
  constexpr double filled_share = 0.92;
  std::vector<Box> boxes(cameras.size());
  double across = epsilon, high = epsilon;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    for (const render::PaintedMesh& mesh : meshes) {
      for (const Vec3 position : mesh.positions) boxes[i].add(cameras[i].turn * position);
    }
    across = std::max(across, boxes[i].size().x);
    high = std::max(high, boxes[i].size().y);
  }
  const int width = static_cast<int>(std::clamp<double>(cel_cell_height * across / high, narrowest, widest));
  const double scale = 2 * filled_share * std::min(1 / across, cel_cell_height / (high * width));
  const int columns = std::min(size_of(cameras), most_columns), rows = (size_of(cameras) + columns - 1) / columns;
  const int row_height = cel_cell_height + cel_label_height + gap;
  render::Canvas sheet(columns * (width + gap) + gap, cel_title_height + rows * row_height, render::ink::frame);
  sheet.text(10, cel_title_height - 12, title, 17, render::ink::title);
  parallel_for(size_of(cameras), [&](int i) {
    sheet.paste(paint_view(meshes, cameras[i], boxes[i].center(), scale, width), gap + i % columns * (width + gap),
                cel_title_height + i / columns * row_height);
  });
  return sheet;
}

/// A blow can hit from its time on, and is at its fullest a little later.
double seconds_of_blow(const ExportedClip& clip) {
  if (clip.attacks.size() == 0) return clip.hits[0]["time"].number(0);
  return (clip.attacks[0]["from"].number() + clip.attacks[0]["to"].number()) / 2 / clip.points.rate();
}

}  // namespace

CelSheet draw_cel_sheet(const CharacterExport& request, const CelSheetOptions& options, const source::LoadOptions& load,
                        Diagnostics& diagnostics) {
  source::LoadOptions with_pictures = load;
  with_pictures.pictures = true;
  const StagedCharacter staged = stage_character(request, with_pictures, false, diagnostics);
  CelSheet sheet{.inputs = staged.inputs};
  std::vector<Affine> pose = staged.character.armature.node_to_world;
  std::string title = source::model_name(staged.source);
  if (!staged.clips.empty()) {
    const StagedClip& first = staged.clips[0];
    sheet.clip = first.animation.name;
    sheet.seconds = options.seconds.value_or(seconds_of_blow(first.clip));
    if (sheet.seconds > first.animation.end_seconds + 1e-3)
      cannot_run("usage"_code, {},
                 fmt::format("'{}' lasts only {:.2f} seconds", sheet.clip, first.animation.end_seconds));
    pose = source::animated_pose(staged.scene, first.animation, sheet.seconds);
    title += fmt::format(": {} at {:.2f} s", sheet.clip, sheet.seconds);
  }
  std::vector<int> drawn;
  for (int i = 0; i < size_of(staged.scene.meshes); ++i) {
    const fit::SurfaceReport& surface = staged.character.surfaces[i];
    // Eyes and teeth add nothing to a silhouette, but they are seen.
    const bool is_seen = surface.skipped.empty() || surface.skipped.starts_with("enclosed");
    if (is_seen && exchange::cel_look(surface.kind)) drawn.push_back(i);
  }
  const gear::Paints paints(staged.scene, drawn);
  std::vector<render::PaintedMesh> meshes = paints.meshes();
  pose_and_shade(meshes, drawn, staged, pose, options.class_colors);
  const std::vector<render::Camera> cameras = render::cameras_for({.view = options.view});
  for (const render::Camera& camera : cameras) sheet.views.push_back(camera.name);
  sheet.png = paint_views(meshes, cameras, title).to_png();
  return sheet;
}

}  // namespace charpipe::convert
