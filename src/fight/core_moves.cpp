#include "charpipe/fight/core_moves.hpp"

#include "charpipe/base/embedded.hpp"

namespace charpipe::fight {
namespace {

double number(std::string_view text) { return parse_number(text).value_or(0); }
int whole(std::string_view text) { return parse_integer(text).value_or(0); }
TickSpan span_in(std::string_view text) { return {whole(split(text, '-').front()), whole(split(text, '-').back())}; }

Strings list_in(std::string_view text) {
  const auto pieces = split(text, ',');
  return {pieces.begin(), pieces.end()};
}

Input input_in(std::string_view text) {
  Input input;
  const auto halves = split(text, '+');
  if (const auto held = parse_control(halves.front()); held && halves.size() > 1) input.holds = {*held};
  for (const std::string_view name : split(halves.back(), ',')) {
    if (const auto tapped = parse_control(name)) input.taps.push_back(*tapped);
  }
  return input;
}

void read_field(std::string_view key, std::string_view value, CoreMove& move) {
  const auto parts = split(value, '/');
  if (key == "blow") {
    move.frames.blows.push_back(span_in(parts[0]));
    move.attacks.push_back(
        {.damage = number(parts[2]), .hit = std::string(parts[1]), .impulse = {number(parts[3]), number(parts[4]), 0}});
  } else if (key == "shift") {
    for (Attack& attack : move.attacks) attack.terms[0].shift = number(value);
  } else if (key == "connects") {
    move.near = span_in(value).first;
    move.far = span_in(value).last;
  } else if (key == "within") {
    move.close_range_heel = parts[0];
    move.close_range = number(parts[1]);
  }
  if (key == "weapon") move.weapon = value;
  if (key == "opening") move.opening_ticks = whole(value);
  if (key == "free") move.frames.free_at = whole(value);
  if (key == "unstable") move.unstable = span_in(value);
  if (key == "ticks") move.frames.ticks = whole(value);
  if (key == "chosen") move.chosen_from = whole(value);
  if (key == "travel") move.travel = number(value);
  if (key == "hears") move.hears = list_in(value);
}

CoreMove read_row(const std::vector<std::string_view>& row) {
  // In the order of CoreMove::Kind.
  constexpr std::array<std::string_view, 7> kinds{"attack", "throw", "idle", "step", "move", "recoil", "block"};
  // Where the length is not known: the game's attacks run on for about this long after control returns.
  constexpr int usual_tail_ticks = 12;
  CoreMove move{static_cast<CoreMove::Kind>(std::ranges::find(kinds, row[0]) - kinds.begin()), std::string(row[1]),
                whole(row[2]), input_in(row[3]), list_in(row[4])};
  for (std::size_t i = 5; i < row.size(); ++i) read_field(split(row[i], '=')[0], split(row[i], '=')[1], move);
  if (move.frames.ticks == 0) move.frames.ticks = move.frames.free_at + usual_tail_ticks;
  return move;
}

}  // namespace

const std::vector<CoreMove>& core_moves() {
  static const std::vector<CoreMove> table = [] {
    std::vector<CoreMove> rows;
    for (const std::string_view line : lines(embedded_file("core_moves.txt"))) {
      if (!line.empty() && !line.starts_with('#')) rows.push_back(read_row(words(line)));
    }
    return rows;
  }();
  return table;
}

const CoreMove* find_core_move(std::string_view name) {
  const auto found = std::ranges::find(core_moves(), name, &CoreMove::name);
  return found == core_moves().end() ? nullptr : &*found;
}

const CoreMove* core_move_on(const Input& input) {
  const CoreMove* best = nullptr;
  for (const CoreMove& move : core_moves()) {
    const bool is_plain = move.close_range_heel.empty() && (move.weapon.empty() || move.weapon == "Fists");
    if (is_plain && !move.input.empty() && input.includes(move.input) &&
        (best == nullptr || move.priority > best->priority))
      best = &move;
  }
  return best;
}

int longest_lead_ticks(Control direction) {
  constexpr int typical_wait_ticks = 12;
  const CoreMove* move = core_move_on({{direction}});
  return move != nullptr && move->opening_ticks > 0 ? move->opening_ticks : typical_wait_ticks;
}

}  // namespace charpipe::fight
