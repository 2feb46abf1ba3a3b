#include "charpipe/gear/gear.hpp"

#include "charpipe/rig/model_xml.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/props.hpp"
#include "support/support.hpp"

namespace charpipe::test {
namespace {

struct Fitted {
  gear::Gear gear;
  std::vector<Vec3> points;  ///< Of the item's own nodes, on the skeleton at rest.
  std::string doubts;
};

Fitted fit_prop(const std::vector<Box>& boxes, gear::GearOptions options = {}, const Mat3& turn = {}) {
  const TemporaryFolder folder;
  write_file(options.source = folder / "thing.obj", obj_of(boxes, turn));
  Diagnostics diagnostics;
  Fitted fitted{gear::make_gear("thing", options, nullptr, {}, diagnostics)};
  rig::Model model = rig::standard_skeleton();
  rig::read_document(model, fitted.gear.model_xml, "thing.xml", rig::Strictness::equipment, diagnostics);
  for (const rig::Node& node : std::span(model.nodes).subspan(rig::point::count))
    fitted.points.push_back(node.position);
  fitted.doubts = summary(diagnostics);
  return fitted;
}

/// Where along the grip the weapon stands out farthest from it.
double widest_u(const Fitted& fitted) {
  const auto node = [](int index) {
    return rig::standard_skeleton().nodes[rig::point::weapon[rig::left] + index].position;
  };
  const Vec3 along = unit(node(0) - node(1));
  return dot(
      std::ranges::max(fitted.points, {}, [&](Vec3 each) { return length(reject(each - node(1), along)); }) - node(1),
      along);
}

}  // namespace

TEST_CASE("a weapon is held by its handle, however its file has it turned") {
  for (const Mat3& turn : {Mat3{}, rotation(z_axis, pi), rotation(unit(Vec3{1, 2, 3}), 2) * 37}) {
    const Fitted sword = fit_prop(sword_boxes(), {}, turn), hammer = fit_prop(hammer_boxes(), {}, turn);
    REQUIRE((sword.gear.weapon && hammer.gear.weapon));
    CHECK((sword.doubts + hammer.doubts).empty());
    CHECK(sword.gear.report["weapon"]["family"].text() == "Katana");
    CHECK(std::abs(widest_u(sword) - 12) < 6);
    CHECK(contains(sword.gear.model_xml, "<WEAPON_KATANA-Blade "));
    CHECK(hammer.gear.report["weapon"]["family"].text() == "TwoHandedBlunt");
    CHECK(widest_u(hammer) > 110);
  }
  CHECK(widest_u(fit_prop(hammer_boxes(), {.flip = true})) < -30);
}

TEST_CASE("a pair has a copy and edges on each hand") {
  const Fitted one = fit_prop(sword_boxes()), pair = fit_prop(sword_boxes(), {.hold = rig::Hold::paired});
  CHECK(pair.points.size() == 2 * one.points.size());
  CHECK((contains(pair.gear.model_xml, "<WEAPON_SWORDS-Blade_1 ") &&
         contains(pair.gear.model_xml, "<WEAPON_SWORDS-Blade_2 ")));
}

TEST_CASE("what has no handle is doubted as a weapon") {
  CHECK(fit_prop({{{0, 0, 0}, {1, 1.2, 0.9}}}).doubts == "warning gear.doubtful");
}

TEST_CASE("a helm sits on the head with its plume behind, whichever way it faced") {
  const std::vector<Box> helm{
      {{-1, 0, -1}, {1, 2.4, 1}}, {{-0.1, 2.4, -0.1}, {0.1, 3, 0.1}}, {{-0.2, 3, -3}, {0.2, 3.6, 0.2}}};
  const auto node = [](int index) { return rig::standard_skeleton().nodes[index].position; };
  const Vec3 top = node(rig::point::top), up = unit(top - node(rig::point::head)),
             forward = unit(reject(node(rig::point::head_front) - top, up));
  for (const double angle : {0.0, pi / 2, pi}) {
    Box box;
    for (const Vec3 each : fit_prop(helm, {gear::Kind::helm}, rotation(y_axis, angle)).points)
      box.add(Vec3{dot(each - top, forward), dot(each - top, up)});
    CHECK(box.low.x < -30);
    CHECK((box.high.x > 10 && box.high.x < 20));
    CHECK((box.low.y < -15 && box.high.y > 15));
  }
}

}  // namespace charpipe::test
