#include "charpipe/skin/plain_body.hpp"

namespace charpipe::skin {

bool add_plain_body(rig::Model& model) {
  struct Part {
    std::string_view edge;  ///< With a final '_' it stands for both sides.
    double radius, margin1 = 0, margin2 = 0;
  };
  constexpr Part parts[] = {{"EHead", 13.5, 0.05, 0.5},
                            {"ENeck", 7.5},
                            {"EChest", 17, 0.35},
                            {"EStomach", 15},
                            {"EPelvisM", 14},
                            {"EGroin", 13.5},
                            {"EClavicle_", 9.5},
                            {"EArm_", 8},
                            {"EArm_", 9.5, 0.5},
                            {"EForearm_", 5.5},
                            {"EForearm_", 7.5, 0.55},
                            {"EHand_", 5.5},
                            {"EFingers_", 5},
                            {"EThigh_", 10.5},
                            {"EThigh_", 13, 0.4},
                            {"ECalf_", 6.5},
                            {"ECalf_", 9.5, 0.5},
                            {"EInstep_", 4.5, 0.15},
                            {"EFoot_", 3},
                            {"EToe_", 2.5},
                            {"EHeel_2", 4, 0.15},
                            {"EHeep_1", 4, 0.15}};
  const bool drawn = std::any_of(model.documents.begin(), model.documents.end(), [&](const rig::Document& document) {
    const auto on_a_leg = [&](const rig::Capsule& capsule) {
      return model.edges[capsule.edge].name.starts_with("EThigh");
    };
    return (!document.triangles.empty() && (&document == model.documents.data() || document.proportions)) ||
           std::any_of(document.capsules.begin(), document.capsules.end(), on_a_leg);
  });
  if (drawn) return false;
  std::vector<rig::Capsule>& capsules = model.begin_document("the plain body").capsules;
  for (const Part& part : parts) {
    for (const char* suffix : {"", "1", "2"}) {
      const int edge = model.find_edge(std::string(part.edge) + suffix);
      if (edge >= 0) capsules.push_back({"", edge, part.radius, part.radius, part.margin1, part.margin2});
    }
  }
  // A rig with names of its own is drawn as sticks.
  for (int edge = 0, count = capsules.empty() ? model.end_edge(0) : 0; edge < count; ++edge) {
    if (!model.edges[edge].is_muscle) capsules.push_back({"", edge, std::max(1.5, model.edges[edge].radius)});
  }
  return true;
}

}  // namespace charpipe::skin
