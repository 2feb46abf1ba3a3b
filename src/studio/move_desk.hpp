// One move: what the page shows of it, and a change to it that is tried or saved.
#pragma once

#include "workbench.hpp"

namespace charpipe::studio {

/// A request has the move's `name`. A change has `settings` to lay over the recipe's own, `keys` with changes to its
/// keyed file, or a `drag`.
Edit move_edit(const Snapshot& view, const Json& request, const source::LoadOptions& load);

class MoveDesk {
 public:
  explicit MoveDesk(const source::LoadOptions& load) : sources_(load) {}

  /// The move as it was built, with its card; and with `source` in the request, its take too.
  std::string saved(const Snapshot& view, const Json& request);
  /// The same as it would be after a change, less the card. Nothing is written.
  std::string tried(const Snapshot& view, const Json& request);

 private:
  void serve(const Snapshot& view);
  /// With `around`, it has only the first frame and those that the onion skin shows at that second.
  std::string take_view(const Snapshot& view, const Json& settings, const Json& report,
                        std::optional<double> around = {});

  std::mutex mutex_;
  moves::Sources sources_;  ///< It keeps the last take that was read.
  int outside_changes_ = 0;
};

/// The page's data for a move of the mod, or with an empty name for a few of ours.
std::string show_data(const Snapshot& view, const std::string& name);
/// The cloth checks over the built-in moves and the fighter's own.
Json cloth_view(const Snapshot& view);

}  // namespace charpipe::studio
