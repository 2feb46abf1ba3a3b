#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/mods.hpp"

namespace charpipe::test {

using namespace rig;

TEST_CASE("a capture becomes a damaging move of a mod, and the rest is left as it was") {
  const WithMod here;
  const Json strikes = here.say("inspect take.bvh").json["result"]["strikes"];
  CHECK(strikes[1]["limb"].text() == "right_foot");
  const FileSet before = here.files();
  const std::string model = here.read("hero.glb");
  here.write("hero.glb", "gone for now");
  const Outcome added =
      here.say("retarget take.bvh --strike 2 --into local.hero --name boot --key kick --damage 0.12 --credit Ann");
  REQUIRE(added.status == 0);
  CHECK(join(added.json["result"]["changed"].texts(), " ") ==
        "CREDITS.md README.md assets/animations/boot.bytes assets/animations/boot.frames.json "
        "assets/animations/boot.retarget.json "
        "assets/animations/boot.rig.json import.json scripts/move_list.lua scripts/moves/boot.lua");
  CHECK(here.files().at("assets/models/skin1.xml") == before.at("assets/models/skin1.xml"));
  for (const char* text : {"type = \"ATTACK\"", "\"ECalf_2\"", "damage = 0.12", "{ key = \"Kick\" }",
                           "type = \"Block\"", "name = \"Uninterrupt\"", "priority = 111",
                           "tactic_equivalent = \"FrontKick\"", "snd_swish3", "align = ", "direction = "})
    CHECK(contains(here.script("boot"), text));
  CHECK(contains(here.read("local.hero/CREDITS.md"), "boot: from take.bvh; Ann"));
  CHECK(here.say("validate local.hero").has("build.outdated"));
  here.write("hero.glb", model);
  CHECK(here.say("validate local.hero --strict --motion").status == 0);
  CHECK(here.say("package local.hero --strict").status == 0);
}

TEST_CASE("without damage a move is harmless, and every part of an attack can be overridden") {
  const WithMod here;
  REQUIRE(here.say("retarget take.bvh --strike 1 --into local.hero").status == 0);
  CHECK_FALSE(contains(lower(here.script("straight")), "attack"));
  REQUIRE(here.say("retarget take.bvh --strike 2 --into local.hero --name own --key Forward+Kick --damage 0.3 --active "
                   "10 14 --edges EToe_2 "
                   "--hit-type sweep --impulse 100 -50 --no-sounds --sound 1.26 snd_mine --cancel 0.5 --no-block "
                   "--priority 127 --no-ai")
              .status == 0);
  for (const char* text :
       {"from = 3, to = 4", "edges = { \"EToe_2\" }", "hit = \"Sweep\", impulse = { x = 100, y = -50 }", "snd_mine",
        "\"Uninterrupt\", from = 5, to = 9", "priority = 127", "ai = false",
        R"("Kick", { "Forward", press = "Hold" })"})
    CHECK(contains(here.script("own"), text));
  for (const char* text : {"snd_swish", "snd_hit", "Block", "tactic_equivalent"})
    CHECK_FALSE(contains(here.script("own"), text));
  CHECK(here.say("validate local.hero --strict").status == 0);
}

TEST_CASE("a move that cannot be made says why and changes nothing") {
  const WithMod here;
  here.say("retarget take.bvh --strike 2 --into local.hero --name boot");
  const FileSet before = here.files();
  for (const auto& [options, code] :
       std::map<std::string, std::string>{{"--strike 9", "move.strike"},
                                          {"--strike 1 --key Kick", "move.key"},
                                          {"--strike 1 --key Pnuch", "move.key"},
                                          {"--strike 1 --name Bad-Name", "move.name"},
                                          {"--strike 1 --name con", "move.name"},
                                          {"--strike 1 --from 0.1", "move.settings"},
                                          {"--strike 1 --damage 0,1", "usage"},
                                          {"--strike 1 --damage 0.1 --edges EFist", "move.edge-unknown"},
                                          {"--strike 1 --swing-sound a\"b", "usage"},
                                          {"--strike 1 --damage 0.1 --hit-move nothing", "move.name"},
                                          {"--from 0.5 --to 0.8 --damage 0.1", "move.no-strike"},
                                          {"--output elsewhere", "usage"}}) {
    INFO(options);
    const Outcome outcome = here.say("retarget take.bvh --into local.hero " + options);
    CHECK(outcome.status == (code == "usage" ? 2 : 1));
    CHECK(outcome.has(code));
  }
  CHECK((here.files() == before));
  CHECK(here.say("retarget take.bvh --from 0.5 --to 0.8 --hit 0.6 --limb left_hand --damage 0.1 --edges EHead --output "
                 "short")
            .has("move.reach"));
}

TEST_CASE("retarget writes the guide's files to a new folder only") {
  const WithMod here;
  REQUIRE(here.say("retarget hero.glb --action Kick --output out").status == 0);
  CHECK(join(list_names(here / "out"), " ") ==
        "frames.json preview.html retarget.json retargeted.bytes retargeted.rig.json");
  CHECK(here.say("validate out/retargeted.bytes --motion --strict")
            .json["result"]["motion"][0]["checks"]["drift"]["ok"]
            .boolean());
  CHECK(here.say("bake out/frames.json --output again.bytes").json["result"]["frames"].integer() ==
        read_clip_file(here / "out/retargeted.bytes").sample_count());
  CHECK(here.say("retarget take.bvh --output out").has("output.exists"));
  here.say("retarget take.bvh --raw --output raw");
  CHECK(here.say("validate raw/retargeted.bytes --strict").status == 0);
  CHECK(here.say("validate raw/retargeted.bytes --motion --strict").has("motion.ends"));
}

TEST_CASE("import lists a model's actions and makes moves of them") {
  const WithMod here;
  CHECK(here.say("import hero.glb --list-actions").json["result"]["actions"].texts() == Strings{"Punch", "Kick"});
  const Outcome made =
      here.say("import hero.glb --output local.two --clip jab Punch Punch --clip boot Kick Down --strict");
  CHECK(made.json["result"]["import"]["clips"][1]["control"].text() == "Down");
  CHECK(here.say("validate local.two --strict --motion").status == 0);
  CHECK(here.say("import hero.glb --output local.bad --clip jab Puch Punch").has("take.action"));
  CHECK(here.say("import hero.glb --output local.bad --clip a Punch Up --clip b Kick Up").has("move.key"));
  CHECK_FALSE(path_exists(here / "local.bad"));
}

TEST_CASE("FBX, COLLADA and Blender clips retarget like the glTF that they came from") {
  NEEDS_PROGRAM("blender");
  const WithMod here;
  source::Scene scene = sample::make_fighter();
  scene.animations.erase(scene.animations.begin());
  here.write("in.glb", sample::to_glb(scene));
  here.run_blender(R"py(bpy.ops.import_scene.gltf(filepath="in.glb")
bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 26
bpy.ops.export_scene.fbx(filepath="kick.fbx", add_leaf_bones=False)
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("kick.blend")))py");
  here.write("kick.dae", animated_collada(scene));
  for (const std::string name : {"kick.fbx", "kick.dae", "kick.blend"}) {
    const std::string action = here.run({"import", name, "--list-actions"}).json["result"]["actions"][0].text();
    const Json strikes = here.run({"inspect", name, "--action", action}).json["result"]["strikes"];
    INFO(name);
    CHECK(strikes.size() == 1);
    CHECK(strikes[0]["limb"].text() == "right_foot");
  }
}

TEST_CASE("version 1 bindings carry each point on its bone from the reference frame") {
  const WithMod here;
  Json bindings;
  for (const Node& node : standard_skeleton().nodes) {
    if (node.kind == Node::Kind::point) bindings.set(node.name, "Hips");
  }
  const auto map = [&](const Json& points) {
    here.write("map.json", Json::object({{"version", 1}, {"bindings", points}}).dump());
  };
  map(bindings);
  here.write("slide.bvh",
             "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n}\nMOTION\nFrames: 4\n"
             "Frame Time: 0.05\n0 0 0\n1 0 0\n2 0 0\n3 0 0.5\n");
  REQUIRE(
      here.say("retarget slide.bvh --mapping map.json --reference-frame 3 --start 2 --end 4 --scale 10 --output out")
          .status == 0);
  const Clip clip = read_clip_file(here / "out/retargeted.bytes");
  const Vec3 rest = standard_skeleton().nodes[point::top].position;
  REQUIRE(clip.sample_count() == 7);
  CHECK(distance(clip.at(0, point::top), rest - x_axis * 10) < 1e-3);
  CHECK(distance(clip.at(3, point::top), rest) < 1e-3);
  CHECK(distance(clip.at(6, point::top), rest + Vec3{10, 0, 5}) < 1e-3);
  for (const auto& [point_name, bone, code] : {std::tuple{"COM", Json("Hips"), "take.bindings"},
                                               {"NTop", Json(), "take.bindings"},
                                               {"NTop", Json("Hip"), "mapping.bone"}}) {
    Json wrong = bindings;
    wrong.set(point_name, bone);
    map(wrong);
    CHECK(here.say("retarget slide.bvh --mapping map.json --output bad").has(code));
  }
}

TEST_CASE("every strike of the corpus is found and makes a clean move") {
  NEEDS_SHARED();
  const Workspace here;
  const std::string manifest = read_file(shared_path("corpus/manifest.tsv"));
  int listed = 0;
  for (const std::string_view row : lines(manifest)) {
    if (!row.starts_with("motion/")) continue;
    const std::string file = shared_path("corpus/" + std::string(split(row, '\t')[0]));
    INFO(file);
    CHECK(here.run({"retarget", file, "--output", file_name(file), "--strict", "--ignore", "take.gap", "--ignore",
                    "take.frame-count"})
              .status == 0);
    const Json strikes = here.run({"inspect", file}).json["result"]["strikes"];
    const std::size_t list = row.find("from frame 0): ");
    if (list == std::string_view::npos) CHECK_FALSE((contains(row, "no strikes") && contains(strikes.dump(), "_foot")));
    for (const std::string_view entry :
         list == std::string_view::npos ? std::vector<std::string_view>{} : split(row.substr(list + 15), '|')) {
      const auto said = words(entry);
      const auto found = std::find_if(strikes.items().begin(), strikes.items().end(), [&](const Json& strike) {
        return strike["limb"].text() == fmt::format("{}_{}", said[0], said[1] == "ankle" ? "foot" : "hand") &&
               std::abs(strike["time"].number() - parse_number(said[said.size() - 2]).value_or(0)) <= 0.1;
      });
      REQUIRE(found != strikes.items().end());
      const Outcome move =
          here.run({"retarget", file, "--strike", (*found)["number"].dump(), "--output", std::to_string(++listed)});
      CHECK_FALSE(contains(move.json["result"]["checks"].dump(), "false"));
    }
  }
  CHECK(listed == 19);
}

}  // namespace charpipe::test
