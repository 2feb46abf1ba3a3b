#include "charpipe/loader/move_definition.hpp"

#include "charpipe/loader/contents.hpp"

namespace charpipe::loader {
namespace {

using fight::Condition;
using fight::Point;
using fight::Who;

/// The game has no limit. This one is far beyond use, and keeps tick counts within an int.
constexpr int most_mid_frames = 1000;

Who who_in(const Json& player) {
  const std::string& name = player.text();
  return name.empty() || name == "Me" ? Who::me
         : name == "Enemy"            ? Who::enemy
         : name == "Both"             ? Who::both
                                      : Who::other;
}

double finite(const Json& value, double fallback = 0) {
  return std::abs(value.number(HUGE_VAL)) <= 1e6 ? value.number() : fallback;
}
Vec3 vector_in(const Json& table, const char* x = "x", const char* y = "y", const char* z = "z") {
  return {finite(table[x]), finite(table[y]), finite(table[z])};
}
int sample_in(const Json& value, int fallback) { return std::clamp(value.integer(fallback), 0, fight::to_the_end); }

Point point_in(const Json& table) {
  Point point{table.has("node") ? Point::Kind::node : Point::Kind::unknown, table["node"].text(),
              who_in(table["player"]), finite(table["x"]), finite(table["y"])};
  if (table.has("wall")) point.kind = table["wall"].text() == "Back" ? Point::Kind::wall_back : Point::Kind::wall_front;
  for (const auto& [key, kind] : {std::pair{"pivot", Point::Kind::pivot},
                                  {"animation", Point::Kind::animation},
                                  {"com", Point::Kind::center_of_mass}}) {
    if (table.has(key)) point.kind = kind;
    if (table[key].is_string()) point.who = who_in(table[key]);
  }
  return point;
}

bool add_key(const Json& control, const Json& press, fight::Input& input) {
  const std::optional<fight::Control> known = fight::parse_control(control.text());
  if (known)
    (press.text() == "Hold" ? input.holds : press.text() == "Release" ? input.releases : input.taps).push_back(*known);
  return known.has_value();
}

fight::Conditions conditions_in(const Json& list);

/// Returns false for a value that cannot be judged.
bool read_kind(std::string_view kind, const Json& value, const Json& table, Condition& condition) {
  using Kind = Condition::Kind;
  constexpr std::pair<std::string_view, Kind> kinds[] = {{"all", Kind::all},
                                                         {"any", Kind::any},
                                                         {"key", Kind::keys},
                                                         {"keys", Kind::keys},
                                                         {"controllable", Kind::controllable},
                                                         {"animation", Kind::animation},
                                                         {"interval", Kind::interval},
                                                         {"distance", Kind::distance},
                                                         {"direction", Kind::direction},
                                                         {"stage", Kind::stage},
                                                         {"round_result", Kind::round_result},
                                                         {"item", Kind::item},
                                                         {"player_number", Kind::player_number},
                                                         {"character", Kind::character},
                                                         {"mod", Kind::effect},
                                                         {"perk", Kind::perk},
                                                         {"screen", Kind::screen}};
  const auto* found = std::ranges::find(kinds, kind, &std::pair<std::string_view, Kind>::first);
  if (found == std::end(kinds)) return false;
  condition.kind = found->second;
  condition.name = handle_id(value);
  condition.who = who_in(kind == "direction" ? value : table["player"]);
  condition.item_subtype = table["subtype"].text();
  condition.item_name = table["name"].text();
  condition.min = finite(kind == "player_number" ? value : table["min"], -HUGE_VAL);
  condition.max = finite(table["max"], HUGE_VAL);
  if (kind == "distance" || kind == "direction") {
    condition.measure = value.text() == "Y"      ? Condition::Measure::y
                        : value.text() == "Full" ? Condition::Measure::full
                                                 : Condition::Measure::x;
    condition.from = point_in(table["from"]);
    condition.to = point_in(table["to"]);
  }
  if (kind == "all" || kind == "any") condition.parts = conditions_in(value);
  if (kind == "key") return add_key(value, table["press"], condition.input);
  if (kind == "keys") {
    return value.is_array() && std::ranges::all_of(value.items(), [&](const Json& entry) {
             return add_key(entry.is_string()  ? entry
                            : entry.is_array() ? entry[0]
                                               : entry["[1]"],
                            entry["press"], condition.input);
           });
  }
  return kind == "perk" ||
         std::ranges::none_of(table.items(), [](const Json& each) { return handle_kind(each) == "unknown"; });
}

Condition condition_in(const Json& table) {
  for (const std::string& key : table.keys()) {
    Condition condition{.negated = key.starts_with("not_")};
    const std::string_view kind = std::string_view(key).substr(condition.negated ? 4 : 0);
    if (read_kind(kind, table[key], table, condition)) return condition;
    if (is_one_of(kind, "actor bullets")) return {Condition::Kind::unknown, std::string(kind)};
  }
  return {Condition::Kind::unknown, "a value that charpipe does not model"};
}

/// Plain lists inside the list are laid flat.
fight::Conditions conditions_in(const Json& list) {
  if (handle_kind(list) == "unknown") return {condition_in(list)};
  fight::Conditions conditions;
  for (const Json& entry : list.items()) {
    for (Condition& condition : entry.is_array() ? conditions_in(entry) : fight::Conditions{condition_in(entry)})
      conditions.push_back(std::move(condition));
  }
  return conditions;
}

std::vector<fight::Event> events_in(const Json& list) {
  // In the order of Event::Kind.
  constexpr std::array<std::string_view, fight::event_kind_count - 1> names{
      "key_pressed", "animation_start", "animation_end", "interval_start",   "interval_end",
      "hit",         "strike",          "every_frame",   "round_stage_start"};
  if (list.is_string()) return fight::controlled_events();
  if (handle_kind(list) == "unknown") return {{fight::Event::Kind::never_raised}};
  std::vector<fight::Event> events;
  for (const Json& entry : list.items()) {
    const auto* name =
        std::ranges::find_if(names, [&](std::string_view each) { return entry.text() == each || entry.has(each); });
    events.push_back({static_cast<fight::Event::Kind>(name - names.begin()),
                      name == names.end() ? "" : entry[*name].text(), who_in(entry["player"])});
  }
  return events;
}

fight::Attack attack_in(const Json& table) {
  const Json& options = table["options"];
  fight::Attack attack{.edges = table["edges"].texts(),
                       .direct = table["direct"].boolean(),
                       .damage = finite(table["damage"]),
                       .defense = options["defense_types"][0].text(),
                       .names_a_move = table.has("hit_move"),
                       .impulse = vector_in(table["impulse"]),
                       .ignores_block = options["ignores_block"].boolean(),
                       .ignores_all_invulnerable = options["ignores_all_invulnerable"].boolean(),
                       .ignores_invulnerable = options["ignores_invulnerable"].texts()};
  if (table.has("hit") || attack.names_a_move) attack.hit = handle_id(table[attack.names_a_move ? "hit_move" : "hit"]);
  if (table.has("damage_type")) attack.terms = {{table["damage_type"].text()}};
  if (!table["damage_terms"].keys().empty()) attack.terms.clear();
  for (const std::string& key : table["damage_terms"].keys())
    attack.terms.push_back({key, finite(table["damage_terms"][key])});
  return attack;
}

fight::Interval interval_in(const Json& table) {
  using Type = fight::Interval::Type;
  const std::string& type = table["type"].text();
  return {table["name"].text(), sample_in(table["from"], 0), sample_in(table["to"], fight::to_the_end),
          type == "Attack"         ? Type::attack
          : type == "Block"        ? Type::block
          : type == "Invulnerable" ? Type::invulnerable
                                   : Type::none,
          attack_in(table["attack"])};
}

fight::Direction direction_in(const Json& value) {
  using Kind = fight::Direction::Kind;
  if (value.has("impulse")) return {value["impulse"]["reverse"].boolean() ? Kind::against_impulse : Kind::with_impulse};
  if (value.is_object()) return {Kind::between_points, point_in(value["from"]), point_in(value["to"])};
  return {value.is_string() ? Kind::face_enemy : Kind::keep};
}

fight::Align align_in(const Json& table) {
  const Strings axes = table["axes"].texts();
  const auto has = [&](const char* axis) { return std::ranges::count(axes, axis) > 0; };
  return {{has("X"), has("Y"), has("Z")},
          point_in(table["pivot"]),
          point_in(table["position"]),
          table.has("shift_model_node")};
}

}  // namespace

fight::Move define_move(const Json& fields, std::string name, std::shared_ptr<const rig::Clip> clip) {
  const Json& velocity = fields["velocity"];
  fight::Move move{
      .id = fields["id"].text(),
      .name = std::move(name),
      .labels = fields["core_templates"].texts(),
      .clip = std::move(clip),
      .priority = fields["priority"].integer(0),
      .mid_frames = std::clamp(fields["mid_frames"].integer(0), 0, most_mid_frames),
      .first_frame = sample_in(fields["first_frame"], 0),
      .end_frame = sample_in(fields["end_frame"], 0),
      .mirror_node = fields["mirror_node"].text(),
      .events = events_in(fields["events"]),
      .conditions = conditions_in(fields["conditions"]),
      .locks = conditions_in(fields["locks"]),
      .direction = direction_in(fields["direction"]),
      .velocity = {vector_in(velocity), vector_in(velocity, "ax", "ay", "az"), velocity["save_velocity"].boolean()},
      .looped = fields["looped"].boolean(),
      .ends_stage = fields["ends_stage"].boolean(),
      .no_wall_repulsion = fields["no_wall_repulsion"].boolean(),
      .no_interpolation_frames = fields["no_interpolation_frames"].boolean()};
  std::erase_if(move.labels, [](const std::string& label) { return !is_one_of(label, known_labels); });
  for (const Json& handle : fields["templates"].items()) move.labels.push_back(handle_id(handle));
  if (fields.has("align")) move.align = align_in(fields["align"]);
  for (const Json& interval : fields["intervals"].items()) move.intervals.push_back(interval_in(interval));
  for (const Json& row : fields["transitions"].items()) {
    move.transitions.push_back({conditions_in(row["conditions"]), row["first_frame"].maybe_integer(),
                                std::clamp(row["frame_shift"].integer(0), -fight::to_the_end, fight::to_the_end)});
  }
  return move;
}

}  // namespace charpipe::loader
