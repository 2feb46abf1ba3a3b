// The mod that is open: its edits, their history, and watching its files. Any thread may call any of it.
#pragma once

#include <atomic>
#include <mutex>

#include "charpipe/project/editing.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::studio {

/// The mod at one moment. It never changes.
struct Snapshot {
  int revision = 0;
  int outside_changes = 0;
  std::string folder;  ///< Empty while no mod is open.
  Json settings;       ///< Null if the recipe cannot be read.
  project::Recipe recipe;
  Json moves = Json::object(), gear = Json::object();  ///< With the shared ones.
  bool is_built = false;                               ///< Otherwise what follows is from the last build that worked.
  Json report;
  std::shared_ptr<const validation::CheckedMod> mod;
  const validation::Fighter* fighter = nullptr;
  Diagnostics problems;
  std::string undo, redo;  ///< What each would be about.

  /// These refuse if there is none.
  const Json& readable_settings() const;
  const validation::CheckedMod& built_mod() const;
  const rig::Model& model() const;
  std::optional<rig::Weapon> weapon() const;
  /// The recipe with other settings. Refuses any that name a file which is not among the mod's sources.
  project::Recipe recipe_with(const Json& other) const;
};
using View = std::shared_ptr<const Snapshot>;

/// A failure that only says "stop" gets the first error that was found.
[[noreturn]] void throw_with_cause(const Failure& failure, const Diagnostics& found);

struct FileEdit {
  std::string path, before, after;
};

struct Edit {
  std::string label;
  Json settings;  ///< All of them, as they are to be.
  std::optional<FileEdit> file;
  FileSet new_sources;  ///< By path in the mod. Undoing the edit leaves them there.
};

class Workbench {
 public:
  explicit Workbench(source::LoadOptions load) : load_(std::move(load)) {}

  const source::LoadOptions& load() const { return load_; }
  View view() const;
  bool is_busy() const { return is_busy_; }

  /// An empty folder closes the mod. One that is new takes its title from its model.
  void open(const std::string& folder, bool is_new = false);
  /// Builds if the recipe or a source has been saved since it was last looked at.
  void look_for_changes();
  /// For a fault that was mended in a file which is not watched, such as a generated one.
  void build_again();

  /// Each of these refuses unless the mod is still at `revision`. An edit is saved only if the mod then builds, or if
  /// it did not build before either.
  void edit(int revision, const std::function<Edit(const Snapshot&)>& make);
  /// `make` is called once the sources are there, and gives the move's name and settings.
  void add_move(int revision, const FileSet& new_sources,
                const std::function<std::pair<std::string, moves::MoveSettings>(const Snapshot&)>& make);
  void undo(int revision) { travel(revision, done_, undone_); }
  void redo(int revision) { travel(revision, undone_, done_); }

 private:
  /// How to get from one state to another.
  struct Step {
    std::string label;
    Json settings;
    std::optional<FileEdit> file;
    bool may_not_build = false;
  };
  using Stamps = std::map<std::string, std::string>;

  View current(int revision);
  void refresh();
  /// Gives the step that leads back.
  Step take(const Step& step, Snapshot& next);
  void travel(int revision, std::vector<Step>& from, std::vector<Step>& to);
  void remember(Step back);
  Snapshot successor() const;
  void publish(Snapshot next);
  Stamps stamps_now() const;

  source::LoadOptions load_;
  std::mutex work_mutex_;
  mutable std::mutex view_mutex_;
  View view_ = std::make_shared<Snapshot>();
  std::atomic<bool> is_busy_ = false;
  Stamps stamps_;
  std::vector<Step> done_, undone_;
};

}  // namespace charpipe::studio
