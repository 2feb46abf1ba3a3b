#include "charpipe/rig/skeleton.hpp"
#include "charpipe/validation/check_cloth.hpp"
#include "support/fixtures.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

using validation::ClothVerdict;
constexpr int shake_check = 0, leg_check = 1, floor_check = 2;

rig::Model sample_sprung_with(double stiffness, double damping) {
  rig::Model model = fighter_of(sample_character());
  std::optional<rig::Rest>& rest = model.documents.back().rest;
  if (!rest) return model;
  for (rig::Spring& spring : rest->springs) {
    spring.stiffness = stiffness;
    spring.damping = damping;
  }
  return model;
}

/// The guard, held at each of these heights.
rig::Clip guard_at_heights(std::initializer_list<double> heights_units) {
  rig::Clip clip;
  for (const double height : heights_units) {
    rig::Pose pose = rig::guard_pose();
    for (Vec3& position : pose) position.y += height;
    for (int sample = 0; sample < 5; ++sample) clip.add(pose);
  }
  return clip;
}

validation::ClothReport cloth_in_idle(const rig::Model& fighter) {
  const validation::ClothTrial& idle = validation::standard_cloth_trials().front();
  return validation::measure_cloth(fighter, *idle.clip, idle.options);
}

fit::Character sprung_character(const source::Scene& scene, const fit::CharacterOptions& options = {}) {
  Diagnostics diagnostics;
  return fit::make_character(scene, options, diagnostics);
}

}  // namespace

TEST_CASE("the default springs are still at rest, and swing in a kick") {
  const rig::Model fighter = fighter_of(sample_character());
  const validation::ClothReport idle = cloth_in_idle(fighter);
  CHECK(idle.spring_count == 9);
  REQUIRE(idle.measures.size() == 3);
  for (const validation::ClothMeasure& measure : idle.measures) CHECK(measure.verdict() == ClothVerdict::ok);
  CHECK(idle.measures[shake_check].value > 0);
  const validation::ClothReport kick = validation::measure_cloth(fighter, kick_clip());
  CHECK(kick.swing_degrees > 10);
  CHECK(kick.settling_ticks > 0);
  CHECK(kick.settling_ticks < 30);
}

TEST_CASE("a spring that rings is mistuned, and a rigid one does not move") {
  const validation::ClothReport ringing = validation::measure_cloth(sample_sprung_with(0.03, 0.99), kick_clip());
  CHECK(ringing.measures[shake_check].verdict() == ClothVerdict::mistuned);
  CHECK(ringing.measures[shake_check].tick >= 30 + 60);
  CHECK(ringing.measures[shake_check].frame == 29);
  CHECK(ringing.settling_ticks == 90);
  const validation::ClothReport rigid = validation::measure_cloth(sample_sprung_with(1, 0.99), kick_clip());
  CHECK(rigid.swing_degrees < 0.01);
  for (const int check : {leg_check, floor_check})
    CHECK(rigid.measures[check].value == rigid.measures[check].rigid_value);
}

TEST_CASE("a kick through a coat is found, and is not blamed on the springs") {
  const validation::ClothMeasure leg =
      validation::measure_cloth(fighter_of(sample_character()), kick_clip()).measures[leg_check];
  CHECK(leg.verdict() == ClothVerdict::limited);
  CHECK(leg.rigid_value > leg.limit);
  CHECK(leg.tick > 0);
  CHECK((contains(leg.place, "thigh") || contains(leg.place, "shin")));
  REQUIRE(leg.spring >= 0);
  CHECK(sample_character().spring_bones[leg.spring].starts_with("coat"));
}

TEST_CASE("cloth under the floor is measured in units, at its lowest frame") {
  const rig::Model fighter = sample_sprung_with(1, 0);
  const auto depth = [&](double sunk_units) {
    return validation::measure_cloth(fighter, guard_at_heights({0, -sunk_units, 0})).measures[floor_check];
  };
  CHECK(depth(0).value == 0);
  CHECK(depth(0).place.empty());
  const validation::ClothMeasure deep = depth(120);
  CHECK(std::abs(deep.value - depth(100).value - 20) < 0.01);
  CHECK(deep.arena_position.y == -deep.value);
  CHECK((deep.frame >= 5 && deep.frame < 10));
  CHECK(deep.verdict() == ClothVerdict::limited);
}

TEST_CASE("limp cloth that hangs below where rigid cloth would is mistuned") {
  // Lying face down in the air, rigid coat tails stand out level and limp ones hang.
  rig::Pose pose = rig::guard_pose();
  const Vec3 pelvis = pose[rig::point::pivot];
  for (Vec3& position : pose) position = rotation(z_axis, radians(-90)) * (position - pelvis) + y_axis * 50;
  const rig::Clip clip(std::vector<rig::Pose>(5, pose));
  CHECK(validation::measure_cloth(sample_sprung_with(0.001, 0.8), clip).measures[floor_check].verdict() ==
        ClothVerdict::mistuned);
  CHECK(validation::measure_cloth(fighter_of(sample_character()), clip).measures[floor_check].verdict() !=
        ClothVerdict::mistuned);
}

TEST_CASE("without springs, or with a clip for another body, there is no cloth to measure") {
  CHECK(validation::measure_cloth(rig::standard_skeleton(), kick_clip()).measures.empty());
  const rig::Clip other(std::vector<rig::Pose>(3, rig::Pose(4)));
  CHECK(validation::measure_cloth(fighter_of(sample_character()), other).measures.empty());
}

TEST_CASE("a long braid is made firm enough not to whip, unless the recipe tunes it") {
  source::Scene scene = sample::make_fighter();
  std::string parent = "head";
  for (int link = 0; link < 10; ++link) {
    const std::string name = fmt::format("braid{}", link);
    const Vec3 position = position_of(scene, "head") + Vec3{0.12, -0.08 * link, -0.15};
    add_bone(scene, name, parent, position);
    add_box(scene, fmt::format("Hair{}", link), name, position - y_axis * 0.04, {0.02, 0.04, 0.02});
    parent = name;
  }
  const fit::Character firm = sprung_character(scene);
  REQUIRE(firm.spring_bones.size() == 19);
  CHECK(cloth_in_idle(fighter_of(firm)).measures[shake_check].verdict() == ClothVerdict::ok);

  const fit::Character loose = sprung_character(scene, {.springs = {{"braid*", {true, 0.26}}}});
  const validation::ClothMeasure shake = cloth_in_idle(fighter_of(loose)).measures[shake_check];
  REQUIRE(shake.verdict() == ClothVerdict::mistuned);
  CHECK(loose.spring_bones[shake.spring].starts_with("braid"));
  CHECK(loose.binding.rest.springs[shake.spring].stiffness == 0.26);
  CHECK(loose.binding.rest.springs[shake.spring].damping == 0.84);
}

TEST_CASE("validate --motion notes what springs cannot avoid, and warns of bad tuning") {
  const WithMod here;
  const Outcome honest = here.say("validate local.hero --motion --strict");
  CHECK(honest.status == 0);
  CHECK(honest.has("cloth.no-collision"));
  CHECK(!here.say("validate local.hero").has("cloth.no-collision"));
  const Outcome loose = here.say("validate --skin local.hero/assets/models/skin1.xml --motion --strict");
  CHECK(loose.status == 0);
  CHECK(loose.has("cloth.no-collision"));

  here.edit("local.hero/charpipe.json", R"("springs": {})",
            R"("springs": {"hair*": {"stiffness": 0.03, "damping": 0.99}})");
  REQUIRE(here.say("build local.hero").status == 0);
  const Outcome ringing = here.say("validate local.hero --motion --strict");
  CHECK(ringing.status == 1);
  CHECK(ringing.has("cloth.shake"));
  const Json idle = ringing.json["result"]["mods"][0]["cloth"][0]["clips"][0];
  CHECK(idle["clip"].text() == "builtin:idle");
  CHECK(idle["checks"]["shake"]["verdict"].text() == "mistuned");
  CHECK(idle["checks"]["shake"]["spring"].integer(0) >= 6);
}

}  // namespace charpipe::test
