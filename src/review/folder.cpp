// A review's folder keeps the digests of what was written, so that the next review can tell its own files.
#include "charpipe/base/folder_update.hpp"
#include "charpipe/review/review.hpp"

namespace charpipe::review {
namespace {

constexpr const char* record_name = ".charpipe-review.json";
constexpr std::string_view review_names =
    "footage.png track.png angles.csv curves.png side-by-side.png side-by-side.mp4";

/// The removal of each file of the last review.
std::vector<FileChange> clearing(const std::string& folder) {
  if (path_exists(folder) && !is_folder(folder))
    refuse("output.exists"_code, {folder}, "this is a file, and a review is a folder", "choose another --review");
  const std::string record_path = join_path(folder, record_name);
  Json record;
  Diagnostics unreadable;
  attempt(unreadable, [&] { record = Json::parse(read_file(record_path, mebibyte), record_path); });
  std::vector<FileChange> changes;
  for (const std::string_view name : words(review_names)) {
    const std::string path = join_path(folder, std::string(name)), state = file_state(path);
    if (!state.empty() && state != record[name].text()) {
      refuse("output.exists"_code, {path},
             record.has(name) ? "this has been changed since the last review, so it is not replaced"
                              : "no review wrote this, so it is not replaced",
             "rename or delete it, or choose another --review");
    }
    changes.push_back({std::string(name), state});
  }
  return changes;
}

}  // namespace

void require_review_folder(const std::string& folder) {
  settle_folder(folder);
  clearing(folder);
}

void write_review(const std::string& folder, const Review& review) {
  Json record = Json::object();
  for (const auto& [name, bytes] : review.files) record.set(name, sha256(bytes));
  const std::string record_text = record.dump(2) + "\n";
  if (!path_exists(folder)) {
    FileSet files = review.files;
    files[record_name] = record_text;
    return write_new_folder(folder, files);
  }
  const FolderLock lock = hold_folder(folder);
  std::vector<FileChange> changes = clearing(folder);
  for (FileChange& change : changes) {
    if (review.files.contains(change.path)) change.bytes = review.files.at(change.path);
  }
  std::erase_if(changes, [](const FileChange& change) { return !change.bytes && change.expected_state.empty(); });
  changes.push_back({record_name, file_state(join_path(folder, record_name)), record_text});
  change_files(folder, changes);
}

}  // namespace charpipe::review
