// The Lua that registers one fighter: gear, warrior, moves and sounds.
#include "boss_media.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/moves/lua_table.hpp"
#include "generated_files.hpp"
#include "scripts.hpp"

namespace charpipe::project {
namespace {

using moves::lua_expression;

/// Between the given points in a straight line, and beyond them along the last.
double along(std::initializer_list<std::pair<double, double>> points, double x) {
  const auto* after =
      std::find_if(points.begin() + 1, points.end() - 1, [&](const auto& point) { return point.first >= x; });
  return std::lerp(after[-1].second, after->second, (x - after[-1].first) / (after->first - after[-1].first));
}

/// Near the game's own weapons.
int price_at_level(int level) { return static_cast<int>(along({{1, 50}, {7, 360}, {12, 5400}, {26, 213000}}, level)); }

Json face_of(const Recipe& recipe, const Naming& naming) {
  return recipe.boss.is_null() ? Naming().asset("sprite", "core:ui/users/character_savage")
                               : naming.asset("sprite", "sprites/portrait");
}

std::string listing(const std::string& item, const std::string& kind, int level, int price) {
  return lua_call("", "sf2.shop.addItem",
                  Json::object({{"section", kind == "weapon" ? "weapons"
                                            : kind == "helm" ? "helmets"
                                                             : "armor"},
                                {"item", lua_expression(item)},
                                {"level", level},
                                {"price", lua_expression(fmt::format("sf2.price.coins({})", price))}}));
}

std::string look_helm(const Recipe& recipe) {
  return "-- No move can ask which look Shadow wears, so this helm gives him the fighter's moves. The look hides "
         "it.\n" +
         lua_call("local look", "sf2.items.register_helm",
                  Json::object({{"id", "look"},
                                {"display_name", Naming().text("fighter")},
                                {"icon", face_of(recipe, {})},
                                {"model", Naming().asset("model", "core:gamedata/models/mdl_head")}})) +
         listing("look", "helm", 2, 1) + "\n";
}

class FighterScript {
 public:
  FighterScript(const Recipe& recipe, const Naming& naming, const FighterFacts& facts)
      : recipe_(recipe), naming_(naming), facts_(facts) {}

  FileSet write(const std::string& move_list) {
    lua_ =
        "-- Written by charpipe. Additions of your own are safest in scripts/custom.lua, which main.lua loads.\nlocal "
        "sf2 = require(\"sf2\")\n";
    lua_ += fmt::format("local move_list = {}\nlocal gear = {{}}\n", move_list);
    if (!recipe_.boss.is_null()) add_sprite("portrait");
    for (const std::string& id : facts_.gear.keys()) add_item(id, facts_.gear[id]);
    if (recipe_.source.empty()) {
      lua_ += "\nreturn { gear = gear, moves = move_list.register() }\n";
    } else {
      add_warrior();
      for (int i = 0; i < recipe_.boss["sounds"].size(); ++i) add_sound(i + 1, recipe_.boss["sounds"][i]["on"].text());
      lua_ += "\nreturn { warrior = warrior, gear = gear, moves = move_list.register(warrior) }\n";
    }
    files_["scripts/character.lua"] = lua_;
    return files_;
  }

 private:
  void add_sprite(const std::string& name) {
    const std::string texture = fmt::format("assets/textures/{}.png", name);
    const std::string path = naming_.rung.empty() ? texture : rung_path(naming_.rung, texture);
    files_[fmt::format("assets/sprites/{}.asset", name)] =
        fmt::format("type=sprite\ntexture={}\n", path.substr(path.find('/') + 1));
  }
  Json item_fields(const std::string& id) const {
    Json fields = Json::object({{"id", naming_.id(id)},
                                {"display_name", naming_.text("gear." + id)},
                                {"icon", naming_.asset("sprite", "sprites/gear/" + id)},
                                {"model", naming_.asset("model", "models/gear/" + id)}});
    if (const Json& family = facts_.gear[id]["made"]["weapon"]["family"]; !family.is_null())
      fields.set("subtype", family);
    return fields;
  }
  void add_item(const std::string& id, const Json& item) {
    const std::string &kind = item["kind"].text(), variable = fmt::format("gear[{}]", modfile::quoted(id));
    add_sprite("gear/" + id);
    Json fields = item_fields(id);
    if (item.has("strength")) {
      fields.set("initial_stats", Json::object({{kind == "weapon" ? "weapon_damage"
                                                 : kind == "helm" ? "head_defense"
                                                                  : "body_defense",
                                                 item["strength"]}}));
    }
    lua_ += "\n" + lua_call(variable, "sf2.items.register_" + kind, fields);
    const int level = item["level"].integer(std::max(recipe_.boss["level"].integer(1), kind == "weapon" ? 1 : 2));
    if (item["shop"].boolean(true))
      lua_ += listing(variable, kind, level, item["price"].integer(price_at_level(level)));
  }

  void add_warrior() {
    lua_ += "\n-- The stock body and head are drawn by the armor and the helmet, so this fighter wears empty ones.\n";
    const auto add_empty = [&](const std::string& kind, const std::string& id, const Json& stats) {
      lua_ += lua_call("local " + kind, "sf2.items.register_" + kind,
                       Json::object({{"id", naming_.id(id)},
                                     {"display_name", naming_.text("fighter")},
                                     {"icon", face_of(recipe_, naming_)},
                                     {"model", Naming().asset("model", "models/empty")},
                                     {"initial_stats", stats}}));
    };
    add_empty("armor", "imported_body", Json::object({{"unarmed_damage", 0}, {"body_defense", 0}}));
    add_empty("helm", "imported_head", Json::object({{"head_defense", 0}}));
    const std::string weapon = wielded(facts_.gear);
    if (!weapon.empty()) {
      Json fields = item_fields(weapon);
      fields.set("id", naming_.id(weapon) + ".wielded");
      fields.set("initial_stats", Json::object({{"weapon_damage", 0}}));
      lua_ += "-- The fighter's own copy adds no damage, so that their strength does not follow the shop's.\n";
      lua_ += lua_call("local weapon", "sf2.items.register_weapon", fields);
    }
    Json skins = Json::array({naming_.asset("model", "models/skin1")});
    for (const std::string& id : facts_.gear.keys()) {
      if (facts_.gear[id]["made"].has("context")) skins.push(naming_.asset("model", "models/worn/" + id));
    }
    const Json& boss = recipe_.boss;
    const int level = boss["level"].integer(1);
    Json fields =
        Json::object({{"id", naming_.rung.empty() ? "authored_character" : naming_.rung},
                      {"template", lua_expression(R"(sf2.warriors.get_template("core:warrior-templates/man_kungfu"))")},
                      {"first_name", ":localization/" + naming_.id("fighter")},
                      {"last_name", ""},
                      {"level", level},
                      {"voice", recipe_.voice},
                      {"skeleton", "Skeleton"}});
    if (!boss.is_null()) {
      fields.set("avatar", face_of(recipe_, naming_));
      fields.set("health_bars", boss["health_bars"].integer(1));
      Json& attributes = fields.set(
          "attributes", Json::object({{"WarriorPower", boss["power"].integer(level == 1 ? 0 : stat_at_level(level))}}));
      if (boss.has("critical_chance")) attributes.set("CriticalChance", boss["critical_chance"]);
    }
    fields.set("items",
               Json::array({lua_expression(weapon.empty() ? R"(sf2.items.get("core:items/weapon/Fists"))" : "weapon"),
                            lua_expression("armor"), lua_expression("helm")}));
    fields.set("body_model", Naming().asset("model", "models/body"));
    fields.set("skin_models", skins);
    fields.set("tactic", lua_expression("move_list.tactic"));
    lua_ += naming_.rung.empty() ? "\n-- Mods > Characters looks for this id.\n" : "\n";
    lua_ += lua_call("local warrior", "sf2.warriors.register", fields);
  }

  void add_sound(int number, const std::string& on) {
    const auto* occasion = std::ranges::find(occasions, on, &std::pair<std::string_view, std::string_view>::first);
    Json events;
    if (occasion == std::end(occasions)) {
      events.push(Json::object({{"animation_start", ":moves/" + naming_.id(on)}}));
    } else {
      for (const std::string_view label : words(occasion->second))
        events.push(Json::object({{"animation_start", label}}));
    }
    const std::string name = fmt::format("sound{}", number);
    const Json action = Json::object({{"type", "sound"}, {"audio", naming_.asset("audio", "audio/boss/" + name)}});
    lua_ +=
        "\n" +
        lua_call("", "sf2.moves.register_trigger",
                 Json::object({{"id", naming_.id(name)},
                               {"events", events.is_null() ? Json::array({"hit"}) : events},
                               {"conditions", Json::array({Json::object({{"character", lua_expression("warrior")}})})},
                               {"actions", Json::array({action})}}));
  }

  const Recipe& recipe_;
  const Naming& naming_;
  const FighterFacts& facts_;
  std::string lua_;
  FileSet files_;
};

std::string as_expression(const std::string& script) { return fmt::format("(function()\n{}end)()", script); }

std::string move_list_of(const Recipe& recipe, const Naming& naming, const FighterFacts& facts,
                         const Strings& move_scripts) {
  std::string modules;
  for (int i = 0; i < facts.moves.size(); ++i) {
    modules += fmt::format("\n    {},", naming.rung.empty()
                                            ? fmt::format("require(\"moves.{}\")", facts.moves[i]["name"].text())
                                            : as_expression(move_scripts[i]));
  }
  const double aggression = recipe.boss["aggression"].number(0.5);
  return modfile::from_template(
      "move_list.lua.in",
      {{"decide", recipe.boss.is_null()
                      ? modfile::from_template("decide_in_turn.lua.in", {{"during_pause", "nil"}})
                      : modfile::from_template("decide_boss.lua.in", {{"aggression", format_number(aggression, 3)}})},
       {"template", 3 * aggression < 1   ? "Careful"
                    : 3 * aggression > 2 ? "Aggressive"
                                         : "Standard"},
       {"look", recipe.look_moves && !recipe.source.empty() && !modules.empty() ? look_helm(recipe) : ""},
       {"tactic_id", naming.id("imported_motion")},
       {"modules", modules.empty() ? "" : modules + "\n"}});
}

}  // namespace

int stat_at_level(int level) {
  return static_cast<int>(along({{1, 5}, {2, 20}, {3, 30}, {6, 105}, {12, 261}, {36, 885}, {52, 1333}}, level));
}

Json Naming::asset(std::string_view kind, const std::string& path) const {
  const std::string own = rung.empty() ? path : std::string(path).insert(path.find('/') + 1, rung_part(rung) + "/");
  return lua_expression(fmt::format("sf2.assets.{}({})", kind, modfile::quoted(own)));
}

Json Naming::text(const std::string& key) const {
  return lua_expression(fmt::format("sf2.localization.key({})", modfile::quoted(id(key))));
}

std::string lua_call(std::string_view name, std::string_view function, const Json& fields) {
  return fmt::format("{}{}{} {{\n{}}}\n", name, name.empty() ? "" : " = ", function, moves::lua_fields(fields, 4));
}

FileSet fighter_scripts(const Recipe& recipe, const Naming& naming, const FighterFacts& facts,
                        const Strings& move_scripts) {
  const std::string move_list = move_list_of(recipe, naming, facts, move_scripts);
  FileSet files = FighterScript(recipe, naming, facts)
                      .write(naming.rung.empty() ? "require(\"move_list\")" : as_expression(move_list));
  if (naming.rung.empty()) files["scripts/move_list.lua"] = move_list;
  return files;
}

}  // namespace charpipe::project
