// What registers without a word, and then cannot be seen or used in play.
#include "charpipe/rig/weapons.hpp"
#include "charpipe/validation/entrants.hpp"
#include "checks.hpp"

namespace charpipe::validation {
namespace {

using loader::Contents;
using loader::Registration;

Place place_of_field(const Registration& registration, std::string_view field) {
  return {registration.place.file, registration.place.line, fmt::format("sf2.{}.{}", registration.function, field)};
}

template <class Visit>
void visit_values(const Json& value, const Visit& visit) {
  visit(value);
  if (!loader::handle_kind(value).empty()) return;
  for (const Json& item : value.items()) visit_values(item, visit);
}

void check_battles_are_shown(const Contents& contents, Diagnostics& diagnostics) {
  if (std::ranges::count(contents.manifest.capabilities, "story.progression") > 0) return;
  std::set<std::string> reached;
  for (const Registration* quest : contents.all("quest")) {
    visit_values(quest->fields["actions"], [&](const Json& action) {
      if (is_one_of(action["type"].text(), "show_battle toggle_battle"))
        reached.insert(loader::handle_id(action["battle"]));
      if (const Registration* fight = contents.find(loader::handle_id(action["fight"])))
        reached.insert(loader::handle_id(fight->fields["battle"]));
    });
  }
  for (const Registration* battle : contents.all("battle")) {
    if (reached.contains(battle->id) || is_one_of(battle->fields["type"].text(), "hidden dummy fake")) continue;
    diagnostics.warning("content.hidden"_code, place_of_field(*battle, "id"),
                        fmt::format("nothing puts {} on the map", battle->id));
  }
}

void check_text_ids(const Contents& contents, Diagnostics& diagnostics) {
  const std::string prefix = contents.manifest.id + ":localization/";
  std::set<std::string> keys = contents.text_keys;
  for (const Registration* text : contents.all("localization")) keys.insert(text->id.substr(prefix.size()));
  for (const Registration& each : contents.registrations) {
    for (const std::string& field : each.kind == "localization" ? Strings() : each.fields.keys()) {
      visit_values(each.fields[field], [&](const Json& value) {
        const std::string id = lower(value.text());
        if (!id.starts_with(prefix) || keys.contains(id.substr(prefix.size()))) return;
        diagnostics.warning("lua.text"_code, place_of_field(each, field),
                            fmt::format("the mod has no text '{:.120}', so there is nothing to show", id),
                            suggest(id.substr(prefix.size()), {keys.begin(), keys.end()}));
      });
    }
  }
}

void check_subtypes(const Contents& contents, Diagnostics& diagnostics) {
  Strings known;
  for (const auto& stock : rig::stock_weapon_edges()) known.push_back(stock.first);
  for (const Registration& each : contents.registrations) {
    if (!each.function.starts_with("moves.")) continue;
    visit_values(each.fields, [&](const Json& value) {
      if (value["subtype"].is_string()) known.push_back(value["subtype"].text());
    });
  }
  const bool may_borrow =
      std::ranges::any_of(contents.manifest.dependencies, [](const auto& each) { return each.id != "core"; });
  for (const Registration& each : contents.registrations) {
    const bool is_a_weapon =
        each.function == "items.register_weapon" ||
        (each.function == "items.set_subtype" && contains(loader::handle_id(each.fields["item"]), ":items/weapon/"));
    const std::string subtype = subtype_of(each);
    if (!is_a_weapon || subtype.empty() || std::ranges::count(known, subtype) > 0) continue;
    const std::string hint = suggest(subtype, known);
    diagnostics.report(
        may_borrow && hint.empty() ? Severity::note : Severity::warning, "content.subtype"_code,
        place_of_field(each, "subtype"),
        fmt::format(
            "no move of the game's or of this mod's is for the subtype '{:.80}', so its holder cannot attack with it",
            subtype),
        hint);
  }
}

/// The name in an item condition is compared with the run-time one, and never translated.
void check_item_names(const Contents& contents, Diagnostics& diagnostics) {
  Strings own;
  for (const Registration* item : contents.all("item")) own.push_back(item->id);
  for (const Registration& each : contents.registrations) {
    for (const char* field : {"locks", "conditions"}) {
      visit_values(each.function.starts_with("moves.") ? each.fields[field] : Json(), [&](const Json& condition) {
        const std::string& name = condition["name"].text();
        if (name.empty() || (!condition.has("item") && !condition.has("not_item")) || std::ranges::count(own, name) > 0)
          return;
        const auto meant = std::ranges::find_if(own, [&](const std::string& id) {
          return id == lower(name) || id.ends_with("/" + lower(name)) || id.ends_with(":" + lower(name));
        });
        const bool is_stock = name.starts_with("core:");
        if (meant == own.end() && !is_stock && !name.starts_with(contents.manifest.id + ":")) return;
        diagnostics.warning("move.lock"_code, place_of_field(each, field),
                            fmt::format("no item is called '{:.120}' in play, so this never matches", name),
                            meant != own.end() ? fmt::format("write \"{}\"", *meant)
                            : is_stock         ? "write the stock name alone, such as WEAPON_KATANA"
                                               : suggest(name, own, "name one of the mod's items"));
      });
    }
  }
}

}  // namespace

void check_content(const Contents& contents, Diagnostics& diagnostics) {
  check_battles_are_shown(contents, diagnostics);
  check_text_ids(contents, diagnostics);
  check_subtypes(contents, diagnostics);
  check_item_names(contents, diagnostics);
}

}  // namespace charpipe::validation
