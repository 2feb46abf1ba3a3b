// Assimp through its C interface.
#pragma once

#include <assimp/scene.h>

#include <optional>
#include <string>
#include <string_view>

namespace charpipe::source {

class AssimpScene {
 public:
  /// `format` is an extension without its dot. No other file is opened.
  AssimpScene(std::string_view bytes, const std::string& format);
  ~AssimpScene();
  AssimpScene(const AssimpScene&) = delete;
  AssimpScene& operator=(const AssimpScene&) = delete;

  /// Null if the file was refused; error() then says why.
  const aiScene* get() const { return scene_; }
  const std::string& error() const { return error_; }

 private:
  const aiScene* scene_;
  std::string error_;
};

std::string material_name(const aiMaterial& material);
/// Empty for a material whose colour comes from a texture.
std::optional<aiColor4D> plain_color(const aiMaterial& material);
bool is_transparent(const aiMaterial& material);

}  // namespace charpipe::source
