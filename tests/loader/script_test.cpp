#include "support/checked.hpp"

namespace charpipe::test {
TEST_CASE("scripts run in the game's sandbox") {
  check_lines(
      "", {"assert(not (pcall or xpcall or setmetatable or getmetatable or rawget or load or loadfile or dofile))",
           "assert(not (os or io or debug or package or coroutine or utf8 or _G.sf2 or string.dump))",
           "assert(bit32.band(6, 3) == 2 and tostring(3.0) == '3' and unpack({1}) == 1) print('quiet') sf2.log.info(1)",
           "assert(sf2.mod.id == 'local.test')",
           "assert(sf2.assets.exists('Models/Body') and not sf2.assets.exists('models/none'))",
           "assert(sf2.assets.qualify('A\\\\B') == 'local.test:a/b')"});
  check_lines("error lua.error", {"io.open('mod.toml')", "pcall(print)", "error({})"});
  check_lines("error lua.syntax", {"local a = 7 // 2", "local a <const> = 1"});
  CHECK(summary(validated(with_file(main_lua, "\x1BLuaR"))) == "error lua.syntax");
  CHECK(summary(validated(with_file(main_lua, "-- caf\xE9"))) == "error text.encoding");
  CHECK(validated(with_edit(main_lua, "--edit", "local x = nil; x.y = 1")).all().at(0).place ==
        Place{"local.test/scripts/main.lua", 19});
}

TEST_CASE("a script that does not end or eats memory is stopped") {
  check_lines("error lua.instructions",
              {"while true do end", "string.gsub('x', '.', function() repeat until false end)"});
  check_lines("warning lua.instructions", {"for i = 1, 2000000 do end"});
  check_lines("error lua.memory", {"local s = 'x' while true do s = s .. s end", "string.rep('x', 2^30)",
                                   "local function f() return 1 + f() end f()",
                                   "local t, s = {}, ('x'):rep(9000) for i = 1, 1e6 do t[i] = s .. i end",
                                   "local t = {} for i = 1, 30 do t = { t, t } end move.conditions = t"});
  check_lines("error lua.field", {"move.align = move"});
  check_lines("error lua.registrations", {"for i = 1, 5000 do sf2.zones.register { id = 'z' .. i } end"});
  const Workspace here;
  write_new_folder(here / "local.test", with_edit(main_lua, "--edit", "string.rep('a', 5000):find('.-.-.-.-.-b')"));
  CHECK(here.run({"validate", "local.test"}).has("lua.time"));
}

TEST_CASE("require loads only the mod's own modules") {
  const auto with_module = [](const char* line, const char* code) {
    return validated(with_file("scripts/lib/Part.lua", code, with_edit(main_lua, "--edit", line)));
  };
  CHECK(summary(with_module("assert(require('lib.part') == require('LIB.part') and count == 1)",
                            "count = (count or 0) + 1 return {}"))
            .empty());
  CHECK(summary(with_module("assert(require('lib.part') == true)", "")).empty());
  CHECK(summary(with_module("require('lib.part')", "require('lib.part')")) == "error lua.require");
  CHECK(with_module("require('lib.part')", "\nerror('no')").all().at(0).place ==
        Place{"local.test/scripts/lib/Part.lua", 2});
  check_lines("error lua.require", {"require('gone')", "require('../main')", "require('.main')"});
}

TEST_CASE("registered fields are checked") {
  check_lines("error lua.field",
              {"move.id = nil",
               "move.priority = 1.5",
               "move.priority = '1'",
               "move.mid_frames = -1",
               "move.style_factor = 0/0",
               "move.events = { 'pressed' }",
               "move.conditions[5] = { key = 'Kick' } move.locks = { { character = hero } }",
               "move.conditions[2] = { key = 'Kik' }",
               "move.conditions[4] = { not_controllable = true }",
               "move.conditions[4] = { character = 'hero' }",
               "move.conditions[4] = { character = {} }",
               "move.conditions[4] = { type = 'Keys' }",
               "move.conditions[4] = { stage = 'Fight', mod = 'Stun' }",
               "move.conditions[4] = {{{{{{{{{{ stage = 'Fight' }}}}}}}}}}",
               "move.intervals[1] = { to = 3 }",
               "move.intervals[1].from = 25",
               "move.intervals[2].attack.damage = 17",
               "move.intervals[2].attack.hit = 'Physical'",
               "move.intervals[2].attack.edges = nil",
               "move.intervals[2].attack.direct = true",
               "move.intervals[2].attack.damage_terms = { { type = 'UnarmedDamage' } }",
               "move.align.axes = { 'X', 'X' }",
               "move.align.pivot.x = 1",
               "move.direction = { from = { pivot = true }, to = { pivot = 'Enemy' } }",
               "move.timeline.landing = { sound = 'a' }",
               "move.timeline[1] = { sound = 'two words' }",
               "sf2.warriors.register { id = 'w', body_model = sf2.assets.binary('animations/kick') }",
               "sf2.fights.register { id = 'f' }",
               "sf2.tactics.register { id = 't', type = 'random', on_decide = print }",
               "sf2.zones.register('z')"});
  check_lines("error lua.field, error lua.unknown-field", {"move.conditions[4] = { keys = { { key = 'Kick' } } }"});
  check_lines("error lua.unknown-field",
              {"move.actions = {}", "move.intervals[1].start = 0", "sf2.zones.register { id = 'z', 1 }",
               "sf2.zones.register { id = 'z', colour = 1 }"});
  check_lines(
      "",
      {"move.conditions[4] = { any = { { keys = { 'Kick', { 'Kick', press = 'Hold' } } }, { not_animation = 'Block', "
       "player = 'Enemy' } } }",
       "move.conditions[4] = { distance = 'X', from = { node = 'NHeel_2' }, to = { node = 'NPivot', player = 'Enemy' "
       "}, "
       "max = 130 }",
       "move.events = { 'key_pressed', { interval_end = 'Uninterrupt' } }",
       "move.animation = sf2.assets.binary('animations/kick')", "move.timeline = { { shake = { effect_time = 3 } } }",
       "move.templates = { sf2.moves.register_template { id = 't', events = move.events } } move.events = nil"});
}

TEST_CASE("ids and assets must exist") {
  check_lines("error lua.asset", {"move.animation = 'animations/kick.bytes'", "sf2.assets.model('animations/kick')",
                                  "sf2.assets.sprite('ui/none')"});
  check_lines("error lua.text", {"sf2.localization.key('none')"});
  check_lines("", {"sf2.localization.key('title') sf2.localization.register { id = 'n', language = 'eng', value = 'N' "
                   "} sf2.localization.key('local.test:localization/n')"});
  check_lines("error lua.dependency", {"sf2.assets.sprite('other:ui/a')"});
  check_lines("error lua.id",
              {"move.id = '../kick'", "sf2.items.get('local.test:items/armor/none')", "sf2.assets.exists('a:b:c')"});
  check_lines("error lua.duplicate", {"sf2.warriors.register { id = 'HERO' }"});
}

TEST_CASE("a name that may be newer than the table draws a warning, and what it gives passes for anything") {
  check_lines("warning lua.unknown-api",
              {"sf2.novelty.register {}", "sf2.items.register_pet {}", "move.priority = sf2.novelty.get('p') + 1",
               "sf2.novelty.on('x' .. sf2.story.NAME, function() end) if sf2.random.next() > 1 then end",
               "string.format('%d', sf2.novelty.get('n'))", "move.priority = tonumber(sf2.novelty.get('a')) + 1",
               "move.id = 'z' .. tostring(sf2.novelty.get('a'))", "move.intervals[1].type = sf2.novelty.get('a')"});
  check_lines("error lua.error, warning lua.unknown-api",
              {"sf2.novelty.coins(1) setmetatable({}, {})", "local p = sf2.novelty.coins(1) ipairs(nil)",
               "local p = sf2.novelty.coins(1) table.insert(nil, 1)", "sf2.novelty.coins(1) math.abs({})"});
  check_lines("warning lua.stopped, warning lua.unknown-api", {"assert(sf2.novelty.get('a') == 1)"});
}

TEST_CASE("a misspelt or removed name is an error, unless the script only asks whether it is there") {
  check_lines("error lua.unknown-api",
              {"sf2.zones.regsiter { id = 'z' }", "sf2.zone.register { id = 'z' }", "sf2.mod.warn('a')",
               "sf2.price.Coins(1)", "sf2.tactics.register { id = sf2.tactics.TABULR }"});
  check_lines("error lua.field, error lua.unknown-api", {"sf2.mod.log('a') move.priority = 'high'"});
  check_lines("", {"local say = sf2.mod.log or sf2.log.info say('a')", "if sf2.mod.error then sf2.mod.error('a') end"});
}

TEST_CASE("a fault is reported at the line of its field") {
  const auto line_of = [](const std::string& code) {
    return validated(with_edit(main_lua, "--edit", code)).all().at(0).place.line - 19;
  };
  CHECK(line_of("sf2.quests.register {\n id = 'q', -- events = 1\n events = { 'session' },\n actions = {\n { type = "
                "'story', lines = { [[\n}]], 'a,' } },\n"
                "{ type = 'eclipse',\n ['enabled'] = 1 } } }") == 7);
  CHECK(line_of("sf2.tactics.register({ id = 't',\n on_decide = function(a, b) if a then return nil, 1 end end,\n type "
                "= 'no' })") == 2);
  CHECK(line_of("local m = { strikes = 'x' }\nsf2.tactics.register { id = 't',\n memory = m }") == 2);
}

TEST_CASE("texts that the script registers are checked as the files are") {
  const std::string text = "sf2.localization.register { id = 'k', language = 'eng', value = 'v' } ";
  check_lines("error localization.fallback", {replace_all(text, "eng", "rus").c_str()});
  check_lines("error lua.field", {(text + replace_all(text, "eng", "r us")).c_str()});
  check_lines("error localization.duplicate", {replace_all(text, "'k'", "'title'").c_str()});
  check_lines("error lua.duplicate", {(text + replace_all(text, "eng", "ENG")).c_str()});
}

TEST_CASE("a short script cannot make the checks that follow it huge") {
  check_lines(
      "error limit.exceeded",
      {"local many = {} for i = 1, 3000 do many[i] = { name = 'n' } end "
       "local base = sf2.moves.register_template { id = 'base', intervals = many } "
       "for i = 1, 500 do sf2.moves.register { id = 'm' .. i, animation = move.animation, templates = { base } } end"});
}

TEST_CASE("moves that register but play wrongly are reported") {
  check_lines("error move.end-frame", {"move.end_frame = 30"});
  check_lines("error move.attack-missing", {"move.intervals[2].attack = nil"});
  check_lines("warning move.fires-twice, warning move.first-frame", {"move.first_frame = 29 move.intervals = nil"});
  check_lines("warning move.edge-unknown", {"move.intervals[2].attack.edges = { 'EHeel_1' }"});
  check_lines("warning move.interval-range",
              {"move.intervals[3] = { type = 'Block', from = 29 }", "move.intervals[1].to = 60"});
  check_lines("warning move.interval-range, warning move.pops", {"move.first_frame = 17"});
  check_lines("warning move.interval-kind",
              {"move.intervals[3] = { type = 'Uninterrupt' }", "move.intervals[3] = { name = 'Block' }"});
  check_lines("warning move.timeline-late", {"move.timeline[29] = { sound = 'a' }"});
  check_lines("warning move.mirror-node", {"move.mirror_node = 'NPivot'", "move.mirror_node = 'NPaw_1'"});
  check_lines("warning move.no-character", {"table.remove(move.conditions, 1)"});
  check_lines("warning move.no-events", {"move.events = nil"});
  check_lines("warning move.align", {"move.align = nil", "move.align.pivot.node = 'NPaw'"});
  check_lines("warning move.direction", {"move.direction = nil"});
  check_lines("warning move.type", {"move.type = 'Attack'"});
  check_lines("warning move.control-clash",
              {"local b = kick() b.id = 'b' b.conditions[2] = { keys = { 'Kick' } } sf2.moves.register(b)"});
  check_lines("", {"local b = kick() b.id = 'b' b.conditions[2].key = 'Magic' sf2.moves.register(b)"});
}

}  // namespace charpipe::test
