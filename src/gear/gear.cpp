#include "charpipe/motion/keys.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/motion/weapon_hold.hpp"
#include "charpipe/render/sheet.hpp"
#include "charpipe/rig/model_xml.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/plain_body.hpp"
#include "fitting.hpp"

namespace charpipe::gear {
namespace {

/// The game's own items have about as many, and a fighter's nodes are limited.
constexpr int most_vertices = 220, icon_pixels = 256;

render::Contours outline_of(const fit::SkinMesh& mesh) {
  return render::Tracer(mesh.faces).trace(render::project(mesh.positions));
}

/// The share of the side view that the reduced mesh and the whole one have in common.
double side_overlap(fit::SkinMesh whole, fit::SkinMesh few, double size) {
  constexpr double rows = 400;
  for (fit::SkinMesh* mesh : {&whole, &few}) {
    for (Vec3& position : mesh->positions) position = position * (rows / size);
  }
  return render::compare({outline_of(whole), 0.25}, {outline_of(few), 0.25}).overlap();
}

std::string icon_of(const Prop& prop, Kind kind) {
  const Mat3 turn = kind == Kind::weapon ? rotation(z_axis, pi / 4) * rotation(x_axis, pi) : rotation(y_axis, -pi / 4);
  Box box;
  for (const std::vector<Vec3>& mesh : prop.positions) {
    for (const Vec3 position : mesh) box.add(turn * position);
  }
  const double scale = 1.9 / std::max(box.size().x, box.size().y);
  return prop.picture({turn * scale, -box.center() * scale}, icon_pixels);
}

rig::Pose keyed_pose(const char* move, double seconds, const char* stance) {
  const auto keys = [](const char* name, const motion::Posture& base) {
    return motion::KeyedMove(Json::parse(std::string(motion::library_move(name)), name), name, 1, base);
  };
  return motion::to_points(keys(move, keys(stance, motion::guard_posture()).at(0)).at(seconds));
}

std::vector<motion::NamedPose> poses_for(const std::optional<rig::Weapon>& weapon) {
  if (!weapon)
    return {{"guard", rig::guard_pose()},
            {"cross", motion::stock_pose("cross")},
            {"front kick", motion::stock_pose("front kick")}};
  std::vector<motion::NamedPose> poses{{"stance", keyed_pose("sword_stance", 0, "idle")},
                                       {"raised", keyed_pose("sword_overhead", 0.3, "sword_stance")},
                                       {"thrust", keyed_pose("sword_thrust", 0.42, "sword_stance")}};
  for (motion::NamedPose& pose : poses) pose.points = motion::holding(pose.points, *weapon);
  return poses;
}

/// A weapon has its attack edges drawn over it.
std::string preview_of(rig::Model model, const std::optional<rig::Weapon>& weapon, const std::string& title) {
  const int first_edge = model.documents.back().first_edge;
  if (!model.documents.back().proportions) {
    rig::Model plain = rig::standard_skeleton();
    skin::add_plain_body(plain);
    model.begin_document("the plain body").capsules = plain.documents.back().capsules;
  }
  skin::Evaluator evaluator(model);
  const render::Figure figure(model);
  std::vector<render::Cell> cells;
  for (const motion::NamedPose& pose : poses_for(weapon)) {
    const std::vector<render::Point2> nodes = render::project(evaluator.still(pose.points));
    render::Layer edges{{}, render::rgb(0xd62f1f)};
    for (const rig::Edge& edge : std::span(model.edges).subspan(first_edge))
      render::add_capsule(edges.contours, nodes[edge.end1], nodes[edge.end2], 0.8);
    cells.push_back({pose.name, {{figure.contours(nodes)}, edges}});
  }
  return render::draw_sheet(cells, {title, size_of(cells)}).to_png();
}

Json pair_of(Vec3 uvw) { return Json::array({uvw.x, uvw.y}); }

}  // namespace

Gear make_gear(const std::string& id, const GearOptions& options, const rig::Model* wearer, source::LoadOptions load,
               Diagnostics& diagnostics) {
  constexpr double least_overlap = 0.85;
  load.tracks = false;
  load.looks = load.pictures = true;
  const bool is_built_in = is_one_of(options.source, built_in_props);
  if (!is_built_in && options.source.starts_with("builtin:"))
    refuse("gear.no-surface"_code, {}, fmt::format("there is no built-in prop '{}'", options.source),
           "they are " + replace_all(built_in_props, " ", " and "));
  Prop prop = is_built_in ? built_in_prop(options.source) : load_prop(options, load, diagnostics);
  Gear gear{.inputs = prop.scene.other_files};
  if (!is_built_in) gear.inputs.insert(gear.inputs.begin(), source::stored_file(options.source));
  gear.report = Json::object({{"version", 1}, {"id", id}, {"kind", words(kind_names)[static_cast<int>(options.kind)]}});
  if (options.kind == Kind::weapon) {
    const FittedWeapon fitted = fit_weapon(prop, options, diagnostics);
    gear.report.set("weapon", to_json(gear.weapon.emplace(fitted.weapon)));
    gear.report.set("reason", fitted.reason);
    gear.report.set("metres", rounded(prop.bounds().size().x * rig::metres_per_unit, 2));
  } else {
    face_forward(prop, options.flip);
    if (const std::string doubt = wearable_doubt(prop, options.kind); !doubt.empty())
      diagnostics.warning("gear.doubtful"_code, {options.source}, doubt, "check the file, and that it stands upright");
  }
  const fit::SkinMesh whole = prop.whole(), mesh = reduced(whole, most_vertices);
  const double overlap = side_overlap(whole, mesh, prop.bounds().diagonal());
  if (overlap < least_overlap) {
    diagnostics.warning("gear.doubtful"_code, {options.source},
                        fmt::format("at {} vertices its outline overlaps the whole model's by only {:.0f}%",
                                    mesh.vertex_count(), 100 * overlap),
                        "if the file holds more than one thing, choose its meshes with --part");
  }
  rig::Model model = gear.weapon ? weapon_model(id, mesh, *gear.weapon) : item_model(id, prop, mesh, options);
  gear.model_xml = rig::write_document(model, 1);
  if (wearer != nullptr && !gear.weapon) {
    model = worn_model(id, prop, mesh, options, *wearer);
    gear.worn_xml = rig::write_document(model, size_of(model.documents) - 1);
  }
  gear.icon_png = icon_of(prop, options.kind);
  gear.preview_png = preview_of(std::move(model), gear.weapon, id);
  gear.report.set("vertices", mesh.vertex_count());
  gear.report.set("full_vertices", whole.vertex_count());
  gear.report.set("overlap", rounded(overlap, 4));
  gear.report.set("declared_credit",
                  Json::object({{"author", prop.scene.credit.author}, {"licence", prop.scene.credit.licence}}));
  return gear;
}

Json to_json(const rig::Weapon& weapon) {
  Json edges = Json::array();
  for (const rig::WeaponEdge& edge : weapon.edges)
    edges.push(Json::object({{"name", edge.name},
                             {"from", pair_of(edge.from_uvw)},
                             {"to", pair_of(edge.to_uvw)},
                             {"radius", edge.radius}}));
  return Json::object({{"family", weapon.subtype},
                       {"hold", to_string(weapon.hold)},
                       {"butt", weapon.butt_u},
                       {"tip", weapon.tip_u},
                       {"second_hand", weapon.second_hand_u},
                       {"edges", edges}});
}

std::optional<rig::Weapon> parse_weapon(const Json& json) {
  const rig::Weapon* family = rig::find_weapon_family(json["family"].text());
  const std::optional<rig::Hold> hold = rig::parse_hold(json["hold"].text());
  if (family == nullptr || !hold || json["edges"].size() != size_of(family->edges)) return std::nullopt;
  rig::Weapon weapon{family->subtype, *hold, json["butt"].number(), json["tip"].number(), json["second_hand"].number(),
                     family->edges};
  const auto place = [](const Json& pair) { return Vec3{pair[0].number(), pair[1].number()}; };
  for (int i = 0; i < size_of(weapon.edges); ++i) {
    const Json& edge = json["edges"][i];
    weapon.edges[i] = {family->edges[i].name, place(edge["from"]), place(edge["to"]), edge["radius"].number()};
  }
  return weapon;
}

}  // namespace charpipe::gear
