// The picture of a fighter on the versus screen and the health bar.
#pragma once

#include "charpipe/fit/character.hpp"

namespace charpipe::gear {

/// The head and shoulders in colour, turned a little to the right. The scene was read with its pictures.
std::string portrait_of(source::Scene scene, fit::CharacterOptions options);
/// A user's own picture, cut to a square of the game's size. Refuses what is no picture.
std::string portrait_from(std::string_view bytes, const std::string& file);

}  // namespace charpipe::gear
