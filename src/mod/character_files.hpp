// The parts of an imported mod that are for people: the report, the picture, the README and the credits.
#pragma once

#include "charpipe/mod/recipe.hpp"

namespace charpipe::mod {

struct Imported {
  const Recipe& recipe;
  const source::Scene& scene;
  const fit::Character& character;
  const fit::Reduction& reduction;
};

Json import_report(const Imported& imported, const std::string& source_digest, const std::string& rig_digest);
std::string import_picture(const Imported& imported, const rig::Model& fighter);
std::string import_readme(const Imported& imported);
std::string import_credits(const Imported& imported);

}  // namespace charpipe::mod
