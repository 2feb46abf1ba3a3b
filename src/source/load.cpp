#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

std::string detect_format(std::string_view bytes, const std::string& path) {
  const std::string_view start = bytes.substr(0, 2048);
  if (start.starts_with("glTF")) return "gltf";
  if (start.starts_with("BLENDER")) return "blend";
  if (start.starts_with("Kaydara FBX") || start.starts_with("; FBX")) return "fbx";
  if (contains(start, "<COLLADA")) return "dae";
  if (start.starts_with("HIERARCHY")) return "bvh";
  const std::string extension = file_extension(path);
  if (is_one_of(extension, ".gltf .glb .vrm .vrma")) return "gltf";
  if (is_one_of(extension, ".fbx .dae .blend .obj .ply .stl .bvh .c3d")) return extension.substr(1);
  refuse("source.format"_code, {path}, "this is not a kind of model or take that charpipe reads");
}

}  // namespace

Scene load_scene(const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  std::string bytes = read_file(path);
  if (bytes.empty()) refuse("source.truncated"_code, {path}, "the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("source.format"_code, {path}, "this is a Git LFS pointer, not the model itself",
           "fetch the real file with git lfs pull");
  }
  const std::string format = detect_format(bytes, path);
  Scene scene = format == "gltf"    ? read_gltf(std::move(bytes), path, options, diagnostics)
                : format == "bvh"   ? read_bvh(std::move(bytes), path, diagnostics)
                : format == "c3d"   ? read_c3d(bytes, path, diagnostics)
                : format == "blend" ? read_blend(path, options, diagnostics)
                                    : read_through_worker(path, format, options, diagnostics);
  check_scene(scene, path);
  return scene;
}

}  // namespace charpipe::source
