// A scene's materials, as the painter takes them.
#pragma once

#include <map>

#include "charpipe/render/painting.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::gear {

/// The scene was read with LoadOptions::pictures, and must outlive this.
class Paints {
 public:
  Paints(const source::Scene& scene, const std::vector<int>& wanted_meshes);
  Paints(const Paints&) = delete;
  Paints& operator=(const Paints&) = delete;

  /// One for each wanted mesh, with all but its positions. Their textures last as long as this does.
  const std::vector<render::PaintedMesh>& meshes() const { return meshes_; }

 private:
  std::map<std::pair<std::string_view, bool>, render::Texture> textures_;  ///< By picture, and whether it is opaque.
  std::vector<render::PaintedMesh> meshes_;
};

}  // namespace charpipe::gear
