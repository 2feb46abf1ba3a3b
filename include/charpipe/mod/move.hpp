// The names that charpipe 0.1 gave to moves/move.hpp.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/convert/loose_move.hpp"
#include "charpipe/mod/move_script.hpp"
#include "charpipe/mod/takes.hpp"
#include "charpipe/motion/checks.hpp"
#include "charpipe/moves/move.hpp"

namespace charpipe::mod {

using convert::files_on_their_own;
using moves::clip_files;
using moves::clip_stem;
using moves::files_in_a_mod;
using moves::MadeMove;

MadeMove make_move(const std::string& name, const Json& settings, const rig::Rig& rig, Sources& sources,
                   Diagnostics& diagnostics);

}  // namespace charpipe::mod
