#include "sf2_stand_in.hpp"

#include "charpipe/modfile/ids.hpp"
#include "lua_values.hpp"

namespace charpipe::loader {
namespace {

using rules::At;

struct Registrar {
  std::string_view function, kind, category;
};

constexpr Registrar registrars[] = {{"items.register_armor", "item", "items/armor"},
                                    {"items.register_weapon", "item", "items/weapon"},
                                    {"items.register_helm", "item", "items/helm"},
                                    {"warriors.register", "warrior", "warriors"},
                                    {"moves.register", "move", "moves"},
                                    {"moves.register_template", "move template", "move-templates"},
                                    {"tactics.register", "tactic", "tactics"},
                                    {"locations.register", "location", "locations"},
                                    {"zones.register", "zone", "zones"},
                                    {"battles.register", "battle", "battles"},
                                    {"rewards.register", "reward", "rewards"},
                                    {"fights.register", "fight", "fights"},
                                    {"modes.register", "mode", "modes"},
                                    {"quests.register", "quest", "quests"},
                                    {"localization.register", "localization", "localization"}};

constexpr std::string_view other_functions =
    "assets.model assets.sprite assets.binary assets.audio assets.exists assets.qualify localization.key items.get "
    "warriors.get_template "
    "locations.name tactics.name log.debug log.info log.warn log.error mod.log mod.warn mod.error";

/// In the game, but not modelled here.
constexpr std::string_view unmodelled =
    "achievements actors audio behaviors counters enchantments events extensions forge fx itemsets locales perks price "
    "profile progression "
    "projectiles raids random rules scenes services settings shop state story timers ui underworld visuals world "
    "assets.replace battles.set_locked "
    "battles.reveal battles.focus fights.patch items.register_ranged items.register_magic "
    "items.register_consumable "
    "items.register_free items.register_seal items.alias items.tombstone items.set_innate_perks "
    "items.set_tactic_subtype items.set_subtype "
    "items.set_presentation items.set_initial_profile items.set_default_enchantments localization.text "
    "localization.patch locations.select_dojo "
    "locations.selected_dojo locations.reset_dojo locations.dojo_picker modes.resolve modes.cancel modes.is_pending "
    "moves.register_trigger "
    "moves.replace moves.patch moves.fork moves.extend_item_lock moves.remove_item_lock moves.exclude_item "
    "moves.extend_perk_lock "
    "moves.remove_perk_lock quests.suppress warriors.register_template zones.get";

/// What the game's own generated mods use, and so is known to exist.
constexpr std::string_view known_core_ids =
    "core:warrior-templates/default core:warrior-templates/man_kungfu core:items/weapon/fists "
    "core:ui/users/character_savage "
    "core:textures/locations/battlefield/battlefield_bg1.back_1 core:gamedata/models/mdl_skeleton "
    "core:gamedata/models/mdl_head";

constexpr std::size_t most_registrations = 4096;

Place place_of(const At& at) { return {at.call.file, at.call.line, at.path}; }
std::string local_part(const std::string& qualified_id) { return qualified_id.substr(qualified_id.find(':') + 1); }

}  // namespace

Json Api::description() const {
  Json functions, battles;
  for (const Registrar& registrar : registrars) functions.push(registrar.function);
  for (const std::string_view name : words(other_functions)) functions.push(name);
  for (const std::string_view type : words("DUMMY TUTORIAL CHALLENGE BOSSES TOURNAMENT STORY SURVIVAL FRIENDLY AUTO AI "
                                           "HIDDEN FAKE PVP FINAL FINAL_TITAN")) {
    battles.set(type, lower(type));
  }
  const modfile::Manifest& manifest = contents_.manifest;
  const Json tactics = Json::object(
      {{"TABULAR", "tabular"}, {"RANDOM", "random"}, {"LINEAR", "linear"}, {"EXPONENTIAL", "exponential"}});
  const Json own = Json::object({{"id", manifest.id}, {"name", manifest.name}, {"version", manifest.version}});
  return Json::object({{"functions", functions},
                       {"constants", Json::object({{"mod", own}, {"battles", battles}, {"tactics", tactics}})}});
}

void Api::note_unmodelled(const std::string& name, const Place& place) {
  handed_out_unknown_value_ = true;
  registers_unmodelled_ = registers_unmodelled_ || contains(name, ".register") || name == "items.alias";
  if (is_one_of(name, unmodelled))
    return diagnostics_.note("lua.not-checked"_code, place,
                             fmt::format("sf2.{} was not checked: charpipe does not model it", name));
  Strings known;
  for (const std::string& function : description()["functions"].texts())
    known.push_back(contains(name, ".") ? function : function.substr(0, function.find('.')));
  diagnostics_.warning("lua.unknown-api"_code, place,
                       fmt::format("sf2.{:.80} is not known to be in the game's API", name), suggest(name, known));
}

std::string Api::qualify(const At& reference) {
  if (handle_kind(reference.value) == "unknown") return {};
  const std::string& text = reference.value.text();
  const std::size_t colon = text.find(':');
  const std::string owner = colon == std::string::npos ? contents_.manifest.id : text.substr(0, colon),
                    path = text.substr(colon + 1);
  if (!reference.value.is_string()) {
    reference.expected("an id as a string");
  } else if (const std::string fault = modfile::asset_path_fault(path); !fault.empty()) {
    diagnostics_.error("lua.id"_code, place_of(reference), fmt::format("'{:.120}' is not a valid id: {}", text, fault));
  } else if (owner != contents_.manifest.id && !contents_.manifest.depends_on(owner)) {
    diagnostics_.error(
        "lua.dependency"_code, place_of(reference),
        fmt::format("'{:.120}' belongs to '{}', which mod.toml does not list as a dependency", text, owner));
  } else {
    return owner + ":" + modfile::normalized_path(path);
  }
  return {};
}

void Api::note_foreign(const std::string& qualified_id, const At& reference) {
  if (!is_one_of(qualified_id, known_core_ids)) reference.not_checked(fmt::format("whether '{}' exists", qualified_id));
}

void Api::require_capability(const At& at) {
  const Strings& held = contents_.manifest.capabilities;
  if (lacks_capability_ || std::find(held.begin(), held.end(), "content.register") != held.end()) return;
  lacks_capability_ = true;
  diagnostics_.error("lua.capability"_code, place_of(at), "this call needs the capability content.register");
}

Json Api::get_asset(std::string_view kind, const At& reference) {
  const std::string id = qualify(reference);
  const Asset* asset = contents_.find_asset(id);
  if (!id.empty() && !is_own(id)) {
    note_foreign(id, reference);
  } else if (!id.empty() && asset == nullptr) {
    Strings ids;
    for (const auto& entry : contents_.assets) ids.push_back(entry.first);
    const bool has_extension = contents_.find_asset(with_extension(id, "")) != nullptr;
    diagnostics_.error("lua.asset"_code, place_of(reference), fmt::format("the mod has no asset '{}'", local_part(id)),
                       has_extension ? "leave the extension off an asset id" : suggest(local_part(id), ids));
  } else if (asset != nullptr && asset->kind != kind) {
    diagnostics_.error("lua.asset"_code, place_of(reference),
                       fmt::format("{} is a {} asset, not a {}", asset->path, asset->kind, kind));
  }
  return make_handle(kind, id);
}

Json Api::get_text(const At& reference) {
  require_capability(reference);
  std::string id = qualify(reference);
  if (!id.empty() && !contains(reference.value.text(), ":"))
    id = fmt::format("{}:localization/{}", contents_.manifest.id, local_part(id));
  if (!id.empty() && !is_own(id)) {
    note_foreign(id, reference);
  } else if (!id.empty() && (!contains(id, ":localization/") || !text_keys_.contains(id.substr(id.find('/') + 1)))) {
    diagnostics_.error("lua.text"_code, place_of(reference),
                       fmt::format("the mod has no text '{}'", reference.value.text()));
  }
  return make_handle("localization", id);
}

Json Api::get_definition(std::string_view kind, std::string_view category, const At& reference) {
  require_capability(reference);
  const std::string id = qualify(reference);
  if (id.empty()) return make_handle(kind, id);
  if (!local_part(id).starts_with(category) || (is_own(id) && !ids_.contains(id) && !registers_unmodelled_)) {
    diagnostics_.error("lua.id"_code, place_of(reference),
                       fmt::format("there is no {} '{}'; such an id looks like core:{}name", kind, id, category));
  } else if (!is_own(id)) {
    note_foreign(id, reference);
  }
  return make_handle(kind, id);
}

void Api::check_references(std::string_view kind, const At& table) {
  if (kind == "move" && table.value["animation"].is_string()) get_asset("binary", table["animation"]);
  if (kind == "localization") text_keys_.insert(modfile::normalized_path(table.value["id"].text()));
  if (const std::string& text = handle_id(table.value["display_name"]);
      kind == "item" && !text.empty() && !is_own(text)) {
    table["display_name"].fail("an item's name must be one of this mod's own texts");
  }
}

Json Api::add(const std::string& function, const At& table) {
  const Registrar& registrar = *std::find_if(std::begin(registrars), std::end(registrars),
                                             [&](const Registrar& each) { return each.function == function; });
  require_capability(table);
  if (!rules_.contains(function))
    rules_.emplace(function, function.starts_with("moves.") ? rules::move_rule(registrar.kind != "move")
                                                            : rules::content_rule(function));
  rules_.at(function)(table);
  check_references(registrar.kind, table);

  const std::string& local = table.value["id"].text();
  const std::string id =
      fmt::format("{}:{}/{}", contents_.manifest.id, registrar.category, modfile::normalized_path(local));
  if (const std::string fault = modfile::asset_path_fault(local); !local.empty() && !fault.empty()) {
    diagnostics_.error("lua.id"_code, place_of(table["id"]),
                       fmt::format("'{:.120}' is not a valid id: {}", local, fault));
  } else if (!local.empty() && !ids_.insert(id + lower(table.value["language"].text())).second) {
    diagnostics_.error("lua.duplicate"_code, place_of(table["id"]), fmt::format("{} is registered twice", id));
  }
  if (registrations_.size() + contents_.text_keys.size() >= most_registrations) {
    refuse("lua.registrations"_code, table.call,
           fmt::format("the mod registers more than {} things, texts included", most_registrations));
  }
  registrations_.push_back({std::string(registrar.kind), id, table.value, table.call});
  return registrar.kind == "mode" ? Json() : make_handle(registrar.kind, id);
}

Json Api::call(const std::string& function, const Json& argument, const Place& place) {
  const At at{argument, "sf2." + function, place, diagnostics_};
  const std::string member = function.substr(function.find('.') + 1);
  if (member.starts_with("register")) return add(function, at);
  if (function == "assets.qualify") return qualify(at);
  if (function == "assets.exists") {
    const std::string id = qualify(at);
    if (!id.empty() && !is_own(id)) note_foreign(id, at);
    return !id.empty() && (!is_own(id) || contents_.find_asset(id) != nullptr);
  }
  if (function.starts_with("assets.")) return get_asset(member, at);
  if (function == "localization.key") return get_text(at);
  if (function == "items.get") return get_definition("item", "items/", at);
  if (function == "warriors.get_template") return get_definition("warrior template", "warrior-templates/", at);
  if (member != "name") return {};
  rules::handle(function == "tactics.name" ? "tactic" : "location")(at);
  return handle_id(argument).empty() ? "unknown" : handle_id(argument);
}

}  // namespace charpipe::loader
