// What a silhouette needs of FBX's materials.
#pragma once

#include "fbx_document.hpp"

namespace charpipe::source::fbx {

/// Adds each material to the scene when it is first asked for.
class Materials {
 public:
  Materials(const Document& document, const LoadOptions& options, Scene& scene)
      : document_(document), options_(options), scene_(scene) {}
  int index_of(const Object& material);

 private:
  /// In the file, or beside it.
  std::string picture_of(const Object& texture);

  const Document& document_;
  const LoadOptions& options_;
  Scene& scene_;
  std::map<const Object*, int> indices_;
};

}  // namespace charpipe::source::fbx
