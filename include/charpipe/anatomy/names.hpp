// What the names of bones, meshes and materials say, whichever tool spelt them.
#pragma once

#include "charpipe/base/text.hpp"

namespace charpipe::anatomy {

/// Lower-case English words and runs of digits, with namespaces and exporters' escapes removed. The usual terms of
/// other languages, MMD's among them, are translated.
Strings name_words(std::string_view name);
/// Whether any whole word of the name, or two in a row, is among the space-separated `list`. Plurals match.
bool mentions(const Strings& name, std::string_view list);

struct BoneName {
  int side = -1;       ///< rig::left, rig::right, or -1.
  std::string core;    ///< The words that are left without side, numbers and noise, joined: "upperarm".
  std::string family;  ///< The noise, joined: "bip". The bones that one tool made have the same.
};

struct BoneNames {
  std::vector<BoneName> bones;
  Strings shared_words;  ///< Ignored because nearly every bone has them.
};

BoneNames parse_bone_names(const Strings& names);

}  // namespace charpipe::anatomy
