#include "charpipe/base/files.hpp"
#include "charpipe/base/progress.hpp"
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

/// At least this many, where that shows without the minutes that Assimp would take to read them.
double stated_triangles(std::string_view bytes, std::uintmax_t file_size, const std::string& format) {
  constexpr std::size_t stl_header = 84, stl_triangle = 50;
  if (format == "stl" && bytes.size() >= stl_header &&
      file_size == stl_header + stl_triangle * load<std::uint32_t>(bytes, 80))
    return load<std::uint32_t>(bytes, 80);
  if (const std::string_view mark = "element face ", start = bytes.substr(0, 4096);
      format == "ply" && contains(start, mark))
    return parse_number(lines(start.substr(start.find(mark) + mark.size()).substr(0, 40)).at(0)).value_or(0);
  const std::string_view mark = format == "obj" ? "\nf " : "endfacet";
  double count = 0;
  for (std::size_t at = is_one_of(format, "obj stl") ? bytes.find(mark) : bytes.npos; at != bytes.npos;
       at = bytes.find(mark, at + 1))
    ++count;
  return count;
}

void require_few_triangles(double triangles, const std::string& path) {
  if (triangles <= most_triangles) return;
  refuse("limit.exceeded"_code, {path},
         fmt::format("{:.0f} triangles is over the limit of {}", triangles, most_triangles));
}

}  // namespace

std::string read_input(const std::string& path, const LoadOptions& options, std::size_t limit) {
  std::string bytes = read_file(path, limit);
  if (options.on_read) options.on_read(path, bytes);
  return bytes;
}

Scene load_scene(const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  set_stage("reading");
  // Such a file can be a quarter of a gigabyte, and its header tells.
  if (file_extension(path) == ".stl")
    require_few_triangles(stated_triangles(read_file_start(path, 2048), file_size(path), "stl"), path);
  return read_scene(read_input(path, options), path, options, diagnostics);
}

Scene read_scene(std::string bytes, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  if (bytes.empty()) refuse("source.truncated"_code, {path}, "the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("source.format"_code, {path}, "this is a Git LFS pointer, not the model itself",
           "fetch the real file with git lfs pull");
  }
  const std::string format = detect_format(bytes, path);
  require_few_triangles(stated_triangles(bytes, bytes.size(), format), path);
  Scene scene = format == "gltf"    ? read_gltf(std::move(bytes), path, options, diagnostics)
                : format == "bvh"   ? read_bvh(std::move(bytes), path, diagnostics)
                : format == "c3d"   ? read_c3d(bytes, path, diagnostics)
                : format == "blend" ? read_blend(path, options, diagnostics)
                                    : read_through_worker(path, format, options, diagnostics);
  check_scene(scene, path);
  return scene;
}

}  // namespace charpipe::source
