// The lines that the game reads from the program behind its Import button. All are ASCII, since it decodes them in the
// system's code page.
#pragma once

#include "charpipe/inspect/bone_list.hpp"

namespace charpipe::cli {

void tell_step(const std::string& stage);
/// The only lines that the game takes for animations.
void tell_actions(const Strings& names);
/// They make the game offer its bone picker.
void tell_bones(const inspect::BoneList& bones);
/// A bone's name as it comes back from that picker, in its own spelling again.
std::string bone_from_picker(std::string_view name);
/// For the game's log, which it keeps after a failure.
void tell_log(const Diagnostics& diagnostics);
/// The player sees only the last of these.
void tell_failure(const std::string& message);

}  // namespace charpipe::cli
