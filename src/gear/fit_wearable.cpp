// Helms and armours. Both are fitted to a stack of the trunk's segments, stood upright: X forward, Y up, Z right.
#include "charpipe/anatomy/surfaces.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/plain_body.hpp"
#include "fitting.hpp"
#include "weapon_shape.hpp"

namespace charpipe::gear {
namespace {

namespace point = rig::point;

struct Storey {
  int segment, front;
  std::array<int, 4> frame;  ///< The nodes that the game's own items hang on.
  double base_y = 0;
};

template <class Length>
std::vector<Storey> storeys_for(Kind kind, const Length& length_of) {
  if (kind == Kind::helm)
    return {{rig::segment::head,
             point::head_front,
             {point::top, point::head_front, point::head_side[0], point::head_side[1]}}};
  const double stomach_y = length_of(rig::segment::pelvis), chest_y = stomach_y + length_of(rig::segment::stomach);
  return {
      {rig::segment::pelvis, point::pelvis_front, {point::stomach, point::pelvis_front, point::hip[0], point::hip[1]}},
      {rig::segment::stomach,
       point::stomach_front,
       {point::chest, point::stomach_front, point::stomach_side[0], point::stomach_side[1]},
       stomach_y},
      {rig::segment::chest,
       point::chest_front,
       {point::neck, point::chest_front, point::chest_side[0], point::chest_side[1]},
       chest_y}};
}

const Storey& storey_at(const std::vector<Storey>& storeys, double y) {
  return *std::prev(
      std::find_if(storeys.begin() + 1, storeys.end(), [&](const Storey& each) { return each.base_y > y; }));
}

/// A segment's axes are along it, forward and left.
Vec3 in_segment(const Storey& storey, Vec3 upright) { return {upright.y - storey.base_y, upright.x, -upright.z}; }

/// The shell without its plume, horns or brim: the column over its lower part, up to where that first narrows to half.
Box shell_of(const std::vector<Vec3>& points) {
  constexpr int slices = 24;
  constexpr double lower_share = 0.4, column_room = 1.25;
  Box all, lower;
  for (const Vec3 each : points) all.add(each);
  for (const Vec3 each : points) {
    if (each.y <= std::lerp(all.low.y, all.high.y, lower_share)) lower.add(each);
  }
  const double radius = column_room * std::max(lower.size().x, lower.size().z) / 2;
  std::vector<Vec3> column;
  for (const Vec3 each : points) {
    if (length(reject(each - lower.center(), y_axis)) <= radius) column.push_back({each.y, each.x, each.z});
  }
  Profile profile = profile_of(column, all.low.y, all.high.y, slices);
  const auto girth = [](const Box& slice) { return slice.empty() ? 0 : std::min(slice.size().y, slice.size().z); };
  const auto widest = std::ranges::max_element(profile.begin(), profile.begin() + slices * 2 / 3, {}, girth);
  profile.erase(
      std::find_if(widest, profile.end(), [&](const Box& slice) { return girth(slice) < girth(*widest) / 2; }),
      profile.end());
  const double top_y = profile.back().high.x;
  std::ranges::sort(profile, {}, girth);
  const Box usual = profile[profile.size() * 3 / 5];
  const Vec3 middle{usual.center().y, 0, usual.center().z}, half{girth(usual) / 2, 0, girth(usual) / 2};
  return {middle - half + y_axis * all.low.y, middle + half + y_axis * top_y};
}

/// A helm is made a little wider than the head and set on its crown. An armour runs from the neck to the hips.
void fit_over(const Box& body, const Prop& prop, const GearOptions& options, fit::SkinMesh& mesh) {
  constexpr double room = 1.12;
  const Box shell = shell_of(prop.surface_points(8000));
  const double across = options.size * room * body.size().x / std::max(shell.size().x, epsilon);
  // On a broad, low head, a helm that kept its proportions would cover the body too.
  constexpr double most_helm_heads = 1.4;
  const double as_tall = options.size * body.size().y / std::max(shell.size().y, epsilon);
  const double upward = options.kind == Kind::helm ? std::min(across, most_helm_heads * as_tall) : as_tall;
  const auto crown = [](const Box& box) { return Vec3{box.center().x, box.high.y, box.center().z}; };
  const Vec3 lift = y_axis * (options.kind == Kind::helm ? (room - 1) / 2 * body.size().x : 0);
  for (Vec3& position : mesh.positions) {
    const Vec3 from_crown = position - crown(shell);
    position = crown(body) + lift + Vec3{from_crown.x * across, from_crown.y * upward, from_crown.z * across};
  }
}

/// How far the surface is from its mirror image across an axis, on average.
double asymmetry(const std::vector<Vec3>& points, int axis, double middle) {
  double sum = 0;
  for (std::size_t i = 0; i < points.size(); i += 10) {
    Vec3 image = points[i];
    image[axis] = 2 * middle - image[axis];
    double nearest = HUGE_VAL;
    for (const Vec3 other : points) nearest = std::min(nearest, dot(image - other, image - other));
    sum += std::sqrt(nearest);
  }
  return sum;
}

bool is_of_the_head(const rig::Edge& edge) { return is_one_of(edge.name, "EHead ENeck"); }

}  // namespace

void face_forward(Prop& prop, bool flip) {
  // Models face +Z by custom, unless they are clearly symmetrical the other way.
  constexpr double clearly = 0.7;
  const std::vector<Vec3> points = prop.surface_points(3000);
  const Vec3 middle = prop.bounds().center();
  const bool faces_x = asymmetry(points, 2, middle.z) < clearly * asymmetry(points, 0, middle.x);
  prop.move({rotation(y_axis, faces_x ? 0 : pi / 2)});
  // Whatever the custom, a plume trails behind.
  constexpr double least_plume_share = 0.05;
  const std::vector<Vec3> turned = prop.surface_points(8000);
  const Box shell = shell_of(turned);
  double ahead = 0;
  for (const Vec3 each : turned)
    ahead += each.y < shell.high.y ? 0 : each.x > shell.high.x ? 1 : each.x < shell.low.x ? -1 : 0;
  if ((ahead > least_plume_share * size_of(turned)) != flip) prop.move({rotation(y_axis, pi)});
}

std::string wearable_doubt(const Prop& prop, Kind kind) {
  constexpr double most_lopsided = 4, most_slender = 2.5, flattest_armor = 0.85;
  const Vec3 size = prop.bounds().size(), shell = shell_of(prop.surface_points(8000)).size();
  if (std::max({size.x, size.y, size.z}) > most_lopsided * std::min({size.x, size.y, size.z}) ||
      shell.y > most_slender * (kind == Kind::helm ? 1 : 1.5) * shell.x)
    return fmt::format("it is too long or too flat to go round a {}", kind == Kind::helm ? "head" : "trunk");
  return kind == Kind::armor && size.y < flattest_armor * std::min(size.x, size.z)
             ? "it is deeper than it is tall, so the file may have it lying down"
             : "";
}

rig::Model item_model(const std::string& id, const Prop& prop, fit::SkinMesh mesh, const GearOptions& options) {
  rig::Model model = rig::standard_skeleton();
  skin::add_plain_body(model);
  std::vector<rig::Capsule>& capsules = model.documents.back().capsules;
  const bool is_helm = options.kind == Kind::helm;
  std::erase_if(capsules, [&](const rig::Capsule& each) { return is_of_the_head(model.edges[each.edge]) != is_helm; });
  for (int i = 0; i < size_of(capsules); ++i) capsules[i].name = node_name(id, "C", i);
  const std::vector<Storey> storeys = storeys_for(options.kind, rig::native_length);
  // The plain body's head and chest.
  const Box head{{-13.5, 0, -13.5}, {13.5, 0.5 * rig::native_length(rig::segment::head) + 13.5, 13.5}};
  const Box trunk{{-17, -8, -17}, {17, storeys.back().base_y + rig::native_length(rig::segment::chest) + 4, 17}};
  fit_over(is_helm ? head : trunk, prop, options, mesh);
  const rig::Pose rest = model.rest_pose();
  for (int i = 0; i < mesh.vertex_count(); ++i) {
    const Storey& storey = storey_at(storeys, mesh.positions[i].y);
    const auto [start, end] = rig::segments[storey.segment];
    const Affine frame{basis(rest[end] - rest[start], rest[storey.front] - rest[start]), rest[start]};
    model.add_node(
        rig::node_fixed_to(model, storey.frame, node_name(id, "N", i), frame * in_segment(storey, mesh.positions[i])));
  }
  add_faces(model, id, mesh, model.documents.back().first_node);
  return model;
}

rig::Model worn_model(const std::string& id, const Prop& prop, fit::SkinMesh mesh, const GearOptions& options,
                      rig::Model wearer) {
  const rig::Document skin = wearer.documents.back();
  const auto length_of = [&](int segment) {
    return skin.proportions ? skin.proportions->lengths[segment] : rig::native_length(segment);
  };
  const std::vector<Storey> storeys = storeys_for(options.kind, length_of);
  Box body;
  for (const rig::Node& node : std::span(wearer.nodes).subspan(skin.first_node)) {
    if (node.influences.empty() || anatomy::surface_class_of(node.name) == anatomy::SurfaceClass::accessory) continue;
    const rig::Influence& main = node.influences[0];
    const auto storey = std::ranges::find(storeys, main.segment, &Storey::segment);
    if (storey != storeys.end() && main.spring < 0)
      body.add(Vec3{main.local.y, main.local.x + storey->base_y, -main.local.z});
  }
  if (body.empty())
    refuse("gear.no-surface"_code, {}, "the fighter has no head or trunk to wear this on", "add it with --no-worn");
  if (options.kind == Kind::armor) {
    body.low.y = std::max(body.low.y, -0.3 * length_of(rig::segment::pelvis));
    body.high.y = std::min(body.high.y, storeys.back().base_y + 1.2 * length_of(rig::segment::chest));
  }
  fit_over(body, prop, options, mesh);
  rig::Document& document = wearer.begin_document(id);
  document.proportions = skin.proportions;
  document.rest = skin.rest;
  if (document.rest) document.rest->springs.clear();
  for (int i = 0; i < mesh.vertex_count(); ++i) {
    const Storey& storey = storey_at(storeys, mesh.positions[i].y);
    const Vec3 local = in_segment(storey, mesh.positions[i]);
    wearer.add_node({.name = node_name(id, "W", i),
                     .kind = rig::Node::Kind::skinned,
                     .influences = {{.start = rig::segments[storey.segment].start,
                                     .end = rig::segments[storey.segment].end,
                                     .local = {rounded(local.x, 3), rounded(local.y, 3), rounded(local.z, 3)},
                                     .segment = storey.segment}}});
  }
  add_faces(wearer, id, mesh, document.first_node);
  return wearer;
}

}  // namespace charpipe::gear
