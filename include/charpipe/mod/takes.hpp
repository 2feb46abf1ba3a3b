// The names that charpipe 0.1 gave to moves/takes.hpp.
#pragma once

#include <functional>
#include "charpipe/base/text.hpp"
#include "charpipe/motion/take.hpp"
#include "charpipe/moves/takes.hpp"
#include "charpipe/rig/clip.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::mod {

using moves::Sources;

struct LoadedTake {
  Json settings;
  std::string format;
  motion::Take take;
  std::optional<rig::Clip> bound;
  source::Credit credit;
  Strings inputs;
};

bool is_keyed_source(const std::string& source);
LoadedTake load_take(const Json& settings, const rig::Model& body, Sources& sources, Diagnostics& diagnostics);

}  // namespace charpipe::mod
