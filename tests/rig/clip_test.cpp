#include <random>

#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

rig::Model two_points_and_their_sum() {
  rig::Model model;
  model.begin_document("body");
  model.add_node({"Aa"});
  model.add_node({"Bb"});
  model.add_node({.name = "Sum", .kind = rig::Node::Kind::macro, .children = {{0, 1}, {1, 1}}});
  return model;
}

std::string frames_json(double rate, int count) {
  std::vector<rig::Pose> frames(count);
  for (int i = 0; i < count; ++i) frames[i] = {{9, 9, 9}, {0, 1, 0}, {1.0 * i, 0, 0}};
  return rig::write_frames_json({"Sum", "Bb", "Aa"}, frames, rate);
}

rig::Clip bake(const std::string& json) { return rig::bake_frames_json(json, two_points_and_their_sum(), "f.json"); }

std::string faults_with(const std::function<void(rig::Pose&, int)>& spoil) {
  rig::Clip clip;
  for (int i = 0; i < 30; ++i) {
    rig::Pose pose = rig::guard_pose();
    spoil(pose, i);
    clip.add(pose);
  }
  Diagnostics diagnostics;
  rig::check_clip(clip, rig::standard_skeleton(), "c", diagnostics);
  return summary(diagnostics);
}

}  // namespace

TEST_CASE("a clip survives encoding and each kind of damage is named") {
  const std::string bytes = kick_clip(3).encode();
  CHECK(bytes.size() == 4 + 3 * 809);
  CHECK(rig::Clip::decode(bytes, "c").encode() == bytes);
  const auto fault = [](const std::string& damaged) {
    return failure_of([&] { rig::Clip::decode(damaged, "c"); }).code;
  };
  const auto with = [&](std::size_t offset, auto value) {
    std::string patch;
    append(patch, value);
    return std::string(bytes).replace(offset, 4, patch);
  };
  for (std::size_t size = 0; size < bytes.size(); size += 101) CHECK(fault(bytes.substr(0, size)) == "clip.truncated");
  CHECK(fault(bytes + "x") == "clip.trailing");
  CHECK(fault(with(0, 2000000000)) == "clip.sample-count");
  CHECK(fault(with(814, 66)) == "clip.node-count");
  CHECK(fault(with(9, NAN)) == "clip.not-finite");
  CHECK(fault(with(9, 1e6F)) == "clip.range");
}

TEST_CASE("frames read in pieces give what the whole text gives") {
  const auto outcome = [](const std::string& json) {
    Diagnostics found;
    std::string bytes;
    if (attempt(found, [&] { bytes = bake(json).encode(); })) return sha256(bytes);
    return fmt::format("{} {}", summary(found), found.all()[0].place.line);
  };
  // An escape in the key hides the list from the quick reader.
  const auto check_same = [&](const std::string& json) {
    CHECK(outcome(json) == outcome(replace_all(json, "\"frames\"", R"("fr\u0061mes")")));
  };
  const std::string many = replace_all(frames_json(60, 30000), ",", " ,\r\n    "), few = frames_json(60, 3);
  CHECK(bake(many).sample_count() == 30000);
  check_same(many);
  check_same(std::string(byte_order_mark) + few);
  check_same(edited(many, "29000", "29e00x"));
  check_same(edited(many, "\n]}", ",]}"));
  check_same(edited(few, "{", R"({"about":{"frames":[[[1,1,1],[2,2,2],[3,3,3]],[[1,1,1],[2,2,2],[3,3,3]]]},)"));
  std::mt19937 random(7);
  constexpr std::string_view typed = "[]{},:\" -.e0";
  for (int round = 0; round < 3000; ++round) {
    std::string json = few;
    const std::size_t at = random() % json.size(), erased = random() % 2, added = random() % 2;
    json.replace(at, erased, added, typed[random() % typed.size()]);
    INFO(json);
    check_same(json);
  }
}

TEST_CASE("a large frames.json bakes as a small one does") {
  const Workspace here;
  const std::string json = frames_json(60, 3), padding(9 * mebibyte, ' ');
  here.write("good.json", json + padding);
  here.write("bad.json", edited(json, "[1,0,0]", "[1,0]") + padding);
  const rig::Model body = two_points_and_their_sum();
  CHECK(rig::bake_frames_file(here / "good.json", body).encode() == bake(json).encode());
  CHECK(failure_of([&] { rig::bake_frames_file(here / "bad.json", body); }).place.location == "/frames/1/2");
}

TEST_CASE("lost points and stale or stretched parts draw warnings") {
  const auto rederived = [](rig::Pose& pose) { rig::recompute_derived(rig::standard_skeleton(), pose); };
  CHECK(faults_with([](rig::Pose& /*pose*/, int /*i*/) {}).empty());
  CHECK(faults_with([](rig::Pose& pose, int /*i*/) { pose[rig::point::toe_side[0]] = {}; }) ==
        "warning clip.point-at-origin");
  CHECK(faults_with([](rig::Pose& pose, int i) { pose[rig::point::center_of_mass].x += i; }) ==
        "warning clip.derived-stale");
  CHECK(faults_with([](rig::Pose& pose, int i) { pose[rig::point::top].y += i == 7 ? 40 : 0; }) ==
        "warning clip.edge-stretched");
  CHECK(faults_with([&](rig::Pose& pose, int /*i*/) {
          for (Vec3& position : pose) position = position * 0.7;
          rederived(pose);
        }) == "warning clip.edge-stretched");
}

TEST_CASE("a sidecar fits any copy of the built-in skeleton and nothing else") {
  const std::string clip = kick_clip(2).encode(), sidecar = rig::write_sidecar(rig::standard_rig(), clip);
  const auto check = [](const std::string& json, const rig::Rig& rig, const std::string& bytes) {
    Diagnostics diagnostics;
    rig::check_sidecar(json, "s", rig, bytes, diagnostics);
    return summary(diagnostics);
  };
  rig::Rig copy = rig::standard_rig();
  copy.sha256 = "reformatted";
  copy.model.nodes[0].position.x += 0.0005;
  CHECK(check(sidecar, copy, clip).empty());
  CHECK(check(sidecar, copy, kick_clip(3).encode()) == "error sidecar.clip");
  CHECK(check(edited(sidecar, "NTop", "NTip"), copy, clip) == "error sidecar.nodes");
  CHECK(check(edited(sidecar, "\"version\": 1", "\"version\": 2"), copy, clip) == "error sidecar.version");
  copy.model.nodes[0].position.x += 0.01;
  CHECK(check(sidecar, copy, clip) == "error sidecar.rig");
}

TEST_CASE("baking reorders and rederives and resamples") {
  const rig::Clip clip = bake(frames_json(24, 3));
  REQUIRE(clip.sample_count() == 6);
  CHECK(distance(clip.at(3, 2), {1.2, 1, 0}) < 1e-6);
  CHECK(bake(frames_json(120, 6)).sample_count() == 3);
  CHECK(bake(frames_json(120, 8)).sample_count() == 5);
  CHECK(bake(frames_json(120, 8)).at(4, 0).x == 7);
  const std::string rate_last = edited(edited(frames_json(24, 3), "\"fps\":24,", ""), "\n]}", "], \"fps\": 24}");
  CHECK(bake("\xEF\xBB\xBF" + replace_all(rate_last, "\n", "\r\n")).encode() == clip.encode());
}

TEST_CASE("baking refuses a bad source by its place") {
  const std::string good = frames_json(30, 3);
  const auto fault = [](const std::string& json) { return failure_of([&] { bake(json); }); };
  CHECK(fault(frames_json(241, 30)).code == "bake.rate");
  CHECK(fault(frames_json(120, 2)).code == "bake.length");
  CHECK(fault(frames_json(1, 602)).code == "bake.length");
  CHECK(fault(edited(good, "Bb", "Aa")).code == "bake.names");
  CHECK(fault(edited(good, "[1,0,0]", "[1,0]")).place == Place{"f.json", 3, "/frames/1/2"});
  CHECK(fault(edited(good, "[1,0,0]", "[1,NaN,0]")).place.location == "/frames/1/2");
  CHECK(fault(edited(good, "[1,0,0]", "[1,1e6,0]")).code == "bake.source");
  CHECK(fault(edited(good, ",[1,0,0]", "")).place.location == "/frames/1");
  CHECK(fault(edited(good, "fps", "rate")).code == "bake.source");
  CHECK(fault(good + "{}").code == "json.syntax");
  for (const char* slip : {"[1,0,0] // note\n", "[1,0,0,]", "[.5,0,0]", "['1',0,0]", "[1,0,0],"}) {
    INFO(slip);
    CHECK(fault(edited(good, "[1,0,0]", slip)).code == "json.syntax");
  }
  CHECK(fault(edited(good, "\n]}", ",]}")).code == "json.syntax");
  CHECK(fault("// exported today\n" + good).code == "json.syntax");
  const auto with_member = [&](const char* member) { return good.substr(0, good.rfind('}')) + "," + member + "}"; };
  CHECK(fault(with_member(R"("x":[1,,true])")).code == "json.syntax");
  CHECK(fault(with_member(R"("fps":60)")).place.location == "/fps");
  CHECK(fault(R"({"version":2})").place.location == "/version");
  CHECK(bake(with_member(R"("x":{"y":[null]},"z":3)")).encode() == bake(good).encode());
  for (std::size_t size = 0; size + 2 < good.size(); size += 7) CHECK_FALSE(fault(good.substr(0, size)).code.empty());
}

TEST_CASE("the archive is read by the game's rules") {
  const auto item = [](const std::string& prefix, int nodes) {
    std::string xml = "<Scene><Nodes><NTop Type=\"Node\"/>";
    for (int i = 0; i < nodes; ++i) xml += fmt::format("<{}{} Type=\"Node\"/>", prefix, i);
    return xml + "</Nodes><Figures/></Scene>";
  };
  const std::string archive = tar_lz4({{"models/", "", '5'},
                                       {"/models\\mdl_helm_a.xml", item("H", 7)},
                                       {"models/mdl_weapon_a.xml", item("W", 1)},
                                       {"models/mdl_weapon_b.xml", item("W", 20)},
                                       {"models/mdl_weapon_c.xml", item("W", 9000)}});
  const rig::Equipment equipment = rig::measure_equipment(rig::read_archive(archive, "a"));
  CHECK(equipment.typical_nodes == 27);
  CHECK(equipment.heaviest_nodes == 9007);
  const auto fault = [](const std::string& bytes) { return failure_of([&] { rig::read_archive(bytes, "a"); }).code; };
  CHECK(fault(archive.substr(0, archive.size() / 2)) == "file.compression");
  CHECK(fault(tar_lz4({{"../x", "1"}})) == "archive.invalid");
  CHECK(fault(tar_lz4({{"x", "", '2'}})) == "archive.invalid");
  CHECK(fault(tar_lz4({{"x", "1"}, {"X", "2"}})) == "archive.invalid");
}

}  // namespace charpipe::test
