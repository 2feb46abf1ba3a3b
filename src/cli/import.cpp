#include "charpipe/mod/build.hpp"
#include "charpipe/mod/ids.hpp"
#include "command.hpp"

namespace charpipe::cli {
namespace {

void run(const Arguments& arguments, Report& report) {
  mod::Recipe recipe;
  report.subject = recipe.source = arguments.required("--source");
  const std::string default_id = arguments.has("--output") ? file_name(arguments.required("--output"))
                                                           : mod::default_mod_id(file_stem(recipe.source));
  recipe.id = arguments.text("--mod-id", default_id);
  const std::string folder = arguments.text("--output", recipe.id);
  recipe.title = arguments.text("--title");
  if (arguments.has("--title") && recipe.title.empty())
    refuse("mod.title"_code, {}, "the title cannot be used: it is blank");
  recipe.voice = arguments.choice("--voice", "Male Female MaleLow");
  recipe.rig = arguments.text("--rig");
  recipe.character = {.armature = arguments.text("--armature"),
                      .exclude = arguments.all("--exclude"),
                      .include = arguments.all("--include")};
  if (const std::string file = arguments.text("--mapping"); !file.empty())
    recipe.character.mapping = anatomy::parse_mapping(Json::parse(read_file(file, mebibyte), file), file);
  recipe.reduction.max_vertices = arguments.integer("--max-vertices", 3, fit::largest_vertex_budget);
  recipe.modelz = arguments.has("--modelz");
  recipe.credit = arguments.text("--credit");
  recipe.licence = arguments.text("--licence");

  const Json made = mod::import_character(recipe, folder, load_options(arguments), report.diagnostics).report;
  report.result = Json::object(
      {{"output", folder}, {"id", recipe.id}, {"preview", join_path(folder, "preview.png")}, {"import", made}});
  report.say("Wrote {}", folder);
  report.say("  skeleton  {} roles by {}; {} and {} fingers; {}", made["mapping"].size(), made["mapping_method"].text(),
             made["fingers"]["left"].integer(), made["fingers"]["right"].integer(),
             counted(made["springs"].size(), "spring"));
  report.say("  skin      {} of {} vertices, {} triangles", made["vertices"].integer(), made["full_vertices"].integer(),
             made["triangles"].integer());
  report.say("  outline   {:.2f}% overlap with the full model, at worst {:.1f} units off",
             100 * made["fidelity"]["overlap"].number(), made["fidelity"]["worst_outline_distance"].number());
  report.say("Look at {}, then copy the folder into the game's Mods folder.", join_path(folder, "preview.png"));
}

}  // namespace

Command import_command() {
  return {"import",
          "Turn a rigged humanoid model into a playable mod",
          {{"MODEL,--source", "FILE", "A .glb, .gltf, .vrm, .fbx, .dae or .blend"},
           {"--output", "DIR", "The new mod's folder (default: the mod id)"},
           {"--mod-id", "ID", "Default: the name of --output, else local.<file stem>"},
           {"--title", "TEXT", "1 to 80 characters (default: from the file)"},
           {"--voice", "NAME", "Male, Female or MaleLow (default: Male)"},
           {"--armature", "NAME", "Which skeleton (default: the one that moves the most vertices)"},
           {"--mapping", "FILE", "JSON from role to bone name, for the roles that are not found or are wrong"},
           {"--max-vertices", "N", "3 to 3500 (default: 2350 if the outline stays true, else 3000)"},
           {"--exclude", "PATTERN", "Leave out meshes or materials; * and ? match anything", true},
           {"--include", "PATTERN", "Keep these even if --exclude or cleaning would drop them", true},
           {"--credit", "TEXT", "Who made the model, for CREDITS.md"},
           {"--license,--licence", "TEXT", "The model's licence, for CREDITS.md"},
           {"--modelz", "", "Write the models compressed"},
           rig_option,
           blender_option,
           outside_option},
          {"import ninja.vrm", "import hero.fbx --output Mods/local.hero --title \"The Hero\" --voice Female",
           "import knight.glb --exclude \"*Sword*\" --exclude \"*Shield\" --include 1H_Sword"},
          run};
}

}  // namespace charpipe::cli
