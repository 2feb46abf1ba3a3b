#include "charpipe/base/parallel.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/validation/check_play.hpp"
#include "checks.hpp"
#include "pack.hpp"

namespace charpipe::validation {
namespace {

void check_clips(CheckedMod& mod, const Game& game, Diagnostics& diagnostics) {
  const modfile::Tree& tree = mod.contents.tree;
  std::map<std::string, std::vector<const rig::Rig*>> rigs_by_clip;
  const auto add = [&](const std::string& path, const Fighter* fighter) {
    std::vector<const rig::Rig*>& rigs = rigs_by_clip[path];
    const rig::Rig* rig = fighter != nullptr ? fighter->rig.get() : &game.skeleton;
    if (std::none_of(rigs.begin(), rigs.end(), [&](const rig::Rig* other) { return other->sha256 == rig->sha256; }))
      rigs.push_back(rig);
  };
  std::set<std::string> of_new_moves;
  const Fighter* first = mod.fighters.empty() ? nullptr : mod.fighters.data();
  for (const loader::RegisteredMove& move : mod.moves()) {
    const loader::Asset* asset = mod.contents.find_asset(move.fields["animation"]);
    if (asset == nullptr || asset->kind != "binary") continue;
    of_new_moves.insert(asset->path);
    // check_moves counts the points of a projectile's clip.
    small_body_of(mod.contents, move) != nullptr
        ? void(rigs_by_clip[asset->path])
        : add(asset->path, move.warrior.empty() ? first : mod.fighter_of(move));
  }
  for (const loader::Registration* move : mod.contents.all("replacement")) {
    if (const loader::Asset* asset = mod.contents.find_asset(move->fields["animation"])) add(asset->path, nullptr);
  }
  for (const auto& [id, asset] : mod.contents.assets) {
    if (id.starts_with("animations/") && file_extension(asset.path) == ".bytes" && !rigs_by_clip.contains(asset.path))
      add(asset.path, first);
  }
  Allowance allowance(tree, "clips");
  for (const auto& entry : rigs_by_clip) allowance.spend(tree.find(entry.first)->size);
  for (const auto& entry : rigs_by_clip) {
    attempt(diagnostics, [&] {
      const std::string &path = entry.first, bytes = tree.read(path, rig::largest_clip_bytes),
                        sidecar = rig::sidecar_path(path);
      if (tree.find(sidecar) != nullptr && !entry.second.empty())
        rig::check_sidecar(tree.read(sidecar, mebibyte), tree.label(sidecar), *entry.second[0], bytes, diagnostics);
      const rig::Clip& clip = mod.clips.emplace(path, rig::Clip::decode(bytes, tree.label(path))).first->second;
      if (!of_new_moves.contains(path) && fits_a_small_body(clip)) return;
      for (const rig::Rig* rig : entry.second) rig::check_clip(clip, rig->model, tree.label(path), diagnostics);
    });
  }
}

/// A faulty file is reported and passed over; a missing one ends the run.
template <class Check>
void check_file(const std::string& path, Diagnostics& diagnostics, const Check& check) {
  if (!path_exists(path)) cannot_run("file.missing"_code, {path}, "no such file");
  attempt(diagnostics, check);
}

void check_clip_files(const Strings& paths, const rig::Rig& body, Diagnostics& diagnostics) {
  for (const std::string& path : paths) {
    check_file(path, diagnostics, [&] {
      const std::string bytes = read_file(path, rig::largest_clip_bytes), sidecar = rig::sidecar_path(path);
      if (path_exists(sidecar)) rig::check_sidecar(read_file(sidecar, mebibyte), sidecar, body, bytes, diagnostics);
      const rig::Clip clip = rig::Clip::decode(bytes, path);
      rig::check_clip(clip, body.model, path, diagnostics);
      Diagnostics already_reported;
      attempt(already_reported, [&] { check_contract(rig::read_sidecar(path), clip, sidecar, diagnostics); });
    });
  }
}

void warn_of_strays(const std::string& folder, Diagnostics& diagnostics) {
  for (const std::string& name : list_names(folder)) {
    const std::string member = join_path(folder, name);
    if (is_folder(member) && !name.starts_with('.') && !path_exists(join_path(member, "mod.toml")))
      diagnostics.warning("mod.no-manifest"_code, {member}, "this folder has no mod.toml, so the game skips it");
  }
}

/// All but what it takes from the game and from other mods.
CheckedMod validate_alone(modfile::Tree tree, const Game& game, Diagnostics& diagnostics) {
  CheckedMod mod = load_mod(std::move(tree), game, diagnostics);
  check_contracts(mod, diagnostics);
  // What is half read would only be faulted for the missing half.
  const auto spoils_moves = [](const Diagnostic& each) {
    return each.code == "lua.stopped" ||
           (each.severity == Severity::error && (each.code.starts_with("lua.") || each.code.starts_with("move.")) &&
            each.code != "lua.callback");
  };
  if (mod.contents.is_whole) check_content(mod.contents, diagnostics);
  if (std::ranges::none_of(diagnostics.all(), spoils_moves)) check_play(mod, diagnostics);
  return mod;
}

/// The game refuses two folders with one id. A ZIP beside its own folder is only the packaged copy.
void check_distinct_ids(std::vector<Verdict>& verdicts) {
  std::map<std::tuple<std::string, std::string, bool>, std::string> paths;
  for (Verdict& verdict : verdicts) {
    const auto [earlier, is_first] = paths.try_emplace(
        {absolute_path(parent_folder(verdict.path)), verdict.id, modfile::is_zip_path(verdict.path)}, verdict.path);
    if (is_first || verdict.id.empty() || absolute_path(earlier->second) == absolute_path(verdict.path)) continue;
    verdict.diagnostics.report(modfile::is_zip_path(verdict.path) ? Severity::warning : Severity::error,
                               "mod.duplicate-id"_code, {verdict.path},
                               fmt::format("{} has the id '{}' too", earlier->second, verdict.id));
  }
}

}  // namespace

const rig::Clip* CheckedMod::clip_of(const loader::RegisteredMove& move) const {
  const loader::Asset* asset = contents.find_asset(move.fields["animation"]);
  const auto found = asset == nullptr ? clips.end() : clips.find(asset->path);
  return found == clips.end() ? nullptr : &found->second;
}

const Fighter* CheckedMod::fighter_of(const loader::RegisteredMove& move) const {
  const auto found = std::find_if(fighters.begin(), fighters.end(),
                                  [&](const Fighter& fighter) { return fighter.id == move.warrior; });
  return move.warrior.empty() || found == fighters.end() ? nullptr : &*found;
}

Json CheckedMod::sidecar_of(const std::string& clip_path) const {
  const std::string path = rig::sidecar_path(clip_path);
  Json sidecar;
  Diagnostics already_reported;
  if (contents.tree.find(path) != nullptr)
    attempt(already_reported, [&] { sidecar = Json::parse(contents.tree.read(path, mebibyte), path); });
  return sidecar;
}

CheckedMod load_mod(modfile::Tree tree, const Game& game, Diagnostics& diagnostics) {
  CheckedMod mod{loader::read_contents(std::move(tree), diagnostics)};
  mod.fighters = compose_fighters(mod.contents, game, diagnostics);
  check_clips(mod, game, diagnostics);
  check_media(mod.contents, diagnostics);
  check_moves(mod, game, diagnostics);
  return mod;
}

CheckedMod validate_mod(modfile::Tree tree, const Game& game, Diagnostics& diagnostics) {
  CheckedMod mod = validate_alone(std::move(tree), game, diagnostics);
  const Member member = member_of(mod.contents);
  check_pack({{&member, &diagnostics}}, game.catalog);
  return mod;
}

Strings mods_at(const std::string& path) {
  Strings inside;
  for (const std::string& name :
       is_folder(path) && !path_exists(join_path(path, "mod.toml")) ? list_names(path) : Strings()) {
    const std::string member = join_path(path, name);
    if (modfile::is_zip_path(member) || (is_folder(member) && path_exists(join_path(member, "mod.toml"))))
      inside.push_back(member);
  }
  return inside.empty() ? Strings{path} : inside;
}

rig::Rig validate_loose_files(const LooseFiles& files, Diagnostics& diagnostics) {
  rig::Equipment equipment;
  rig::Rig rig = rig::load_rig(files.rig, diagnostics, files.skins.empty() ? nullptr : &equipment);
  // Nothing else can be judged against a body that could not be read.
  if (rig.model.nodes.empty()) return rig;
  const auto lay_over = [&](const Strings& paths, rig::Strictness strictness) {
    for (const std::string& path : paths) {
      check_file(path, diagnostics, [&] {
        rig::read_document(rig.model, rig::read_model_file(path, diagnostics), path, strictness, diagnostics);
      });
    }
  };
  const rig::Rig body = rig;
  Diagnostics of_clips;
  parallel_for(files.clips.empty() ? 1 : 2, [&](int task) {
    if (task == 1) return check_clip_files(files.clips, body, of_clips);
    lay_over(files.equipment, rig::Strictness::equipment);
    const int first_skin = size_of(rig.model.documents);
    lay_over(files.skins, rig::Strictness::authored);
    check_budget(rig.model, first_skin, equipment, diagnostics);
  });
  diagnostics.absorb(of_clips);
  return rig;
}

std::vector<Verdict> validate_paths(const Strings& paths, const Game& game,
                                    const std::function<void(const CheckedMod&, Verdict&)>& also) {
  std::vector<Verdict> verdicts;
  std::vector<PackEntry> entries;
  for (const std::string& path : paths) {
    const Strings found = mods_at(path);
    for (const std::string& each : found) {
      verdicts.push_back({each});
      entries.push_back({.is_from_a_folder = each != path});
    }
    if (found[0] != path) warn_of_strays(path, verdicts[verdicts.size() - found.size()].diagnostics);
  }
  std::vector<Member> members(verdicts.size());
  expect_items(size_of(verdicts));
  parallel_for(size_of(verdicts), [&](int i) {
    Verdict& verdict = verdicts[i];
    try {
      const CheckedMod mod =
          validate_alone(modfile::open_tree(verdict.path, verdict.diagnostics), game, verdict.diagnostics);
      verdict.id = mod.contents.manifest.id;
      entries[i] = {&(members[i] = member_of(mod.contents)), &verdict.diagnostics, entries[i].is_from_a_folder};
      if (also) also(mod, verdict);
    } catch (const Failure& failure) {
      verdict.diagnostics.add(failure.diagnostic);
      verdict.could_run = failure.status != ExitStatus::could_not_run;
    }
    finish_item();
  });
  check_distinct_ids(verdicts);
  std::erase_if(entries,
                [](const PackEntry& entry) { return entry.member == nullptr || entry.member->manifest.id.empty(); });
  check_pack(entries, game.catalog);
  return verdicts;
}

}  // namespace charpipe::validation
