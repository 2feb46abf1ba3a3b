#include "workbench.hpp"

#include <utility>

#include "charpipe/base/folder_update.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/gear/gear.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::studio {
namespace {

constexpr std::size_t most_steps = 200;

std::string recipe_in(const std::string& folder) { return join_path(folder, project::recipe_name); }

[[noreturn]] void refuse_as_stale(const std::string& folder) {
  refuse("studio.stale"_code, {folder}, "the mod was changed elsewhere, so your edit was not made");
}

class Busy {
 public:
  explicit Busy(std::atomic<bool>& flag) : flag_(flag) {
    set_stage("building");
    flag_ = true;
  }
  ~Busy() { flag_ = false; }

 private:
  std::atomic<bool>& flag_;
};

/// Sources that are taken out again unless the edit that needs them is made.
class NewSources {
 public:
  NewSources(std::string folder, const FileSet& files) : folder_(std::move(folder)) {
    std::vector<FileChange> changes;
    for (const auto& [path, bytes] : files) {
      changes.push_back({path, "", bytes});
      removals_.push_back({path, sha256(bytes)});
    }
    change(changes);
  }
  ~NewSources() {
    Diagnostics left_there;
    attempt(left_there, [&] { change(removals_); });
  }
  void keep() { removals_.clear(); }

 private:
  void change(const std::vector<FileChange>& changes) const {
    if (changes.empty()) return;
    const FolderLock lock = hold_folder(folder_);
    change_files(folder_, changes);
  }

  std::string folder_;
  std::vector<FileChange> removals_;
};

void replace_content(const FileEdit& edit) {
  const std::string folder = parent_folder(absolute_path(edit.path));
  const FolderLock lock = hold_folder(folder);
  change_files(folder, {{file_name(absolute_path(edit.path)), sha256(edit.before), edit.after}});
}

/// Whatever stops it is recorded, so that a mod which is out of date is never taken for built.
bool builds(Snapshot& next, const project::BuildOptions& options, const source::LoadOptions& load) {
  try {
    return attempt(next.problems, [&] { project::rebuild(next.folder, options, load, next.problems); });
  } catch (const std::bad_alloc&) {
    next.problems.error("system.memory"_code, {next.folder}, "ran out of memory");
  } catch (const std::exception& error) {
    next.problems.error("internal"_code, {next.folder}, fmt::format("charpipe itself failed: {}", error.what()));
  }
  return false;
}

/// Reads all that the page shows. A fault in the recipe has been reported by the build.
void read_mod(Snapshot& next, std::string& out_recipe_state) {
  Diagnostics ignored;
  const std::string file = recipe_in(next.folder);
  attempt(ignored, [&] {
    out_recipe_state = file_stamp(file);
    next.recipe = project::read_recipe(next.folder);
    next.settings = project::editable_settings(next.recipe, next.folder);
    next.gear = project::all_gear(next.recipe, file);
    next.moves = project::all_moves(next.recipe, file);
  });
  attempt(ignored, [&] {
    next.report = Json::parse(read_file(join_path(next.folder, "import.json")), "import.json");
    next.mod =
        std::make_shared<validation::CheckedMod>(validation::load_mod(modfile::folder_tree(next.folder), {}, ignored));
    for (const validation::Fighter& fighter : next.mod->fighters) {
      if (next.fighter == nullptr || fighter.id.ends_with("/authored_character")) next.fighter = &fighter;
    }
  });
}

std::set<std::string> files_behind(const Snapshot& view) {
  std::set<std::string> files = project::named_files(view.settings, view.folder);
  files.merge(project::named_files(Json::array({view.moves, view.gear}), "."));
  for (const auto& part : view.recipe.parts) {
    for (const std::string& input : part.second.inputs) files.insert(absolute_path(input));
  }
  return files;
}

}  // namespace

void throw_with_cause(const Failure& failure, const Diagnostics& found) {
  const auto cause = std::ranges::find(found.all(), Severity::error, &Diagnostic::severity);
  throw Failure(failure.status,
                failure.diagnostic.code.empty() && cause != found.all().end() ? *cause : failure.diagnostic);
}

const Json& Snapshot::readable_settings() const {
  if (folder.empty()) refuse("studio.not-built"_code, {}, "no mod is open", "drop a model on the page first");
  if (settings.is_null())
    refuse("studio.not-built"_code, {recipe_in(folder)}, "the recipe cannot be read",
           "mend it in an editor; the studio goes on when you save it");
  return settings;
}

const validation::CheckedMod& Snapshot::built_mod() const {
  if (!mod) refuse("studio.not-built"_code, {folder}, "the mod has not been built yet");
  return *mod;
}

const rig::Model& Snapshot::model() const {
  return fighter == nullptr ? rig::standard_skeleton() : fighter->rig->model;
}

std::optional<rig::Weapon> Snapshot::weapon() const {
  for (const Json& row : report["gear"].items()) {
    if (row["id"].text() == project::wielded(gear)) return gear::parse_weapon(row["weapon"]);
  }
  return std::nullopt;
}

project::Recipe Snapshot::recipe_with(const Json& other) const {
  const std::set<std::string> known = files_behind(*this);
  const std::string own = join_path(folder, project::sources_folder);
  for (const std::string& file : project::named_files(other, folder)) {
    if (!known.contains(file) && !(is_within(file, own) && is_within(file, folder)))
      refuse("studio.path"_code, {recipe_in(folder)},
             fmt::format("'{}' is not among the mod's sources", file_name(file)));
  }
  project::Recipe changed = recipe;
  project::set_settings(changed, other, folder);
  return changed;
}

View Workbench::view() const {
  const std::lock_guard lock(view_mutex_);
  return view_;
}

Snapshot Workbench::successor() const {
  const View last = view();
  return {.revision = last->revision + 1, .outside_changes = last->outside_changes, .folder = last->folder};
}

Workbench::Stamps Workbench::stamps_now() const {
  Stamps now;
  for (const auto& each : stamps_) now[each.first] = file_stamp(each.first);
  return now;
}

/// A source keeps the stamp that it had before the build, so that one which was saved during it is seen next time.
/// `next.settings`, if there are any, are those that were built.
void Workbench::publish(Snapshot next) {
  Stamps stamps;
  if (!next.folder.empty()) {
    const Json built = std::exchange(next.settings, {});
    std::string& recipe_stamp = stamps[recipe_in(next.folder)];
    // While the recipe cannot be read, the page goes on showing what it last said.
    if (const View last = view(); last->folder == next.folder)
      std::tie(next.recipe, next.moves, next.gear) = std::tie(last->recipe, last->moves, last->gear);
    read_mod(next, recipe_stamp);
    if (!built.is_null() && built != next.settings) {
      recipe_stamp = "saved meanwhile";
      done_.clear();
      undone_.clear();
    }
    std::set<std::string> files = files_behind(next);
    files.insert(join_path(next.folder, "scripts/custom.lua"));
    for (const std::string& file : files)
      stamps.try_emplace(file, stamps_.contains(file) ? stamps_.at(file) : file_stamp(file));
  }
  stamps_ = std::move(stamps);
  next.undo = done_.empty() ? "" : done_.back().label;
  next.redo = undone_.empty() ? "" : undone_.back().label;
  const std::lock_guard lock(view_mutex_);
  view_ = std::make_shared<Snapshot>(std::move(next));
}

void Workbench::open(const std::string& folder, bool is_new) {
  const std::lock_guard lock(work_mutex_);
  const Busy busy(is_busy_);
  Snapshot next = successor();
  next.folder = folder;
  done_.clear();
  undone_.clear();
  stamps_.clear();
  project::BuildOptions options;
  if (is_new) options.edit = [](project::Recipe& recipe) { recipe.title = recipe.source.empty() ? recipe.title : ""; };
  next.is_built = !folder.empty() && builds(next, options, load_);
  publish(std::move(next));
}

void Workbench::look_for_changes() {
  if (const std::unique_lock lock(work_mutex_, std::try_to_lock); lock) refresh();
}

void Workbench::build_again() {
  const std::lock_guard lock(work_mutex_);
  for (auto& each : stamps_) {
    if (file_name(each.first) == project::recipe_name) each.second = "asked for";
  }
  refresh();
}

void Workbench::refresh() {
  Stamps now = stamps_now();
  if (now == stamps_) return;
  const Busy busy(is_busy_);
  const View last = view();
  Snapshot next = successor();
  ++next.outside_changes;
  Diagnostics said_by_the_build;
  attempt(said_by_the_build,
          [&] { next.settings = project::editable_settings(project::read_recipe(next.folder), next.folder); });
  // Going back would take the outside edit with it.
  const auto is_outrun = [&](const Step& step) {
    return next.settings != last->settings ||
           (step.file && now[absolute_path(step.file->path)] != stamps_[absolute_path(step.file->path)]);
  };
  if (std::ranges::any_of(done_, is_outrun) || std::ranges::any_of(undone_, is_outrun)) {
    done_.clear();
    undone_.clear();
  }
  stamps_ = std::move(now);
  next.is_built = builds(next, {}, load_);
  publish(std::move(next));
}

View Workbench::current(int revision) {
  refresh();
  View now = view();
  now->readable_settings();
  if (now->revision != revision) refuse_as_stale(now->folder);
  return now;
}

Workbench::Step Workbench::take(const Step& step, Snapshot& next) {
  const Busy busy(is_busy_);
  const View last = view();
  const auto change = [&](project::Recipe& recipe) {
    if (project::editable_settings(recipe, next.folder) != last->settings) refuse_as_stale(next.folder);
    project::set_settings(recipe, step.settings, next.folder);
  };
  Step back{step.label, last->settings, {}, !last->is_built};
  if (step.file) {
    replace_content(*step.file);
    back.file = {step.file->path, step.file->after, step.file->before};
  }
  const std::string stamp = step.file ? file_stamp(step.file->path) : "";
  try {
    try {
      project::rebuild(next.folder, {.edit = change}, load_, next.problems);
      next.is_built = true;
    } catch (const Failure& failure) {
      next.problems.add(failure.diagnostic);
      if (!step.may_not_build) throw_with_cause(failure, next.problems);
      project::edit_recipe(next.folder, change);
    }
  } catch (...) {
    if (back.file) replace_content(*back.file);
    throw;
  }
  if (step.file) stamps_[absolute_path(step.file->path)] = stamp;
  next.settings = step.settings;
  return back;
}

void Workbench::remember(Step back) {
  if (done_.size() == most_steps) done_.erase(done_.begin());
  done_.push_back(std::move(back));
  undone_.clear();
}

void Workbench::edit(int revision, const std::function<Edit(const Snapshot&)>& make) {
  const std::lock_guard lock(work_mutex_);
  const View now = current(revision);
  const Edit wanted = make(*now);
  const Json settings = project::editable_settings(now->recipe_with(wanted.settings), now->folder);
  if (now->is_built && settings == now->settings && (!wanted.file || wanted.file->before == wanted.file->after)) return;
  NewSources sources(now->folder, wanted.new_sources);
  Snapshot next = successor();
  remember(take({wanted.label, settings, wanted.file, !now->is_built}, next));
  sources.keep();
  publish(std::move(next));
}

void Workbench::add_move(int revision, const FileSet& new_sources,
                         const std::function<std::pair<std::string, moves::MoveSettings>(const Snapshot&)>& make) {
  const std::lock_guard lock(work_mutex_);
  const View now = current(revision);
  if (!now->is_built)
    refuse("studio.not-built"_code, {now->folder}, "a move cannot be added while the mod does not build",
           "mend what stops the build first");
  const Busy busy(is_busy_);
  NewSources sources(now->folder, new_sources);
  const auto [name, settings] = make(*now);
  Snapshot next = successor();
  try {
    project::add_move(now->folder, name, settings, false, load_, next.problems);
  } catch (const Failure& failure) {
    throw_with_cause(failure, next.problems);
  }
  sources.keep();
  next.is_built = true;
  // Whatever else is in the recipe now came from outside.
  const Json saved = project::editable_settings(project::read_recipe(now->folder), now->folder);
  next.settings = project::with_changes(
      now->settings, Json::array({Json::object({{"path", Strings{"moves", name}}, {"value", saved["moves"][name]}})}));
  remember({"add " + name, now->settings});
  publish(std::move(next));
}

void Workbench::travel(int revision, std::vector<Step>& from, std::vector<Step>& to) {
  const std::lock_guard lock(work_mutex_);
  current(revision);
  if (from.empty()) refuse("studio.request"_code, {}, "there is no such step in the history", "nothing to do");
  Snapshot next = successor();
  to.push_back(take(from.back(), next));
  from.pop_back();
  publish(std::move(next));
}

}  // namespace charpipe::studio
