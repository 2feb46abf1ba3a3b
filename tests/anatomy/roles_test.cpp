#include "charpipe/anatomy/names.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

using sample::Naming;
using sample::node_named;
namespace role = anatomy::role;

struct Matched {
  Diagnostics diagnostics;
  anatomy::Armature armature;
  anatomy::Roles roles;

  explicit Matched(const source::Scene& scene, const anatomy::Mapping& mapping = {}, const std::string& name = {})
      : armature(anatomy::find_armature(scene, name, diagnostics)),
        roles(anatomy::match_roles(scene, armature, mapping, diagnostics)) {
    anatomy::require_upright(armature, roles, mapping, diagnostics);
  }

  /// What the plain sample calls the node in each role.
  std::string plain_names() const {
    static const source::Scene plain = sample::make_fighter();
    Strings names;
    for (const int bone : roles.bones)
      names.push_back(bone < 0 || armature.bones[bone].node >= size_of(plain.nodes)
                          ? "-"
                          : plain.nodes[armature.bones[bone].node].name);
    return join(names, " ");
  }
};

constexpr const char* limbs =
    "head upper_arm.L forearm.L hand.L thigh.L shin.L foot.L upper_arm.R forearm.R hand.R thigh.R shin.R foot.R";
std::string all_roles() { return fmt::format("pelvis spine chest neck {}", limbs); }

source::Scene renamed(const std::function<std::string(const std::string&)>& rename, Naming naming = Naming::plain) {
  source::Scene scene = sample::make_fighter({naming});
  for (source::Node& node : scene.nodes) node.name = node.is_joint ? rename(node.name) : node.name;
  return scene;
}

/// Bends the sample at a joint as if it had been modelled so.
void remodel(source::Scene& scene, const std::string& name, const Mat3& turn) {
  source::Node& node = scene.nodes[node_named(scene, name)];
  node.local.axes = turn * node.local.axes;
  const std::vector<Affine> world = source::stored_pose(scene);
  for (source::Mesh& mesh : scene.meshes) {
    if (!mesh.joints.empty()) mesh.positions = source::posed_positions(mesh, world);
    for (source::Joint& joint : mesh.joints) joint.inverse_bind = inverse(world[joint.node]);
  }
}

}  // namespace

TEST_CASE("every naming convention is matched by name") {
  for (const Naming naming : {Naming::plain, Naming::mixamo, Naming::unreal, Naming::vroid, Naming::biped,
                              Naming::character_creator, Naming::daz, Naming::mmd}) {
    const Matched matched(sample::make_fighter({naming}));
    INFO(sample::bone_name("forearm.L", naming));
    CHECK(matched.plain_names() == all_roles());
    CHECK(matched.roles.method == "names");
    CHECK(summary(matched.diagnostics).empty());
  }
}

TEST_CASE("prefixes and escapes and glued sides do not hide a name") {
  const std::vector<source::Scene> scenes{
      renamed([](const std::string& name) { return "4jtr01t0 " + name + "_Rig2"; }),
      renamed([](const std::string& name) { return replace_all(name, " ", "FBXASC032"); }, Naming::biped),
      renamed([](const std::string& name) { return replace_all(name, " ", "_x0020_"); }, Naming::biped),
      renamed([](const std::string& name) { return lower(name); }, Naming::mixamo)};
  for (const source::Scene& scene : scenes) {
    const Matched matched(scene);
    CHECK(matched.plain_names() == all_roles());
    CHECK(matched.roles.method == "names");
  }
  CHECK_FALSE(anatomy::mentions(anatomy::name_words("DetailSpike_beard"), "tail ik ear"));
}

TEST_CASE("meaningless names are matched by shape at any heading") {
  for (const double heading : {0.0, 90.0, 180.0, 233.0}) {
    const Matched matched(
        sample::make_fighter({.naming = Naming::numbered, .z_up = heading == 90, .heading_degrees = heading}));
    CHECK(matched.plain_names() == all_roles());
    CHECK(matched.roles.method == "hierarchy");
  }
}

TEST_CASE("failure kind 9: facing is measured and a humanoid table wins over names") {
  source::Scene scene = sample::make_fighter({.naming = Naming::numbered, .heading_degrees = 180});
  scene.declared_bones["head"] = node_named(sample::make_fighter(), "neck");
  const Matched matched(scene);
  CHECK(matched.armature.bones[matched.roles[role::head]].node == scene.declared_bones["head"]);
  CHECK(anatomy::describe_direction(anatomy::measure_axes(matched.armature, matched.roles).axes.a) == "-Z");
}

TEST_CASE("failure kind 10: mirrored side names follow the feet with a warning") {
  const Matched matched(renamed([](const std::string& name) {
    return name.ends_with(".L") ? replace_all(name, ".L", ".R") : replace_all(name, ".R", ".L");
  }));
  CHECK(matched.plain_names() == all_roles());
  CHECK(summary(matched.diagnostics) == "warning roles.mirrored");
}

TEST_CASE("failure kind 11: control chains lose to the bones that deform") {
  source::Scene scene = sample::make_fighter({Naming::rigify});
  for (const std::string side : {".L", ".R"}) {
    std::string parent = "Ronin";
    for (const std::string part : {"upper_arm", "forearm", "hand"}) {
      const std::string name = part + side;
      add_bone(scene, "ORG-" + name, parent, position_of(scene, "DEF-" + name) * 1.1);
      parent = "ORG-" + name;
    }
    add_bone(scene, "foot_ik" + side, "Ronin", {});
  }
  CHECK(Matched(scene).plain_names() == all_roles());
}

TEST_CASE("failure kind 12: limbs and feet that hang elsewhere are still found") {
  source::Scene scene = sample::make_fighter();
  for (const char* name : {"foot.L", "foot.R"}) reparent(scene, name, "Ronin");
  CHECK(Matched(scene).plain_names() == all_roles());
  for (const char* name : {"upper_arm.L", "upper_arm.R", "thigh.L", "thigh.R"}) reparent(scene, name, "");
  const Matched matched(scene);
  CHECK(matched.plain_names().ends_with(limbs));
  CHECK(matched.diagnostics.has("roles.detached"));
  Diagnostics diagnostics;
  CHECK(least_overlap(fit::make_character(scene, {}, diagnostics), sample_character()) > 0.99);
}

TEST_CASE("split limbs and clavicles on the neck do not move the joints") {
  for (const Naming naming : {Naming::plain, Naming::numbered}) {
    const source::Scene plain = sample::make_fighter();
    source::Scene scene = sample::make_fighter({naming});
    const auto own = [&](const std::string& name) { return scene.nodes[node_named(plain, name)].name; };
    for (const std::string side : {".L", ".R"}) {
      for (const auto& [upper, lower] :
           {std::pair("thigh", "shin"), std::pair("shin", "foot"), std::pair("upper_arm", "forearm")}) {
        const std::string half = own(upper + side) + ".001";
        add_bone(scene, half, own(upper + side),
                 midpoint(position_of(plain, upper + side), position_of(plain, lower + side)));
        reparent(scene, own(lower + side), half);
      }
      reparent(scene, own("clavicle" + side), own("neck"));
    }
    CHECK(Matched(scene).plain_names() == fmt::format("pelvis spine neck - {}", limbs));
  }
}

TEST_CASE("a control that is called the head loses to the bone that moves the skull") {
  source::Scene scene = sample::make_fighter({Naming::rigify});
  const source::Scene plain = sample::make_fighter();
  scene.nodes[node_named(plain, "head")].name = "DEF-spine.006";
  scene.nodes[node_named(plain, "neck")].name = "DEF-spine.004";
  add_bone(scene, "head", "Ronin", position_of(plain, "head"));
  const Matched matched(scene);
  CHECK(matched.plain_names() == all_roles());
  CHECK(summary(matched.diagnostics).empty());
}

TEST_CASE("a helper, a collar bone or a finger is not taken for a limb") {
  const source::Scene plain = sample::make_fighter();
  source::Scene helped = sample::make_fighter({Naming::biped});
  add_bone(helped, "Bone_L_UpperArm01", helped.nodes[node_named(plain, "clavicle.L")].name,
           position_of(plain, "upper_arm.L"));
  reparent(helped, helped.nodes[node_named(plain, "upper_arm.L")].name, "Bone_L_UpperArm01");
  CHECK(Matched(helped).plain_names() == all_roles());

  const auto shifted = [](const std::string& name) {
    return name.starts_with("clavicle") ? edited(name, "clavicle", "upper_arm") : replace_all(name, "upper_arm", "b");
  };
  CHECK(Matched(renamed(shifted)).plain_names() == all_roles());

  source::Scene handless = sample::make_fighter();
  for (const std::string side : {".L", ".R"}) {
    for (const std::string finger : {"index1", "middle1", "ring1", "pinky1", "thumb1"})
      reparent(handless, finger + side, "forearm" + side);
    remove_bone(handless, "hand" + side);
  }
  CHECK(contains(Matched(handless).plain_names(), "upper_arm.L forearm.L - "));
}

TEST_CASE("arms that are named as legs are told by their place, and sides are read in other languages") {
  const auto as_legs = [](const std::string& name) {
    for (const auto& [arm, leg] : {std::pair{"upper_arm", "thigh"}, {"forearm", "shin"}, {"hand", "foot"}}) {
      if (name.starts_with(arm)) return edited(name, arm, leg) + ".001";
    }
    return name;
  };
  CHECK(Matched(renamed(as_legs)).plain_names() == all_roles());
  const Matched spanish(renamed(
      [](const std::string& name) { return replace_all(replace_all(name, ".L", " izquierdo"), ".R", " derecho"); }));
  CHECK(spanish.plain_names() == all_roles());
  CHECK(spanish.roles.method == "names");
}

TEST_CASE("a mapping that disagrees with the body is kept, with a warning") {
  const Matched matched(sample::make_fighter(), {{"left_hand", "index2.L"}});
  CHECK(summary(matched.diagnostics) == "warning roles.misfit");
  CHECK(contains(matched.diagnostics.all()[0].message, "is a finger"));
}

TEST_CASE("an ambiguous skeleton is refused with a mapping that then works") {
  source::Scene scene = sample::make_fighter();
  scene.nodes[node_named(scene, "coat1.L")].name = "thigh.L";
  scene.nodes[node_named(scene, "coat2.L")].name = "shin.L";
  scene.nodes[node_named(scene, "coat3.L")].name = "foot.L";
  const Diagnostic refusal = failure_of([&] { Matched{scene}; });
  REQUIRE(refusal.code == "roles.ambiguous");
  const anatomy::Mapping draft =
      anatomy::parse_mapping(Json::parse(refusal.hint.substr(refusal.hint.find('{')), "hint"), "hint");
  CHECK(Matched(scene, draft).roles[role::foot[rig::left]] >= 0);
  CHECK(Matched(scene, {{"left_thigh", fmt::format("nodes[{}]", node_named(scene, "thigh.L"))}}).plain_names() ==
        all_roles());
  CHECK(failure_of([&] { Matched(scene, {{"left_thigh", "thigh.L"}}); }).code == "mapping.bone");
}

TEST_CASE("a mapping overrides and is checked") {
  const source::Scene scene = sample::make_fighter();
  CHECK(Matched(scene, {{"head", "neck"}, {"spine", ""}}).plain_names().starts_with("pelvis - chest - neck"));
  CHECK(failure_of([&] { Matched(scene, {{"head", "haed"}}); }).hint == "did you mean 'head'?");
  CHECK(failure_of([&] { Matched(scene, {{"head", "hand.L"}}); }).code == "roles.shared");
  CHECK(failure_of([] {
          anatomy::parse_mapping(Json::object({{"left_forarm", "x"}}), "m");
        }).hint == "did you mean 'left_forearm'?");
}

TEST_CASE("of two skeletons the larger is taken unless one is named") {
  source::Scene scene = sample::make_fighter();
  const source::Scene other = sample::make_fighter({.detail = 2});
  const int offset = size_of(scene.nodes);
  for (source::Node node : other.nodes) {
    node.parent += node.parent < 0 ? 0 : offset;
    scene.nodes.push_back(node);
  }
  scene.nodes[offset].name = "Double";
  for (source::Mesh mesh : other.meshes) {
    mesh.node += offset;
    for (source::Joint& joint : mesh.joints) joint.node += offset;
    scene.meshes.push_back(mesh);
  }
  CHECK(Matched(scene).armature.name == "Double");
  CHECK(summary(Matched(scene).diagnostics) == "warning armature.several");
  CHECK(Matched(scene, {}, "Ronin").armature.meshes == std::vector{0, 1, 2, 3});
  CHECK(failure_of([&] { Matched(scene, {}, "Nobody"); }).code == "armature.unknown");
}

TEST_CASE("a body that is not an upright biped is refused unless a mapping insists") {
  source::Scene bird = sample::make_fighter({.arm_drop_degrees = 0});
  remodel(bird, "spine", rotation(x_axis, radians(95)));
  source::Scene quadruped = bird;
  remodel(quadruped, "upper_arm.L", rotation(y_axis, radians(-90)));
  remodel(quadruped, "upper_arm.R", rotation(y_axis, radians(90)));
  for (const source::Scene& scene : {bird, quadruped, sample::make_fighter({.arm_scale = 0.25})}) {
    const Diagnostic refusal = failure_of([&] { Matched{scene}; });
    REQUIRE(refusal.code == "body.not-humanoid");
    const Matched insisted(
        scene, anatomy::parse_mapping(Json::parse(refusal.hint.substr(refusal.hint.find('{')), "hint"), "hint"));
    CHECK(summary(insisted.diagnostics) == "warning body.not-humanoid");
  }
}

}  // namespace charpipe::test
