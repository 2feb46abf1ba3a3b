#include "checks.hpp"

namespace charpipe::validation {
namespace {

bool holds_key(const Json& value, std::string_view key) {
  return value.has(key) || loader::handle_kind(value) == "unknown" ||
         std::any_of(value.items().begin(), value.items().end(),
                     [&](const Json& item) { return holds_key(item, key); });
}

void collect_move_handles(const Json& value, std::set<std::string>& ids) {
  if (loader::handle_kind(value) == "move") ids.insert(loader::handle_id(value));
  for (const Json& item : value.items()) collect_move_handles(item, ids);
}

class MoveChecker {
 public:
  MoveChecker(const loader::RegisteredMove& move, const rig::Clip* clip, const Fighter& fighter,
              Diagnostics& diagnostics)
      : move_(move), fields_(move.fields), clip_(clip), fighter_(fighter), diagnostics_(diagnostics) {}

  /// `small_body` is null for a fighter's move.
  void check_playback(const SmallBody* small_body) {
    is_a_fighters_ = small_body == nullptr;
    if (small_body != nullptr && clip_ != nullptr && clip_->node_count() != small_body->points) {
      diagnostics_.error("clip.node-count"_code, place("animation"),
                         fmt::format("the clip has {} nodes, but {} has {}", clip_->node_count(), small_body->skeleton,
                                     small_body->points));
    }
    if (clip_ != nullptr) check_range();
    for (int i = 0; i < fields_["intervals"].size(); ++i)
      check_interval(fields_["intervals"][i], fmt::format("intervals[{}]", i + 1));
    for (const std::string& key : fields_["timeline"].keys()) {
      if (clip_ == nullptr || !key.starts_with('[') || parse_integer(key.substr(1, key.size() - 2)).value_or(0) < last_)
        continue;
      warn("move.timeline-late"_code, "timeline" + key,
           fmt::format("this never happens: the game stops counting at sample {}", last_ - 1));
    }
    if (!is_a_fighters_) return;
    const rig::Model& model = fighter_.rig->model;
    if (const std::string& name = fields_["mirror_node"].text();
        !name.empty() && (model.find_node(name) < 0 || model.twin(model.find_node(name)) < 0)) {
      warn("move.mirror-node"_code, "mirror_node",
           fmt::format("'{}' is not a node with a _1 or _2 twin, so the move is never mirrored", name));
    }
    for (const char* point : {"pivot", "position"}) {
      const std::string& name = fields_["align"][point]["node"].text();
      const bool is_its_own =
          !fields_["align"][point].has("player") || is_one_of(fields_["align"][point]["player"].text(), "Me Enemy");
      if (!name.empty() && is_its_own && model.find_node(name) < 0)
        warn("move.align"_code, fmt::format("align.{}", point), fmt::format("the fighter has no node '{}'", name));
    }
    if (!fields_.has("align"))
      warn("move.align"_code, "align", "without align, the fighter jumps to wherever the clip was recorded");
  }

  /// For a move that starts by itself, rather than as another's reaction. `is_scripted` if a callback may start it.
  void check_selection(bool is_scripted) {
    const Json& events = fields_["events"];
    const bool has_events = events.size() > 0 || events.is_string();
    if (!has_events && is_scripted) return;
    const auto listens_for = [&](std::string_view event) {
      return std::ranges::any_of(events.items(),
                                 [&](const Json& each) { return each.text() == event || each.has(event); });
    };
    const std::vector<const Json*> needs = loader::requirements(fields_);
    const bool follows_a_move =
        std::ranges::any_of(needs, [](const Json* each) { return each->has("animation") && !each->has("player"); });
    if (!is_restricted())
      warn("move.no-character"_code, "conditions", "with no character condition, every fighter gets this move");
    if (!has_events) warn("move.no-events"_code, "events", "with no events, this move never starts");
    // An idle keeps its facing, as the game's does, and so may the second move of a chain.
    const bool should_turn =
        !follows_a_move && (events.is_string() || listens_for("key_pressed") || listens_for("hit"));
    if (!fields_.has("direction") && should_turn)
      warn("move.direction"_code, "direction", "without direction, the old facing persists after the fighters cross");
    if (const std::string& type = fields_["type"].text(); !type.empty() && !is_one_of(type, "MOVE ATTACK")) {
      warn("move.type"_code, "type",
           fmt::format("'{}' is neither MOVE nor ATTACK, and means nothing to the game", type));
    }
  }

  Place place(const std::string& field) const {
    return {move_.registration->place.file, move_.registration->place.line,
            fmt::format("move {}: {}", fields_["id"].text(), field)};
  }

 private:
  /// Whether its author has chosen who gets it: a warrior, the wearer of an item, or whoever meets one of the mod's
  /// moves.
  bool is_restricted() const {
    const auto is_own_name = [](const Json& name) { return contains(name.text(), ":moves/"); };
    const auto chooses = [&](const Json* need) {
      const bool is_everyones = is_one_of((*need)["subtype"].text(), "Skeleton Fists");
      return is_own_name((*need)["animation"]) ||
             (holds_key(*need, "subtype") && !need->has("not_item") && !is_everyones);
    };
    const std::vector<Json>& events = fields_["events"].items();
    const auto names_own_move = [&](const Json& event) { return std::ranges::any_of(event.items(), is_own_name); };
    return std::ranges::any_of(words("character perk name"),
                               [&](std::string_view key) {
                                 return holds_key(fields_["conditions"], key) || holds_key(fields_["locks"], key);
                               }) ||
           std::ranges::any_of(loader::requirements(fields_), chooses) ||
           (!events.empty() && std::ranges::all_of(events, names_own_move));
  }

  void warn(Code code, const std::string& field, std::string message, std::string hint = {}) {
    diagnostics_.warning(code, place(field), std::move(message), std::move(hint));
  }

  void check_range() {
    const int end = fields_["end_frame"].integer(0);
    if (end >= clip_->sample_count()) {
      diagnostics_.error(
          "move.end-frame"_code, place("end_frame"),
          fmt::format("end_frame is {}, but the clip's last sample is {}", end, clip_->sample_count() - 1));
    }
    last_ = end <= 0 ? clip_->sample_count() - 1 : std::min(end, clip_->sample_count() - 1);
    first_ = fields_["first_frame"].integer(0);
    if (first_ >= last_)
      warn("move.first-frame"_code, "first_frame",
           fmt::format("first_frame {} is not before the last played sample, {}", first_, last_));
  }

  void check_interval(const Json& interval, const std::string& field) {
    const std::string &type = interval["type"].text(), &name = interval["name"].text();
    constexpr std::string_view types = "Attack Block Invulnerable Invisible";
    if (is_one_of(type, "Uninterrupt SelfUninterrupt SemiUninterrupt Unstable Throwable") && name != type) {
      warn("move.interval-kind"_code, field, fmt::format("type = \"{}\" has no effect", type),
           fmt::format("write name = \"{}\"", type));
    } else if (type.empty() ? is_one_of(name, types) : !is_one_of(type, types) && name != type) {
      warn("move.interval-kind"_code, field,
           type.empty() ? fmt::format("name = \"{}\" has no effect", name)
                        : fmt::format("the game knows no interval type '{}'", type),
           type.empty() ? fmt::format("write type = \"{}\"", name) : "");
    }
    if (type == "Attack" && !interval.has("attack"))
      diagnostics_.error("move.attack-missing"_code, place(field),
                         "an Attack interval with no attack makes the game throw");
    if (clip_ != nullptr &&
        (interval["from"].integer(-1) >= last_ || interval["to"].integer(first_) < std::min(first_, last_ - 1))) {
      warn("move.interval-range"_code, field,
           fmt::format("this interval is never active: the game tests samples {} to {}", first_, last_ - 1));
    } else if (clip_ != nullptr && interval["to"].integer(0) >= clip_->sample_count()) {
      warn("move.interval-range"_code, field,
           fmt::format("this interval runs to sample {}, past the clip's last, {}", interval["to"].integer(),
                       clip_->sample_count() - 1));
    }
    for (const std::string& edge : interval["attack"]["edges"].texts()) check_edge(edge, field + ".attack.edges");
  }

  void check_edge(const std::string& name, const std::string& field) {
    if (!is_a_fighters_ || fighter_.rig->model.find_edge(name) >= 0) return;
    if (fighter_.wears_unknown_equipment) {
      return diagnostics_.note(
          "lua.not-checked"_code, place(field),
          fmt::format("edge '{}' is not on the body; whether the fighter's equipment has it was not checked", name));
    }
    // Spelling is slow, and a long run of these is only counted.
    const bool worth_a_hint = diagnostics_.count(Severity::warning) < 100;
    Strings names;
    for (int i = 0; worth_a_hint && i < size_of(fighter_.rig->model.edges); ++i)
      names.push_back(fighter_.rig->model.edges[i].name);
    warn("move.edge-unknown"_code, field, fmt::format("the fighter has no edge '{}', so it never hits", name),
         suggest(name, names));
  }

  const loader::RegisteredMove& move_;
  const Json& fields_;
  const rig::Clip* clip_;
  const Fighter& fighter_;
  Diagnostics& diagnostics_;
  int first_ = 0, last_ = 0;
  bool is_a_fighters_ = true;
};

}  // namespace

void check_moves(const CheckedMod& mod, const Game& game, Diagnostics& diagnostics) {
  const std::vector<loader::RegisteredMove> moves = mod.moves();
  std::set<std::string> started_by_others;
  for (const loader::Registration& each : mod.contents.registrations) {
    if (each.kind != "tactic") collect_move_handles(each.fields, started_by_others);
  }
  const Strings& capabilities = mod.contents.manifest.capabilities;
  const bool is_scripted = std::ranges::any_of(
      capabilities, [](const std::string& each) { return is_one_of(each, "combat.animation combat.actors"); });
  const Fighter anyone{"", std::make_shared<rig::Rig>(game.skeleton), true};
  for (const loader::RegisteredMove& move : loader::registered_moves(mod.contents, "replacement"))
    MoveChecker(move, mod.clip_of(move), anyone, diagnostics).check_playback(small_body_of(mod.contents, move));
  std::map<std::pair<std::string, std::string>, const loader::RegisteredMove*> by_trigger;
  for (const loader::RegisteredMove& move : moves) {
    const Fighter* own = mod.fighter_of(move);
    MoveChecker checker(move, mod.clip_of(move), own != nullptr ? *own : anyone, diagnostics);
    const SmallBody* small_body = small_body_of(mod.contents, move);
    checker.check_playback(small_body);
    if (small_body != nullptr) continue;
    if (!started_by_others.contains(move.registration->id)) checker.check_selection(is_scripted);
    const auto trigger = loader::trigger_of(move);
    const auto [earlier, is_first] = by_trigger.try_emplace(trigger, &move);
    if (is_first || trigger.first.empty()) continue;
    const bool tied = earlier->second->fields["priority"].integer(0) == move.fields["priority"].integer(0);
    diagnostics.warning("move.control-clash"_code, checker.place("conditions"),
                        fmt::format("{} also starts '{}' in the same circumstances; {}", trigger.first,
                                    earlier->second->fields["id"].text(),
                                    tied ? "their priorities tie" : "the one with the lower priority never plays"));
  }
}

}  // namespace charpipe::validation
