#include "charpipe/moves/move_script.hpp"

#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/moves/controls.hpp"
#include "charpipe/moves/declaration.hpp"
#include "charpipe/moves/lua_table.hpp"

namespace charpipe::moves {

int MoveScript::effective_priority() const { return priority.value_or(default_priority(*this)); }

std::string move_script_path(const std::string& id) { return fmt::format("scripts/moves/{}.lua", id); }

std::string write_move_script(const MoveScript& move) {
  constexpr int indent = 8;
  const bool ai = move.ai && !move.controls.empty();
  const std::string reach = ai && move.hurts() && move.reach ? ", reach = " + format_number(*move.reach, 0) : "";
  return modfile::from_template(
      "move.lua.in", {{"id", move.id},
                      {"clip", move.clip},
                      {"use", fmt::format("ai = {}{}{}", ai, reach, move.after.empty() ? "" : ", chain = true")},
                      {"fields", lua_fields(declaration_of(move), indent)}});
}

Strings parse_controls(std::string_view text, const Place& place) {
  Strings controls = read_controls(text, place);
  if (const auto fault = controls_fault(controls)) refuse("move.key"_code, place, fault->message, fault->hint);
  return controls;
}

}  // namespace charpipe::moves
