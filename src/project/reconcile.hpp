// Bringing a mod's folder in line with newly generated files, without losing anything of the user's.
#pragma once

#include "charpipe/base/text.hpp"
#include "charpipe/modfile/tree.hpp"

namespace charpipe::project {

/// SHA-256 by path.
using Digests = std::map<std::string, std::string>;

struct Changes {
  FileSet written;
  Strings removed;
};

/// `before` and `after` are the generated files of the last build and of this one; `made` holds all of this one's
/// that were not simply kept. Reports an error for each edited file that would have to change, unless forced.
Changes reconcile(const std::string& folder, const Digests& before, const Digests& after, FileSet made, bool force,
                  Diagnostics& diagnostics);
/// The folder as it would be after the changes.
modfile::Tree changed_tree(const std::string& folder, const Changes& changes);

}  // namespace charpipe::project
