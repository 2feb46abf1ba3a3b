#include "charpipe/inspect/sources.hpp"
#include "charpipe/motion/strikes.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/tracking/video.hpp"
#include "inspect.hpp"
#include "move_options.hpp"

namespace charpipe::cli {

void list_people(const Json& people, int followed, Report& report) {
  for (int i = 0; i < people.size() && people.size() > 1; ++i)
    report.say("  Person {}{}: {}", i + 1, i + 1 == followed ? " (followed)" : "",
               tracking::describe_person(people[i]));
}

void inspect_take(const std::string& path, const Arguments& arguments, Report& report) {
  const inspect::TakeFacts facts =
      inspect::inspect_take(move_settings_of(arguments, path), load_options(arguments), report.diagnostics);
  const motion::Take& take = facts.take;
  report.say("{} take{}: {:.2f} to {:.2f} s at {:g} fps", facts.format,
             take.action == "take" ? "" : " '" + take.action + "'", take.start_seconds, take.end_seconds,
             take.source_rate);
  for (const std::string& part : take.mapping.keys()) {
    const Json& used = take.mapping[part];
    report.say("  {:<20}{}", part, used.is_array() ? join(used.texts()) : used.text());
  }
  list_people(facts.people, facts.person, report);
  Json strikes = Json::array();
  facts.strikes.empty() ? report.say("No strikes were found; retarget --hit names one by its time.")
                        : report.say("Strike   Time   Limb        Kind          Speed    Height  Confidence");
  if (facts.strikes.empty() && facts.format == "video")
    report.say("If the video is in slow motion, say how much with --slow-motion.");
  for (const motion::Strike& strike : facts.strikes) {
    const double speed = length(strike.velocity) * rig::metres_per_unit, height = strike.height * rig::metres_per_unit;
    strikes.push(Json::object({{"number", strikes.size() + 1},
                               {"time", rounded(strike.seconds, 3)},
                               {"limb", to_string(strike.limb)},
                               {"kind", to_string(strike.technique)},
                               {"speed", rounded(speed, 2)},
                               {"height", rounded(height, 2)},
                               {"confidence", rounded(strike.confidence, 2)}}));
    report.say("{:>6} {:6.2f} s {:<12}{:<11}{:4.1f} m/s {:7.2f} m  {:.2f}{}", strikes.size(), strike.seconds,
               replace_all(to_string(strike.limb), "_", " "), to_string(strike.technique), speed, height,
               strike.confidence, strike.doubt.empty() ? "" : fmt::format(": {}", strike.doubt));
  }
  report.result = Json::object({{"kind", "take"},
                                {"format", facts.format},
                                {"action", take.action},
                                {"fps", rounded(take.source_rate, 4)},
                                {"start", rounded(take.start_seconds, 4)},
                                {"seconds", rounded(take.end_seconds, 4)},
                                {"calibration_frame", take.dropped_calibration_frame},
                                {"mapping", take.mapping},
                                {"strikes", strikes}});
  if (facts.people.is_array()) report.result.set("people", facts.people);
}

}  // namespace charpipe::cli
