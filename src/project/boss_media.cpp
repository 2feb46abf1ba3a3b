#include "boss_media.hpp"

#include "charpipe/gear/gear.hpp"
#include "charpipe/gear/portrait.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/modfile/sound.hpp"

namespace charpipe::project {

Part make_gear_part(const std::string& id, const PartOrder& order, const rig::Model* wearer,
                    const source::LoadOptions& load, Json& out_report, Diagnostics& diagnostics) {
  const Json& settings = order.settings;
  const auto kinds = words(gear::kind_names);
  const gear::GearOptions options{
      static_cast<gear::Kind>(std::ranges::find(kinds, settings["kind"].text()) - kinds.begin()),
      settings["source"].text(),
      settings["parts"].texts(),
      settings["family"].text(),
      rig::parse_hold(settings["hold"].text()),
      settings["grip"].maybe_number(),
      settings["size"].number(1),
      settings["flip"].boolean()};
  gear::Gear made;
  Strings doubts;
  blaming(options.source, diagnostics, [&](Diagnostics& found) {
    made = gear::make_gear(id, options, wearer, load, found);
    for (const Diagnostic& each : found.all()) {
      if (each.code == "gear.doubtful") doubts.push_back(each.message);
    }
  });
  out_report = made.report;
  out_report.set("doubts", doubts);
  if (!order.context.is_null()) out_report.set("context", order.context);
  Part part{{{order.report_path, out_report.dump(2) + "\n"},
             {fmt::format("gear/{}.png", id), std::move(made.preview_png)},
             {fmt::format("assets/textures/gear/{}.png", id), std::move(made.icon_png)}},
            made.inputs};
  modfile::add_model(part.files, "gear/" + id, std::move(made.model_xml), settings["modelz"].boolean());
  if (!made.worn_xml.empty())
    modfile::add_model(part.files, "worn/" + id, std::move(made.worn_xml), settings["modelz"].boolean());
  return part;
}

Part make_portrait_part(const Recipe& recipe, source::LoadOptions load, Diagnostics& diagnostics) {
  const std::string path = "assets/textures/portrait.png";
  if (const std::string& file = recipe.boss["portrait"].text(); !file.empty())
    return {{{path, gear::portrait_from(source::read_input(file, load), file)}}, {file}};
  load.tracks = false;
  load.looks = load.pictures = true;
  Diagnostics said_already;
  source::Scene scene = source::load_scene(recipe.source, load, said_already);
  Part part{{}, {source::stored_file(recipe.source)}};
  part.inputs.insert(part.inputs.end(), scene.other_files.begin(), scene.other_files.end());
  const auto is_plain = [&](const source::Material& each) {
    return each.picture.empty() && distance(each.color, scene.materials[0].color) < 0.01;
  };
  if (said_already.has("export.texture") || std::ranges::all_of(scene.materials, is_plain))
    diagnostics.note("boss.picture"_code, {recipe.source},
                     "the model's textures were not found, or it has none, so its portrait is plain",
                     "put the textures beside the model, or give a picture with --portrait");
  part.files[path] = gear::portrait_of(std::move(scene), recipe.character);
  return part;
}

Part make_sounds_part(const Json& boss, const source::LoadOptions& load) {
  Part part;
  const auto add = [&](const std::string& name, const std::string& file) {
    const std::string& bytes = part.files[fmt::format("assets/audio/boss/{}.wav", name)] =
        source::read_input(file, load);
    if (const std::string fault = modfile::wav_fault(bytes); !fault.empty()) {
      refuse("asset.audio-format"_code, {file}, "the game cannot play this: " + fault,
             "export it from a sound editor as WAV, signed 16-bit PCM, in mono or stereo");
    }
    part.inputs.push_back(file);
  };
  if (boss.has("music")) add("music", boss["music"].text());
  for (int i = 0; i < boss["sounds"].size(); ++i)
    add(fmt::format("sound{}", i + 1), boss["sounds"][i]["source"].text());
  return part;
}

void require_occasions(const Json& boss, const Json& moves, const Place& place) {
  Strings known = moves.keys();
  for (const auto& occasion : occasions) known.emplace_back(occasion.first);
  for (const Json& sound : boss["sounds"].items()) {
    const std::string& on = sound["on"].text();
    if (std::ranges::count(known, on) == 0)
      refuse("json.value"_code, place, fmt::format("a sound cannot be played on '{}'", on),
             suggest(on, known, "name attack, hurt, entrance, victory, defeat or one of the fighter's moves"));
  }
}

}  // namespace charpipe::project
