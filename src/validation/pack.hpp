// What a mod needs of the game and of other mods, and what it has for them.
#pragma once

#include "charpipe/validation/validate.hpp"

namespace charpipe::validation {

/// What starts one of a mod's moves.
struct Trigger {
  std::string keys, circumstances, move;
  int priority = 0;
  Place place;
};

/// The little that is kept of each mod, so that a pack of thousands fits in memory.
struct Member {
  modfile::Manifest manifest;
  std::string manifest_file;
  bool loads = false;                        ///< Its script ran without a fault, so the rest is complete.
  std::map<std::string, std::string> kinds;  ///< By qualified id: an asset's kind, or nothing for a definition.
  std::map<std::string, int> versions;       ///< Of its extensions.
  std::vector<loader::Reference> references;
  std::vector<loader::Claim> claims;
  std::vector<Trigger> triggers;
};

Member member_of(const loader::Contents& contents);

/// `others` has the mods that are at hand, by id. What cannot be looked up gets a note.
void check_references(const Member& mod, const std::map<std::string, const Member*>& others, const Catalog& catalog,
                      Diagnostics& diagnostics);

struct PackEntry {
  const Member* member = nullptr;
  Diagnostics* diagnostics = nullptr;
  bool is_from_a_folder = false;  ///< Then a mod that it needs must be there too.
};

/// Dependencies, versions, cycles, references and clashes.
void check_pack(const std::vector<PackEntry>& entries, const Catalog& catalog);

}  // namespace charpipe::validation
