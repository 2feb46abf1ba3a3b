// The readers behind load_scene. None of them calls check_scene.
#pragma once

#include "charpipe/base/text.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::source {

/// glTF, GLB, VRM and VRMA. `path` names the file and locates its buffers.
Scene read_gltf(std::string bytes, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics);
/// `format` is the usual extension of the content, without its dot.
Scene read_with_assimp(std::string bytes, const std::string& format, const std::string& path,
                       const LoadOptions& options);
/// The same in a worker, where one is named. A COLLADA file that crashes it is tried again with less in it.
Scene read_through_worker(const std::string& path, const std::string& format, const LoadOptions& options,
                          Diagnostics& diagnostics);
Scene read_fbx(std::string bytes, const std::string& path, const LoadOptions& options);
/// PMX and PMD.
Scene read_mmd_model(std::string_view bytes, const std::string& path, const LoadOptions& options);
Scene read_vmd(std::string_view bytes, const std::string& path, const LoadOptions& options);
Scene read_smd(std::string bytes, const std::string& path, const LoadOptions& options);
Scene read_xps(std::string bytes, bool is_text, const std::string& path, const LoadOptions& options);
Scene read_asf(std::string bytes, const std::string& path);
Scene read_amc(std::string bytes, const std::string& path, const LoadOptions& options);
Scene read_blend(const std::string& path, const LoadOptions& options, Diagnostics& diagnostics);
/// Pieces end with a line, and the first holds the whole hierarchy. `size` is that of them all.
Scene read_bvh(const std::function<std::string()>& next_piece, std::size_t size, const std::string& path,
               Diagnostics& diagnostics);
Scene read_c3d(std::string_view bytes, const std::string& path, Diagnostics& diagnostics);

inline constexpr std::string_view zip_signature = "PK\x03\x04";
/// `path` is the ZIP, or goes on to a file in it. The scene has been checked.
Scene read_download(std::string bytes, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics);

/// Before check_scene: forgets values that are not finite, where nothing depends on them.
void drop_unused_non_numbers(Scene& scene, const std::string& path, Diagnostics& diagnostics);
/// After it: cuts each mesh whose material has a cutout. Its last attribute is its texture coordinates.
void cut_clear_parts(Scene& scene, const std::string& path, Diagnostics& diagnostics);

}  // namespace charpipe::source
