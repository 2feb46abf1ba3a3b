// Bringing a mod's folder in line with newly generated files, without losing anything of the user's.
#pragma once

#include "charpipe/base/folder_update.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/modfile/tree.hpp"

namespace charpipe::project {

/// SHA-256 by path.
using Digests = std::map<std::string, std::string>;
using Changes = std::vector<FileChange>;

struct Force {
  bool is_given = false;
  /// Whether, in this command, it also puts back edited files that are in nobody's way.
  bool restores_all = false;
};

/// `before` and `after` are the generated files of the last build and of this one; `made` holds all of this one's
/// that were not simply kept. Reports an error for each edited file that would have to change, unless forced.
Changes reconcile(const std::string& folder, const Digests& before, const Digests& after, FileSet made, Force force,
                  Diagnostics& diagnostics);
/// The folder as it would be after the changes.
modfile::Tree changed_tree(const std::string& folder, const Changes& changes);

}  // namespace charpipe::project
