#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"

namespace charpipe {

inline constexpr std::string_view scratch_prefix = ".charpipe-stage-";

/// A TemporaryFolder that does not outlast a run that is killed outright: the next one made beside it removes it.
class ScratchFolder {
 public:
  /// Inside `parent`, or by default the system's folder for temporary files.
  explicit ScratchFolder(const std::string& parent = {}, std::string_view prefix = scratch_prefix);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string operator/(const std::string& name) const { return join_path(path_, name); }

 private:
  InterruptGuard guard_;
  FolderLock lock_;
  std::string path_;
};

/// As in base/files.hpp, for a caller that must know how the name of the stage beside `folder` begins.
void write_new_folder(const std::string& folder, const FileSet& files, std::string_view stage_prefix);

}  // namespace charpipe
