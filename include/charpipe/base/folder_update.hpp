// Changing some files of a folder that people also edit. Either all the changes are made or none is, whenever the run
// is killed, and a file that was saved in the meantime is never replaced.
#pragma once

#include <optional>

#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"

namespace charpipe {

/// What is at a path, for comparing: empty for nothing, and for a file its SHA-256. A link is not followed.
std::string file_state(const std::string& path);

/// A text that changes when the file is saved, and is cheap enough to ask for several times a second.
std::string file_stamp(const std::string& path);

struct FileChange {
  std::string path;                  ///< Relative, with forward slashes.
  std::string expected_state;        ///< Taken before the file was last read.
  std::optional<std::string> bytes;  ///< None removes the file.
};

/// Locks the folder, then finishes or undoes an update that was cut short.
FolderLock hold_folder(const std::string& folder);
/// The same for a reader, which holds nothing afterwards and does not mind a folder that it cannot write to.
void settle_folder(const std::string& folder);

/// Makes the changes in order, in a folder that the caller holds. Refuses, with nothing changed, if a file is not as
/// expected or lies behind a link.
void change_files(const std::string& folder, const std::vector<FileChange>& changes);

}  // namespace charpipe
