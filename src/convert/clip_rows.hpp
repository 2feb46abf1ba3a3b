// What an exported character's sidecar says of its clips, and the layers that are made of them.
#pragma once

#include "staged_character.hpp"

namespace charpipe::convert {

/// `metres_per_native_unit` is the character's own, in the file that is written.
Json describe_clip(const StagedCharacter& staged, const StagedClip& made, double metres_per_native_unit);

/// Appends the upper-body and additive animations that the request names, and gives the sidecar its "layers" and
/// "masks". The scene has all its other animations, and has been conformed to glTF.
void add_layers(StagedCharacter& staged, const CharacterExport& request, Json& sidecar, Diagnostics& diagnostics);

}  // namespace charpipe::convert
