// The names that charpipe 0.1 gave to convert/authored.hpp.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/convert/authored.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::mod {

using convert::bake_scene;
using convert::BakedScene;
using convert::SceneOptions;

bool is_scene_path(const std::string& path);

}  // namespace charpipe::mod
