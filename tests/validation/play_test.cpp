#include "support/checked.hpp"

namespace charpipe::test {
namespace {

/// `add(id, fields)` registers the kick with those fields replaced, and `as(fields)` changes the mod's own move.
/// `react` and `idle` are the fields of a correct reaction to a move and of a correct idle.
constexpr const char* helpers = R"(
local function with(base, fields) for key, value in pairs(fields) do base[key] = value or nil end return base end
local function as(fields) with(move, fields) end
local function add(id, fields, more) return sf2.moves.register(with(with(with(kick(), { id = id }), fields), more or {})) end
local me, ready, attack = { character = hero }, { controllable = true }, move.intervals[2].attack
local busy, guard = { name = "Uninterrupt", to = 24 }, { type = "Block", name = "Block" }
local react = { priority = 501, type = "MOVE", events = { { hit = "local.test:moves/fall" } }, intervals = { busy },
    conditions = { { not_animation = "Physical" } }, direction = { impulse = { reverse = true } } }
local function floor(more) as { intervals = { busy, { type = "Attack", from = 12, to = 16, attack = with(attack,
    { hit = false, hit_move = add("fall", react, more), options = { ignores_block = true } }) } } } end
local idle = { priority = 1, type = "MOVE", core_templates = { "IdleStance", "Stance" }, events = { "animation_end" },
    conditions = { me, { not_animation = "Loss" }, { not_animation = "EndStance" } }, intervals = { guard } }
local intro = { priority = 20, type = "MOVE", core_templates = { "StartStance", "Stance", "StanceRight" }, ends_stage = true,
    events = { { round_stage_start = "StartStance" } }, conditions = { me }, intervals = { busy } }
local function chain(key, more) move.intervals[3] = { name = "Chain", from = 3, to = 20 }
    add("next", { priority = 171, events = { "key_pressed", { interval_start = "Chain" } },
        conditions = { me, { key = key }, { animation = "local.test:moves/kick" }, { interval = "Chain" }, more } }) end
)";

std::string verdict_on(const std::string& lua) {
  return summary(validated(with_edit(main_lua, "--edit", helpers + lua)));
}

void check_each(const std::string& code, std::initializer_list<const char*> lines) {
  for (const char* line : lines) {
    INFO(line);
    CHECK(verdict_on(line) == "warning " + code);
  }
}

}  // namespace

TEST_CASE("moves that are declared as the game needs draw no warning") {
  for (const char* line :
       {"floor()", "add('idle', idle)", "add('intro', intro)", "chain('Magic')",
        ("floor() attack.options = nil "
         "add('parry', react, { priority = 521, conditions = { { interval = 'Throwable' } } })"),
        "as { priority = 121, conditions = { me, { keys = { 'Kick', { 'Back', press = 'Hold' } } }, ready } }"}) {
    INFO(line);
    CHECK(verdict_on(line).empty());
  }
}

TEST_CASE("a reaction that does not play as meant is reported") {
  check_each("move.reaction", {"floor { events = false }", "floor { conditions = { me } }",
                               "floor { conditions = { ready } }", "floor() attack.options = nil"});
  CHECK(verdict_on("floor { events = { { hit = 'fall' } } }") == "warning move.reaction, warning move.unknown-name");
  check_each("move.no-character", {"add('ouch', react, { events = { { hit = 'High' } } })"});
  check_each("move.impulse", {"attack.impulse = { x = 0.5, y = 300 }"});
}

TEST_CASE("a move that cannot be entered, or is entered twice, is reported") {
  check_each(
      "move.never-starts",
      {"move.priority = 100",
       ("add('two', { priority = 116, conditions = { me, { keys = { 'Kick', 'Kick' } }, "
        "{ not_interval = 'Uninterrupt' }, { any = { { not_interval = 'SemiUninterrupt' }, { animation = '1key' } } } "
        "} })"),
       "chain('Magic', ready)", "as { priority = 116, conditions = { me, { keys = { 'Kick', 'Kick' } }, ready } }",
       "as { priority = 116, conditions = { me, { keys = { 'Kick', 'Kick', 'Kick' } }, ready } }"});
  check_each("move.input",
             {"as { priority = 121, conditions = { me, { keys = { 'Kick', { 'Up', press = 'Hold' } } }, ready } }",
              "as { priority = 116, conditions = { me, { keys = { 'Magic', 'Kick' } }, ready } }",
              "add('walk', { priority = 12, type = 'MOVE', core_templates = { '1key', 'Forward', 'Step' }, intervals = "
              "{ guard, { name = 'SelfUninterrupt', to = 20 } }, "
              "conditions = { me, { key = 'Forward' }, ready, { not_interval = 'SelfUninterrupt' } } })"});
  CHECK(contains(verdict_on("move.conditions[2].press = 'Release'"), "move.input"));
  CHECK(contains(
      verdict_on("move.conditions[2] = { keys = { 'Kick', { 'Down', press = 'Hold' }, { 'Back', press = 'Hold' } } }"),
      "move.input"));
  check_each("move.fires-twice",
             {"move.intervals[1].to = 3", "table.remove(move.intervals, 1)", "chain('Kick')",
              "as { events = { 'every_frame' }, conditions = { me, { key = 'Magic', press = 'Hold' } } }"});
}

TEST_CASE("a move that ties with or hides the game's is reported") {
  check_each("move.control-clash",
             {"move.priority = 110", "add('idle', idle, { priority = 0 })", "add('intro', intro, { priority = 5 })"});
  check_each("move.shadows",
             {"move.priority = 125", "move.priority = 161",
              "as { priority = 161, conditions = { me, { keys = { 'Kick', { 'Back', press = 'Hold' } } }, ready } }",
              "move.conditions[2].key = 'Punch'", "add('idle', idle, { priority = 15 })"});
}

TEST_CASE("a stance or loop that goes wrong is reported") {
  check_each("move.no-block", {"add('idle', idle, { intervals = false })"});
  check_each("move.stance",
             {"add('idle', idle, { conditions = { me } })", "add('intro', intro, { ends_stage = false })",
              "add('win', intro, { core_templates = { 'EndStance', 'Stance' }, events = { { round_stage_start = "
              "'EndStance' }, 'animation_end' }, "
              "conditions = { me, { round_result = 'Victory' } } })"});
  check_each("move.never-ends",
             {"add('intro', intro, { core_templates = { 'Stance' } })", "as { looped = true, first_frame = 1 }"});
  for (const char* line : {"as { looped = true, first_frame = 0 }", "as { looped = true, first_frame = 3 }"})
    CHECK(verdict_on(line) == "warning move.loop, warning move.never-ends");
}

TEST_CASE("a declaration that does not mean what it seems to is reported") {
  check_each("move.label", {"move.core_templates = { 'Kik' }"});
  check_each("move.lock", {"move.locks = { { stage = 'Fight' } }"});
  check_each("move.transition", {"move.transitions = { { frame_shift = 0, conditions = { { stage = 'Fight' } } } }"});
  check_each("move.condition", {"move.conditions[4] = { not_interval = 'Invulnerable' }",
                                "move.conditions[4] = { all = { { not_interval = 'Uninterrupt', player = 'Enemy' } } }",
                                "move.conditions[4] = { distance = 'X', from = { pivot = 'Me' }, to = { node = "
                                "'NPivot', player = 'Enemy' }, max = 400 }"});
  check_each("move.attack-overlap", {"move.intervals[3] = { type = 'Attack', from = 15, to = 18, attack = attack }"});
  check_each("move.pops", {"move.mid_frames = 0", "move.first_frame = 13"});
  check_each("move.velocity", {"move.velocity = { x = 1 }"});
  check_each("move.reach", {"attack.edges = { 'EChest' } move.intervals[2].from = 2 move.intervals[2].to = 3"});
}

}  // namespace charpipe::test
