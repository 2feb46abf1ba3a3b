#include "assimp_library.hpp"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

namespace charpipe::source {

AssimpScene::AssimpScene(std::string_view bytes, const std::string& format) {
  aiPropertyStore* settings = aiCreatePropertyStore();
  const auto set = [&](const char* key, bool on) { aiSetImportPropertyInteger(settings, key, on ? 1 : 0); };
  set(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  set(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  scene_ = aiImportFileFromMemoryWithProperties(bytes.data(), static_cast<unsigned>(bytes.size()),
                                                aiProcess_Triangulate, format.c_str(), settings);
  if (scene_ == nullptr) error_ = aiGetErrorString();
  aiReleasePropertyStore(settings);
}

AssimpScene::~AssimpScene() { aiReleaseImport(scene_); }

std::string material_name(const aiMaterial& material) {
  aiString name;
  aiGetMaterialString(&material, AI_MATKEY_NAME, &name);
  return name.C_Str();
}

std::optional<aiColor4D> plain_color(const aiMaterial& material) {
  aiColor4D color;
  const bool is_plain = aiGetMaterialTextureCount(&material, aiTextureType_DIFFUSE) == 0 &&
                        aiGetMaterialColor(&material, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS;
  return is_plain ? std::optional(color) : std::nullopt;
}

bool is_transparent(const aiMaterial& material) {
  ai_real opacity = 1;
  aiGetMaterialFloatArray(&material, AI_MATKEY_OPACITY, &opacity, nullptr);
  return opacity < 0.02 && aiGetMaterialTextureCount(&material, aiTextureType_OPACITY) == 0;
}

}  // namespace charpipe::source
