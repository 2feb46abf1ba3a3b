#include "charpipe/fight/fight.hpp"

#include "charpipe/fight/cards.hpp"
#include "charpipe/fight/core_moves.hpp"
#include "charpipe/rig/points.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/fixtures.hpp"
#include "support/support.hpp"

namespace charpipe::test {
namespace {

using fight::opponent;
using fight::player;

/// Both sides have the stand-ins for the game's moves, and these.
struct Ring {
  explicit Ring(fight::Moves more = {})
      : contender(fight::make_contender(fight::plain_outfit(), std::move(more), fight::Company::with_the_games_moves)) {
  }

  fight::Setup setup(std::string_view own_keys = {}, std::string_view other_keys = {}, double distance = 200) const {
    fight::Setup made{{&contender, &contender}, distance};
    for (const auto& [side, keys] : {std::pair{player, own_keys}, {opponent, other_keys}}) {
      for (const std::string_view key : words(keys))
        made.keys[side].push_back(fight::parse_key_press(key).value_or(fight::KeyPress{}));
    }
    return made;
  }

  fight::Contender contender;
};

const fight::Move& stand_in(const std::string& name) {
  return **std::ranges::find(fight::stand_ins(), name, &fight::Move::id);
}

/// What one side starts, the idle apart, as "tick move".
std::string started(const fight::Setup& setup, int side, int ticks = 60) {
  fight::Fight fight(setup);
  fight.run_until(ticks);
  Strings starts;
  for (const fight::MoveStart& start : fight.log().starts) {
    if (start.side == side && start.move->id != "StanceIdle")
      starts.push_back(fmt::format("{} {}", start.tick, start.move->id));
  }
  return join(starts);
}

fight::Log log_of(const fight::Setup& setup, int ticks = 60) {
  fight::Fight fight(setup);
  fight.run_until(ticks);
  return fight.log();
}

/// The game's punch under another name, changed.
fight::MovePointer punch_with(const std::function<void(fight::Move&)>& change) {
  fight::Move move = stand_in("HighPunch");
  move.id = move.name = "own";
  move.priority = 111;
  change(move);
  return std::make_shared<fight::Move>(std::move(move));
}

}  // namespace

TEST_CASE("the key buffer keeps two taps for fifteen ticks") {
  using fight::Control;
  fight::KeyBuffer keys;
  const auto tap = [&](Control control) {
    keys.press(control);
    keys.release(control);
  };
  for (const Control control : {Control::kick, Control::punch, Control::forward}) tap(control);
  CHECK_FALSE(keys.matches({{Control::kick}}, 1));
  CHECK(keys.matches({{Control::back, Control::punch}}, -1));
  CHECK_FALSE(keys.matches({{Control::punch, Control::punch}}, 1));
  CHECK_FALSE(keys.matches({{}, {Control::forward}}, 1));
  for (int tick = 1; tick <= 15; ++tick) keys.age(tick);
  CHECK(keys.matches({{Control::punch}}, 1));
  keys.age(16);
  CHECK_FALSE(keys.matches({{Control::punch}}, 1));
}

TEST_CASE("keys choose a move by priority and distance, and it starts on the next tick") {
  const Ring ring;
  CHECK(started(ring.setup("5:Punch", "", 400), player) == "6 HighPunch");
  CHECK(started(ring.setup("5:Punch", "", 60), player) == "6 ShortUpwardElbowStrike");
  CHECK(started(ring.setup("5-20:Up 14:Punch", "", 400), player) == "6 JumpUp, 15 UpperCut");
  CHECK(started(ring.setup("5-30:Up 25:Punch", "", 400), player) == "6 JumpUp");
  // A tap during the recovery waits for the end of Uninterrupt, which is heard a tick late.
  CHECK(started(ring.setup("5:Punch 30:Kick", "", 400), player) == "6 HighPunch, 38 HighKick");
}

TEST_CASE("an idle fighter blocks, a busy one is hit, and one off balance falls") {
  const Ring ring;
  const fight::Log blocked = log_of(ring.setup("1:Punch", "", 160));
  REQUIRE(blocked.hits.size() == 1);
  CHECK(blocked.hits[0].blocked);
  CHECK(std::abs(blocked.hits[0].damage - 0.11 / 2 / 5) < 1e-9);
  CHECK(started(ring.setup("1:Punch", "", 160), opponent) == fmt::format("{} HighBlock", blocked.hits[0].tick + 1));
  CHECK(started(ring.setup("1:Punch", "6-9:Forward 6:Punch", 180), opponent).ends_with(" HighHit"));
  CHECK(contains(started(ring.setup("1:Punch", "1-3:Back 1:Kick", 160), opponent), "PhysicalFall"));
  CHECK(contains(started(ring.setup("1:Punch", "1-3:Back 1:Kick", 160), opponent, 300), "GetUp"));
}

TEST_CASE("of two blows on one tick only one lands, and whose depends on the tick") {
  const Ring ring;
  const fight::Log first = log_of(ring.setup("1:Punch", "1:Punch")), next = log_of(ring.setup("2:Punch", "2:Punch"));
  REQUIRE((first.hits.size() == 1 && next.hits.size() == 1));
  CHECK(first.hits[0].side == first.hits[0].tick % 2);
  CHECK(next.hits[0].side == 1 - first.hits[0].side);
}

TEST_CASE("a wall stops the pelvis") {
  const Ring ring;
  fight::Fight fight(ring.setup("1-900:Back"));
  fight.run_until(900);
  CHECK(fight.fighter(player).pelvis_x() >= fight::left_wall_x + 29);
  CHECK(fight.fighter(player).pelvis_x() < fight::left_wall_x + 40);
}

TEST_CASE("a tie and a condition that cannot be judged are logged") {
  const Ring tied({punch_with([](fight::Move& move) { move.priority = 110; })});
  CHECK(log_of(tied.setup("1:Punch")).ties.size() == 1);
  const Ring doubtful({punch_with([](fight::Move& move) {
    move.conditions.push_back({fight::Condition::Kind::unknown, "bullets"});
  })});
  CHECK(log_of(doubtful.setup()).doubts.empty());
  CHECK(log_of(doubtful.setup("1:Punch")).doubts == fight::Doubts{{"own", "its condition on bullets"}});
  CHECK(started(doubtful.setup("1:Punch"), player) == "2 HighPunch");
}

TEST_CASE("random fights repeat exactly, and mirror when the fighters change ends") {
  const Ring ring;
  std::mt19937 random(5);
  for (int round = 0; round < 20; ++round) {
    fight::Setup setup = ring.setup("", "", 150 + round * 7.3);
    for (int i = 0; i < 30; ++i) {
      const int tick = static_cast<int>(random() % 300);
      setup.keys[i % 2].push_back(
          {tick, tick + static_cast<int>(random() % 9), static_cast<fight::Control>(random() % 10)});
    }
    fight::Fight right(setup), again(setup);
    setup.facing = -1;
    fight::Fight left(setup);
    // A ragdoll magnifies the last bits, in which the two ends differ.
    while (right.tick() < 300 && !right.fighter(player).is_in(fight::Interval::Type::invulnerable)) {
      for (fight::Fight* fight : {&right, &again, &left}) fight->step();
      REQUIRE((right.fighter(player).pose == again.fighter(player).pose));
      if (right.fighter(player).move->is_ragdoll || right.fighter(opponent).move->is_ragdoll) break;
      REQUIRE(std::abs(right.fighter(player).pelvis_x() + left.fighter(player).pelvis_x() - 2 * fight::arena_middle_x) <
              1e-6);
    }
  }
}

TEST_CASE("frame data is what a played move does, at any rate and first frame") {
  std::mt19937 random(9);
  const auto clip = std::make_shared<rig::Clip>(kick_clip(12));
  for (int round = 0; round < 200; ++round) {
    const auto any = [&](int count) { return static_cast<int>(random() % count); };
    const int from = any(12);
    const fight::MovePointer move = punch_with([&](fight::Move& own) {
      own.clip = clip;
      own.mid_frames = any(4);
      own.first_frame = any(5);
      own.intervals = {{"", from, from + any(5), fight::Interval::Type::attack}, {"Uninterrupt", 0, any(14)}};
    });
    const Ring ring({move});
    fight::Setup setup = ring.setup();
    setup.opening_moves[player] = move.get();
    fight::Fight fight(setup);
    fight::FrameData seen;
    for (fight.step(); fight.fighter(player).playing; fight.step()) {
      seen.ticks = fight.tick();
      if (fight.fighter(player).is_busy()) seen.free_at = fight.tick();
      if (!fight.fighter(player).is_in(fight::Interval::Type::attack)) continue;
      if (seen.blows.empty()) seen.blows.push_back({fight.tick() - 1});
      seen.blows[0].last = fight.tick() - 1;
    }
    const fight::FrameData stated = fight::frame_data(*move);
    REQUIRE((stated.blows == seen.blows && stated.free_at == seen.free_at && stated.ticks == seen.ticks));
  }
}

TEST_CASE("a card's distances are those at which the played move lands") {
  const Ring ring;
  for (const char* name : {"HighPunch", "FrontJumpKick", "Sweep"}) {
    const fight::Ranges ranges = fight::connecting_distances(ring.setup(), stand_in(name));
    REQUIRE_FALSE(ranges.empty());
    for (const fight::Range range : ranges) {
      for (const int distance : {range.near - 1, range.near, range.far, range.far + 1}) {
        INFO(name << " at " << distance);
        const bool lands = !fight::play_attack(ring.setup(), stand_in(name), distance).log().hits.empty();
        if (distance >= 0) CHECK(lands == (range.near <= distance && distance <= range.far));
      }
    }
  }
}

TEST_CASE("the stand-ins start on the game's keys, and have its timing, reach and travel") {
  for (const fight::CoreMove& core : fight::core_moves()) {
    INFO(core.name);
    const fight::Move& move = stand_in(core.name);
    const fight::Contender contender(fight::outfit_for(move, fight::plain_outfit()), fight::stand_ins());
    const fight::Card card = fight::measure_card({{&contender, &contender}}, move);
    CHECK(card.cue.has_value());
    CHECK((card.frames.blows == core.frames.blows && card.frames.free_at == core.frames.free_at));
    if (core.travel) CHECK(std::abs(card.travel - core.travel.value_or(0)) < 3);
    if (core.far) CHECK(std::abs(card.connects.back().far - core.far.value_or(0)) <= 8);
    if (core.chosen_from > 0) CHECK(std::abs(card.chosen_at.back().near - core.chosen_from) <= 1);
  }
}

TEST_CASE("the table of the game's moves agrees with the reference") {
  NEEDS_SHARED();
  const std::string table = read_file(shared_path("game/core-moves.tsv"));
  int compared = 0;
  for (const std::string_view line : lines(table)) {
    const auto cells = split(line, '\t');
    const fight::CoreMove* core = fight::find_core_move(cells[0]);
    if (core == nullptr) continue;
    INFO(line);
    ++compared;
    CHECK(parse_integer(cells[5]) == core->priority);
    CHECK(parse_integer(cells[7]).value_or(0) == core->frames.startup());
    CHECK(parse_integer(cells[9]).value_or(0) == core->frames.recovery());
    CHECK(parse_integer(cells[10]) == core->frames.free_at);
    CHECK(parse_integer(split(cells[18], '-').back()) == core->far);
  }
  CHECK(compared == size_of(fight::core_moves()));
}

}  // namespace charpipe::test
