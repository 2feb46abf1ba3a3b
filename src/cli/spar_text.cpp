#include "spar_text.hpp"

#include "charpipe/fight/cards.hpp"

namespace charpipe::cli {
namespace {

std::string ranges_text(const Json& ranges) {
  Strings parts;
  for (const Json& range : ranges.items()) {
    parts.push_back(range[1].is_null() ? fmt::format("{} or more", range[0].integer())
                                       : fmt::format("{} to {}", range[0].integer(), range[1].integer()));
  }
  return join(parts);
}

std::string aftermath_text(const Json& advantage, const Json& reaction) {
  if (reaction.is_null()) return "no reaction";
  return advantage.is_null() ? reaction.text()
                             : fmt::format("{}, advantage {:+}", reaction.text(), advantage.integer());
}

std::string start_text(const Json& card) {
  if (!card["played"].boolean()) return "could not be played";
  if (!card["starts"].boolean()) return "no way to start it was found; charpipe validate may say why";
  if (card["presses"].size() == 0) return card["role"].text() == "reaction" ? "when hit" : "by itself";
  std::string text = "--keys " + join(card["presses"].texts(), ",");
  if (card["chosen_at"].size() > 0 && card["chosen_at"][0] != Json::array({0, {}}))
    text += fmt::format(", at {} units", ranges_text(card["chosen_at"]));
  if (const int lead = card["lead_ticks"].integer(); lead >= 0) {
    text += lead == 0                        ? "; both keys must go down on one tick"
            : lead >= fight::most_lead_ticks ? "; the direction may come at any time before"
                                             : fmt::format("; the direction may come {} early", counted(lead, "tick"));
  }
  return text;
}

std::string frames_text(const Json& card) {
  if (card.has("frame_data")) return card["frame_data"].text();
  const int free_at = card["free_at"].integer();
  return fmt::format("{} ticks, {}", card["ticks"].integer(),
                     free_at == 0 ? "never busy" : fmt::format("busy for {}", free_at));
}

void describe_card(const Json& card, Report& report) {
  const std::string& keys = card["keys"].text();
  report.say("{}  ({}{}{})", card["move"].text(), card["role"].text(), keys.empty() ? "" : " on " + keys,
             card["needs"].size() == 0 ? "" : ", with " + join(card["needs"].texts()));
  report.say("  starts      {}", start_text(card));
  if (!card["played"].boolean()) return;
  const double travel = std::round(card["travel"].number()) + 0.0;
  report.say("  frames      {}; travels {:.0f} {}", frames_text(card), travel,
             std::abs(travel) == 1 ? "unit" : "units");
  if (card.has("startup"))
    report.say("  connects    {}", card.has("near") ? ranges_text(card["connects"]) + " units" : "nowhere");
  if (card.has("near")) {
    report.say("  on hit      {}; damage {} (at {} units)", aftermath_text(card["advantage_on_hit"], card["reaction"]),
               card["damage"].number(), card["measured_at"].integer());
    report.say("  on block    {}", card["blocked"].boolean()
                                       ? aftermath_text(card["advantage_on_block"], card["reaction_on_block"])
                                       : "an idle opponent does not block it");
  }
  if (const Json& nearest = card["nearest"]; !nearest.is_null()) {
    report.say("  the game's  {} on {}: {}{}", nearest["move"].text(), nearest["keys"].text(), frames_text(nearest),
               nearest.has("far")
                   ? fmt::format("; connects {} to {}", nearest["near"].integer(), nearest["far"].integer())
                   : "");
  }
}

}  // namespace

void describe_exchange(Report& report) {
  const Json& result = report.result;
  std::multimap<int, std::string> events;
  for (const Json& start : result["moves"].items())
    events.emplace(start["tick"].integer(),
                   fmt::format("{:<10}starts {}", start["fighter"].text(), start["move"].text()));
  for (const Json& blow : result["blows"].items()) {
    events.emplace(blow["tick"].integer(),
                   fmt::format("{:<10}{} {}, for {} damage", blow["fighter"].text(), blow["move"].text(),
                               blow["blocked"].boolean() ? "is blocked" : "HITS", blow["damage"].number()));
  }
  const auto gap_at = [&](int tick) {
    return std::abs(result["pelvis_x"]["opponent"][tick].number() - result["pelvis_x"]["player"][tick].number());
  };
  report.say(" tick  apart");
  for (const auto& [tick, text] : events) report.say("{:5}  {:5.0f}  {}", tick, gap_at(tick), text);
  const int ticks = result["ticks"].integer();
  report.say("After {}, the player has taken {} and the opponent {} of a health bar; they are {:.0f} units apart",
             counted(ticks, "tick"), result["damage_taken"]["player"].number(),
             result["damage_taken"]["opponent"].number(), gap_at(ticks - 1));
}

void describe_cards(Report& report) {
  for (const Json& card : report.result["cards"].items()) {
    describe_card(card, report);
    report.say("");
  }
  report.say("{}", report.result["cards"].size() == 0
                       ? "The fighter has no moves of its own; --keys plays the game's"
                       : "Times are ticks, 60 to the second. Distances are from pelvis to pelvis at the start.");
}

void describe_bouts(Report& report) {
  const Json& result = report.result;
  report.say("Of {}, the player won {} and the opponent {}; {} drawn", counted(result["bouts"].integer(), "bout"),
             result["wins"]["player"].integer(), result["wins"]["opponent"].integer(), result["draws"].integer());
  for (const std::string& side : result["attacks"].keys()) {
    report.say("");
    report.say("{:<36}{:>8}{:>8}{:>8}{:>8}", fmt::format("The {}'s attacks", side), "started", "landed", "blocked",
               "damage");
    for (const Json& row : result["attacks"][side].items()) {
      report.say("  {:<34}{:8}{:8}{:8}{:8.2f}", row["move"].text() + (row["is_the_games"].boolean() ? " (game's)" : ""),
                 row["started"].integer(), row["landed"].integer(), row["blocked"].integer(), row["damage"].number());
    }
  }
  report.say("");
  if (result["loops"]["player"].size() + result["loops"]["opponent"].size() == 0)
    report.say("Neither has a loop that the victim cannot leave.");
  report.say("Both sides follow {}.", replace_all(result["policy"].text(), " one ", " policy "));
}

}  // namespace charpipe::cli
