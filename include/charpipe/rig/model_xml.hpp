// The game's model XML. Reading is validating: docs/validate.md has the rules.
#pragma once

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/rig/model.hpp"

namespace charpipe::rig {

/// The game's authoring tool stops here; the game itself at 64 MiB.
inline constexpr std::size_t largest_model_bytes = 16 * mebibyte;

enum class Strictness {
  authored,   ///< A mod's body or skin: every rule applies.
  equipment,  ///< Loaded as the game loads equipment: what cannot be used is skipped, and bad numbers are 0.
};

/// Appends one document to `model`, reporting every fault. After errors the model is fit only for checking
/// further documents, not for posing.
void read_document(Model& model, std::string xml, const std::string& file, Strictness strictness,
                   Diagnostics& diagnostics);
/// The limits on the whole composition, which come after the last document.
void check_model_limits(const Model& model, Diagnostics& diagnostics);
std::string write_document(const Model& model, int document);

/// The XML in a model file's bytes: unpacked if `file` is a .modelz.
std::string unpack_model(std::string bytes, const std::string& file);
/// Sets a centre of mass's coefficients. Returns false if its children have no mass.
bool share_by_mass(const Model& model, Node& center);

}  // namespace charpipe::rig
