#include <meshoptimizer.h>

#include <random>

#include "charpipe/source/load.hpp"
#include "support/fixtures.hpp"
#include "support/formats.hpp"

namespace charpipe::test {
namespace {

template <class Value>
std::string packed(std::initializer_list<Value> values) {
  std::string bytes;
  for (const Value value : values) append(bytes, value);
  return bytes;
}

/// Each piece of data becomes a buffer and the bufferView of the same index.
std::string gltf(const Strings& data, const std::string& members) {
  Strings buffers, views;
  for (const std::string& bytes : data) {
    views.push_back(fmt::format(R"({{"buffer":{},"byteLength":{}}})", buffers.size(), bytes.size()));
    buffers.push_back(fmt::format(R"({{"uri":"data:application/octet-stream;base64,{}"}})", encode_base64(bytes)));
  }
  return fmt::format(R"({{"asset":{{"version":"2.0"}},"buffers":[{}],"bufferViews":[{}],{}}})", join(buffers),
                     join(views), members);
}

const std::string& corners() {
  static const std::string bytes = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
  return bytes;
}

std::string triangle(const Strings& data, const std::string& accessor) {
  return gltf(
      data,
      R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"type":"VEC3","count":3,)" +
          accessor + "}]");
}

source::Scene load(const std::string& bytes, const std::string& name = "model.gltf") {
  const Workspace here;
  here.write(name, bytes);
  Diagnostics diagnostics;
  return source::load_scene(here / name, {}, diagnostics);
}

Vec3 moved_at_quarter(const source::Scene& scene, int node) {
  return source::animated_pose(scene, scene.animations.at(0), 0.25)[node].origin;
}

}  // namespace

TEST_CASE("accessors of every component type are decoded") {
  const auto second = [](const std::string& data, const char* format) {
    return load(triangle({data}, std::string("\"bufferView\":0,") + format)).meshes.at(0).positions.at(1);
  };
  CHECK(second(corners(), R"("componentType":5126)") == x_axis);
  CHECK(second(packed<std::int8_t>({0, 0, 0, -128, 127, 0, 0, 1, 0}), R"("componentType":5120,"normalized":true)") ==
        Vec3{-1, 1, 0});
  CHECK(second(packed<std::uint8_t>({0, 0, 0, 255, 51, 0, 0, 1, 0}), R"("componentType":5121,"normalized":true)") ==
        Vec3{1, 0.2, 0});
  CHECK(second(packed<std::int16_t>({0, 0, 0, -300, 2, 0, 0, 1, 0}), R"("componentType":5122)") == Vec3{-300, 2, 0});
  CHECK(second(packed<std::uint16_t>({0, 0, 0, 65535, 0, 0, 0, 1, 0}), R"("componentType":5123,"normalized":true)") ==
        x_axis);
  CHECK(second(packed<std::uint32_t>({9, 0, 0, 0, 70000, 0, 0, 0, 1, 0}), R"("componentType":5125,"byteOffset":4)") ==
        Vec3{70000, 0, 0});
  const std::string strided =
      triangle({packed<float>({0, 0, 0, 9, 2, 0, 0, 9, 0, 1, 0, 9})}, R"("bufferView":0,"componentType":5126)");
  CHECK(load(edited(strided, "\"byteLength\"", "\"byteStride\":16,\"byteLength\"")).meshes[0].positions[1] ==
        Vec3{2, 0, 0});
}

TEST_CASE("a masked material is cut by its texture, and an opaque one is not") {
  const std::string card = gltf(
      {corners(), packed<float>({0, 0, 1, 0, 0, 1}), half_clear_tga()},
      R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],)"
      R"("materials":[{"alphaMode":"MASK","pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],)"
      R"("textures":[{"source":0}],"images":[{"bufferView":2}],"accessors":[)"
      R"({"type":"VEC3","count":3,"bufferView":0,"componentType":5126},)"
      R"({"type":"VEC2","count":3,"bufferView":1,"componentType":5126}])");
  const auto area = [](const std::string& bytes) {
    Diagnostics diagnostics;
    const source::Mesh mesh = source::read_scene(bytes, "a.gltf", {.cuts_clear_parts = true}, diagnostics).meshes.at(0);
    double sum = 0;
    for (const auto& [a, b, c] : mesh.faces)
      sum += length(cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a])) / 2;
    return sum;
  };
  CHECK(std::abs(area(card) - 0.125) < 0.01);
  CHECK(area(edited(card, "MASK", "OPAQUE")) == 0.5);
}

TEST_CASE("a scene with a character is taken over a default one with none") {
  const std::string glb = sample::to_glb(sample::make_fighter());
  const std::uint32_t size = charpipe::load<std::uint32_t>(glb, 12);
  std::string json = edited(glb.substr(20, size), R"("scenes":[)", R"("scenes":[{"nodes":[]},)"), bytes = "glTF";
  json =
      edited(edited(json, R"({"nodes":[]})", fmt::format(R"({{"nodes":[{}]}})", sample::make_fighter().nodes.size())),
             R"(}],"meshes")", R"(},{"name":"Light"}],"meshes")");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  for (const std::size_t word : {std::size_t{2}, glb.size() - size + json.size(), json.size()})
    append(bytes, static_cast<std::uint32_t>(word));
  Diagnostics diagnostics;
  const source::Scene scene =
      source::read_scene(bytes + "JSON" + json + glb.substr(20 + size), "a.glb", {}, diagnostics);
  CHECK(summary(diagnostics, true) == "note source.scene");
  CHECK(overlap_with_sample(scene) > 0.999);
}

TEST_CASE("a sparse accessor overrides its base or zeros") {
  const Strings data{corners(), packed<std::uint8_t>({2}), packed<float>({7, 8, 9})};
  const std::string sparse =
      R"("componentType":5126,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})";
  CHECK(load(triangle(data, "\"bufferView\":0," + sparse)).meshes[0].positions ==
        std::vector<Vec3>{{}, x_axis, {7, 8, 9}});
  CHECK(load(triangle(data, sparse)).meshes[0].positions == std::vector<Vec3>{{}, {}, {7, 8, 9}});
}

TEST_CASE("meshopt-compressed views are decoded") {
  std::string encoded(meshopt_encodeVertexBufferBound(3, 12), '\0');
  encoded.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(encoded.data()), encoded.size(),
                                            corners().data(), 3, 12));
  const std::string extension = fmt::format(
      R"("extensions":{{"EXT_meshopt_compression":{{"buffer":0,"byteLength":{},"byteStride":12,"count":3,"mode":"ATTRIBUTES"}}}},)",
      encoded.size());
  const std::string text = edited(triangle({encoded}, R"("bufferView":0,"componentType":5126)"), "\"byteLength\"",
                                  extension + "\"byteLength\"");
  CHECK(load(text).meshes[0].positions[2] == y_axis);
  CHECK(failure_of([&] { load(edited(text, "\"byteStride\":12", "\"byteStride\":13")); }).code == "source.invalid");
  if (MESHOPTIMIZER_VERSION >= 230) return;  // It has the second codec, and the encoder above may have used it.
  encoded[0] = '\xA1';
  const std::string newer = edited(triangle({encoded}, R"("bufferView":0,"componentType":5126)"), "\"byteLength\"",
                                   extension + "\"byteLength\"");
  CHECK(contains(failure_of([&] { load(newer); }).hint, "-ce ext"));
}

TEST_CASE("failure kinds 5 and 6 and 7: shared names and integer weights in two sets") {
  const Strings data{corners(), packed<std::uint8_t>({0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}),
                     packed<std::uint8_t>({102, 51, 51, 0, 102, 51, 51, 0, 102, 51, 51, 0}),
                     packed<std::uint16_t>({3, 4, 0, 0, 3, 4, 0, 0, 3, 4, 0, 0}),
                     packed<std::uint16_t>({6553, 6554, 0, 0, 6553, 6554, 0, 0, 6553, 6554, 0, 0})};
  const source::Scene scene = load(
      gltf(data, R"("nodes":[{"mesh":0,"skin":0},{"name":"j"},{"name":"j"},{},{},{}],"skins":[{"joints":[1,2,3,4,5]}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4}}]}],
    "accessors":[{"type":"VEC3","count":3,"bufferView":0,"componentType":5126},{"type":"VEC4","count":3,"bufferView":1,"componentType":5121},
      {"type":"VEC4","count":3,"bufferView":2,"componentType":5121,"normalized":true},{"type":"VEC4","count":3,"bufferView":3,"componentType":5123},
      {"type":"VEC4","count":3,"bufferView":4,"componentType":5123,"normalized":true}])"));
  const auto weights = scene.meshes.at(0).weights_of(2);
  REQUIRE(weights.size() == 5);
  for (int i = 0; i < 5; ++i) {
    CHECK(scene.meshes[0].joints[weights[i].joint].node == i + 1);
    CHECK(std::abs(weights[i].value - std::array{0.4, 0.2, 0.2, 0.1, 0.1}[i]) < 1e-4);
  }
  CHECK(scene.nodes[3].name == "nodes[3]");
}

TEST_CASE("tracks are played by their own interpolation") {
  using source::Track;
  const auto at_quarter = [](Track::Interpolation interpolation, std::vector<double> values) {
    source::Scene scene{
        .nodes = {{"n"}},
        .animations = {{"a", 0, 1, 0, {{0, Track::Path::translation, interpolation, {0, 1}, std::move(values)}}}}};
    return moved_at_quarter(load(sample::to_glb(scene), "a.GLB"), 0);
  };
  CHECK(at_quarter(Track::Interpolation::step, {1, 0, 0, 5, 0, 0}) == x_axis);
  CHECK(at_quarter(Track::Interpolation::linear, {1, 0, 0, 5, 0, 0}) == Vec3{2, 0, 0});
  // Hermite weights at a quarter: 0.84375 and 0.15625 for the values, 0.140625 and -0.046875 for the tangents.
  CHECK(at_quarter(Track::Interpolation::cubic, {9, 9, 9, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 9, 9, 9}) ==
        Vec3{0.84375, 0.140625, -0.046875});
}

TEST_CASE("both versions of VRM give their tables") {
  const std::string nodes = R"("nodes":[{"children":[1]},{"children":[2]},{}],"extensions":)";
  const source::Scene zero = load(gltf(
      {},
      nodes + R"({"VRM":{"humanoid":{"humanBones":[{"bone":"hips","node":0}]},"meta":{"author":"A","licenseName":"CC0"},
    "secondaryAnimation":{"boneGroups":[{"bones":[1],"stiffiness":2}]}}})"));
  const source::Scene one = load(gltf(
      {},
      nodes +
          R"({"VRMC_vrm":{"humanoid":{"humanBones":{"hips":{"node":0}}},"meta":{"authors":["A"],"licenseUrl":"CC0","allowRedistribution":true}},
    "VRMC_springBone":{"springs":[{"joints":[{"node":1,"stiffness":2},{"node":2}]}]}})"));
  for (const source::Scene& scene : {zero, one}) {
    CHECK(scene.declared_bones.at("hips") == 0);
    REQUIRE(scene.declared_springs.size() == 2);
    CHECK(scene.declared_springs[0].stiffness == 2);
    CHECK(scene.credit.author + scene.credit.licence == "ACC0");
  }
}

TEST_CASE("a model reaches only files in its own folder") {
  const Workspace here;
  const std::string text = triangle({corners()}, R"("bufferView":0,"componentType":5126)");
  const auto load_with = [&](const char* uri, bool allowed) {
    here.write("in/model.gltf", edited(text, "\"uri\":", fmt::format(R"("uri":"{}","was":)", uri)));
    Diagnostics diagnostics;
    return failure_of(
               [&] { source::load_scene(here / "in/model.gltf", {.allow_outside_files = allowed}, diagnostics); })
        .code;
  };
  here.write("in/my dätä.BIN", corners());
  here.write("out.bin", corners());
  CHECK(load_with("my%20dätä.bin", false).empty());
  CHECK(load_with("../out.bin", false) == "source.outside");
  CHECK(load_with("../out.bin", true).empty());
  CHECK(load_with("gone.bin", false) == "file.missing");
}

TEST_CASE("impossible glTF is refused before it costs anything") {
  const std::string good = triangle({corners()}, R"("bufferView":0,"componentType":5126)");
  const auto fault = [&](const char* old_text, const char* new_text) {
    return failure_of([&] { load(edited(good, old_text, new_text)); }).code;
  };
  CHECK(fault("\"count\":3", "\"count\":3000000") == "source.invalid");
  CHECK(fault("\"count\":3", "\"count\":2000000000") == "limit.exceeded");
  CHECK(fault("{\"mesh\":0}", "{\"mesh\":0,\"children\":[0]}") == "source.invalid");
  CHECK(fault("\"mesh\":0", "\"mesh\":4") == "source.invalid");
  CHECK(fault("\"nodes\"", R"("extensionsRequired":["X_magic"],"nodes")") == "source.extension");
  CHECK(fault("\"mesh\":0", R"("mesh":0,"scale":[1,null,1])") == "source.invalid");
  CHECK(fault("\"mesh\":0", R"("mesh":0,"matrix":[1,0,0])") == "source.invalid");
  CHECK(fault("2.0", "1.0") == "source.format");
}

TEST_CASE("a cut GLB is refused and a mutated one imports or is refused") {
  const std::string glb = sample::to_glb(sample::make_fighter());
  for (std::size_t size = 0; size < glb.size(); size = size * 2 + 5)
    CHECK(failure_of([&] { load(glb.substr(0, size), "a.glb"); }).code == "source.truncated");
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 120; ++round) {
    std::string mutated = glb;
    for (int i = 0; i < 3; ++i)
      mutated[mutated.find_first_of("0123456789", 20 + random() % (charpipe::load<std::uint32_t>(glb, 12) - 40))] =
          static_cast<char>('0' + random() % 10);
    Diagnostics diagnostics;
    refused += attempt(diagnostics, [&] { fit::make_character(load(mutated, "a.glb"), {}, diagnostics); }) ? 0 : 1;
  }
  CHECK((refused > 10 && refused < 120));
}

TEST_CASE("the quirk files give their stated values") {
  NEEDS_SHARED();
  const auto quirk = [](const char* name) { return load(read_file(shared_path(fmt::format("quirks/{}.gltf", name)))); };
  const auto moved = [&](const char* name) {
    return moved_at_quarter(quirk(name), quirk(name).animations.at(0).tracks.at(0).node);
  };
  CHECK(distance(moved("lin"), {0.25, 0, 0}) < 1e-6);
  CHECK(distance(moved("step"), {}) < 1e-6);
  CHECK(distance(moved("cubic"), {1, 0.84375, 0.84375}) < 1e-6);
  CHECK(std::abs(quirk("u8").meshes.at(0).weights.at(1).value - 76.0 / 255) < 1e-6);
  CHECK(std::abs(quirk("eight").meshes.at(0).weights.at(7).value - 0.02) < 1e-6);
  const source::Scene twins = quirk("dup");
  CHECK(std::count_if(twins.nodes.begin(), twins.nodes.end(),
                      [](const source::Node& node) { return node.name == "j0" && node.is_joint; }) == 2);
}

}  // namespace charpipe::test
