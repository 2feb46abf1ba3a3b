// The API's rules across fields and calls, and the trying of callbacks. cli/api_test.py has each field by itself.
#include "support/checked.hpp"

namespace charpipe::test {
namespace {

constexpr const char* makings = R"lua(
local text, icon = sf2.localization.key('title'), sf2.assets.sprite('core:ui/users/character_savage')
local function item(kind, id) return sf2.items['register_' .. kind] { id = id, display_name = text, icon = icon, model = sf2.assets.model('core:gamedata/models/mdl_head') } end
local function on(name, callback) return sf2.behaviors.register { id = 'b', [name] = callback } end
local function decide(callback) sf2.tactics.register { id = 't', on_decide = callback } end
local function fight(id, kind, rules)
  local battle = sf2.battles.register { id = id, type = kind, zone = sf2.zones.register { id = id } }
  return sf2.fights.register { id = id, battle = battle, warriors = { hero }, rules = rules }
end
local counting = sf2.behaviors.register { id = 'c', parameters = { n = 'integer', s = { type = 'string', default = '' } }, on_tick = print }
local function perk(fields)
  fields.id, fields.display_name, fields.description, fields.behavior, fields.kind = 'p', text, text, counting, 'single'
  return sf2.perks.register(fields)
end
sf2.state.register { version = 2, fields = { wins = { type = 'integer', default = 0 }, mood = { type = 'string', required = false } } }
)lua";

Diagnostics validated_with_all(const std::string& line) {
  const std::string manifest = edited(
      good_mod().at("mod.toml"), "\"content.register\"",
      R"("content.register", "content.patch", "state.read", "state.write", "story.events", "story.progression", "ui.create",)"
      R"( "presentation.visuals", "policy.timers", "combat.change_life", "combat.modify_hit", "combat.round_outcome", "combat.actors")");
  return validated(with_file("mod.toml", manifest, with_edit(main_lua, "--edit", makings + line)));
}

void check_all(const std::string& expected, std::initializer_list<const char*> lines) {
  for (const char* line : lines) {
    INFO(line);
    CHECK(summary(validated_with_all(line)) == expected);
  }
}

}  // namespace

TEST_CASE("rules across the fields of a call, and through its handles, are kept") {
  check_all(
      "",
      {R"(perk { parameters = { n = 1 }, upgrades = { { level = 1 }, { level = 2, parameters = { s = 'a' } } }, initial_upgrade = 2 })",
       "sf2.shop.addItem { section = 'helmets', item = item('helm', 'h'), level = 2, price = sf2.price.gems(1) }",
       "sf2.items.alias { from = 'helm/old', to = item('helm', 'h') } sf2.items.tombstone { id = 'weapon/old' }",
       "sf2.raids.register { id = 'r', fights = { fight('f', 'raid') } }",
       "sf2.fx.particles { id = 'a', node = 'NTop', scenes = 'everywhere' } sf2.fx.screen { id = 'b', zoom = 1 }",
       "assert(sf2.moves.fork { id = 'Mine', source = 'HighPunch', subtype = 'A' } == 'local.test.Mine')",
       "sf2.timers.set { subsystem = 'forge', seconds = 0, complete_pending = true }"});
  check_all(
      "error lua.field",
      {"perk {}",
       "perk { parameters = { n = 1.5 } }",
       "perk { parameters = { n = 1, m = 1 } }",
       "perk { parameters = { n = 1 }, upgrades = { { level = 2 } } }",
       "perk { parameters = { n = 1 }, initial_upgrade = 1 }",
       "sf2.warriors.register { id = 'w', perks = { { perk = perk { parameters = { n = 1 } }, chance = 1 } } }",
       "local p = perk { parameters = { n = 1 } } sf2.warriors.register { id = 'w', perks = { p, { perk = p } } }",
       "sf2.warriors.register { id = 'w', attributes = { ['Some Thing'] = 1 } }",
       "sf2.shop.addItem { section = 'helmets', item = item('helm', 'h'), level = 1, price = sf2.price.gems(1) }",
       R"lua(sf2.shop.set_price { item = item('helm', 'h'), price = sf2.price.gems(1), secondary_price = sf2.price.gems(2) })lua",
       "sf2.shop.set_price { item = item('seal', 's'), price = sf2.price.gems(1) }",
       R"lua(sf2.items.set_initial_profile { item = item('helm', 'h'), level = 2, upgrade_level = 0, initial_stats = { body_defense = 1 } })lua",
       "sf2.items.alias { from = 'armor/old', to = item('helm', 'h') }",
       "item('helm', 'h') sf2.items.tombstone { id = 'helm/h' }",
       "fight('f', 'raid')",
       "sf2.raids.register { id = 'r', fights = { fight('f', 'story') } }",
       "sf2.modes.register { id = 'm', fights = { fight('f', 'story') }, starts_at = 5, ends_at = 5 }",
       "sf2.modes.register { id = 'm', fights = { fight('f', 'story') }, entry_count = 1 }",
       R"lua(local function r(id) return sf2.rules.behavior { id = id, behavior = counting, parameters = { n = 1 }, controls_outcome = true } end fight('f', 'story', { r 'a', r 'b' }))lua",
       R"lua(sf2.rules.group { id = 'g', rules = { sf2.rules.behavior { id = 'a', behavior = counting, parameters = { n = 1 } } } })lua",
       R"lua(sf2.battles.register { id = 'b', type = 'story', zone = sf2.zones.register { id = 'z' }, power_mode = 'power' })lua",
       "sf2.battles.patch { target = 'core:battles/zone_1/boss_lynx' }",
       "sf2.localization.patch { target = 'local.test:localization/title', language = 'eng', value = 'a' }",
       "sf2.behaviors.register { id = 'b', on_tick = print, state = { fields = { n = 'integer' } } }",
       "sf2.behaviors.register { id = 'b', on_tick = print, state = { migrations = { print } } }",
       "sf2.behaviors.register { id = 'b', on_tick = print, parameters = { n = { type = 'integer', default = 'a' } } }",
       "sf2.fx.particles { id = 'a', size_min = 7 }",
       "sf2.fx.particles { id = 'a', placement = 'hit' }",
       "sf2.fx.screen { id = 'a', zoom = 2 }",
       "sf2.fx.light { id = 'a' }",
       "for i = 1, 33 do sf2.fx.shadow { id = 's' .. i } end",
       "sf2.moves.patch { move = 'HighPunch', priority = { expected = 1, value = 1 } }",
       "sf2.moves.patch { move = 'HighPunch', disable = true, priority = { expected = 1, value = 2 } }",
       R"lua(sf2.forge.register_profile { id = 'f', prices = { { equipment = 'helm', rows = { { level = 2, materials = { 1 } }, { level = 1, materials = { 1 } } } } } })lua",
       "sf2.timers.set { subsystem = 'raid', seconds = 0 }"});
  check_all("error lua.duplicate",
            {"sf2.visuals.bloom {} sf2.visuals.bloom {}", "sf2.state.register { version = 1 }",
             "sf2.items.tombstone { id = 'helm/h' } item('helm', 'h')",
             "for i = 1, 2 do sf2.fights.patch { target = 'core:fights/a/b/1', rounds = i } end"});
  check_all(
      "",
      {R"lua(sf2.fights.patch { target = 'core:fights/a/b/1', rounds = 1 } sf2.fights.patch { target = 'core:fights/a/b/1', round_time = 9 })lua"});
  check_all("warning lua.stock-name", {"sf2.warriors.register { id = 'w', tactic = 'standard' }",
                                       "sf2.warriors.register { id = 'w', attributes = { WariorPower = 1 } }"});
  check_all("warning lua.field", {"sf2.warriors.register { id = 'w', voice = 'male' }"});
  check_all("error lua.timing",
            {"sf2.state.set { wins = 1 }", "on('on_tick', function() sf2.zones.register { id = 'z' } end)"});
}

TEST_CASE("on_decide is tried on made-up fights") {
  check_all(
      "",
      {R"lua(decide(function(memory, event) memory.n = (memory.n or 0) + 1 return memory.n % 2 == 0 and 'wait' or event.actions[1] end))lua",
       R"lua(decide(function(_, e) if e.opponent and e.opponent.animation and e.opponent.animation.type == 'attack' then return 'wait' end end))lua",
       R"lua(decide(function(_, e) for _, a in ipairs(e.actions) do if a.timing and a.timing.nominal_frames < 9 then return a end end end))lua"});
  check_all("error lua.callback",
            {"decide(function(_, event) return evnt.actions[1] end)", "decide(function() return 'attack' end)",
             "decide(function(m, e) m.a = m.a or e.actions[1] return m.a end)", "decide(function(m) m.n = m.n + 1 end)",
             "decide(function(_, e) if e.self.health < 0.3 then return math.flor(1) end end)"});
  check_all("error lua.callback, warning lua.callback",
            {"decide(function(_, e) return e.self.postion.x > 0 and nil end)"});
  check_all("warning lua.callback", {"decide(function(_, e) if e.opponent.health > 2 then return 'wait' end end)",
                                     "decide(function(_, e) if e.oponent then return 'wait' end end)"});
  check_all("error lua.instructions", {"decide(function() for i = 1, 300000 do end end)"});
  check_all("warning lua.instructions", {"decide(function() for i = 1, 100000 do end end)"});
}

TEST_CASE("other callbacks are faulted only for what would fail on any event") {
  check_all(
      "",
      {R"lua(on('on_tick', function(self, f, e) local s = f:snapshot() if s and s.self.health < self.params.at then f:change_health(math.min(e.damage, 1)) end end))lua",
       R"lua(on('on_tick', function(_, f) for _, a in ipairs(f:actors()) do a:remove() end local n = f.next while n do n = n.next end end))lua",
       "local view sf2.story.on('level_up', function(e) if e.level == 3 then view = e.view end sf2.ui.close(view) end)",
       "sf2.story.on('level_up', function(e) if e.kind == 'a' then later = {} end later.n = 1 end)",
       R"lua(sf2.story.on('level_up', function(e) sf2.state.set { wins = sf2.state.get('wins') + 1, mood = 'a' .. e.level } end))lua",
       R"lua(local function again() sf2.ui.act_screen { lines = { { text = text, frames = 1 } }, on_complete = function() again() end } end sf2.story.on('purchase', again))lua",
       R"lua(local flash = sf2.fx.screen { id = 'a', trigger = 'script' } on('on_block', function() sf2.fx.play(flash) end))lua"});
  check_all(
      "error lua.callback",
      {"on('on_tick', function(_, f) if f:snapshot().health > 1 then heel(f) end end)",
       "on('on_tick', function(_, f) if f.health < 1 then else string.formt('') end end)",
       R"lua(sf2.story.on('purchase', function() sf2.ui.act_screen { lines = { { text = text, frames = 1 } }, on_complete = function() pcall(print) end } end))lua"});
  check_all(
      "",
      {R"(local pool = { text, text } on('on_block', function() sf2.ui.story_dialog { button = text, lines = { { text = pool[sf2.state.get('wins')] } } } end))",
       R"(local c decide(function() return c.gap > 1 and 'wait' or nil end) sf2.behaviors.register { id = 'b', on_fight_begin = function() c = { gap = 3 } end, on_fight_end = function() c = nil end })"});
  check_all("error lua.unknown-api",
            {R"(sf2.story.on('scene_enter', function(e) if e.scene == move.id then sf2.scenes.opn('shop') end end))",
             R"(on('on_block', function(_, f, e) if e.move == move.id then f:chang_health(1) end end))"});
  check_all("warning lua.capability",
            {R"(on('on_block', function(_, f, e) if e.move == move.id then sf2.scenes.open('shop') end end))"});
  check_all("warning lua.callback",
            {R"(on('on_block', function(_, f, e) if e.move == move.id then rewrad(f) end end))"});
  check_all(
      "error lua.field",
      {R"(sf2.story.on('scene_enter', function(e) if e.scene == 'map' then sf2.state.set { wins = 'a' } end end))",
       R"(local n = 0 on('on_tick', function(_, f) n = n + 1 if n % 60 == 0 then f:change_health('a') end end))",
       R"(on('on_block', function() if sf2.state.get('wins') ~= 0 then return end sf2.ui.story_dialog { lines = { { text = text } } } end))"});
  check_all("warning lua.callback", {"on('on_tick', function() if redy then return end end)"});
  check_all("error lua.unknown-api", {"on('on_tick', function(_, f) f:change_helth(1) end)",
                                      "on('on_tick', function() sf2.state.gett('wins') end)"});
  check_all("error lua.capability", {"on('on_tick', function(_, f) f.opponent:change_health(1) end)"});
  check_all("error lua.instructions", {"on('on_tick', function() while true do end end)"});
  check_all(
      "error lua.field",
      {"on('on_tick', function(_, f) f:scale_incoming_damage(1) end)",
       "on('on_tick', function() sf2.state.set { win = 1 } end)",
       "on('on_tick', function() sf2.random.number('mood') end)",
       "local flash = sf2.fx.screen { id = 'a' } on('on_block', function() sf2.fx.play(flash) end)",
       R"lua(on('on_tick', function() sf2.ui.open { id = 'v', mount = 'hud', root = { id = 'a', kind = 'row', width = 1, height = 1, children = { { id = 'a', kind = 'text' } } } } end))lua"});
}

TEST_CASE("a projectile's move has the points of its own skeleton") {
  rig::Clip flight(4);
  for (int i = 0; i < 5; ++i) flight.add({{100, 0, 0}, {0, 0, 0}, {0, 50, 0}, {0, 0, 50}});
  const auto with_clip = [&](const std::string& clip) {
    return summary(
        validated(with_file("assets/animations/flight.bytes", flight.encode(),
                            with_edit(main_lua, "--edit",
                                      "sf2.moves.register { id = 'f', animation = 'animations/" + clip +
                                          "', locks = { { item = 'Skeleton', subtype = 'SkeletonMagic' } } }"))));
  };
  CHECK(with_clip("flight").empty());
  CHECK(with_clip("kick") == "error clip.node-count");
}

TEST_CASE("every mod of the API's conformance set gets its verdict") {
  NEEDS_SHARED();
  const std::string table = read_file(shared_path("conformance/api/expected.tsv"));
  const auto rows = lines(trim(table));
  REQUIRE(rows.size() > 40);
  for (const std::string_view row : std::span(rows).subspan(1)) {
    INFO(row);
    const Diagnostics found =
        validation::validate_paths({shared_path(fmt::format("conformance/api/{}", split(row, '\t')[0]))}, {})[0]
            .diagnostics;
    CHECK((found.has_errors()                   ? "error"
           : found.count(Severity::warning) > 0 ? "warning"
                                                : "ok") == split(row, '\t')[1]);
  }
}

}  // namespace charpipe::test
