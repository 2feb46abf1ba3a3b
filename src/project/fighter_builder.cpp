#include "fighter_builder.hpp"

#include "boss_media.hpp"
#include "character_files.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/gear/gear.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "generated_files.hpp"
#include "move_context.hpp"

namespace charpipe::project {
namespace {

bool is_built_in(const Json& path) { return path.text().starts_with(moves::builtin_prefix); }

/// Inputs of a button and a direction that none of the moves has.
Strings free_controls(const Json& reports) {
  Strings free;
  for (const std::string_view direction : words("Forward Down Up Back Up-Forward Down-Forward Up-Back Down-Back")) {
    for (const char* button : {"Punch", "Kick"}) {
      const auto uses_it = [&](const Json& report) {
        return report["control"].text() == fmt::format("{}+{}", button, direction);
      };
      if (std::ranges::none_of(reports.items(), uses_it)) free.push_back(fmt::format("{}+{}", direction, button));
    }
  }
  return free;
}

/// Two moves may share keys only if the game can tell which is meant.
void require_distinct_controls(const Json& reports, const std::string& folder) {
  std::map<Strings, std::string> names;
  for (const Json& report : reports.items()) {
    const std::string &control = report["control"].text(), &role = report["role"].text();
    const bool is_single = is_one_of(role, "stance entrance victory defeat");
    const auto [earlier, is_first] = names.try_emplace(
        {control, report["after"].text(), is_single || role == "throw" ? role : "", report["weapon"].text()},
        report["name"].text());
    if (is_first || (control.empty() && !is_single)) continue;
    if (is_single) {
      refuse("move.key"_code, {folder},
             fmt::format("'{}' and '{}' are both the {}", earlier->second, report["name"].text(), role),
             fmt::format("to replace the first, give the new one --name {}", earlier->second));
    }
    const Strings free = free_controls(reports);
    refuse("move.key"_code, {folder},
           fmt::format("{} would start both '{}' and '{}'", control, earlier->second, report["name"].text()),
           fmt::format("to replace the first, give the new one --name {}; to have both, give it another --key{}",
                       earlier->second, free.empty() ? "" : ", such as " + join_some(free, 3)));
  }
}

}  // namespace

const validation::Game& GameData::game() {
  if (!game_) game_ = load_game(recipe_, diagnostics_);
  return *game_;
}

const rig::Rig& GameData::body() {
  if (!body_) body_ = body_of(game());
  return *body_;
}

FighterBuilder::FighterBuilder(Recipe& recipe, std::string rung, PartStore& store, GameData& data,
                               Diagnostics& diagnostics)
    : recipe_(recipe),
      rung_(std::move(rung)),
      store_(store),
      data_(data),
      diagnostics_(diagnostics),
      sources_(store.load()) {
  sources_.fighter = [this] { return fighter(); };
}

/// Of the character as it was last made, whatever the recipe now asks for.
std::string FighterBuilder::skin_path() const {
  const std::string packed = "assets/models/skin1.modelz";
  return store_.after.contains(packed) ? packed : "assets/models/skin1.xml";
}

const rig::Model& FighterBuilder::fighter() {
  const std::lock_guard lock(fighter_mutex_);
  if (fighter_) return *fighter_;
  rig::Model model = data_.body().model;
  if (!recipe_.source.empty()) {
    const std::string file = join_path(store_.folder(), skin_path());
    Diagnostics found;
    rig::read_document(model, rig::unpack_model(store_.bytes_of(skin_path()), file), file, rig::Strictness::authored,
                       found);
    if (found.has_errors()) diagnostics_.absorb(found);
    diagnostics_.stop_on_errors();
  }
  return fighter_.emplace(std::move(model));
}

PartOrder FighterBuilder::character_order() {
  Json settings = character_settings(recipe_);
  recipe_.character.empty_hands = !wielded(all_gear(recipe_, recipe_file())).empty();
  if (recipe_.character.empty_hands) settings.set("empty_hands", true);
  settings.set("source", recipe_.source);
  settings.set("rig", data_.rig_digest());
  return {character_part, settings, "import.json"};
}

PartOrder FighterBuilder::gear_order(const std::string& id, const Json& settings) {
  Json shaping = Json::object({{"modelz", recipe_.modelz}, {"rig", data_.rig_digest()}}), context;
  for (const std::string_view key : words("kind source parts family hold grip size flip")) {
    if (settings.has(key)) shaping.set(key, settings[key]);
  }
  if (settings["kind"].text() != "weapon" && settings["worn"].boolean(true) && !recipe_.source.empty())
    context.set("skin", store_.digest_of(skin_path()));
  return {gear_part(id), shaping, fmt::format("gear/{}.json", id), context};
}

std::vector<PartOrder> FighterBuilder::media_orders() {
  if (recipe_.boss.is_null()) return {};
  std::vector<PartOrder> orders{{portrait_part, recipe_.boss.has("portrait")
                                                    ? Json::object({{"portrait", recipe_.boss["portrait"]}})
                                                    : character_order().settings}};
  if (recipe_.boss.has("music") || recipe_.boss["sounds"].size() > 0)
    orders.push_back(
        {sounds_part, Json::object({{"music", recipe_.boss["music"]}, {"sounds", recipe_.boss["sounds"]}})});
  return orders;
}

PartOrder FighterBuilder::move_order(const std::string& name, const Json& moves) {
  Json settings = moves[name]["given"];
  // A keyed move may be fitted to the skin, and a built-in one is an input with no file.
  if (is_keyed(moves::identify(settings["source"].text())) || settings.has("upper_body"))
    settings.set("skin", store_.digest_of(skin_path()));
  for (const auto& [key, as] : {std::pair{"source", "keys"},
                                {"stance", "stance_keys"},
                                {"upper_body", "upper_keys"},
                                {"additive", "additive_keys"}}) {
    if (const Json& path = moves[name][key]; is_built_in(path))
      settings.set(as, motion::library_move(path.text().substr(moves::builtin_prefix.size())));
  }
  settings.set("rig", data_.rig_digest());
  return {move_part(name), settings, moves::clip_stem(name) + ".retarget.json",
          context_of(name, moves, recipe_, facts_.gear)};
}

void FighterBuilder::generate_body(Scope scope) {
  if (std::exchange(has_body_, true)) return;
  if (!recipe_.source.empty()) {
    std::optional<Json> report = store_.keep(character_order(), scope);
    if (!report) {
      store_.require_sources(Json::object({{"source", recipe_.source}}), location("character"));
      Part part = make_character_part(recipe_, data_.game(), store_.load(), kind, store_.fingerprints(),
                                      report.emplace(), diagnostics_);
      store_.record(character_order(), std::move(part));
      if (!recipe_.rig.empty()) store_.sources.push_back(recipe_.rig);
    }
    facts_.report = *report;
  }
  const Json gear = all_gear(recipe_, recipe_file());
  for (const std::string& id : gear.keys()) {
    const PartOrder order = gear_order(id, gear[id]);
    std::optional<Json> report = store_.keep(order, scope);
    if (!report || (gear[id]["kind"].text() == "weapon" && !gear::parse_weapon((*report)["weapon"]))) {
      set_stage("fitting the gear");
      store_.require_sources(gear[id], location(order.name));
      store_.record(order, make_gear_part(id, order, order.context.is_null() ? nullptr : &fighter(), store_.load(),
                                          report.emplace(), diagnostics_));
    }
    facts_.gear.set(id, gear[id]).set("made", *report);
  }
  sources_.weapon = gear::parse_weapon(facts_.gear[wielded(gear)]["made"]["weapon"]);
}

void FighterBuilder::generate_media(Scope scope) {
  for (const PartOrder& order : media_orders()) {
    if (store_.keep(order, scope)) continue;
    store_.require_sources(order.settings, location(order.settings.has("source") ? "character" : "boss"));
    store_.record(order, order.name == portrait_part ? make_portrait_part(recipe_, store_.load(), diagnostics_)
                                                     : make_sounds_part(recipe_.boss, store_.load()));
  }
}

moves::MadeMove FighterBuilder::make(const std::string& name, moves::MoveSettings settings, moves::Sources& sources,
                                     Diagnostics& diagnostics) {
  // With no fighter, a move belongs to whoever holds the mod's weapon.
  if (recipe_.source.empty() && !sources.weapon)
    refuse("move.weapon"_code, {store_.folder()}, "this mod has neither a fighter nor a weapon to give a move to",
           "add the move to a fighter's mod");
  if (recipe_.source.empty() && !settings.weapon) settings.weapon = "own";
  return moves::at_game_rate(moves::make_move(name, settings, data_.body(), sources, diagnostics));
}

const moves::MadeMove& FighterBuilder::add(const std::string& wanted_name, moves::MoveSettings settings) {
  generate_body(Scope::missing_parts);
  const Json moves = all_moves(recipe_, recipe_file());
  settings = in_keeping_with(std::move(settings), moves, sources_.weapon.has_value());
  moves::MadeMove& move = added_.emplace(make(wanted_name, settings, sources_, diagnostics_));
  const std::string name = move.script.id;
  Json entry = moves::settings_json(settings);
  const Json& key = entry.set("key", move.script.controls.empty() ? "none" : join(move.script.controls, "+"));
  move.report.set("settings", moves::overlaid(move.report["settings"], Json::object({{"key", key}})).sorted());
  if (rung_.empty() ? store_.earlier_parts.contains(move_part(name)) : moves.has(name)) {
    // Two strikes of one capture can get one name by chance; a keyed move that is baked again is the same move.
    if (wanted_name.empty() &&
        !(is_keyed(moves::identify(settings.source)) && moves[name]["source"].text() == settings.source))
      refuse("move.name"_code, {store_.folder()}, fmt::format("the mod already has a move called '{}'", name),
             "give the new one another with --name, or that one to replace it");
    diagnostics_.note("move.replaced"_code, {store_.folder()}, fmt::format("the earlier '{}' is replaced", name));
  }
  set_move(recipe_, name, entry);
  return move;
}

void FighterBuilder::generate_moves(Scope scope) {
  struct Job {
    PartOrder order;
    std::optional<Json> report;
    std::optional<moves::MadeMove> move;
    FileSet files;
    Diagnostics found;
  };
  const Json moves = resolved_moves(all_moves(recipe_, recipe_file()));
  const std::string added_name = added_ ? added_->script.id : "";
  std::vector<Job> jobs;
  for (const std::string& name : moves.keys()) {
    Job& job = jobs.emplace_back(Job{move_order(name, moves)});
    if (name == added_name) job.move = std::exchange(added_, {});
    if (!job.move) job.report = store_.keep(job.order, scope);
    if (!job.report) store_.require_sources(moves[name]["given"], location(job.order.name));
  }
  const auto finish = [&](int i, moves::Sources& sources) {
    Job& job = jobs[i];
    if (job.report) return;
    if (!job.move) job.move = make(moves.keys()[i], moves::parse_move_settings(moves[i]["given"]), sources, job.found);
    apply_context(job.order.context, *job.move);
    job.report = job.move->report;
    job.files = files_of(*job.move, data_.body(), rung_);
  };
  set_stage("making the moves");
  // Moves that read files go in turn, since they often share a scene. The rest can share the cores.
  try {
    for (int i = 0; i < size_of(jobs); ++i) {
      const auto reads = [&](std::string_view key) { return moves[i].has(key) && !is_built_in(moves[i][key]); };
      if (!is_built_in(moves[i]["source"]) || std::ranges::any_of(words("stance upper_body additive"), reads) ||
          moves[i].has("guard"))
        finish(i, sources_);
    }
    if (std::ranges::any_of(jobs, [](const Job& job) { return !job.report; })) data_.body();
    parallel_for(size_of(jobs), [&](int i) {
      moves::Sources own(store_.load());
      own.fighter = sources_.fighter;
      own.weapon = sources_.weapon;
      finish(i, own);
    });
  } catch (const Failure&) {
    for (const Job& job : jobs) diagnostics_.absorb(job.found);
    throw;
  }
  for (Job& job : jobs) {
    diagnostics_.absorb(job.found);
    facts_.moves.push(*job.report);
    if (!job.move) continue;
    store_.record(job.order, {std::move(job.files), job.move->inputs});
    made_moves.insert(job.move->script.id == added_name ? made_moves.begin() : made_moves.end(), std::move(*job.move));
  }
  require_distinct_controls(facts_.moves, store_.folder());
}

void FighterBuilder::warn_of_unarmed_moves() {
  Strings lost;
  for (const Json& move : facts_.moves.items()) {
    const bool needs_fists =
        contains(move["control"].text(), "Punch") || is_one_of(move["role"].text(), "stance entrance");
    const std::string& family = move["weapon"].text();
    if (sources_.weapon ? (family.empty() ? needs_fists : family != sources_.weapon->subtype) : !family.empty())
      lost.push_back(move["name"].text());
  }
  if (lost.empty()) return;
  diagnostics_.warning(
      "move.weapon"_code, {store_.folder()},
      fmt::format("{} {}, and so cannot use {}", recipe_.title,
                  sources_.weapon ? "holds a weapon of the family " + sources_.weapon->subtype : "is unarmed",
                  join_some(lost)),
      sources_.weapon
          ? "choose the style sword or staff, make those moves with --weapon own, or add the weapon with --no-worn"
          : "give them a weapon with charpipe import PROP --weapon --into MOD");
}

FighterFacts FighterBuilder::generate(Scope scope) {
  for (const std::string& list : recipe_.move_lists) {
    if (path_exists(list)) warn_of_code_page(read_file(list), list, diagnostics_);
  }
  // A fault in the recipe is said before the slow work.
  require_occasions(recipe_.boss, all_moves(recipe_, recipe_file()), {recipe_file(), 0, location("boss/sounds")});
  generate_body(scope);
  generate_media(scope);
  generate_moves(scope);
  warn_of_unarmed_moves();
  facts_.report = with_gear(with_clips(facts_.report, facts_.moves), facts_.gear);
  return facts_;
}

Strings FighterBuilder::stale_parts() {
  Strings stale;
  const auto check = [&](const PartOrder& order) {
    store_.require_sources(order.settings, "");
    const std::optional<Json> report = store_.keep(order, Scope::stale_parts);
    if (!report) stale.push_back(order.name);
    return report ? *report : store_.keep(order, Scope::missing_parts).value_or(Json::object());
  };
  if (!recipe_.source.empty()) check(character_order());
  const Json gear = all_gear(recipe_, recipe_file()), moves = resolved_moves(all_moves(recipe_, recipe_file()));
  for (const std::string& id : gear.keys()) facts_.gear.set(id, gear[id]).set("made", check(gear_order(id, gear[id])));
  for (const PartOrder& order : media_orders()) check(order);
  for (const std::string& name : moves.keys()) facts_.moves.push(check(move_order(name, moves)));
  return stale;
}

}  // namespace charpipe::project
