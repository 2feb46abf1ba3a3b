#include "move_desk.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/motion/posing.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/preview/acts.hpp"
#include "charpipe/preview/live.hpp"
#include "charpipe/render/preview.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/sparring/reports.hpp"
#include "charpipe/validation/check_cloth.hpp"
#include "drops.hpp"
#include "replies.hpp"

namespace charpipe::studio {
namespace {

const Json& settings_of_move(const Snapshot& view, const std::string& name) {
  if (!view.moves.has(name))
    refuse("move.name"_code, {view.folder}, fmt::format("the mod has no move '{}'", name), "choose one from the list");
  return view.moves[name];
}

std::string keys_text(const std::string& source) {
  return source.starts_with(moves::builtin_prefix)
             ? std::string(motion::library_move(source.substr(moves::builtin_prefix.size())))
             : read_file(source, mebibyte);
}

/// The recipe's settings with the request's laid over those of the move.
Json revised_settings(const Snapshot& view, const Json& request) {
  const std::string& name = request["name"].text();
  const Json& given = settings_of_move(view, name);
  Json own = view.readable_settings()["moves"][name];
  // A reaction that the mod got by itself has no entry to change.
  if (!own.has("source") &&
      !project::all_moves(project::Recipe{.move_lists = view.recipe.move_lists}, project::recipe_name).has(name))
    own = moves::with_paths_relative_to(given, view.folder);
  own = own.is_null() ? Json::object() : own;
  for (const std::string& key : request["settings"].keys())
    own = project::with_changes(
        own, Json::array({Json::object({{"path", Strings{key}}, {"value", request["settings"][key]}})}));
  return project::with_changes(
      view.settings,
      Json::array({Json::object({{"path", Strings{"moves", name}}, {"value", own.size() == 0 ? Json() : own}})}));
}

bool changes_keys(const Json& request) { return request.has("keys") || request.has("drag"); }

Json revised_keys(const std::string& text, const Json& given, const Json& request, const source::LoadOptions& load) {
  const std::string& source = given["source"].text();
  for (const Json& change : request["keys"].items()) {
    if (!is_one_of(change["path"][0].text(), "keys end"))
      refuse("studio.request"_code, {source}, "only the keys and the end of a keyed move can be changed");
  }
  Json keys = project::with_changes(Json::parse(text, source), request["keys"]);
  if (!request.has("drag")) return keys;
  const Json& drag = request["drag"];
  moves::Sources sources(load);
  Diagnostics said_later;
  const auto stance =
      moves::load_take(moves::parse_move_settings(given), rig::standard_skeleton(), sources, said_later).stance;
  return motion::with_drag(keys, source, stance.value_or(motion::guard_posture()),
                           {drag["part"].text(), drag["time"].number(), drag["x"].number(), drag["y"].number()});
}

const std::string& keyed_source(const Json& given) {
  if (!is_keyed(moves::identify(given["source"].text())))
    refuse("move.settings"_code, {given["source"].text()}, "this is a capture, and has no keys to change",
           "add a keyed move instead");
  return given["source"].text();
}

/// Its own paths, as seen from the mod's folder of sources.
Json moved_to_sources(Json keys, const std::string& source, const std::string& folder) {
  const std::string from = parent_folder(source), to = join_path(folder, project::sources_folder);
  if (keys.has("over")) keys.set("over", relative_path(path_from(from, keys["over"].text()), to));
  if (keys.has("settings") && !source.starts_with(moves::builtin_prefix))
    keys.set("settings", moves::with_paths_relative_to(moves::with_paths_from(keys["settings"], from), to));
  return keys;
}

std::string data_of(const render::Show& show, bool stills) {
  Diagnostics in_its_notice;
  return render::page_data(show, {.stills = stills}, in_its_notice);
}

std::string data_of_act(const Snapshot& view, render::Act act) {
  render::Show show{view.recipe.title, view.model(), {std::move(act)}};
  render::add_plain_body(show.model);
  return data_of(show, false);
}

Json card_of_move(const Snapshot& view, const std::string& name) {
  const sparring::Corner corner = sparring::corner_of(view.built_mod(), view.fighter);
  const sparring::Match match(corner, corner, fight::Company::with_the_games_moves);
  Diagnostics doubts;
  Json card;
  attempt(doubts, [&] { card = sparring::cards_report(match, {.move = name}, doubts)[0]; });
  return card;
}

std::vector<double> times_shown(const motion::Take& take, double rate, std::optional<double> around) {
  constexpr double onion_before = 0.24, onion_after = 0.1;
  std::vector<double> times;
  for (int i = 0; i <= std::lround((take.end_seconds - take.start_seconds) * rate); ++i) {
    const double seconds = take.start_seconds + i / rate;
    if (i == 0 || !around || (seconds > *around - onion_before && seconds < *around + onion_after))
      times.push_back(seconds);
  }
  return times;
}

Json strike_rows(const motion::Take& take) {
  Json rows = Json::array();
  for (const motion::Strike& strike : motion::find_strikes(take))
    rows.push(Json::object({{"time", rounded(strike.seconds, 3)},
                            {"limb", to_string(strike.limb)},
                            {"kind", to_string(strike.technique)},
                            {"confidence", rounded(strike.confidence, 2)}}));
  return rows;
}

}  // namespace

Edit move_edit(const Snapshot& view, const Json& request, const source::LoadOptions& load) {
  const std::string& name = request["name"].text();
  Edit edit{
      changes_keys(request) ? "pose " + name : fmt::format("change {} of {}", join(request["settings"].keys()), name),
      revised_settings(view, request)};
  if (!changes_keys(request)) return edit;
  const Json given = project::all_moves(view.recipe_with(edit.settings), project::recipe_name)[name];
  const std::string &source = keyed_source(given), text = keys_text(source);
  const Json keys = revised_keys(text, given, request, load);
  if (view.settings["moves"][name].has("source") && !source.starts_with(moves::builtin_prefix)) {
    edit.file = {source, text, motion::keyed_move_text(keys)};
    return edit;
  }
  // A built-in or shared move is other fighters' too, so this one gets a copy.
  const std::string path = free_keys_path(view.folder, name);
  edit.new_sources[path] = motion::keyed_move_text(moved_to_sources(keys, source, view.folder));
  Json own = moves::with_paths_relative_to(given, view.folder), entries = edit.settings["moves"];
  own.set("source", path);
  entries.set(name, own);
  edit.settings.set("moves", entries);
  return edit;
}

void MoveDesk::serve(const Snapshot& view) {
  if (std::exchange(outside_changes_, view.outside_changes) != view.outside_changes)
    sources_ = moves::Sources(sources_.options());
  sources_.unsaved.clear();
  sources_.weapon = view.weapon();
  sources_.fighter = [&view] { return view.model(); };
}

std::string MoveDesk::take_view(const Snapshot& view, const Json& settings, const Json& report,
                                std::optional<double> around) {
  constexpr double keyed_rate = 100, captured_rate = 60, most_skinned_frames = 400, most_plain_frames = 9000;
  Diagnostics said_already;
  moves::MoveSettings given = moves::parse_move_settings(settings);
  given.power.reset();
  const moves::LoadedTake loaded = moves::load_take(given, rig::standard_skeleton(), sources_, said_already);
  const Json& blow = report["hits"][0]["source_time"];
  const motion::Take take =
      loaded.take.origin != motion::Take::Origin::capture
          ? loaded.take
          : preview::facing_the_opponent(loaded.take, blow.number(report["from"].number()), blow.is_number());
  const moves::InputKind kind = moves::identify(given.source);
  const bool is_posable = take.origin == motion::Take::Origin::keys;
  const double seconds = take.end_seconds - take.start_seconds;
  const double rate = is_posable ? std::min(keyed_rate, most_skinned_frames / seconds)
                                 : std::min(captured_rate, most_plain_frames / seconds);
  Json facts = Json::object({{"start", take.start_seconds},
                             {"end", take.end_seconds},
                             {"rate", rate},
                             {"format", loaded.format},
                             {"is_posable", is_posable},
                             {"strikes", is_posable ? Json::array() : strike_rows(take)}});
  Strings actions;
  if (is_keyed(kind)) {
    facts.set("keyed", Json::parse(sources_.unsaved.contains(given.source) ? sources_.unsaved[given.source]
                                                                           : keys_text(given.source),
                                   given.source));
  } else if (has_actions(kind)) {
    for (const source::Animation& each :
         sources_.scene(given.source, said_already, given.skeleton.value_or("")).animations)
      actions.push_back(each.name);
  }
  facts.set("actions", actions);
  const std::vector<double> times = times_shown(take, rate, around);
  facts.set("last_frame_at", times.back());
  const render::Show show = preview::show_of_take(take, is_posable ? view.model() : rig::standard_skeleton(),
                                                  loaded.settings.weapon ? sources_.weapon : std::nullopt, times);
  return with_member(facts.dump(), "show", data_of(show, true));
}

std::string MoveDesk::saved(const Snapshot& view, const Json& request) {
  const std::string& name = request["name"].text();
  const Json& settings = settings_of_move(view, name);
  const std::string file = join_path(view.folder, moves::clip_stem(name) + ".retarget.json");
  const Json report = Json::parse(read_file(file), file);
  std::string reply = Json::object({{"report", report}, {"card", card_of_move(view, name)}}).dump();
  reply = with_member(std::move(reply), "show", show_data(view, name));
  if (!request["source"].boolean()) return reply;
  const std::lock_guard lock(mutex_);
  serve(view);
  return with_member(std::move(reply), "source", take_view(view, settings, report));
}

std::string MoveDesk::tried(const Snapshot& view, const Json& request) {
  const std::string& name = request["name"].text();
  Json given = project::all_moves(view.recipe_with(revised_settings(view, request)), project::recipe_name)[name];
  if (view.recipe.source.empty() && !given.has("weapon")) given.set("weapon", "own");
  const std::lock_guard lock(mutex_);
  serve(view);
  if (changes_keys(request)) {
    const std::string& source = keyed_source(given);
    sources_.unsaved[source] = revised_keys(keys_text(source), given, request, sources_.options()).dump();
  }
  Diagnostics found;
  std::optional<moves::MadeMove> move;
  try {
    move = moves::at_game_rate(
        moves::make_move(name, moves::parse_move_settings(given), rig::standard_rig(), sources_, found));
  } catch (const Failure& failure) {
    throw_with_cause(failure, found);
  }
  std::string show, take = "null";
  parallel_for(request["source"].boolean() ? 2 : 1, [&](int task) {
    task == 0 ? show = data_of_act(view, preview::show_move(*move, view.model()).act)
              : take = take_view(view, given, move->report, request["drag"]["time"].maybe_number());
  });
  return with_member(with_member(Json::object({{"report", move->report}}).dump(), "show", show), "source", take);
}

std::string show_data(const Snapshot& view, const std::string& name) {
  const validation::CheckedMod& mod = view.built_mod();
  if (name.empty()) return data_of_act(view, preview::stock_act(view.model()));
  Diagnostics said_elsewhere;
  return data_of(preview::show_of_mod(mod, {.clip = name}, said_elsewhere), false);
}

Json cloth_view(const Snapshot& view) {
  Diagnostics found;
  Json rows = Json::array();
  for (const validation::FighterCloth& cloth : validation::check_cloth(view.built_mod(), found)) {
    if (view.fighter == nullptr || cloth.fighter != view.fighter->id || cloth.clips.empty()) continue;
    for (int i = 0; i < size_of(cloth.clips[0].second.measures); ++i) {
      const auto& [clip, report] = cloth.worst_clip(i);
      const validation::ClothMeasure& worst = report.measures[i];
      rows.push(Json::object({{"name", worst.name},
                              {"verdict", to_string(worst.verdict())},
                              {"value", rounded(worst.value, 2)},
                              {"limit", worst.limit},
                              {"what", worst.what},
                              {"clip", clip},
                              {"bone", view.report["springs"][worst.spring]},
                              {"hint", documented_fix(worst.code.text)}}));
    }
  }
  return rows;
}

}  // namespace charpipe::studio
