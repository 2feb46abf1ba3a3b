#include "replies.hpp"

#include "charpipe/base/embedded.hpp"
#include "charpipe/inspect/views.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/motion/posing.hpp"
#include "charpipe/project/recipe_settings.hpp"

namespace charpipe::studio {
namespace {

Json word_list(std::string_view text) {
  const auto pieces = words(text);
  return Strings(pieces.begin(), pieces.end());
}

Json setting_rows(project::SettingTable table) {
  // In the order of MoveSetting::Kind.
  const Json kinds = word_list(
      "on off number integer numbers text choice symbol symbols path mapping hits events lines choices sounds effects "
      "shakes");
  Json rows;
  for (const moves::MoveSetting& each : table)
    rows.set(each.key, Json::object({{"kind", kinds[static_cast<int>(each.kind)]},
                                     {"help", each.help},
                                     {"low", each.low},
                                     {"high", each.high},
                                     {"choices", word_list(each.choices)}}));
  return rows;
}

Json move_rows(const Snapshot& view) {
  Json rows = Json::object();
  for (const std::string& name : view.moves.keys()) {
    const Json& given = view.moves[name];
    Json effective = given;
    Diagnostics said_by_the_build;
    attempt(said_by_the_build, [&] { effective = project::with_keyed_settings(given); });
    rows.set(name, Json::object({{"given", moves::with_paths_relative_to(given, view.folder)},
                                 {"effective", effective},
                                 {"is_keyed", is_keyed(moves::identify(given["source"].text()))}}));
  }
  return rows;
}

}  // namespace

std::string with_member(std::string object, std::string_view key, std::string_view value) {
  object.back() = ',';
  return std::move(object.append(Json(key).dump()).append(":").append(value).append("}"));
}

Json problem_rows(const Diagnostics& diagnostics) {
  Json rows = Json::array();
  for (const Diagnostic& each : diagnostics.all())
    rows.push(Json::object({{"code", each.code},
                            {"severity", to_string(each.severity)},
                            {"file", each.place.file},
                            {"line", each.place.line},
                            {"location", each.place.location},
                            {"message", each.message},
                            {"hint", each.hint}}));
  return rows;
}

Json state_of(const Snapshot& view) {
  return Json::object({{"revision", view.revision},
                       {"outside_changes", view.outside_changes},
                       {"folder", view.folder.empty() ? "" : absolute_path(view.folder)},
                       {"settings", view.settings},
                       {"moves", move_rows(view)},
                       {"gear", view.gear},
                       {"is_built", view.is_built},
                       {"can_show", view.mod != nullptr},
                       {"report", view.report},
                       {"problems", problem_rows(view.problems)},
                       {"undo", view.undo},
                       {"redo", view.redo}});
}

Json catalogue() {
  Json library, handles;
  for (const std::string_view name : words(motion::library_names))
    library.set(name, Json::parse(std::string(motion::library_move(name)), std::string(name))["description"]);
  for (const std::string_view part : words(motion::draggable_parts)) handles.set(part, motion::handle_of(part));
  return Json::object({{"version", version()},
                       {"working_folder", absolute_path(".")},
                       {"largest_upload", gibibyte},
                       {"move", setting_rows(moves::move_settings())},
                       {"gear", setting_rows(project::gear_settings())},
                       {"styles", word_list(project::style_names)},
                       {"library", library},
                       {"handles", handles}});
}

Json model_view(const Snapshot& view, source::LoadOptions load) {
  if (view.recipe.source.empty()) return {};
  fit::CharacterOptions options = view.recipe.character;
  options.empty_hands = !project::wielded(view.gear).empty();
  load.tracks = false;
  load.cuts_clear_parts = options.texture_alpha;
  Diagnostics said_by_the_build;
  return inspect::character_view(source::load_scene(view.recipe.source, load, said_by_the_build), options);
}

Json weapon_view(const Snapshot& view) {
  const std::optional<rig::Weapon> weapon = view.weapon();
  const std::string id = project::wielded(view.gear);
  const rig::Model& model = view.model();
  for (int i = 1; weapon && i < size_of(model.documents); ++i) {
    if (file_stem(model.documents[i].file) != id || file_name(parent_folder(model.documents[i].file)) != "gear")
      continue;
    const double whole = weapon->tip_u - weapon->butt_u;
    return Json::object(
        {{"id", id},
         {"outline", inspect::weapon_outline(model, i, *weapon)},
         {"grip", -weapon->butt_u / whole},
         {"second_hand",
          weapon->hold == rig::Hold::two ? Json((weapon->second_hand_u - weapon->butt_u) / whole) : Json()}});
  }
  return {};
}

}  // namespace charpipe::studio
