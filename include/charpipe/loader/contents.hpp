// A mod as the game sees it at start-up: its manifest, its assets, and what its Lua registers.
#pragma once

#include <set>

#include "charpipe/base/json.hpp"
#include "charpipe/modfile/manifest.hpp"
#include "charpipe/modfile/tree.hpp"

namespace charpipe::loader {

struct Asset {
  std::string path;
  std::string kind;  ///< model, sprite, texture, audio, text or binary.
};

/// One call that the mod made while it loaded. In `fields`, a handle or function is an object that handle_kind
/// recognises, and the number key n of a table that is not an array is spelt "[n]".
struct Registration {
  std::string kind;  ///< The kind of handle that the call returns: "warrior", "move", ...
  std::string id;    ///< Qualified; empty for a patch.
  Json fields;
  Place place;
  std::string function;  ///< Without "sf2.". It is also the kind, where the call returns no handle.
};

/// An id of the game's or of another mod's that the script uses.
struct Reference {
  std::string id;
  std::string asset_kind;  ///< Empty for a definition.
  Place place;
  int version = 0;  ///< For an extension.
};

/// Something that only one mod may change, such as "the price of core:items/weapon/weapon_katana".
struct Claim {
  std::string what;
  Place place;
};

/// Empty for anything but a handle. "unknown" is a value that only play can give.
const std::string& handle_kind(const Json& value);
/// A handle's qualified id; a string stands for itself.
const std::string& handle_id(const Json& value);

struct Contents {
  modfile::Tree tree;
  modfile::Manifest manifest;
  std::map<std::string, Asset> assets;  ///< By id, without the mod's prefix.
  std::set<std::string> text_keys;
  std::vector<Registration> registrations;
  std::vector<Reference> references;
  std::vector<Claim> claims;
  bool is_whole = true;  ///< Its entrypoint, if it has one, ran to its end.
  bool loads = true;     ///< And the game would have found no fault in it.

  /// The mod's own asset that a reference or handle means; null for any other.
  const Asset* find_asset(const Json& reference) const;
  const Registration* find(const std::string& qualified_id) const;
  std::vector<const Registration*> all(std::string_view kind) const;
};

/// What the ZIP installer asks of a manifest beyond what loading does.
void check_installable(const modfile::Tree& tree, const modfile::Manifest& manifest, Diagnostics& diagnostics);

/// Reports every fault of the manifest, the asset index, the texts and the Lua. Geometry and clips are not read.
/// Refuses a tree with no mod.toml.
Contents read_contents(modfile::Tree tree, Diagnostics& diagnostics);

/// The first script that is run would do this. A caller with a core to spare can have it done sooner.
void read_api_table();

}  // namespace charpipe::loader
