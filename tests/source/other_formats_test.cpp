#include <filesystem>

#include "charpipe/base/system.hpp"
#include "charpipe/source/load.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

struct Loaded {
  Diagnostics diagnostics;
  source::Scene scene;

  Loaded(const std::string& name, const std::string& bytes,
         const source::LoadOptions& options = {.worker = binary_path()}) {
    const Workspace here;
    here.write(name, bytes);
    scene = source::load_scene(here / name, options, diagnostics);
  }
  double overlap_with_sample() {
    return least_overlap(fit::make_character(scene, {}, diagnostics), sample_character());
  }
};

/// Assimp 5.2 cannot read back the animations that it writes.
std::string sample_as(const char* format) {
  source::Scene scene = sample::make_fighter();
  scene.animations.clear();
  return exported(sample::to_glb(scene), format);
}

}  // namespace

TEST_CASE("COLLADA gives the same fighter as glTF") {
  Loaded collada("ronin.dae", sample_as("collada"));
  CHECK(collada.overlap_with_sample() > 0.98);
  CHECK(collada.scene.materials.size() >= 4);
  CHECK(summary(collada.diagnostics).empty());
}

TEST_CASE("a damaged file is refused through the worker") {
  const std::string collada = sample_as("collada");
  CHECK(failure_of([&] { Loaded("a.dae", collada.substr(0, collada.size() / 2)); }).code == "source.unreadable");
  CHECK(failure_of([] { Loaded("a.txt", "hello"); }).code == "source.format");
}

TEST_CASE("a COLLADA file that crashes the reader is tried again bare") {
  NEEDS_POSIX();
  const Workspace here;
  here.write("worker", fmt::format("#!/bin/sh\n[ \"$4\" = bare ] || kill -SEGV $$\nexec '{}' \"$@\"\n", binary_path()));
  std::filesystem::permissions(here / "worker", std::filesystem::perms::owner_all);
  Loaded loaded("a.dae", sample_as("collada"), {.worker = here / "worker"});
  CHECK(summary(loaded.diagnostics) == "warning source.simplified");
  CHECK(loaded.scene.materials.size() <= 1);
  CHECK(loaded.overlap_with_sample() > 0.95);
  const Diagnostic crash = failure_of([&] { Loaded("a.obj", "v 0 0 0", {.worker = here / "worker"}); });
  CHECK(crash.code == "source.crashed");
  CHECK(contains(crash.hint, "export it as .glb"));
}

TEST_CASE("a blend file goes through Blender without running its scripts") {
  NEEDS_PROGRAM("blender");
  const Workspace here;
  here.write("in.glb", sample::to_glb(sample::make_fighter()));
  here.run_blender(R"py(bpy.ops.import_scene.gltf(filepath="in.glb")
bpy.ops.mesh.primitive_cube_add()
bpy.context.object.parent = bpy.data.objects["Sword"]
bpy.context.object.hide_render = True
text = bpy.data.texts.new("auto.py")
text.write("open(%r, 'w')" % os.path.abspath("ran"))
text.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("out.blend")))py");
  CHECK(Loaded("-a b.blend", here.read("out.blend"), {.tracks = false}).overlap_with_sample() > 0.98);
  CHECK_FALSE(path_exists(here / "ran"));
  CHECK(failure_of([&] { Loaded("a.blend", "BLENDER-v300", {.blender = here / "none"}); }).code ==
        "source.blender-missing");
  CHECK(failure_of([&] { Loaded("a.blend", "BLENDER-v300", {}); }).code == "source.blender-failed");
}

}  // namespace charpipe::test
