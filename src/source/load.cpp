#include "building.hpp"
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
  if (start.starts_with("PMX ") || start.starts_with("Pmd")) return "pmx";
  if (start.starts_with("Vocaloid Motion Data")) return "vmd";
  const std::string extension = file_extension(path);
  if (start.starts_with(zip_signature) || extension == ".zip") return "zip";
  if (is_one_of(extension, ".gltf .glb .vrm .vrma")) return "gltf";
  if (is_one_of(extension, ".fbx .dae .blend .obj .ply .stl .bvh .c3d .pmx .pmd .vmd .smd .xps .mesh .ascii .asf .amc"))
    return extension.substr(1);
  if (is_one_of(extension, ".mp4 .mov .m4v .mkv .webm .avi"))
    refuse("source.format"_code, {path}, "this is a video, and holds no model", "charpipe retarget makes a move of it");
  if (is_one_of(extension, ".rar .7z"))
    refuse("source.format"_code, {path}, "of packed downloads, charpipe opens only a ZIP",
           "unpack it, and give charpipe the model in it");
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

Scene read_as(const std::string& format, std::string bytes, const std::string& path, const LoadOptions& options,
              Diagnostics& diagnostics) {
  if (format == "gltf") return read_gltf(std::move(bytes), path, options, diagnostics);
  if (format == "fbx") return read_fbx(std::move(bytes), path, options);
  if (const std::size_t size = bytes.size(); format == "bvh")
    return read_bvh([&] { return std::exchange(bytes, {}); }, size, path, diagnostics);
  if (format == "c3d") return read_c3d(bytes, path, diagnostics);
  if (is_one_of(format, "pmx pmd")) return read_mmd_model(bytes, path, options);
  if (format == "vmd") return read_vmd(bytes, path, options);
  if (format == "smd") return read_smd(std::move(bytes), path, options);
  if (is_one_of(format, "xps mesh ascii")) return read_xps(std::move(bytes), format == "ascii", path, options);
  if (format == "asf") return read_asf(std::move(bytes), path);
  if (format == "amc") return read_amc(std::move(bytes), path, options);
  if (format == "blend") return read_blend(path, options, diagnostics);
  require_count_within(stated_triangles(bytes, bytes.size(), format), most_triangles, "triangles", path);
  return read_through_worker(path, format, options, diagnostics);
}

Scene checked(Scene scene, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  drop_unused_non_numbers(scene, path, diagnostics);
  check_scene(scene, path);
  if (options.cuts_clear_parts) cut_clear_parts(scene, path, diagnostics);
  for (Material& material : scene.materials) material.cutout = {};
  return scene;
}

constexpr std::size_t bvh_piece_bytes = 4 * mebibyte;

}  // namespace

bool is_read_in_pieces(const std::string& path) {
  // UTF-16 cannot be cut at a byte that looks like the end of a line.
  return file_extension(path) == ".bvh" && file_size(path) > 4 * bvh_piece_bytes &&
         contains(read_file_start(path, 64), "HIERARCHY");
}

std::string model_name(const std::string& path) {
  const std::string stem = file_extension(path) == ".ascii" ? file_stem(file_stem(path)) : file_stem(path);
  return is_one_of(lower(stem), "scene model") ? file_stem(parent_folder(absolute_path(path))) : stem;
}

std::string read_input(const std::string& path, const LoadOptions& options, std::size_t limit) {
  std::string bytes = read_file(path, limit);
  if (options.on_read) options.on_read(path, bytes);
  return bytes;
}

Scene load_scene(const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  set_stage("reading");
  if (const std::string zip = stored_file(path); zip != path)
    return read_download(read_input(zip, options), path, options, diagnostics);
  // Such a file can be a quarter of a gigabyte, and its header tells.
  if (file_extension(path) == ".stl")
    require_count_within(stated_triangles(read_file_start(path, 2048), file_size(path), "stl"), most_triangles,
                         "triangles", path);
  if (is_read_in_pieces(path) && options.skeleton.empty())
    return checked(read_bvh(read_in_pieces(path, bvh_piece_bytes), file_size(path), path, diagnostics), path, options,
                   diagnostics);
  return read_scene(read_input(path, options), path, options, diagnostics);
}

Scene read_scene(std::string bytes, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  if (bytes.empty()) refuse("source.truncated"_code, {path}, "the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("source.format"_code, {path}, "this is a Git LFS pointer, not the model itself",
           "fetch the real file with git lfs pull");
  }
  const std::string format = detect_format(bytes, path);
  if (format == "zip") return read_download(std::move(bytes), path, options, diagnostics);
  if (!options.skeleton.empty() && !is_one_of(format, "vmd amc"))
    refuse("take.skeleton"_code, {path}, "this file has a skeleton of its own",
           "leave out --skeleton; it is for a VMD or an AMC");
  return checked(read_as(format, std::move(bytes), path, options, diagnostics), path, options, diagnostics);
}

}  // namespace charpipe::source
