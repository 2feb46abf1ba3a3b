// What an exported character has beyond its clips: levels, layers, sockets, events, shapes, VRM tables and its look.
#include "charpipe/base/bytes.hpp"
#include "charpipe/source/picture.hpp"
#include "charpipe/source/subdivide.hpp"
#include "compare/export_layers.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

struct WithHero : Workspace {
  explicit WithHero(const source::Scene& scene = sample::make_fighter({.detail = 2})) {
    write("hero.glb", sample::to_glb(scene));
  }

  Outcome say(std::string_view command) const {
    const auto pieces = words(command);
    return run({pieces.begin(), pieces.end()});
  }
  /// Returns the sidecar.
  Json exported(const std::string& options, const std::string& output = "out.glb") const {
    const Outcome outcome = say(fmt::format("export hero.glb {} --output {}", options, output));
    INFO(outcome.output);
    REQUIRE(outcome.status == 0);
    return Json::parse(read(with_extension(output, ".rig.json")), "");
  }
  source::Scene scene(const std::string& name = "out.glb") const {
    Diagnostics diagnostics;
    return source::load_scene(*this / name, {.looks = true}, diagnostics);
  }
  Json gltf(const std::string& name = "out.glb") const {
    const std::string bytes = read(name);
    return Json::parse(bytes.substr(20, charpipe::load<std::uint32_t>(bytes, 12)), "");
  }
};

Vec3 vector_in(const Json& list) { return {list[0].number(), list[1].number(), list[2].number()}; }

Affine socket_in_world(const Json& socket, const std::vector<Affine>& pose) {
  const Affine local = source::to_affine(
      {vector_in(socket["translation"]), {socket["rotation"][3].number(), vector_in(socket["rotation"])}});
  return socket["node"].is_null() ? local : pose.at(socket["node"].integer()) * local;
}

std::vector<Vec3> posed_on_node(const source::Scene& scene, int node, const std::vector<Affine>& pose) {
  std::vector<Vec3> all;
  for (const source::Mesh& mesh : scene.meshes) {
    for (const Vec3 position : mesh.node == node ? source::posed_positions(mesh, pose) : std::vector<Vec3>())
      all.push_back(position);
  }
  return all;
}

int copy_vertex(const source::Mesh& from, int vertex, source::Mesh& to) {
  to.positions.push_back(from.positions[vertex]);
  to.weights.insert(to.weights.end(), from.weights_of(vertex).begin(), from.weights_of(vertex).end());
  to.weight_starts.push_back(size_of(to.weights));
  return size_of(to.positions) - 1;
}

/// The body and the hair each have a shape, which is a quarter on, and an animation of that alone.
source::Scene fighter_with_shapes() {
  source::Scene scene = sample::make_fighter({.detail = 2});
  for (const int index : {0, 2}) {
    source::Mesh& mesh = scene.meshes[index];
    source::Attribute& shape = mesh.attributes.emplace_back(source::Attribute{"POSITION", 3, {}, 0});
    for (const Vec3 position : mesh.positions)
      shape.values.insert(shape.values.end(), {0, 0, position.y > 1.5 ? 0.02F : 0});
    mesh.morph_names = {"smile"};
    mesh.morph_weights = {0.25};
    scene.animations.push_back({.name = mesh.name + "Smile",
                                .morph_tracks = {{mesh.node, source::Track::Interpolation::linear, {0, 1}, {0, 1}}}});
  }
  return scene;
}

}  // namespace

TEST_CASE("levels of detail halve the triangles, follow the one skeleton, and stay out of the scene and of an import") {
  const WithHero here;
  const Json sidecar = here.exported("--lods 2 --clip builtin:high_kick"), &levels = sidecar["levels"];
  REQUIRE(levels.size() == 3);
  const source::Scene scene = here.scene();
  const std::vector<Affine> kick =
      source::animated_pose(scene, scene.animations[0], sidecar["clips"][0]["hits"][0]["time"].number());
  for (const int level : {1, 2}) {
    CHECK(levels[level]["triangles"].number() < 0.55 * levels[level - 1]["triangles"].number());
    CHECK(levels[level]["mean_error_metres"].number() > levels[level - 1]["mean_error_metres"].number());
    CHECK(levels[level]["worst_error_metres"].number() < 0.01 * level * sidecar["height_metres"].number());
    for (const Json& surface : sidecar["surfaces"].items()) {
      const int node = surface["level_nodes"][level].integer();
      CHECK(scene.nodes.at(node).name == fmt::format("{}_LOD{}", surface["mesh"].text(), level));
      CHECK(scene.nodes[node].hidden);
      const std::vector<Vec3> full = posed_on_node(scene, surface["node"].integer(), kick),
                              coarse = posed_on_node(scene, node, kick);
      CHECK(!coarse.empty());
      CHECK(std::ranges::all_of(coarse, [&](Vec3 kept) {
        return std::ranges::any_of(full, [&](Vec3 vertex) { return distance(vertex, kept) < 1e-4; });
      }));
    }
  }
  CHECK(here.gltf()["skins"].size() == 1);
  here.exported("--lods 2 --lods-in-scene", "named.glb");
  CHECK(!contains(here.gltf("named.glb").dump(), "MSFT_lod"));
  CHECK(std::ranges::none_of(here.scene("named.glb").nodes, &source::Node::hidden));
  CHECK(here.gltf_errors({"out.glb", "named.glb"}).empty());
  here.exported("", "plain.glb");
  for (const std::string name : {"plain", "out", "named"}) {
    REQUIRE(here.say(fmt::format("import {}.glb", name)).status == 0);
    CHECK((here.read(fmt::format("local.{}/assets/models/skin1.xml", name)) ==
           here.read("local.plain/assets/models/skin1.xml")));
  }
  CHECK(here.say("export out.glb --lods 1 --output again.glb").json["result"]["levels"][0]["triangles"] ==
        levels[0]["triangles"]);
  CHECK(here.scene("again.glb").meshes.size() == 2 * sidecar["surfaces"].items().size());
  source::Scene mosaic = sample::make_fighter();
  for (source::Mesh& mesh : mosaic.meshes) {
    // Where every triangle has a colour of its own, none can go.
    const source::Mesh whole = mesh;
    mesh = source::with_faces(whole, {});
    source::Attribute& colors = mesh.attributes.emplace_back(source::Attribute{"COLOR_0", 3});
    for (source::Face face : whole.faces) {
      for (int& corner : face) corner = copy_vertex(whole, corner, mesh);
      mesh.faces.push_back(face);
      colors.values.insert(colors.values.end(), 9, static_cast<float>(mesh.faces.size()) / size_of(whole.faces));
    }
  }
  here.write("mosaic.glb", sample::to_glb(mosaic));
  CHECK(here.say("export mosaic.glb --lods 1 --output many.glb").has("export.levels"));
}

TEST_CASE("no triangle of a level crosses a seam of the texture") {
  source::Scene scene = sample::make_fighter({.detail = 2});
  source::Mesh &body = scene.meshes[0], whole = body;
  body.positions.clear();
  body.weights.clear();
  body.weight_starts = {0};
  source::Attribute& places = body.attributes.emplace_back(source::Attribute{"TEXCOORD_0", 2});
  for (source::Face& face : body.faces) {
    const float island = whole.positions[face[0]].z > 0 ? 1 : 0;
    for (int& corner : face) {
      places.values.insert(places.values.end(), {island, 0});
      corner = copy_vertex(whole, corner, body);
    }
  }
  const WithHero here(scene);
  here.exported("--lods 1");
  const source::Scene made = here.scene();
  const auto coarse = std::ranges::find(made.meshes, "Body_LOD1", &source::Mesh::name);
  REQUIRE(coarse != made.meshes.end());
  CHECK(coarse->faces.size() < 2 * body.faces.size() / 3);
  const auto island = [&](std::size_t vertex) { return coarse->attributes.at(0).values[2 * vertex]; };
  CHECK(std::ranges::all_of(coarse->faces, [&](const source::Face& face) {
    return island(face[0]) == island(face[1]) && island(face[0]) == island(face[2]);
  }));
}

TEST_CASE("an additive layer over its reference is its source, and an upper-body layer leaves the legs alone") {
  const WithHero here(sample::make_fighter({.units_per_metre = 100, .z_up = true}));
  const Json sidecar = here.exported(
      "--clip builtin:head_hit builtin:high_kick builtin:jab --additive-layer h* --additive-layer Kick "
      "--upper-layer head_hit --upper-layer jab");
  Strings names;
  for (const Json& layer : sidecar["layers"].items()) names.push_back(layer["name"].text());
  CHECK(join(names, " ") == "head_hit_upper_additive high_kick_additive jab_upper Kick_additive");
  const compare::AdditiveErrors errors = compare::measure_additive(here / "out.glb");
  CHECK(errors.layers == 3);
  CHECK(errors.motion_degrees > 45);
  CHECK(errors.degrees < 0.1);
  CHECK(errors.share_of_height < 1e-4);
  std::map<std::string, double> weights;
  for (const Json& row : sidecar["masks"]["upper_body"].items()) weights[row["bone"].text()] = row["weight"].number();
  const auto weight_of = [&](const char* role) { return weights[sidecar["roles"][role]["bone"].text()]; };
  CHECK((weight_of("pelvis") == 0 && weight_of("spine") > 0 && weight_of("spine") < 1 && weight_of("chest") == 1));
  CHECK(weights["index2.L"] == 1);
  CHECK(weights[sidecar["springs"][0]["bones"][0]["bone"].text()] == 0);
  const source::Scene scene = here.scene();
  const auto moved = [&](const char* role) {
    const auto jab = std::ranges::find(scene.animations, "jab_upper", &source::Animation::name);
    const int node = sidecar["roles"][role]["node"].integer();
    return distance(source::animated_pose(scene, *jab, 0.2)[node].origin, source::stored_pose(scene)[node].origin);
  };
  CHECK(moved("left_foot") == 0);
  CHECK(moved("left_hand") > 0.1);
  CHECK(here.gltf_errors({"out.glb"}).empty());
  CHECK(here.say("export hero.glb --additive-layer nothing --output out.glb").has("export.layer"));
}

TEST_CASE("the sidecar's phases keep the contract, and its events meet the contact") {
  const WithHero here;
  REQUIRE(here.say("import hero.glb").status == 0);
  const std::string contract = "--windup 0.3 --contact 0.1 --recovery 0.4";
  REQUIRE(here.say("retarget builtin:high_kick --into local.hero --name boot --damage 0.1 --cancel 0.6 " + contract)
              .status == 0);
  for (const std::string& source :
       {"hero.glb --clip builtin:high_kick " + contract, std::string("local.hero --clip boot")}) {
    INFO(source);
    const Json clip = here.say(fmt::format("export {} --output out.glb", source)).json["result"]["clips"][0],
               &phases = clip["phases"];
    CHECK(phases["windup"]["to"].number() == 0.3);
    CHECK(phases["contact"]["to"].number() == 0.4);
    CHECK(phases["recovery"]["to"] == clip["seconds"]);
    std::map<std::string, double> times;
    for (const Json& event : clip["events"].items()) times[event["event"].text()] = event["time"].number();
    CHECK((times.at("trail_on") < 0.3 && times.at("trail_off") >= 0.3 && times.at("footstep") > 0.3));
    if (!source.starts_with("local")) continue;
    CHECK(std::abs(times.at("camera_shake") - 0.3) <= 1.0 / 60);
    CHECK(std::abs(phases["cancel_from"].number() - 0.6) <= 0.05);
  }
}

TEST_CASE("sockets lie where their names say, and both hands stay on a staff whatever the proportions") {
  const WithHero here(
      sample::make_fighter({.units_per_metre = 100, .z_up = true, .heading_degrees = 70, .arm_scale = 0.8}));
  REQUIRE(here.say("retarget builtin:sword_slash --weapon OneHandedSword --output cut").status == 0);
  REQUIRE(here.say("bake builtin:staff_thrust --output poke.bytes").status == 0);
  const Json sidecar = here.exported("--clip builtin:staff_strike cut/retargeted.bytes builtin:jab poke.bytes");
  const source::Scene scene = here.scene();
  const Mat3 body = basis(vector_in(sidecar["forward"]), vector_in(sidecar["up"]));
  const auto at = [&](const char* name) {
    REQUIRE(sidecar["sockets"].has(name));
    return in_axes(body, socket_in_world(sidecar["sockets"][name], source::stored_pose(scene)).origin) /
           sidecar["height_metres"].number();
  };
  CHECK(std::abs(at("fx_feet").y) < 0.01);
  CHECK(at("fx_head").y > 0.85);
  CHECK((at("fx_chest").x > at("back_2h").x + 0.05 && at("fx_chest").x > at("quiver").x + 0.05));
  CHECK((at("hip_l").z < -0.05 && at("hip_r").z > 0.05 && at("lantern_l").z < 0 && at("shield_l").z < at("hip_l").z));
  CHECK(distance(at("weapon_r"), at("right_hand")) < 1e-5);

  const Json &grip = sidecar["clips"][0]["grip"], &support = grip["support"];
  CHECK(grip["hold"].text() == "two");
  CHECK(std::abs(support["along_metres"].number() -
                 sidecar["grips"][grip["weapon"].text()]["support"]["along_metres"].number()) < 0.01);
  for (int frame = 0; frame < 60 * sidecar["clips"][0]["seconds"].number(); ++frame) {
    const std::vector<Affine> pose = source::animated_pose(scene, scene.animations[0], frame / 60.0);
    const Affine weapon = socket_in_world(sidecar["sockets"]["weapon_l"], pose);
    CHECK(distance(weapon.origin + unit(weapon.axes.b) * support["along_metres"].number(),
                   socket_in_world(sidecar["sockets"]["weapon_r"], pose).origin) < 0.01);
  }
  CHECK(sidecar["clips"][1]["grip"]["hold"].text() == "one");
  CHECK(sidecar["clips"][2]["grip"].is_null());
  CHECK(sidecar["clips"][3]["grip"]["hold"].text() == "two");
}

TEST_CASE("morph animation and VRM tables follow the meshes when some are excluded and levels are added") {
  source::Scene scene = fighter_with_shapes();
  Json nodes = Json::array();
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    const auto mesh = std::ranges::find(scene.meshes, node, &source::Mesh::node);
    nodes.push(Json::object({{"mesh", mesh == scene.meshes.end() ? Json() : Json(mesh - scene.meshes.begin())}}));
  }
  const std::string version_0 =
      R"({"VRM":{"meta":{"title":"Hero"},"materialProperties":[{"shader":"VRM/MToon"}],
          "blendShapeMaster":{"blendShapeGroups":[{"binds":[{"mesh":0,"index":0},{"mesh":2,"index":0}]}]}}})";
  const std::string version_1 = fmt::format(
      R"({{"VRMC_vrm":{{"meta":{{"name":"Hero"}},"expressions":{{"preset":{{
           "happy":{{"morphTargetBinds":[{{"node":{0},"index":0}},{{"node":{1},"index":0}}]}},
           "sad":{{"morphTargetBinds":[{{"node":{1},"index":0}}]}}}}}}}},"VRMC_springBone":{{"specVersion":"1.0"}}}})",
      scene.meshes[0].node, scene.meshes[2].node);
  for (const std::string& tables : {version_0, version_1}) {
    scene.vrm_tables = Json::object({{"extensions", Json::parse(tables, "")}, {"nodes", nodes}}).dump();
    const WithHero here(scene);
    const Json sidecar = here.exported("--exclude Hair --lods 1", "out.vrm"), gltf = here.gltf("out.vrm");
    CHECK(sidecar["own_animations"].texts() == Strings{"Punch", "Kick", "BodySmile"});
    const Json &old = gltf["extensions"]["VRM"], &expressions = gltf["extensions"]["VRMC_vrm"]["expressions"]["preset"];
    Strings bound, animated;
    for (const Json& bind : old["blendShapeMaster"]["blendShapeGroups"][0]["binds"].items())
      bound.push_back(gltf["meshes"][bind["mesh"].integer()]["name"].text());
    for (const Json& bind : expressions["happy"]["morphTargetBinds"].items())
      bound.push_back(gltf["meshes"][gltf["nodes"][bind["node"].integer()]["mesh"].integer()]["name"].text());
    CHECK(bound == Strings{"Body_LOD0", "Body_LOD1"});
    CHECK(!expressions["sad"].has("morphTargetBinds"));
    CHECK((old["materialProperties"].size() == 1 || gltf["extensions"].has("VRMC_springBone")));
    const source::Scene made = here.scene("out.vrm"), was = here.scene("hero.glb");
    CHECK(made.credit.title == "Hero");
    for (const source::MorphTrack& track : made.animations.at(2).morph_tracks) {
      animated.push_back(made.nodes[track.node].name);
      CHECK(track.weights == std::vector<double>{0, 1});
    }
    CHECK(animated == Strings{"Body_LOD0", "Body_LOD1"});
    CHECK(made.meshes[0].morph_weights == std::vector{0.25});
    CHECK(std::ranges::equal(made.meshes[0].positions, was.meshes[0].positions,
                             [](Vec3 a, Vec3 b) { return distance(a, b) < 1e-6; }));
    CHECK(here.gltf_errors({"out.vrm"}).empty());
  }
  const WithHero here(scene);
  CHECK(here.say("export hero.glb --auto-rig --output out.glb").has("export.vrm"));
  CHECK(here.say("export hero.glb --auto-rig --output new.vrm").status == 2);
}

TEST_CASE("Blender opens an export with its levels on one armature, its shapes and its clips") {
  NEEDS_PROGRAM("blender");
  const WithHero here(fighter_with_shapes());
  here.exported("--lods 2 --clip builtin:high_kick --additive-layer high_kick");
  here.run_blender(R"(
bpy.ops.import_scene.gltf(filepath='out.glb')
objects = {each.data.name: each for each in bpy.data.objects if each.type == 'MESH'}
rig, = [each for each in bpy.data.objects if each.type == 'ARMATURE']
for clip in ('high_kick', 'high_kick_additive', 'Punch', 'BodySmile'):
    assert any(action.name.startswith(clip) for action in bpy.data.actions), clip
bpy.context.scene.frame_set(8)
def middle(name):
    posed = objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = numpy.array([posed.matrix_world @ vertex.co for vertex in posed.data.vertices])
    return (points.min(0) + points.max(0)) / 2
for level in ('_LOD1', '_LOD2'):
    assert 'smile' in objects['Body' + level].data.shape_keys.key_blocks
    assert len(objects['Body' + level].data.polygons) < len(objects['Body_LOD0'].data.polygons)
    for mesh in ('Body', 'Coat', 'Hair', 'Sword'):
        assert objects[mesh + level].find_armature() == rig, mesh
        assert numpy.linalg.norm(middle(mesh + level) - middle(mesh + '_LOD0')) < 0.03, mesh
)");
}

TEST_CASE("the cel-shaded sheet draws each class with its two tones and its ink, as the sidecar says") {
  const WithHero here;
  const Json cel = here.exported("")["cel"];
  CHECK(cel["hair"]["outline_metres"].number() < cel["body"]["outline_metres"].number());
  CHECK(cel["cloth"]["outline_metres"].number() < cel["accessory"]["outline_metres"].number());
  const Outcome outcome = here.say("preview hero.glb --cel --classes --animation builtin:high_kick");
  REQUIRE(outcome.status == 0);
  CHECK(outcome.json["result"]["views"].size() == 8);
  CHECK(outcome.json["result"]["seconds"].number() > 0.1);
  const source::Picture sheet = source::decode_picture(here.read("hero.cel.png"), 3).value_or(source::Picture());
  const auto pixels_of = [&](Vec3 paint, Vec3 tint) {
    const Vec3 wanted = Vec3{paint.x * tint.x, paint.y * tint.y, paint.z * tint.z} * 255;
    int count = 0;
    for (std::size_t at = 0; at < sheet.values.size(); at += 3) {
      count += std::abs(sheet.values[at] - wanted.x) < 1 && std::abs(sheet.values[at + 1] - wanted.y) < 1 &&
                       std::abs(sheet.values[at + 2] - wanted.z) < 1
                   ? 1
                   : 0;
    }
    return count;
  };
  for (const auto& [kind, paint] : {std::pair{"body", Vec3{0.86, 0.80, 0.72}}, {"cloth", {0.25, 0.52, 0.76}}}) {
    CHECK(pixels_of(paint, {1, 1, 1}) > 2000);
    CHECK(pixels_of(paint, vector_in(cel[kind]["shade_tint"])) > 2000);
    CHECK(pixels_of(paint, vector_in(cel[kind]["outline_tint"])) > 100);
  }
  CHECK(here.say("preview hero.glb --cel --output a.gif").status == 2);
  CHECK(here.say("preview hero.glb --cel --animation builtin:jab --at 9").status == 2);
}

}  // namespace charpipe::test
