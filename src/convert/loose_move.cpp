#include "charpipe/convert/loose_move.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/preview/acts.hpp"
#include "charpipe/render/preview.hpp"

namespace charpipe::convert {

FileSet files_on_their_own(const moves::MadeMove& move, const rig::Rig& rig, Diagnostics& diagnostics) {
  FileSet files = moves::clip_files(move, rig, "retargeted.bytes");
  files["retarget.json"] = move.report.dump(2) + "\n";
  std::string &frames = files["frames.json"], &page = files["preview.html"];
  parallel_for(2, [&](int task) {
    if (task == 0) return void(frames = moves::frames_json(move.clip, rig.model));
    render::Show show{move.script.id, rig.model, {preview::show_move(move, rig.model).act}};
    render::add_plain_body(show.model);
    page = render::page_html(show, {}, diagnostics);
  });
  if (move.script.hurts()) {
    moves::MadeMove played = moves::at_game_rate(move);
    played.script.clip = "move";
    files.merge(moves::clip_files(played, rig, "move.bytes"));
    files["move.lua"] = moves::write_move_script(played.script);
  }
  return files;
}

}  // namespace charpipe::convert
