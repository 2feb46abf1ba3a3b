#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"

namespace charpipe {

/// A TemporaryFolder that does not outlast a run that is killed outright: the next one made beside it removes it.
class ScratchFolder {
 public:
  /// Inside `parent`, or by default the system's folder for temporary files.
  explicit ScratchFolder(const std::string& parent = {});
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string operator/(const std::string& name) const { return join_path(path_, name); }

 private:
  InterruptGuard guard_;
  FolderLock lock_;
  std::string path_;
};

}  // namespace charpipe
