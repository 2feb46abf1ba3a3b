// The ids that a mod takes from the game and from other mods.
#include "charpipe/modfile/ids.hpp"
#include "pack.hpp"

namespace charpipe::validation {
namespace {

/// What the game's own generated mods use, and so is known to exist.
constexpr std::string_view known_core_ids =
    "core:warrior-templates/default core:warrior-templates/man_kungfu core:items/weapon/fists "
    "core:ui/users/character_savage core:textures/locations/battlefield/battlefield_bg1.back_1 "
    "core:gamedata/models/mdl_skeleton core:gamedata/models/mdl_head";

/// Returns whether the catalog could say.
bool check_in_game(const loader::Reference& reference, const Catalog& catalog, Diagnostics& diagnostics) {
  const std::string path = reference.id.substr(reference.id.find(':') + 1);
  const auto list = std::ranges::find_if(catalog.names, [&](const auto& each) { return path.starts_with(each.first); });
  if (list == catalog.names.end()) return false;
  const std::string rest = path.substr(list->first.size());
  const bool is_an_asset = list->first.starts_with("gamedata/");
  // An item's kind counts only where its list gives one.
  if (!list->second.contains(rest) &&
      !(list->first == "items/" && list->second.contains(rest.substr(rest.find('/') + 1)))) {
    // How the game makes ids of the names in its lists is inferred from examples.
    diagnostics.report(is_an_asset ? Severity::error : Severity::warning, "game.missing"_code, reference.place,
                       fmt::format("the game has no '{}'", reference.id),
                       suggest(rest, {list->second.begin(), list->second.end()}));
    return true;
  }
  const std::string kind = list->first == "gamedata/models/" ? "model" : "binary";
  if (is_an_asset && !is_one_of(reference.asset_kind, "any " + kind))
    diagnostics.error("lua.asset"_code, reference.place,
                      fmt::format("{} is a {} asset, not a {}", reference.id, kind, reference.asset_kind));
  return true;
}

void check_in_mod(const loader::Reference& reference, const Member& owner, Diagnostics& diagnostics) {
  const auto found = owner.kinds.find(reference.id);
  if (found == owner.kinds.end() || found->second.empty() != reference.asset_kind.empty()) {
    Strings ids;
    for (const auto& each : owner.kinds) ids.push_back(each.first.substr(each.first.find(':') + 1));
    diagnostics.error("pack.reference"_code, reference.place,
                      fmt::format("{} {} has no '{}'", owner.manifest.id, owner.manifest.version, reference.id),
                      suggest(reference.id.substr(reference.id.find(':') + 1), ids));
  } else if (reference.asset_kind != "any" && found->second != reference.asset_kind) {
    diagnostics.error("pack.reference"_code, reference.place,
                      fmt::format("{} is a {} asset, not a {}", reference.id, found->second, reference.asset_kind));
  } else if (const auto version = owner.versions.find(reference.id);
             reference.version > 0 && version != owner.versions.end() && version->second != reference.version) {
    diagnostics.error(
        "pack.reference"_code, reference.place,
        fmt::format("{} is version {}, and this asks for {}", reference.id, version->second, reference.version),
        "ask for exactly the version that it has");
  }
}

}  // namespace

Member member_of(const loader::Contents& contents) {
  Member member{.manifest = contents.manifest,
                .manifest_file = contents.tree.label("mod.toml"),
                .loads = contents.loads,
                .references = contents.references,
                .claims = contents.claims};
  const std::string prefix = contents.manifest.id + ":";
  for (const auto& [id, asset] : contents.assets) member.kinds[prefix + id] = asset.kind;
  for (const std::string& key : contents.text_keys) member.kinds[fmt::format("{}localization/{}", prefix, key)];
  for (const loader::Registration& each : contents.registrations) {
    if (contains(each.id, "/")) member.kinds[each.id];
    if (each.function == "items.alias")
      member.kinds[prefix + "items/" + modfile::normalized_path(each.fields["from"].text())];
    if (each.function == "extensions.register") member.versions[each.id] = each.fields["version"].integer(0);
    for (const char* key : {"move", "source", "target"}) {
      // A fork's name holds a dot, and a mod's move a colon.
      const std::string& name = each.fields[key].text();
      if (each.function.starts_with("moves.") && !name.empty() && name.find_first_of(".:") == std::string::npos)
        member.references.push_back({"core:moves/" + lower(name), "", each.place});
    }
  }
  for (const loader::RegisteredMove& move :
       member.loads ? loader::registered_moves(contents) : std::vector<loader::RegisteredMove>()) {
    auto [keys, circumstances] = loader::trigger_of(move);
    if (!keys.empty())
      member.triggers.push_back(
          {keys, circumstances, move.registration->id, move.fields["priority"].integer(0), move.registration->place});
  }
  return member;
}

void check_references(const Member& mod, const std::map<std::string, const Member*>& others, const Catalog& catalog,
                      Diagnostics& diagnostics) {
  for (const loader::Reference& reference : mod.references) {
    const std::string owner = reference.id.substr(0, reference.id.find(':'));
    if (owner == "core" && (is_one_of(reference.id, known_core_ids) || check_in_game(reference, catalog, diagnostics)))
      continue;
    if (const auto other = others.find(owner); other != others.end() && other->second->loads) {
      check_in_mod(reference, *other->second, diagnostics);
      continue;
    }
    diagnostics.note("lua.not-checked"_code, reference.place,
                     fmt::format("whether '{}' exists was not checked", reference.id),
                     owner != "core"         ? "validate the two mods together"
                     : catalog.names.empty() ? "validate it with --game, or try it in the game"
                                             : "");
  }
}

}  // namespace charpipe::validation
