// The recipe as it is on disk, so that it can be written back as its user had it.
#pragma once

#include "charpipe/base/folder_update.hpp"
#include "charpipe/project/recipe.hpp"

namespace charpipe::project {

class RecipeFile {
 public:
  explicit RecipeFile(std::string mod_folder);

  const std::string& bytes() const { return bytes_; }
  /// The change that stores `recipe`, unless the file says that already. It keeps the file's $schema, its spelling of
  /// paths and its code page.
  std::optional<FileChange> change_to(const Recipe& recipe) const;

 private:
  std::string folder_, state_, bytes_;
};

}  // namespace charpipe::project
