#include "charpipe/inspect/game_files.hpp"
#include "charpipe/rig/model_xml.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::inspect {
namespace {

DocumentFacts facts_of(const rig::Model& model, int index) {
  const rig::Document& document = model.documents[index];
  DocumentFacts facts{.file = document.file,
                      .nodes = model.end_node(index) - document.first_node,
                      .edges = model.end_edge(index) - document.first_edge,
                      .triangles = size_of(document.triangles),
                      .capsules = size_of(document.capsules),
                      .springs = document.rest ? size_of(document.rest->springs) : 0,
                      .has_proportions = document.proportions.has_value(),
                      .has_rest_pose = document.rest.has_value()};
  for (int node = document.first_node; node < model.end_node(index); ++node)
    ++facts.nodes_by_kind[static_cast<int>(model.nodes[node].kind)];
  return facts;
}

}  // namespace

ModelFacts inspect_model(const std::string& path, const std::string& rig, Diagnostics& diagnostics) {
  // A body stands alone. Anything else needs one under it, and is a skin if it keeps the strict rules, else equipment.
  const std::string xml = rig::read_model_file(path, diagnostics);
  const rig::Model body = rig::load_rig(rig, diagnostics).model;
  rig::Model model;
  Diagnostics faults;
  rig::read_document(model, xml, path, rig::Strictness::authored, faults);
  const bool is_body = !faults.has_errors() || model.find_node("NPivot") >= 0;
  bool is_equipment = false;
  if (!is_body) {
    rig::read_document(model = body, xml, path, rig::Strictness::authored, faults = {});
    is_equipment = faults.has_errors() && !contains(xml, "SkinnedNode");
  }
  if (is_equipment) rig::read_document(model = body, xml, path, rig::Strictness::equipment, faults = {});
  diagnostics.absorb(faults);
  return {facts_of(model, size_of(model.documents) - 1), is_body, is_body && rig::has_standard_points(model)};
}

ClipFacts inspect_clip(const std::string& path, std::optional<int> mid_frames) {
  const rig::Clip clip = rig::read_clip_file(path);
  ClipFacts facts{clip.sample_count(), clip.node_count(), mid_frames.value_or(rig::read_sidecar(path).mid_frames)};
  facts.seconds = facts.samples * (facts.mid_frames + 1.0) / rig::ticks_per_second;
  facts.has_sidecar = path_exists(rig::sidecar_path(path));
  if (facts.nodes == rig::point::count)
    facts.travel = clip.at(facts.samples - 1, rig::point::pivot).x - clip.at(0, rig::point::pivot).x;
  return facts;
}

ArchiveFacts inspect_archive(const std::string& path) {
  const FileSet members = rig::read_archive(read_file(path), path);
  ArchiveFacts facts{size_of(members), {}, rig::measure_equipment(members)};
  for (const auto& member : members) {
    if (member.first.starts_with("models/")) facts.models.push_back(file_stem(member.first));
  }
  facts.nodes_left_for_skins = rig::most_nodes - rig::point::count - facts.equipment.heaviest_nodes;
  return facts;
}

ModFacts inspect_mod(const std::string& path) {
  Diagnostics found;
  const validation::CheckedMod mod = validation::validate_mod(modfile::open_tree(path, found), {}, found);
  ModFacts facts{.manifest = mod.contents.manifest,
                 .errors = found.count(Severity::error),
                 .warnings = found.count(Severity::warning)};
  for (const validation::Fighter& fighter : mod.fighters) {
    const rig::Model& model = fighter.rig->model;
    facts.fighters.push_back({fighter.id, size_of(model.nodes)});
    for (int i = 0; i < size_of(model.documents); ++i) facts.fighters.back().documents.push_back(facts_of(model, i));
  }
  for (const loader::RegisteredMove& move : mod.moves()) {
    const rig::Clip* clip = mod.clip_of(move);
    facts.moves.push_back({move.fields["id"].text(), move.fields["type"].text(), move.keys,
                           loader::handle_id(move.fields["animation"]), clip == nullptr ? 0 : clip->sample_count()});
  }
  for (const auto& [id, asset] : mod.contents.assets) facts.asset_kinds[id] = asset.kind;
  return facts;
}

}  // namespace charpipe::inspect
