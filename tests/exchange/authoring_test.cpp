#include "charpipe/exchange/authoring.hpp"

#include "charpipe/motion/checks.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/motion/posture.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

using namespace rig;

source::Scene scene_with(const Clip& clip) {
  return exchange::make_authoring_scene(standard_rig(), standard_skeleton(), {"clip", clip.poses()});
}

source::Node& node_of(source::Scene& scene, const std::string& name) {
  return scene.nodes[sample::node_named(scene, name)];
}

exchange::Authored read(const source::Scene& scene, Diagnostics& diagnostics) {
  exchange::Authored authored = exchange::read_authoring_scene(scene, standard_skeleton(), "", diagnostics);
  exchange::add_geometric_skin(scene, authored, diagnostics);
  return authored;
}

/// Every error as "code location".
std::string errors_of(const source::Scene& scene) {
  Diagnostics diagnostics;
  attempt(diagnostics, [&] { read(scene, diagnostics); });
  Strings found;
  for (const Diagnostic& each : diagnostics.all()) {
    if (each.severity == Severity::error) found.push_back(each.code + " " + each.place.location);
  }
  return join(found, "; ");
}

/// A band around the chest of the guard, in the scene's units.
source::Mesh& add_sash(source::Scene& scene, int segments = 12) {
  const motion::Posture& guard = motion::guard_posture();
  scene.nodes.push_back({"Sash"});
  source::Mesh& mesh = scene.meshes.emplace_back(source::Mesh{"Sash", size_of(scene.nodes) - 1});
  for (int i = 0; i < 2 * segments; ++i) {
    const double angle = 2 * pi * (i >> 1) / segments;
    mesh.positions.push_back((guard_pose()[point::chest] +
                              guard.chest * Vec3{3.0 + 6 * (i % 2), 14 * std::cos(angle), 14 * std::sin(angle)}) /
                             100);
    mesh.faces.push_back({i, (i + 1) % (2 * segments), (i + 2) % (2 * segments)});
  }
  return mesh;
}

double keyed_difference(const Clip& a, const Clip& b) {
  REQUIRE(a.sample_count() == b.sample_count());
  double worst = 0;
  for (int sample = 0; sample < a.sample_count(); ++sample) {
    for (int node = 0; node < point::center_of_mass; ++node)
      worst = std::max(worst, distance(a.at(sample, node), b.at(sample, node)));
  }
  return worst;
}

}  // namespace

TEST_CASE("a clip survives a scene, frames.json and Blender, even with its points renamed") {
  NEEDS_PROGRAM("blender");
  const Workspace here;
  here.write("kick.bytes", kick_clip().encode());
  for (const char* name : {"scène 1.GLB", "in.glb", "frames.json", "scene.blend"})
    REQUIRE(here.run({"export", "--animation", "kick.bytes", "--output", name}).status == 0);
  REQUIRE(here.run({"export", "--output", "rest.glb"}).status == 0);
  CHECK(here.gltf_errors({"in.glb", "rest.glb"}).empty());
  here.run_blender(R"py(scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = 60, 0, 29
bpy.ops.import_scene.gltf(filepath="in.glb")
bpy.ops.export_scene.gltf(filepath="plain.glb")
bpy.data.objects["NWrist_1"].name = "my hand"
bpy.ops.export_scene.gltf(filepath="renamed.glb", export_extras=True)
bpy.ops.export_scene.gltf(filepath="lost.glb")
bpy.ops.export_scene.fbx(filepath="renamed.fbx", use_custom_props=True, bake_anim_use_all_actions=False,
                         bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0))py");
  for (const char* name : {"scène 1.GLB", "frames.json", "scene.blend", "plain.glb", "renamed.glb", "renamed.fbx"}) {
    INFO(name);
    REQUIRE(here.run({"bake", name, "--output", "back.bytes"}).status == 0);
    CHECK(keyed_difference(read_clip_file(here / "back.bytes"), kick_clip()) < 0.01);
  }
  CHECK(here.run({"bake", "lost.glb"}).diagnostic("scene.binding-lost")["location"].text() == "NWrist_1");
  CHECK(here.run({"export", "--output", "scene.blend"}).has("output.exists"));

  here.run({"export", "kick.bytes", "--mid-frames", "2", "--output", "slow.glb"});
  CHECK(here.run({"bake", "slow.glb"}).json["result"]["frames"].integer() == 29 * 3 + 1);
}

TEST_CASE("every clip of the game survives a scene, and a pass through Blender") {
  NEEDS_PROGRAM("blender");
  NEEDS_SHARED();
  const Workspace here;
  Strings clips = list_names(shared_path("game/clips"));
  std::erase_if(clips, [](const std::string& name) { return !name.ends_with(".bytes"); });
  REQUIRE(clips.size() == 14);
  for (const std::string& name : clips)
    here.run({"export", shared_path("game/clips/" + name), "--output", name + ".glb"});
  here.run_blender(R"py(for name in sorted(os.listdir(".")):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 60
    bpy.ops.import_scene.gltf(filepath=name)
    bpy.context.scene.frame_start = 0
    bpy.ops.export_scene.gltf(filepath="back-" + name))py");
  for (const std::string& name : clips) {
    for (const std::string& scene : {name + ".glb", "back-" + name + ".glb"}) {
      INFO(scene);
      REQUIRE(here.run({"bake", scene, "--output", "back.bytes"}).status == 0);
      CHECK(keyed_difference(read_clip_file(here / "back.bytes"), read_clip_file(shared_path("game/clips/" + name))) <
            0.01);
    }
  }
}

TEST_CASE("the game's clips keep their bones between samples, and bake to a folder without a warning") {
  NEEDS_SHARED();
  const Workspace here;
  for (const std::string& name : list_names(shared_path("game/clips"))) {
    INFO(name);
    const std::string path = shared_path("game/clips/" + name);
    REQUIRE(here.run({"export", path, "--mid-frames", "2", "--output", "scene.glb"}).status == 0);
    CHECK(here.run({"bake", "scene.glb", "--output", "package", "--force"}).json["diagnostics"].size() == 0);
    const Clip back = read_clip_file(here / "package/assets/animations/authored.bytes");
    Clip samples;
    for (int frame = 0; frame < back.sample_count(); frame += 3) samples.add(back.pose(frame));
    CHECK(keyed_difference(samples, read_clip_file(path)) < 0.01);
  }
}

TEST_CASE("the armature's controls move the points with every bone at its length, and points still move alone") {
  NEEDS_PROGRAM("blender");
  const Workspace here;
  REQUIRE(here.run({"bake", "builtin:round_kick", "--output", "kick.bytes"}).status == 0);
  REQUIRE(here.run({"export", "kick.bytes", "--output", "scene.blend"}).status == 0);
  here.run_blender(R"py(from mathutils import Matrix
bpy.ops.wm.open_mainfile(filepath=os.path.abspath("scene.blend"))
scene, rig = bpy.context.scene, bpy.data.objects["SF2_Rig"]
assert scene.render.fps == 60
for frame, name, offset in ((4, "hand.L", (0.1, 0, 0.2)), (6, "foot.L", (0, 0, 0.25)), (8, "hips", (0, 0, -0.15)),
                            (10, "chest", (0.2, 0, 0)), (12, "head", (0.1, 0, 0)), (14, "hand.R", (5, 0, 0)),
                            (16, "elbow.L", (0, 0.5, 0.5))):
    scene.frame_set(frame + 1)
    bone = rig.pose.bones[name]
    bone.matrix = Matrix.Translation(offset) @ bone.matrix
    bone.keyframe_insert("location")
scene.frame_set(3)
bpy.data.objects["NTop"].location.z += 0.005
bpy.data.objects["NTop"].keyframe_insert("location")
bpy.ops.wm.save_mainfile())py");
  const Outcome baked = here.run({"bake", "scene.blend", "--output", "back.bytes"});
  REQUIRE(baked.status == 0);
  CHECK(baked.json["diagnostics"].size() == 0);
  const Clip kick = read_clip_file(here / "kick.bytes"), back = read_clip_file(here / "back.bytes");
  const auto moved = [&](int frame, int node) { return back.at(frame, node) - kick.at(frame, node); };
  CHECK(distance(moved(2, point::top), {0, 0.5, 0}) < 0.01);
  CHECK(distance(moved(4, point::wrist[left]), {10, 20, 0}) < 0.1);
  CHECK(distance(moved(6, point::toe[left]), {0, 25, 0}) < 0.1);
  CHECK(distance(moved(8, point::pivot), {0, -15, 0}) < 0.1);
  CHECK(length(moved(8, point::ankle[left])) < 0.1);
  const auto degrees_off_target = [&](int frame, int from, int to, Vec3 offset) {
    return degrees(
        angle_between(back.at(frame, to) - back.at(frame, from), kick.at(frame, to) + offset - back.at(frame, from)));
  };
  CHECK(degrees_off_target(10, point::chest, point::neck, {20, 0, 0}) < 0.1);
  CHECK(degrees_off_target(12, point::neck, point::head, {10, 0, 0}) < 0.1);
  CHECK(length(moved(16, point::elbow[left])) > 10);
  CHECK(length(moved(16, point::wrist[left])) < 0.1);
  CHECK(keyed_difference(Clip({back.pose(0), back.pose(20)}), Clip({kick.pose(0), kick.pose(20)})) < 0.01);
  const std::vector<motion::Measure> measures = motion::measure_motion(back.poses(), {});
  CHECK(std::ranges::find(measures, "stretch", &motion::Measure::name)->passes());
}

TEST_CASE("a lost, duplicate or unknown binding is refused by name") {
  source::Scene scene = scene_with(kick_clip());
  CHECK(errors_of(scene).empty());
  node_of(scene, "NKnee_1").properties["sf2_node"] = "NKnee_2";
  node_of(scene, "NTop").properties["sf2_node"] = "NTpo";
  CHECK(errors_of(scene) ==
        "scene.binding-unknown NTop; scene.binding-lost NTop; scene.binding-duplicate NKnee_2; scene.binding-lost "
        "NKnee_1");
  CHECK(errors_of(sample::make_fighter()) == "scene.not-authoring ");
}

TEST_CASE("the body rests in the first frame, with the scene's lengths and masses") {
  std::vector<Pose> poses = kick_clip().poses();
  for (Pose& pose : poses) pose[point::top] = lerp(pose[point::head], pose[point::top], 2);
  source::Scene scene = scene_with(Clip(poses));
  node_of(scene, "NHead").properties["sf2_mass"] = "40";
  Diagnostics diagnostics;
  const exchange::Authored authored = read(scene, diagnostics);
  const Model& body = authored.body;
  CHECK(distance(body.nodes[point::top].position, poses[0][point::top]) < 1e-3);
  CHECK(std::abs(body.edges[body.find_edge("EHead")].length - 2 * native_length(segment::head)) < 0.5);
  CHECK(body.nodes[point::head].mass == 40);
  CHECK(authored.clip.at(0, point::center_of_mass).y > poses[0][point::center_of_mass].y + 10);
  node_of(scene, "NHead").properties["sf2_mass"] = "heavy";
  CHECK(errors_of(scene) == "scene.mass NHead");
}

TEST_CASE("a geometric skin keeps its rest shape and follows a strong twist") {
  motion::Posture twisted = motion::guard_posture();
  const Mat3 twist = rotation(twisted.chest.a, radians(110));
  twisted.chest = twist * twisted.chest;
  for (Vec3& clavicle : twisted.clavicles) clavicle = twist * clavicle;
  const Clip clip({guard_pose(), to_points(twisted)});
  source::Scene scene = scene_with(clip);
  const std::vector<Vec3> sash = add_sash(scene).positions;
  Diagnostics diagnostics;
  const Model model = read(scene, diagnostics).body;
  REQUIRE(model.nodes.size() == point::count + sash.size());
  for (int i = 0; i < size_of(sash); ++i) {
    const Node& node = model.nodes[point::count + i];
    CHECK(node.children.size() == 4);
    CHECK(distance(derived_position(node, model.rest_pose()), sash[i] * 100) < 0.001);
    const Vec3 pivot = guard_pose()[point::chest];
    CHECK(distance(derived_position(node, clip.pose(1)), pivot + twist * (sash[i] * 100 - pivot)) < 1);
  }
}

TEST_CASE("named landmarks are used, and bad ones are refused by mesh and vertex") {
  source::Scene scene = scene_with(kick_clip());
  add_sash(scene, 3);
  const auto with = [&](const char* landmarks) {
    node_of(scene, "Sash").properties["sf2_landmarks"] = landmarks;
    return std::string(split(errors_of(scene), ';')[0]);
  };
  CHECK(with("NPivot, NStomach, NHip_1, NPelvisF").empty());
  Diagnostics diagnostics;
  CHECK(read(scene, diagnostics).body.nodes.back().children[0].node == point::hip[left]);
  CHECK(with("NChest NChestS_1 NChestS_2 NNeck") == "scene.coplanar mesh 'Sash', vertex 0");
  CHECK(with("NWrist_1 NKnuckles_1 NKnucklesS_1 NFingertips_1") == "scene.unstable mesh 'Sash', vertex 0");
  CHECK(with("NChest NNeck NChestF") == "scene.landmarks mesh 'Sash', vertex 0");
  CHECK(with("NChest NNeck NChestF NOther") == "scene.landmarks mesh 'Sash', vertex 0");

  for (const int segments : {1024, 1025}) {
    scene = scene_with(kick_clip());
    add_sash(scene, segments);
    CHECK(errors_of(scene) == (segments == 1024 ? "" : "scene.skin-size mesh 'Sash'"));
  }
}

TEST_CASE("a blend file's constraints and vertex groups reach a whole export that loads as a mod") {
  NEEDS_PROGRAM("blender");
  const WithMod here;
  REQUIRE(here.say("export --animation builtin:jab --output scene.blend").status == 0);
  here.run_blender(R"py(bpy.ops.wm.open_mainfile(filepath=os.path.abspath("scene.blend"))
top = bpy.data.objects["NTop"]
limit = top.constraints.new("LIMIT_LOCATION")
limit.use_max_z, limit.max_z = True, 2.0
top.hide_viewport = True
bpy.ops.mesh.primitive_cube_add(size=0.2, location=bpy.data.objects["NChest"].location)
bpy.data.collections["SF2_Skins"].objects.link(bpy.context.object)
for name in ("NPivot", "NStomach", "NHip_1", "NPelvisF"):
    bpy.context.object.vertex_groups.new(name=name).add([0], 0.3, "REPLACE")
bpy.ops.mesh.primitive_uv_sphere_add()
bpy.ops.wm.save_mainfile())py");
  const Outcome baked = here.say("bake scene.blend --output package");
  REQUIRE(baked.status == 0);
  CHECK(baked.json["result"]["skin_vertices"].integer() == 8);
  CHECK(join(list_names(here / "package"), " ") == "assets character.generated.lua frames.json preview.html");
  CHECK(std::abs(read_clip_file(here / "package/assets/animations/authored.bytes").at(0, point::top).y - 200) < 0.01);
  CHECK(contains(here.read("package/assets/models/skin.xml"), "NPelvisF"));
  CHECK(here.say("bake scene.blend --output package").has("output.exists"));

  FileSet mod = here.files("package");
  mod["mod.toml"] = edited(here.read("local.hero/mod.toml"), "local.hero", "local.sash");
  mod["scripts/character.lua"] = mod["character.generated.lua"];
  mod["scripts/main.lua"] = "local authored = require('character')\nassert(authored.warrior and authored.move)\n";
  write_new_folder(here / "local.sash", mod);
  CHECK(here.say("validate local.sash").status == 0);
}

TEST_CASE("a rig of one's own travels in its scene") {
  const Workspace here;
  here.write("rig.xml",
             edited(standard_skeleton_xml(), "<Nodes>", R"(<Nodes><NTail Type="Node" X="1" Y="2" Z="3" Mass="1"/>)"));
  REQUIRE(here.run({"export", "--rig", "rig.xml", "--output", "scene.glb"}).status == 0);
  CHECK(here.run({"bake", "scene.glb", "--output", "still.bytes"}).has("scene.still"));
  CHECK(here.run({"validate", "--rig", "rig.xml", "--animation", "still.bytes"}).status == 0);
  CHECK(distance(read_clip_file(here / "still.bytes").at(1, 0), {1, 2, 3}) < 1e-4);
}

}  // namespace charpipe::test
