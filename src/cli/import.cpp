#include "import.hpp"

#include "batch.hpp"
#include "character_options.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/build.hpp"
#include "inspect.hpp"

namespace charpipe::cli {
namespace {

void list_actions(const std::string& path, const Arguments& arguments, Report& report) {
  arguments.forbid("--clip", "together with --list-actions");
  source::LoadOptions load = load_options(arguments);
  load.tracks = false;
  const source::Scene scene = source::load_scene(path, load, report.diagnostics);
  describe_clips(scene, report);
  Strings names;
  for (const source::Animation& animation : scene.animations) names.push_back(animation.name);
  report.result.set("actions", names);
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
  if (arguments.has("--list-actions")) return list_actions(report.subject, arguments, report);
  std::string folder;
  project::Recipe recipe = recipe_of(arguments, folder);
  add_clips(arguments, recipe);
  for (const std::string& list : arguments.all("--moves")) recipe.move_lists.push_back(list);

  Json made;
  try {
    made = project::import_character(recipe, folder, load_options(arguments), report.diagnostics).report;
  } catch (const Failure& failure) {
    if (failure.status == ExitStatus::refused) report_refusal(failure, report);
    throw;
  }
  report.result = Json::object({{"output", folder},
                                {"id", recipe.id},
                                {"preview", join_path(folder, "preview.png")},
                                {"verdict", made["verdict"]},
                                {"reasons", made["reasons"]},
                                {"import", made}});
  report.say("Wrote {}", folder);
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
  for (const Json& clip : made["clips"].items()) {
    report.say("  move      {}{}, {} frames", clip["name"].text(),
               clip["control"].text().empty() ? "" : " on " + clip["control"].text(), clip["samples"].integer());
  }
  report.say("  verdict   {}", made["verdict"].text());
  for (const std::string& reason : made["reasons"].texts()) report.say("            - {}", reason);
  report.say("Look at {}, then put the mod in the game with charpipe install.", join_path(folder, "preview.png"));
}

void run_import(const Arguments& arguments, Report& report) {
  if (!is_batch(arguments)) return import_one(arguments, report);
  arguments.forbid("--mod-id --title --list-actions --joints", "to a batch");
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
    Json& move =
        recipe.moves.set(typed[i], Json::object({{"source", path_from(".", recipe.source)},
                                                 {"action", typed[i + 1]},
                                                 {"key", join(moves::parse_controls(typed[i + 2], {}), "+")}}));
    if (!recipe.character.armature.empty()) move.set("armature", recipe.character.armature);
    if (!recipe.character.mapping.empty()) move.set("mapping", anatomy::to_json(recipe.character.mapping));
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
      {"--list-actions", "", "Only list the model's animations"},
      {"--moves", "FILE", "A move list that several fighters share; repeat for more", true},
      {"--credit", "TEXT", "Who made the model, for CREDITS.md"},
      {"--license,--licence", "TEXT", "The model's licence, for CREDITS.md"},
      {"--modelz", "", "Write the models compressed"},
      rig_option,
      blender_option,
      outside_option};
  for (const Option& option : character_options()) options.push_back(option);
  return {"import",
          "Turn a humanoid model into a playable mod",
          options,
          {"import ninja.vrm", "import downloads/*.glb --output-dir Mods",
           "import hero.fbx --output Mods/local.hero --title \"The Hero\" --voice Female",
           "import pack.zip --character Knight --include 2H_Sword --proportions 0.5"},
          run_import};
}

}  // namespace charpipe::cli
