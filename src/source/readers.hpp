// The readers behind load_scene. None of them calls check_scene.
#pragma once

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
Scene read_blend(const std::string& path, const LoadOptions& options, Diagnostics& diagnostics);
Scene read_bvh(std::string bytes, const std::string& path, Diagnostics& diagnostics);
Scene read_c3d(std::string_view bytes, const std::string& path, Diagnostics& diagnostics);

}  // namespace charpipe::source
