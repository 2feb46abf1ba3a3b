// The studio's local server. docs/studio.md describes what it serves, and to whom.
#pragma once

#include "charpipe/source/load.hpp"

namespace charpipe::studio {

struct ServerOptions {
  std::string mod;   ///< Empty starts with none; the first model that is dropped makes one in the working folder.
  int port = 0;      ///< 0 takes a free one.
  std::string game;  ///< Where Install puts the mod, as for project::find_mods_folder.
  source::LoadOptions load;
};

/// Tells `on_ready` the address with its token, then serves until the process is ended.
void serve(const ServerOptions& options, const std::function<void(const std::string& url)>& on_ready);

}  // namespace charpipe::studio
