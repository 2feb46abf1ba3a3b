// The names that charpipe 0.1 gave to convert/authored.hpp.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/convert/authored.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::mod {

using convert::bake_scene;
using convert::BakedScene;
using convert::is_scene_path;
using convert::SceneOptions;

}  // namespace charpipe::mod
