// Files hold more than the character: other characters, every prop of a pack, and shapes that only an engine uses.
#pragma once

#include "charpipe/fit/character.hpp"

namespace charpipe::fit {

/// What a mesh is, if its name says that it is not for drawing; otherwise empty.
std::string helper_by_name(const std::string& name);

/// Each of these returns, by mesh of the scene, why it is left out. `surfaces` are those still shown.
using LeftOut = std::map<int, std::string>;

/// Plain rigid shapes that have the whole body inside them.
LeftOut find_hulls(const std::vector<anatomy::Surface>& surfaces);
/// All but one of the bodies that share the skeleton: the one that is `wanted`, or else the first.
LeftOut find_other_bodies(const source::Scene& scene, const std::vector<anatomy::Surface>& surfaces,
                          const Character& character, const std::string& wanted, Diagnostics& diagnostics);
/// The same for figures with no skeleton that stand side by side.
LeftOut find_other_figures(const std::vector<anatomy::Surface>& surfaces, const std::string& wanted,
                           Diagnostics& diagnostics);
/// Teeth, tongues and eyeballs.
LeftOut find_enclosed(const std::vector<anatomy::Surface>& surfaces);
/// All but one of the props in each hand. Those that are included stay, and no other then does.
LeftOut find_spare_props(const std::vector<anatomy::Surface>& surfaces, const Character& character,
                         const CharacterOptions& options, Diagnostics& diagnostics);

}  // namespace charpipe::fit
