#include "charpipe/base/parallel.hpp"
#include "charpipe/sparring/reports.hpp"
#include "looks.hpp"

namespace charpipe::changes {
namespace {

using validation::CheckedMod;

/// A version as flat facts: by kind and name, then by field.
using Facts = std::map<std::pair<std::string, std::string>, Json>;

constexpr std::string_view card_fields =
    "keys starts priority startup active recovery ticks near far travel reaction advantage_on_hit advantage_on_block";
/// What a card or a picture already tells of a move or a fighter.
constexpr std::string_view told_fields =
    "id animation priority mid_frames first_frame end_frame body_model skin_models";

/// The same in two versions, whatever the mod is called and in whatever order it registers things.
Json neutral(const Json& value, const loader::Contents& contents) {
  const std::string& id = loader::handle_id(value);
  if (loader::handle_kind(value) == "function") return "a function";
  if (const loader::Registration* price = loader::handle_kind(value) == "price" ? contents.find(id) : nullptr)
    return fmt::format("{} {}", price->fields["amount"].number(),
                       price->function.substr(price->function.find('.') + 1));
  if (value.is_string() || !loader::handle_kind(value).empty()) return replace_all(id, contents.manifest.id + ":", "");
  Json copy = value.is_array() ? Json::array() : value.is_object() ? Json::object() : value;
  for (int i = 0; i < value.size(); ++i)
    value.is_array() ? copy.push(neutral(value[i], contents)) : copy.set(value.keys()[i], neutral(value[i], contents));
  return copy;
}

/// Tables within tables become fields such as intervals[Attack].attack.hit. An entry of a list goes by its name or its
/// kind, so that one which is added or dropped does not make all after it differ.
void add_flat(const std::string& path, const Json& value, Json& fields) {
  const auto is_table = [](const Json& item) { return item.is_object() || item.is_array(); };
  if (!value.is_object() && std::ranges::none_of(value.items(), is_table)) return void(fields.set(path, value));
  std::map<std::string, int> uses;
  for (int i = 0; i < value.size(); ++i) {
    std::string key = value.is_object() ? value.keys()[i] : "";
    if (value.is_array()) {
      const Json& entry = value[i];
      key = entry["name"].is_string()   ? entry["name"].text()
            : entry["type"].is_string() ? entry["type"].text()
            : entry.keys().empty()      ? ""
                                        : entry.keys()[0];
      key = ++uses[key] > 1 || key.empty() ? fmt::format("[{}]", trim(fmt::format("{} {}", key, uses[key])))
                                           : fmt::format("[{}]", key);
    }
    add_flat(fmt::format("{}{}{}", path, path.empty() || key.starts_with('[') ? "" : ".", key), value[i], fields);
  }
}

void add_registrations(const loader::Contents& contents, Facts& facts) {
  for (const loader::Registration& each : contents.registrations) {
    const Json fields = neutral(each.fields, contents);
    if (is_one_of(each.kind, "price subscription move")) continue;
    if (each.kind == "localization") {
      facts[{"text", short_name(each.id)}].set(lower(fields["language"].text()), fields["value"]);
      continue;
    }
    std::string name = short_name(each.id);
    for (const std::string_view key : words("item target move fight profile level subsystem name id from")) {
      if (name.empty() && fields.has(key)) name = fields[key].is_string() ? fields[key].text() : fields[key].dump();
    }
    const std::string kind = each.kind == "warrior"            ? "fighter"
                             : each.function == "shop.addItem" ? "listing"
                                                               : each.kind;
    std::string distinct = name;
    for (int number = 2; facts.contains({kind, distinct}); ++number) distinct = fmt::format("{} ({})", name, number);
    Json& own = facts[{kind, distinct}] = Json::object();
    for (const std::string& key : fields.keys()) {
      if (key != "id" && !(kind == "fighter" && is_one_of(key, told_fields))) add_flat(key, fields[key], own);
    }
  }
}

void add_moves(const CheckedMod& mod, Facts& facts) {
  std::map<std::string, Json> cards_by_warrior;
  for (const loader::RegisteredMove& move : mod.moves()) {
    const validation::Fighter* fighter = mod.fighter_of(move);
    const auto [cards, is_new] = cards_by_warrior.try_emplace(fighter == nullptr ? "" : fighter->id);
    Diagnostics left_to_spar;
    attempt(left_to_spar, [&, &found = cards->second, is_needed = is_new] {
      if (!is_needed) return;
      const sparring::Corner corner = sparring::corner_of(mod, fighter);
      found = sparring::cards_report({corner, corner, fight::Company::with_the_games_moves}, {}, left_to_spar);
    });
    const std::string name = short_name(move.registration->id);
    Json& own = facts[{"move", name}] = Json::object();
    const auto card = std::ranges::find_if(cards->second.items(),
                                           [&](const Json& each) { return lower(each["move"].text()) == name; });
    const bool has_a_card = card != cards->second.items().end();
    for (const std::string_view key : words(card_fields))
      own.set(key, has_a_card ? neutral((*card)[key], mod.contents) : Json());
    double damage = 0;
    for (const Json& interval : move.fields["intervals"].items()) damage += interval["attack"]["damage"].number(0);
    if (damage > 0) own.set("damage", rounded(damage, 4));
    const Json fields = neutral(move.fields, mod.contents);
    for (const std::string& key : fields.keys()) {
      if (key != "id" && !(has_a_card && is_one_of(key, told_fields))) add_flat("declared." + key, fields[key], own);
    }
  }
}

void add_files(const loader::Contents& contents, Facts& facts) {
  for (const auto& entry : contents.assets) {
    const loader::Asset& asset = entry.second;
    Diagnostics left_to_validate;
    attempt(left_to_validate, [&] {
      const std::string extension = file_extension(asset.path);
      if (asset.path.starts_with("localizations/") && extension == ".toml") {
        for (const auto& [key, text] :
             modfile::parse_localization(contents.tree.read(asset.path, 4 * mebibyte), asset.path, left_to_validate))
          facts[{"text", key}].set(lower(file_stem(asset.path)), text.value);
      } else if (extension == ".lua") {
        // A checkout may change the ends of lines.
        facts[{"file", asset.path}].set("content",
                                        sha256(replace_all(contents.tree.read(asset.path, mebibyte), "\r\n", "\n")));
      } else if (is_one_of(asset.kind, "texture audio model binary")) {
        facts[{"file", asset.path}].set("content", sha256(contents.tree.read(asset.path, 256 * mebibyte)));
      }
    });
  }
}

Facts facts_of(const CheckedMod& mod) {
  const modfile::Manifest& manifest = mod.contents.manifest;
  Strings needs;
  for (const modfile::Dependency& each : manifest.dependencies) needs.push_back(each.id + " " + each.version);
  Facts facts{{{"mod", ""},
               Json::object({{"id", manifest.id},
                             {"name", manifest.name},
                             {"version", manifest.version},
                             {"authors", manifest.authors},
                             {"capabilities", manifest.capabilities},
                             {"dependencies", needs}})}};
  add_registrations(mod.contents, facts);
  for (const validation::Fighter& fighter : mod.fighters)
    facts.try_emplace({"fighter", short_name(fighter.id)}, Json::object());
  add_moves(mod, facts);
  add_files(mod.contents, facts);
  return facts;
}

/// The parts of a declaration that a move's card tells of in a player's terms.
bool is_on_the_card(const std::string& field) {
  return field.starts_with("declared.") &&
         (field.ends_with(".from") || field.ends_with(".to") || field.ends_with(".damage") ||
          contains(field, "timeline") || contains(field, "tactic_distance") || contains(field, "[key") ||
          contains(field, "core_templates"));
}

Json field_changes(const Json& before, const Json& after, bool (*is_left_out)(const std::string&)) {
  Strings keys = after.keys();
  std::ranges::copy_if(before.keys(), std::back_inserter(keys),
                       [&](const std::string& key) { return std::ranges::count(after.keys(), key) == 0; });
  Json fields = Json::array();
  for (const std::string& key : keys) {
    if (before[key] != after[key] && (is_left_out == nullptr || !is_left_out(key)))
      fields.push(Json::object({{"field", key}, {"old", before[key]}, {"new", after[key]}}));
  }
  return fields;
}

const rig::Clip* clip_named(const CheckedMod& mod, const std::vector<loader::RegisteredMove>& moves,
                            const std::string& name) {
  const auto found =
      std::ranges::find_if(moves, [&](const auto& each) { return short_name(each.registration->id) == name; });
  return found == moves.end() ? nullptr : mod.clip_of(*found);
}

class Comparer {
 public:
  Comparer(const CheckedMod& before, const CheckedMod& after)
      : before_(before), after_(after), old_moves_(before.moves()), new_moves_(after.moves()) {}

  /// Null if nothing differs. A thing that one version lacks is null there.
  Json row(const std::string& kind, const std::string& name, const Json& before, const Json& after) const {
    const bool is_in_both = !before.is_null() && !after.is_null();
    Json fields = field_changes(
        before, after,
        is_in_both ? is_on_the_card : +[](const std::string& field) { return field.starts_with("declared."); });
    if (is_in_both && kind == "move") add_motion(name, fields);
    // Those parts are spelt out only where nothing else tells of their change.
    if (is_in_both && kind == "move" && fields.size() == 0) fields = field_changes(before, after, nullptr);
    if (is_in_both && kind == "fighter") add_outline(name, fields);
    if (is_in_both && fields.size() == 0) return {};
    return Json::object({{"kind", kind},
                         {"name", name},
                         {"change", is_in_both         ? "changed"
                                    : before.is_null() ? "added"
                                                       : "removed"},
                         {"fields", kind == "file" ? Json::array() : fields}});
  }

 private:
  void add_motion(const std::string& name, Json& fields) const {
    // Less than this is rounding, as between two computers.
    constexpr double least_units = 0.05;
    const rig::Clip *before = clip_named(before_, old_moves_, name), *after = clip_named(after_, new_moves_, name);
    const double units = before != nullptr && after != nullptr ? motion_difference(*before, *after) : 0;
    if (units >= least_units) fields.push(Json::object({{"field", "motion"}, {"distance", rounded(units, 1)}}));
  }

  void add_outline(const std::string& name, Json& fields) const {
    constexpr double same_overlap = 0.9999;
    const auto model_in = [&](const CheckedMod& mod) {
      const auto found =
          std::ranges::find_if(mod.fighters, [&](const auto& each) { return short_name(each.id) == name; });
      return found == mod.fighters.end() ? nullptr : &found->rig->model;
    };
    const rig::Model *before = model_in(before_), *after = model_in(after_);
    const OutlineChange change =
        before != nullptr && after != nullptr ? compare_outlines(*before, *after) : OutlineChange{};
    if (change.overlap < same_overlap)
      fields.push(Json::object({{"field", "outline"},
                                {"overlap", rounded(change.overlap, 4)},
                                {"distance", rounded(change.worst_distance, 1)}}));
  }

  const CheckedMod &before_, &after_;
  std::vector<loader::RegisteredMove> old_moves_, new_moves_;
};

}  // namespace

CheckedMod open_version(const std::string& path, Diagnostics& diagnostics) {
  Diagnostics found;
  CheckedMod mod = validation::load_mod(modfile::open_tree(path, found), {}, found);
  for (const Diagnostic& each : found.all()) {
    const bool hides_content =
        is_one_of(
            each.code,
            "lua.syntax lua.error lua.require lua.memory lua.time lua.instructions lua.stopped manifest.entrypoint") ||
        is_one_of(file_extension(each.place.file), ".xml .modelz");
    if (hides_content && (each.severity == Severity::error || each.code == "lua.stopped")) diagnostics.add(each);
  }
  diagnostics.stop_on_errors();
  if (found.has_errors()) {
    diagnostics.warning("preview.invalid-mod"_code, {path},
                        fmt::format("this is compared, but the game would not load it: it has {}",
                                    counted(found.count(Severity::error), "error")));
  }
  return mod;
}

Json compare(const CheckedMod& before, const CheckedMod& after) {
  std::array<Facts, 2> facts;
  parallel_for(2, [&](int i) { facts[i] = facts_of(i == 0 ? before : after); });
  const auto rank_of = [](const std::string& kind) {
    return kind == "mod" ? 0 : kind == "fighter" ? 1 : kind == "move" ? 2 : kind == "text" ? 4 : kind == "file" ? 5 : 3;
  };
  std::set<std::tuple<int, std::string, std::string>> things;
  for (const Facts& version : facts) {
    for (const auto& fact : version) things.insert({rank_of(fact.first.first), fact.first.first, fact.first.second});
  }
  const Comparer comparer(before, after);
  Json rows = Json::array();
  for (const auto& [rank, kind, name] : things) {
    if (Json row = comparer.row(kind, name, facts[0][{kind, name}], facts[1][{kind, name}]); !row.is_null())
      rows.push(std::move(row));
  }
  const auto about = [](const CheckedMod& mod) {
    const modfile::Manifest& manifest = mod.contents.manifest;
    return Json::object({{"path", mod.contents.tree.root},
                         {"id", manifest.id},
                         {"name", manifest.name},
                         {"version", manifest.version}});
  };
  return Json::object({{"old", about(before)}, {"new", about(after)}, {"same", rows.size() == 0}, {"changes", rows}});
}

}  // namespace charpipe::changes
