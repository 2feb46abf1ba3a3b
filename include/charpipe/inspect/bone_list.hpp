// A model's skeleton, for someone who gives its bones their roles by hand.
#pragma once

#include "charpipe/anatomy/roles.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::inspect {

struct BoneList {
  struct Row {
    int depth = 0;
    std::string name;  ///< As a mapping must give it.
  };
  std::vector<Row> rows;  ///< The bones that deform, depth first, with siblings in order of name.
  anatomy::Mapping suggested;
};

BoneList list_bones(const std::string& model, const std::string& armature_name, source::LoadOptions load);

}  // namespace charpipe::inspect
