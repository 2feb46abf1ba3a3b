// The parts of an imported mod that are for people: the report, the picture, the README and the credits.
#pragma once

#include "charpipe/fit/complete.hpp"
#include "charpipe/project/recipe.hpp"
#include "charpipe/render/sheet.hpp"

namespace charpipe::project {

struct Imported {
  const Recipe& recipe;
  const source::Scene& scene;
  const fit::Character& character;
  const fit::Reduction& reduction;
  const fit::Completion& completion;
  Strings doubts;  ///< What was warned of while it was made.
};

Json import_report(const Imported& imported, const std::string& source_digest, const std::string& rig_digest);
/// The first cells of the picture, which do not need the reduced mesh.
std::vector<render::Cell> source_cells(const fit::Character& character, bool with_joints);
std::string import_picture(std::vector<render::Cell> cells, const rig::Model& fighter, const std::string& title);
/// For the game's result page: the source, then the fighter in each pose.
std::string import_strip(render::Cell source, const rig::Model& fighter, const std::vector<rig::Pose>& poses);
/// `report` is import.json, and `moves` each move's retarget.json.
Json with_clips(Json report, const Json& moves);
/// `gear` is that of FighterFacts.
Json with_gear(const Json& report, const Json& gear);
std::string import_readme(const Recipe& recipe, const Json& report, const Json& moves);
std::string import_credits(const Recipe& recipe, const Json& report, const Json& moves);

}  // namespace charpipe::project
