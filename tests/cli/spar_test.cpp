#include "support/mods.hpp"

namespace charpipe::test {
namespace {

struct Sparring : WithMod {
  void add(const std::string& command) const { REQUIRE(say(command + " --into local.hero --strict").status == 0); }
  Json card(const std::string& move, const std::string& options = {}) const {
    return say(fmt::format("spar local.hero --move {} {}", move, options)).json["result"]["cards"][0];
  }
  /// What one side starts, the game's idle apart.
  std::string started(const std::string& options, const char* side = "player") const {
    Strings names;
    const Json result = say("spar local.hero " + options).json["result"];
    for (const Json& start : result["moves"].items()) {
      if (start["fighter"].text() == side && start["move"].text() != "StanceIdle")
        names.push_back(start["move"].text());
    }
    return join(names, " ");
  }

  /// What every generated attack promises, facing either way.
  void check_plays_well(const std::string& move) const {
    for (const char* facing : {"--facing right", "--facing left"}) {
      const Json own = card(move, facing);
      INFO(own.dump());
      CHECK(own["starts"].boolean());
      CHECK(own["entry_step"].number() <= 30);
      CHECK(own["startup"].number() <= 1.5 * own["nearest"]["startup"].number());
      const Json& reach = own["connects"][own["connects"].size() - 1];
      CHECK(reach[0].number(HUGE_VAL) <= own["chosen_at"][0][0].number());
      CHECK(reach[1].number() > own["chosen_at"][0][0].number());
    }
  }
};

}  // namespace

TEST_CASE("every recorded fight is played as the engine played it") {
  NEEDS_SHARED();
  const Workspace here;
  int played = 0;
  for (const std::string& name : list_names(shared_path("fights"))) {
    if (!name.ends_with(".json")) continue;
    INFO(name);
    const Json scenario = Json::parse(read_file(shared_path("fights/" + name)), name), &expected = scenario["expected"];
    const Json result = here.run({"spar", shared_path("fights/" + scenario["mod"].text()), "--mod-only", "--distance",
                                  scenario["distance"].dump(), "--facing", scenario["facing"].text(), "--ticks",
                                  scenario["ticks"].dump(), "--keys", join(scenario["keys"].texts()), "--opponent-keys",
                                  join(scenario["opponent_keys"].texts())})
                            .json["result"];
    CHECK(result["moves"].dump() == expected["moves"].dump());
    CHECK(result["hits"].dump() == expected["hits"].dump());
    double worst = 0;
    for (int tick = 0; tick <= scenario["pelvis_until"].integer(); ++tick) {
      for (const char* side : {"player", "opponent"})
        worst = std::max(worst,
                         std::abs(result["pelvis_x"][side][tick].number() - expected["pelvis_x"][side][tick].number()));
    }
    CHECK(worst < 0.025);
    ++played;
  }
  CHECK(played > 60);
  CHECK(here.run({"validate", shared_path("fights/mods/test.basics"), "--strict"}).status == 0);
}

TEST_CASE("every built-in attack plays well beside the game's moves") {
  const Sparring here;
  for (const auto& [name, keys, lead] : {std::tuple{"jab", "Punch", 0},
                                         {"cross", "Forward+Punch", 12},
                                         {"hook", "Back+Punch", 12},
                                         {"uppercut", "Up+Punch", 12},
                                         {"front_kick", "Down-Forward+Kick", 6},
                                         {"axe_kick", "Up-Back+Kick", 12},
                                         {"sweep", "Down+Kick", 9}}) {
    INFO(name);
    here.add(fmt::format("bake builtin:{} --key {} --damage 0.1", name, keys));
    here.check_plays_well(name);
    const Json card = here.card(name);
    CHECK(card["far"].number() >= 0.85 * card["nearest"]["far"].number());
    CHECK(card["lead_ticks"].integer(0) >= lead);
  }
  CHECK(here.started("--distance 500 --keys 1:Punch --ticks 120") == "jab");
  CHECK(here.started("--distance 500 --keys 1-20:Up,13:Punch") == "JumpUp uppercut");
  CHECK(here.started("--distance 500 --keys 1-20:Down,5:Punch") == "Duck LowPunch");
  CHECK(here.started("--distance 500 --keys 1-20:Forward,3:Punch,9:Punch") == "StepForward cross DoublePunch");
  CHECK(here.started("--distance 60 --keys 1:Punch") == "ShortUpwardElbowStrike");
  CHECK(here.started("--distance 500 --keys 1:Punch --weapon Katana") == "KatanaSlash");
}

TEST_CASE("a captured attack takes the game's pace unless its timing is stated") {
  const Sparring here;
  const auto startup = [&](const std::string& options) {
    here.add("retarget take.bvh --strike 2 --name boot --damage 0.1 " + options);
    return here.card("boot")["startup"].integer();
  };
  const int natural = startup("--pace natural");
  CHECK(startup("--speed 1") == natural);
  CHECK(startup("--windup 0.7") == 42);
  CHECK(startup("") < natural);
  here.check_plays_well("boot");
}

TEST_CASE("every strike of the corpus plays well with no flags") {
  NEEDS_SHARED();
  const Sparring here;
  int tried = 0;
  for (const std::string& name : list_names(shared_path("corpus/motion"))) {
    const std::string take = shared_path("corpus/motion/" + name);
    const Json strikes = here.run({"inspect", take}).json["result"]["strikes"];
    for (const Json& strike : strikes.items()) {
      INFO(name << " " << strike.dump());
      CHECK(here.run({"retarget", take, "--strike", strike["number"].dump(), "--into", "local.hero", "--name", "it",
                      "--damage", "0.1", "--strict", "--ignore", "take.frame-count"})
                .status == 0);
      here.check_plays_well("it");
      ++tried;
    }
  }
  CHECK(tried >= 19);
}

TEST_CASE("a named reaction plays on any opponent, blocking or not") {
  const Sparring here;
  REQUIRE(here.say("import hero.glb --output local.other").status == 0);
  here.add("bake builtin:uppercut --key Punch --damage 0.1 --hit-move knockdown");
  for (const char* options : {"", "--facing left", "--opponent local.other"})
    CHECK(here.started(fmt::format("--distance 170 --keys 1:Punch {}", options), "opponent") == "knockdown");
  CHECK(here.card("uppercut")["reaction"].text() == "knockdown");
}

TEST_CASE("a block blocks, an idle idles, a loop ends, and a double tap comes") {
  const Sparring here;
  here.add("bake builtin:block --key Magic");
  CHECK(here.started("--keys 1:Magic --ticks 120") == "block");
  for (int tick = 1; tick < 40; tick += 4)
    CHECK(here.say(fmt::format("spar local.hero --distance 160 --keys {}:Magic --opponent-keys 20:Punch", tick))
              .json["result"]["hits"][0]["blocked"]
              .boolean());
  here.add("bake builtin:head_hit --name sway --key Super --loop");
  CHECK(here.started("--keys 1:Super --ticks 300") == "sway");
  CHECK(here.started("--keys 1-100:Super --ticks 300").starts_with("sway sway"));
  here.add("bake builtin:cross --key Punch+Punch --damage 0.1");
  CHECK(here.started("--distance 500 --keys 1:Punch,8:Punch") == "HighPunch cross");
  here.add("bake builtin:idle");
  CHECK(here.started("--distance 500 --keys 1:Down --ticks 60") == "idle Duck idle");
}

TEST_CASE("the report, the card, the sheet and the page give the same frame data") {
  const Sparring here;
  const Json made = here.say("bake builtin:cross --into local.hero --damage 0.1").json["result"],
             card = here.card("cross");
  const Json alone = here.say("bake builtin:cross --damage 0.1 --output cross.bytes").json["result"];
  const Json sheet = here.say("preview local.hero --clip cross --output a.png").json["result"]["frame_data"][0];
  const Json loose = here.say("preview --animation cross.bytes --output a.png").json["result"]["frame_data"][0];
  for (const char* key : {"startup", "active", "recovery"}) {
    REQUIRE(card[key].integer() > 0);
    for (const Json* other : {&made, &alone, &sheet, &loose}) CHECK((*other)[key].integer() == card[key].integer());
  }
  here.say("preview local.hero --clip cross --output a.html");
  CHECK(contains(here.read("a.html"), card["frame_data"].text()));
}

TEST_CASE("spar draws an exchange, repeats its bouts, and explains wrong keys") {
  const Sparring here;
  for (const std::string name : {"a.gif", "a.png", "a.html", "a.json"}) {
    CHECK(here.say("spar local.hero --keys 1:Kick --output " + name).has("preview.stand-in"));
    CHECK(here.read(name).size() > 1000);
  }
  const Json bouts = here.say("spar local.hero --bouts 4 --seed 3").json["result"];
  CHECK(bouts["wins"]["player"].integer() + bouts["wins"]["opponent"].integer() + bouts["draws"].integer() == 4);
  CHECK(here.say("spar local.hero --bouts 4 --seed 3 --jobs 1").json["result"].dump() == bouts.dump());
  CHECK(here.say("spar local.hero --keys 1:Pnuch").diagnostic("usage")["hint"].text() == "did you mean 'Punch'?");
  for (const char* wrong : {"--keys 9-3:Up", "--keys Punch", "--output a.gif", "--bouts 2 --keys 1:Up"})
    CHECK(here.say(fmt::format("spar local.hero {}", wrong)).status == 2);
  CHECK(here.say("spar local.hero --keys 50:Up --ticks 20").has("spar.key-late"));
  CHECK(here.say("spar local.hero --keys 1:Punch --weapon Katanna").diagnostic("spar.unjudged")["hint"].text() ==
        "did you mean 'Katana'?");
}

}  // namespace charpipe::test
