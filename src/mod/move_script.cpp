#include "charpipe/mod/move_script.hpp"

#include "charpipe/mod/ids.hpp"
#include "scaffold.hpp"

namespace charpipe::mod {
namespace {

bool is_button(const std::string& control) { return is_one_of(control, "Punch Kick Ranged Magic RaidCharge Super"); }

std::string quoted_list(Strings names) {
  for (std::string& name : names) name = quoted(name);
  return join(names);
}

/// With a button, a direction is held, as in the game's own combinations.
std::string key_condition(const Strings& controls) {
  if (controls.size() == 1) return fmt::format("{{ key = {} }}", quoted(controls[0]));
  Strings keys;
  for (const std::string& control : controls) {
    const bool is_held = is_button(controls[0]) && !is_button(control);
    keys.push_back(is_held ? fmt::format("{{ {}, press = \"Hold\" }}", quoted(control)) : quoted(control));
  }
  return fmt::format("{{ keys = {{ {} }} }}", join(keys));
}

Strings labels_of(const MoveScript& move) {
  if (move.controls.empty()) return {"Recoil", "NotTitan"};
  if (!move.hurts()) return {"Controlled", "NotTitan"};
  return {fmt::format("{}key", std::min(3, size_of(move.controls))), "Unarmed", move.is_kick ? "Kick" : "Punch",
          "Controlled", "NotTitan"};
}

Strings intervals_of(const MoveScript& move) {
  const int last = move.samples - 1, free_from = std::min(move.free_from.value_or(last), last);
  Strings rows;
  if (!move.loops && free_from > 0)
    rows.push_back(
        fmt::format("{{ name = \"Uninterrupt\", from = 0, to = {} }},", free_from < last ? free_from - 1 : last));
  if (!move.loops && free_from < last) {
    if (move.blocks) rows.push_back(fmt::format("{{ type = \"Block\", from = {} }},", free_from));
    rows.push_back(fmt::format("{{ name = \"Throwable\", from = {} }},", free_from));
  }
  for (int i = 0; move.hurts() && i < size_of(move.attacks); ++i) {
    const motion::Attack& attack = move.attacks[i];
    rows.push_back(fmt::format("{{ type = \"Attack\", from = {}, to = {}, attack = {{", attack.from, attack.to));
    rows.push_back(fmt::format("    edges = {{ {} }},", quoted_list(attack.edges)));
    rows.push_back(fmt::format("    damage = {}, {}, impulse = {{ x = {}, y = {} }},{}", move.damage.value_or(0),
                               move.hit_move.empty() ? "hit = " + quoted(attack.hit)
                                                     : fmt::format("hit_move = moves[{}]", quoted(move.hit_move)),
                               format_number(attack.impulse.x, 3), format_number(attack.impulse.y, 3),
                               move.attacks.size() > 1 ? fmt::format(" id = {},", i) : ""));
    rows.emplace_back("} },");
  }
  return rows;
}

Strings timeline_of(const MoveScript& move) {
  std::map<int, Strings> actions;
  for (const auto& [frame, names] : move.sounds) {
    for (const std::string& name : names) actions[frame].push_back(fmt::format("{{ sound = {} }}", quoted(name)));
  }
  // The game plays whichever is for the fighter's own voice.
  for (const auto& [voice, mark] : {std::pair{"Male", "m"}, {"MaleLow", "low"}, {"Female", "f"}}) {
    if (move.cry_at)
      actions[*move.cry_at].push_back(
          fmt::format(R"({{ play_sound = "snd_{}_pl_attack1", voice = "{}" }})", mark, voice));
  }
  Strings rows;
  for (const auto& [frame, list] : actions) {
    if (list.size() == 1) {
      rows.push_back(fmt::format("[{}] = {},", frame, list[0]));
      continue;
    }
    rows.push_back(fmt::format("[{}] = {{", frame));
    for (const std::string& action : list) rows.push_back("    " + action + ",");
    rows.emplace_back("},");
  }
  if (move.hurts() && !move.hit_sounds.empty())
    rows.push_back(fmt::format("strike = {{ sound = {{ {} }} }},", quoted_list(move.hit_sounds)));
  return rows;
}

}  // namespace

std::string move_script_path(const std::string& id) { return fmt::format("scripts/moves/{}.lua", id); }

std::string write_move_script(const MoveScript& move) {
  std::string fields;
  const auto line = [&](const std::string& text) { fields += "        " + text + "\n"; };
  const auto table = [&](const char* name, const Strings& rows) {
    if (rows.empty()) return;
    line(fmt::format("{} = {{", name));
    for (const std::string& row : rows) line("    " + row);
    line("},");
  };
  if (move.loops) line("looped = true,");
  if (!move.controls.empty()) {
    line("events = \"controlled\",");
    line(fmt::format("conditions = {{ {{ character = warrior }}, {}, {{ controllable = true }} }},",
                     key_condition(move.controls)));
  }
  const bool ai = move.ai && !move.controls.empty();
  if (ai && move.hurts() && !move.ai_like.empty()) line(fmt::format("tactic_equivalent = {},", quoted(move.ai_like)));
  table("intervals", intervals_of(move));
  table("timeline", timeline_of(move));
  const std::string reach = ai && move.hurts() && move.reach ? ", reach = " + format_number(*move.reach, 0) : "";
  return from_template("move.lua.in", {{"id", move.id},
                                       {"use", fmt::format("ai = {}{}", ai, reach)},
                                       {"clip", move.clip},
                                       {"type", move.hurts() ? "ATTACK" : "MOVE"},
                                       {"priority", std::to_string(move.effective_priority())},
                                       {"labels", quoted_list(labels_of(move))},
                                       {"mid_frames", std::to_string(move.mid_frames)},
                                       {"last_sample", std::to_string(move.samples - 1)},
                                       {"fields", fields}});
}

Strings parse_controls(std::string_view text, const Place& place) {
  constexpr std::size_t most_controls = 14;
  const auto names = words(control_names);
  const Strings known(names.begin(), names.end());
  Strings controls;
  for (const std::string_view piece : split(text, '+')) {
    const auto found = std::find_if(known.begin(), known.end(),
                                    [&](const std::string& name) { return lower(name) == lower(trim(piece)); });
    if (found == known.end() || controls.size() == most_controls) {
      refuse("move.key"_code, place,
             found == known.end() ? fmt::format("'{}' is not a control; they are {}", trim(piece), join(known))
                                  : fmt::format("a combination has at most {} controls", most_controls),
             found == known.end() ? suggest(trim(piece), known) : "");
    }
    controls.push_back(*found);
  }
  for (const auto& [one, other] : {std::pair{"Forward", "Back"}, {"Up", "Down"}}) {
    if (const std::string all = join(controls); contains(all, one) && contains(all, other))
      refuse("move.key"_code, place, fmt::format("{} and {} cannot be held together", one, other));
  }
  std::stable_partition(controls.begin(), controls.end(), is_button);
  return controls;
}

}  // namespace charpipe::mod
