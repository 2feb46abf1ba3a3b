#include "import.hpp"

#include "batch.hpp"
#include "character_options.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/action_roles.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/build.hpp"
#include "charpipe/project/recipe_settings.hpp"
#include "fighter_options.hpp"
#include "inspect.hpp"

namespace charpipe::cli {
namespace {

std::vector<moves::ActionRole> roles_in(const source::Scene& scene, const fit::CharacterOptions& character) {
  return moves::suggest_roles(scene,
                              {.armature = character.armature,
                               .mapping = character.mapping.empty() ? Json() : anatomy::to_json(character.mapping)});
}

void list_actions(const std::string& path, const Arguments& arguments, Report& report) {
  arguments.forbid("--clip", "together with --list-actions");
  const source::Scene scene = source::load_scene(path, load_options(arguments), report.diagnostics);
  describe_clips(scene, report);
  Strings names;
  for (const source::Animation& animation : scene.animations) names.push_back(animation.name);
  report.result.set("actions", names);
  Json& rows = report.result.set("roles", Json::array());
  for (const moves::ActionRole& each : roles_in(scene, character_options_of(arguments))) {
    if (each.role.empty()) continue;
    if (rows.size() == 0) report.say("Roles that they could play; --use-actions takes the plainest for each:");
    rows.push(Json::object({{"action", each.action}, {"role", each.role}, {"reason", each.reason}}));
    report.say("  {:<14}{} ({})", each.role, each.action, each.reason);
  }
}

Json own_action(const project::Recipe& recipe, const Json& settings) {
  Json move = moves::overlaid(Json::object({{"source", path_from(".", recipe.source)}}), settings);
  if (!recipe.character.armature.empty()) move.set("armature", recipe.character.armature);
  if (!recipe.character.mapping.empty()) move.set("mapping", anatomy::to_json(recipe.character.mapping));
  return move;
}

void add_own_actions(const Arguments& arguments, project::Recipe& recipe, Report& report) {
  Diagnostics said_later;
  const Json found = moves::moves_for(
      roles_in(source::load_scene(recipe.source, load_options(arguments), said_later), recipe.character),
      !project::wielded(project::all_gear(recipe, project::recipe_name)).empty());
  if (found.size() == 0)
    report.diagnostics.warning("take.no-motion"_code, {recipe.source}, "none of the model's animations suits a role",
                               "see them with --list-actions");
  Json offered = Json::object();
  for (const std::string& name : found.keys()) offered.set(name, own_action(recipe, found[name]));
  project::add_offered_moves(recipe, offered);
}

/// --wield names a file, or else a mesh of the model itself.
void add_weapon(const Arguments& arguments, project::Recipe& recipe) {
  const std::string wanted = arguments.text("--wield");
  const bool is_a_file = path_exists(source::stored_file(wanted)) || wanted.starts_with(moves::builtin_prefix) ||
                         may_hold_character(moves::identify(wanted));
  Json item = gear_of(arguments, "weapon", is_a_file ? wanted : recipe.source);
  if (!is_a_file && !item.has("parts")) item.set("parts", Strings{wanted});
  item.set("title", project::title_from(wanted));
  project::set_gear(recipe, project::name_from(wanted, "weapon"), item);
}

project::Recipe fighter_of(const Arguments& arguments, std::string& out_folder, Report& report) {
  project::Recipe recipe = recipe_of(arguments, out_folder);
  add_clips(arguments, recipe);
  for (const std::string& list : arguments.all("--moves"))
    recipe.move_lists.push_back(list.starts_with(moves::builtin_prefix) ? project::move_list_named(list) : list);
  apply_boss_options(arguments, recipe);
  arguments.has("--wield") ? add_weapon(arguments, recipe)
                           : forbid(arguments, gear_options(), "without --weapon, --helm, --armor or --wield");
  if (arguments.has("--use-actions")) add_own_actions(arguments, recipe, report);
  return recipe;
}

/// Returns the fighter's import.json.
Json add_to_ladder(const Arguments& arguments, project::Recipe rung, const std::string& folder, Report& report) {
  arguments.forbid("--no-look-moves --player", "to a fighter of a ladder");
  rung.id = arguments.text("--name", project::name_from(rung.source, "fighter"));
  const auto add = [&](project::Recipe& recipe) {
    apply_about_options(arguments, recipe);
    const auto same = std::ranges::find(recipe.ladder, rung.id, &project::Recipe::id);
    if (same == recipe.ladder.end()) return recipe.ladder.push_back(rung);
    if (!arguments.has("--name"))
      refuse("output.exists"_code, {folder}, fmt::format("the ladder already has a fighter called '{}'", rung.id),
             "give the new one another with --name, or that one to replace it");
    *same = rung;
  };
  return project::rebuild(folder, {.force = arguments.has("--force"), .edit = add}, load_options(arguments),
                          report.diagnostics)
      .ladder[rung.id];
}

void report_refusal(const Failure& failure, Report& report) {
  Strings reasons;
  for (const Diagnostic& found : report.diagnostics.all()) {
    if (found.severity == Severity::error) reasons.push_back(found.message);
  }
  if (!failure.diagnostic.message.empty()) reasons.push_back(failure.diagnostic.message);
  report.result = Json::object({{"verdict", "refused"}, {"reasons", reasons}});
  report.say("Verdict: refused. Nothing was written.");
}

void import_one(const Arguments& arguments, Report& report) {
  report.subject = arguments.required("--source");
  const bool is_added = arguments.has("--into");
  is_added ? arguments.forbid("--output --output-dir --mod-id --rig --modelz", "together with --into")
           : arguments.forbid("--force --warrior", "without --into");
  if (!gear_kind_of(arguments).empty()) return import_gear(arguments, report);
  arguments.forbid("--warrior", "without --weapon, --helm or --armor; --name replaces a fighter of the ladder");
  if (!is_added) arguments.forbid("--name", "to a new fighter; --mod-id and --title name that");
  if (arguments.has("--list-actions")) return list_actions(report.subject, arguments, report);
  std::string folder;
  project::Recipe recipe = fighter_of(arguments, folder, report);
  Json made;
  try {
    if (is_added) {
      made = add_to_ladder(arguments, recipe, folder = arguments.text("--into"), report);
    } else {
      recipe.look_moves = !arguments.has("--no-look-moves");
      apply_about_options(arguments, recipe);
      made = project::import_character(recipe, folder, load_options(arguments), report.diagnostics).report;
    }
  } catch (const Failure& failure) {
    if (failure.status == ExitStatus::refused) report_refusal(failure, report);
    throw;
  }
  const std::string name = file_name(made["warrior"].text()),
                    pictures = is_added ? join_path(folder, "ladder/" + name) : folder;
  Strings reasons = made["reasons"].texts();
  for (const Json& row : made["gear"].items()) {
    for (const std::string& doubt : row["doubts"].texts()) reasons.push_back(row["id"].text() + ": " + doubt);
  }
  const char* verdict = reasons.empty() ? "good" : "doubtful";
  report.result = Json::object({{"output", folder},
                                {"id", file_name(folder)},
                                {"preview", join_path(pictures, "preview.png")},
                                {"verdict", verdict},
                                {"reasons", reasons},
                                {"import", made}});
  is_added ? report.say("Added '{}' to the ladder of {}", name, folder) : report.say("Wrote {}", folder);
  const std::string method =
      made.has("auto_rig") ? fmt::format("from its shape, confidence {:.2f}", made["auto_rig"]["confidence"].number())
                           : "by " + made["mapping_method"].text();
  report.say("  skeleton  {} roles {}; {} and {} fingers; {}", made["mapping"].size(), method,
             made["fingers"]["left"].integer(), made["fingers"]["right"].integer(),
             counted(made["springs"].size(), "spring"));
  report.say("  skin      {} of {} vertices, {} triangles", made["vertices"].integer(), made["full_vertices"].integer(),
             made["triangles"].integer());
  report.say("  outline   {:.2f}% overlap with the full model, at worst {:.1f} units off",
             100 * made["fidelity"]["overlap"].number(), made["fidelity"]["worst_outline_distance"].number());
  for (const Json& row : made["gear"].items()) describe_gear(row, pictures, report);
  for (const Json& clip : made["clips"].items()) {
    report.say("  move      {}{}, {} frames", clip["name"].text(),
               (clip["control"].text().empty() ? "" : " on " + clip["control"].text()) +
                   (clip.has("after")                ? " after " + clip["after"].text()
                    : clip["role"].text() == "throw" ? ", close up"
                                                     : ""),
               clip["samples"].integer());
  }
  report.say("  verdict   {}", verdict);
  for (const std::string& reason : reasons) report.say("            - {}", reason);
  report.say("Look at {}, then put the mod in the game with charpipe install.", join_path(pictures, "preview.png"));
}

void run_import(const Arguments& arguments, Report& report) {
  if (!is_batch(arguments)) return import_one(arguments, report);
  arguments.forbid("--mod-id --title --list-actions --joints --into --name", "to a batch");
  run_batch(arguments, report, import_one,
            [](const std::string& source) { return modfile::default_mod_id(file_stem(source)); });
}

}  // namespace

project::Recipe recipe_of(const Arguments& arguments, std::string& out_folder) {
  project::Recipe recipe;
  recipe.source = arguments.required("--source");
  const std::string default_id = arguments.has("--output") ? file_name(arguments.required("--output"))
                                                           : modfile::default_mod_id(file_stem(recipe.source));
  recipe.id = arguments.text("--mod-id", default_id);
  out_folder = arguments.text("--output", recipe.id);
  recipe.title = arguments.text("--title");
  if (arguments.has("--title") && recipe.title.empty())
    refuse("mod.title"_code, {}, "the title cannot be used: it is blank");
  recipe.voice = arguments.choice("--voice", "Male Female MaleLow");
  recipe.rig = arguments.text("--rig");
  recipe.character = character_options_of(arguments);
  recipe.reduction.max_vertices = arguments.integer("--max-vertices", 3, fit::largest_vertex_budget);
  recipe.modelz = arguments.has("--modelz");
  recipe.credit = arguments.text("--credit");
  recipe.licence = arguments.text("--licence");

  return recipe;
}

void add_clips(const Arguments& arguments, project::Recipe& recipe) {
  const Strings typed = arguments.all("--clip");
  for (std::size_t i = 0; i + 2 < typed.size(); i += 3) {
    project::require_move_name(typed[i], {});
    if (recipe.moves.has(typed[i])) refuse("move.name"_code, {}, fmt::format("two clips are called '{}'", typed[i]));
    recipe.moves.set(typed[i],
                     own_action(recipe, Json::object({{"action", typed[i + 1]},
                                                      {"key", join(moves::parse_controls(typed[i + 2], {}), "+")}})));
  }
}

Command import_command() {
  std::vector<Option> options{
      {"MODEL,--source", "FILE",
       "glTF, VRM, FBX, PMX, XPS, SMD, COLLADA, .blend, OBJ and others, or a ZIP of one; rigged or not", true,
       "Options", true},
      {"--output", "DIR",
       "The new mod's folder (default: the mod id); for several models, the folder to put their mods in"},
      output_folder_option,
      {"--mod-id", "ID", "Default: the name of --output, else local.<file stem>"},
      {"--title", "TEXT", "1 to 80 characters (default: from the file)"},
      {"--voice", "NAME", "Male, Female or MaleLow (default: Male)"},

      {"--max-vertices", "N", "3 to 3500 (default: 2350 if the outline stays true, else 3000)"},

      {"--clip", "NAME ACTION KEY", "Make one of the model's animations a harmless move; repeat for more", true},
      {"--list-actions", "", "Only list the model's animations, and the roles that they could play"},
      {"--use-actions", "", "Give the fighter the model's own animations, each in the role that suits it"},
      {"--no-look-moves", "", "Leave out the helm that gives Shadow the fighter's moves"},
      {"--into", "MOD", "Add the gear to this mod, or the fighter to its ladder"},
      {"--name", "NAME", "What the recipe calls that gear or fighter (default: from the file)"},
      {"--warrior", "NAME", "With --into: give the gear to this fighter of the ladder"},
      {"--force", "", "With --into: overwrite edited files that have to change"},
      {"--moves", "FILE", "A move list that several fighters share; repeat for more", true},
      {"--credit", "TEXT", "Who made the model, for CREDITS.md"},
      {"--license,--licence", "TEXT", "The model's licence, for CREDITS.md"},
      {"--modelz", "", "Write the models compressed"},
      rig_option,
      blender_option,
      outside_option};
  for (const Option& option : character_options()) options.push_back(option);
  options.insert(options.end(),
                 {{"--weapon", "", "The model is a prop: make a weapon of it", false, "Gear"},
                  {"--helm", "", "Or a helm", false, "Gear"},
                  {"--armour,--armor", "", "Or an armour", false, "Gear"},
                  {"--wield", "PROP", "The fighter's weapon: a file, or a mesh that the model holds", false, "Gear"}});
  for (const auto& more : {gear_options(), boss_options()}) options.insert(options.end(), more.begin(), more.end());
  return {"import",
          "Turn a humanoid model into a playable mod, or a prop into gear",
          options,
          {"import ninja.vrm", "import downloads/*.glb --output-dir Mods",
           "import hero.fbx --output Mods/local.hero --title \"The Hero\" --voice Female",
           "import hero.fbx --style sword --wield katana.fbx --level 12 --health-bars 2 --arena moon",
           "import axe.fbx --weapon --into local.hero",
           "import pack.zip --character Knight --include 2H_Sword --proportions 0.5"},
          run_import};
}

}  // namespace charpipe::cli
