// Each change has a slot in a stage inside the folder. A slot starts with the new file and then trades places with its
// target, so that what was replaced can be examined, and put back. Whether a slot has been traded shows in its content,
// so the journal is written only once, before the first trade.
#include "charpipe/base/folder_update.hpp"

#include <algorithm>
#include <utility>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "file_system.hpp"

namespace charpipe {
namespace {

constexpr const char* stage_name = ".charpipe-update";

void require_no_link_above(const std::string& folder, const std::string& path) {
  for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    if (const std::string above = join_path(folder, path.substr(0, slash)); is_link(above))
      refuse("build.link"_code, {above}, fmt::format("this is a link, so '{}' is not changed through it", path));
  }
}

void move_file(const std::string& from, const std::string& to, const std::string& blamed) {
  // Losing a race for either name is no fault: the slot's content tells what happened.
  const std::error_code error = rename_without_replacing(from, to);
  if (error && error != std::errc::file_exists && error != std::errc::no_such_file_or_directory)
    cannot_write(blamed, error);
}

/// So that a build as root does not lock the folder's owner out.
void create_like_parent(const std::string& folder) {
  if (is_folder(folder)) return;
  create_like_parent(parent_folder(folder));
  create_folders(folder, folder);
  os::copy_owner(absolute_path(parent_folder(folder)), folder);
}

class Update {
 public:
  explicit Update(const std::string& folder) : folder_(folder), stage_(join_path(folder, stage_name)) {}

  /// A stage with no sound journal has changed nothing.
  void read_journal() {
    Diagnostics unsound;
    Json rows;
    if (!is_link(stage_)) attempt(unsound, [&] { rows = Json::parse(read_file(journal(), 16 * mebibyte), ""); });
    for (const Json& row : rows.items()) {
      const std::string& path = row["path"].text();
      // A downloaded mod can bring a journal of anyone's making.
      if (path.find_first_of("\\:") != std::string::npos || contains("/" + path + "/", "/../") ||
          contains("/" + path + "/", "//"))
        return slots_.clear();
      add_slot(path, row["before"].text(), row["after"].text());
    }
  }

  void prepare(const std::vector<FileChange>& changes) {
    Json rows = Json::array();
    create_like_parent(stage_);
    for (const FileChange& change : changes) {
      const std::string after = change.bytes ? sha256(*change.bytes) : "";
      if (after == change.expected_state) continue;
      const Slot& slot = add_slot(change.path, change.expected_state, after);
      if (change.bytes) write_replacement(slot.file, *change.bytes, slot.target);
      if (slot.before.empty()) os::copy_owner(stage_, slot.file);
      rows.push(Json::object({{"path", slot.path}, {"before", slot.before}, {"after", slot.after}}));
    }
    write_replacement(journal(), rows.dump(), journal());
  }

  /// Stops at the first file that someone else has changed, and returns its path.
  std::string apply() const {
    for (const Slot& slot : slots_) {
      trade(slot);
      if (file_state(slot.file) != slot.before) return slot.target;
    }
    return {};
  }

  /// Keeps a complete update and undoes any other, then removes the stage. Returns whether it was kept.
  bool settle() const {
    for (const Slot& slot : slots_) finish_trade(slot);
    const bool is_complete =
        std::ranges::all_of(slots_, [](const Slot& slot) { return file_state(slot.file) == slot.before; });
    for (auto slot = slots_.rbegin(); !is_complete && slot != slots_.rend(); ++slot) undo(*slot);
    // The journal goes first, since a slot that is gone would look like one that was traded.
    std::error_code error;
    if (os::kind_of(stage_) == os::Kind::folder) error = remove_whole(journal());
    if (!error) error = remove_whole(stage_);
    if (error) cannot_write(stage_, error);
    return is_complete;
  }

 private:
  struct Slot {
    std::string path, target, file;
    std::string before, after;  ///< The target's states.
    std::string aside() const { return file + ".aside"; }
  };

  std::string journal() const { return join_path(stage_, "journal.json"); }

  const Slot& add_slot(const std::string& path, const std::string& before, const std::string& after) {
    slots_.push_back({path, join_path(folder_, path), join_path(stage_, std::to_string(slots_.size())), before, after});
    return slots_.back();
  }

  /// Either may be absent.
  void trade(const Slot& slot) const {
    require_no_link_above(folder_, slot.path);
    if (!path_exists(slot.file)) return move_file(slot.target, slot.file, slot.target);
    create_like_parent(parent_folder(slot.target));
    if (exchange_paths(slot.file, slot.target)) return;
    move_file(slot.target, slot.aside(), slot.target);
    finish_trade(slot, true);
  }

  /// The rest of a trade that takes several renames.
  void finish_trade(const Slot& slot, bool is_begun = false) const {
    if (!is_begun && !path_exists(slot.aside())) return;
    require_no_link_above(folder_, slot.path);
    move_file(slot.file, slot.target, slot.target);
    move_file(slot.aside(), slot.file, slot.target);
    // The target was saved again while it was away.
    if (path_exists(slot.aside())) set_aside(slot, slot.aside());
  }

  void undo(const Slot& slot) const {
    std::string held = file_state(slot.file);
    if (held == slot.after) return;
    if (file_state(slot.target) != slot.after) return set_aside(slot, slot.file);
    // If anything comes out but what we put in, it was saved just now, and goes back in its turn.
    for (std::string placed = slot.after;;) {
      trade(slot);
      const std::string taken = file_state(slot.file);
      if (taken == placed) return set_aside(slot, slot.file);
      placed = std::exchange(held, taken);
    }
  }

  /// Takes a file out of use. If it is a version of the user's that a later one has replaced, it is kept as a backup.
  void set_aside(const Slot& slot, const std::string& file) const {
    const std::string state = file_state(file);
    std::error_code error;
    if (!state.empty() && state != slot.before && state != slot.after) {
      const std::string backup = fmt::format("{}.{:.8}.bak", file_name(slot.path), sha256(state));
      error = os::rename(file, join_path(folder_, backup));
    } else if (file == slot.aside()) {
      error = remove_whole(file);
    }
    if (error) cannot_write(slot.target, error);
  }

  std::string folder_, stage_;
  std::vector<Slot> slots_;
};

void settle_held_folder(const std::string& folder) {
  if (!path_exists(join_path(folder, stage_name))) return;
  const InterruptGuard until_it_is_settled;
  Update update(folder);
  update.read_journal();
  update.settle();
}

[[noreturn]] void refuse_as_changed(const std::string& file) {
  refuse("build.changed"_code, {file}, "this was saved while charpipe was working, so nothing was changed");
}

}  // namespace

std::string file_state(const std::string& path) {
  const os::Kind kind = os::kind_of(path);
  if (kind == os::Kind::link) return "a link to " + os::link_target(path);
  if (kind != os::Kind::file) return kind == os::Kind::none ? "" : "no file";
  std::string state = "not readable";
  Diagnostics unreadable;
  attempt(unreadable, [&] { state = sha256(read_file(path)); });
  return state;
}

std::string file_stamp(const std::string& path) {
  std::uintmax_t size = 0;
  if (os::kind_behind_links(path) != os::Kind::file || os::get_size(path, size)) return "";
  // Some systems keep times to the second, and a small file can be saved twice in one.
  if (size <= mebibyte / 8) return file_state(os::real_path(path));
  std::error_code ignored;
  const auto time = std::filesystem::last_write_time(os::stream_path(path), ignored);
  return std::to_string(size) + " " + std::to_string(time.time_since_epoch().count());
}

FolderLock hold_folder(const std::string& folder) {
  FolderLock lock = lock_folder(folder);
  settle_held_folder(folder);
  return lock;
}

void settle_folder(const std::string& folder) {
  Diagnostics ignored;
  if (path_exists(join_path(folder, stage_name))) attempt(ignored, [&] { hold_folder(folder); });
}

void change_files(const std::string& folder, const std::vector<FileChange>& changes) {
  settle_held_folder(folder);
  for (const FileChange& change : changes) {
    require_no_link_above(folder, change.path);
    const std::string file = join_path(folder, change.path);
    if (is_folder(file) && !is_link(file)) cannot_write(file, std::make_error_code(std::errc::is_a_directory));
    if (file_state(file) != change.expected_state) refuse_as_changed(file);
  }
  const InterruptGuard until_it_is_settled;
  Update update(folder);
  std::string changed;
  try {
    update.prepare(changes);
    changed = update.apply();
  } catch (const Failure&) {
    Diagnostics left_for_the_next_run;
    attempt(left_for_the_next_run, [&] { settle_held_folder(folder); });
    throw;
  }
  if (!update.settle()) refuse_as_changed(changed.empty() ? folder : changed);
}

void update_folder(const std::string& folder, const FileSet& written, const std::vector<std::string>& removed) {
  settle_held_folder(folder);
  std::vector<FileChange> changes;
  for (const std::string& path : removed) {
    if (!written.contains(path)) changes.push_back({path, file_state(join_path(folder, path))});
  }
  for (const auto& [path, bytes] : written) changes.push_back({path, file_state(join_path(folder, path)), bytes});
  change_files(folder, changes);
}

}  // namespace charpipe
