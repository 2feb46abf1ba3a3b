#include "charpipe/rig/weapons.hpp"
#include "charpipe/validation/entrants.hpp"
#include "checks.hpp"

namespace charpipe::validation {
namespace {

/// Which files make a fighter, in the game's order.
struct Outfit {
  const loader::Asset* body = nullptr;
  std::vector<const loader::Asset*> equipment, skins;
  bool wears_unknown_equipment = false;
  auto files() const { return std::tuple(body, equipment, skins); }
};

const loader::Asset* own_model(const loader::Contents& contents, const Json& handle) {
  const loader::Asset* asset = contents.find_asset(handle);
  return asset != nullptr && asset->kind == "model" ? asset : nullptr;
}

/// The model of a ranged or magic item goes on its projectile.
bool is_worn(const loader::Registration& item) {
  return is_one_of(item.function, "items.register_weapon items.register_armor items.register_helm");
}

/// The four points of each of a projectile's skeletons, for its model to hang on.
constexpr const char* projectile_points = R"(<Scene><Nodes>
<Ranged-Node1_1 Type="Node" X="100" Y="0" Z="0"/><Ranged-Node2_1 Type="Node" X="0" Y="0" Z="0"/>
<Ranged-Node3_1 Type="Node" X="0" Y="50" Z="0"/><Ranged-Node4_1 Type="Node" X="0" Y="0" Z="50"/>
<Magic-Node1_1 Type="Node" X="100" Y="0" Z="0"/><Magic-Node2_1 Type="Node" X="0" Y="0" Z="0"/>
<Magic-Node3_1 Type="Node" X="0" Y="50" Z="0"/><Magic-Node4_1 Type="Node" X="0" Y="0" Z="50"/>
</Nodes><Edges/><Figures/></Scene>)";

Outfit outfit_of(const loader::Contents& contents, const Json& warrior) {
  Outfit outfit{own_model(contents, warrior["body_model"])};
  bool has_weapon = false;
  for (const Json& handle : warrior["items"].items()) {
    const loader::Registration* item = contents.find(loader::handle_id(handle));
    const loader::Asset* model = item == nullptr ? nullptr : own_model(contents, item->fields["model"]);
    const bool is_fists = loader::handle_id(handle) == "core:items/weapon/fists";
    if (item != nullptr && !is_worn(*item)) continue;
    if (model != nullptr) outfit.equipment.push_back(model);
    has_weapon = has_weapon || is_fists || (model != nullptr && contains(item->id, ":items/weapon/"));
    outfit.wears_unknown_equipment = outfit.wears_unknown_equipment || (model == nullptr && !is_fists);
  }
  const bool unarmed_template =
      !warrior.has("template") || loader::handle_id(warrior["template"]) == "core:warrior-templates/man_kungfu";
  outfit.wears_unknown_equipment = outfit.wears_unknown_equipment || (!has_weapon && !unarmed_template);
  for (const Json& handle : warrior["skin_models"].items()) {
    if (const loader::Asset* skin = own_model(contents, handle)) outfit.skins.push_back(skin);
  }
  return outfit;
}

/// When the Lua fails before it registers a warrior, the usual file names still say what the fighter is.
Outfit usual_outfit(const loader::Contents& contents) {
  Outfit outfit{own_model(contents, "models/body")};
  for (const auto& [id, asset] : contents.assets) {
    if (asset.kind == "model" && id.starts_with("models/skin")) outfit.skins.push_back(&asset);
  }
  std::stable_sort(outfit.skins.begin(), outfit.skins.end(),
                   [](const loader::Asset* a, const loader::Asset* b) { return a->path.size() < b->path.size(); });
  return outfit;
}

void add_document(const loader::Contents& contents, const loader::Asset& asset, rig::Strictness strictness,
                  rig::Rig& rig, Allowance& allowance, Diagnostics& diagnostics) {
  // What a model costs even when it is tiny: a copy of the skeleton.
  constexpr std::size_t overhead = mebibyte / 8;
  std::size_t unpacked_size = rig::largest_model_bytes;
  const std::string file = contents.tree.label(asset.path);
  const bool is_body = rig.model.documents.empty();
  const bool read = attempt(diagnostics, [&] {
    std::string bytes = contents.tree.read(asset.path, rig::largest_model_bytes);
    if (is_body) rig.sha256 = sha256(bytes);
    std::string xml = rig::unpack_model(std::move(bytes), file);
    unpacked_size = xml.size();
    if (is_body) rig.unpacked_sha256 = sha256(xml);
    if (xml.starts_with(byte_order_mark))
      diagnostics.error("text.byte-order-mark"_code, {file, 1},
                        "the game does not strip a byte order mark from a model");
    rig::read_document(rig.model, std::move(xml), file, strictness, diagnostics);
  });
  if (!read) rig.model.begin_document(file);
  allowance.spend(overhead + unpacked_size);
}

rig::Rig compose(const loader::Contents& contents, const Outfit& outfit, const Game& game, Allowance& allowance,
                 Diagnostics& diagnostics) {
  rig::Rig rig;
  if (outfit.body != nullptr)
    add_document(contents, *outfit.body, rig::Strictness::authored, rig, allowance, diagnostics);
  // With the body unreadable, every skin node would be blamed for it; the game's skeleton stands in.
  if (rig.model.nodes.empty()) rig = game.skeleton;
  for (const loader::Asset* item : outfit.equipment)
    add_document(contents, *item, rig::Strictness::equipment, rig, allowance, diagnostics);
  const int first_skin = size_of(rig.model.documents);
  for (const loader::Asset* skin : outfit.skins)
    add_document(contents, *skin, rig::Strictness::authored, rig, allowance, diagnostics);
  check_budget(rig.model, first_skin, game.equipment, diagnostics);
  return rig;
}

/// The game's moves name their edges, and skip one that the fighter lacks without a word.
void check_weapon_edges(const loader::Contents& contents, const loader::Asset& asset, const rig::Model& model,
                        Diagnostics& diagnostics) {
  for (const loader::Registration* item : contents.all("item")) {
    const auto stock = rig::stock_weapon_edges().find(subtype_of(*item));
    if (stock == rig::stock_weapon_edges().end() || stock->second.empty() || !contains(item->id, ":items/weapon/") ||
        own_model(contents, item->fields["model"]) != &asset)
      continue;
    if (std::ranges::any_of(stock->second, [&](const std::string& edge) { return model.find_edge(edge) >= 0; }))
      continue;
    const rig::Weapon* family = rig::find_weapon_family(stock->first);
    diagnostics.warning(
        "move.edge-unknown"_code, {contents.tree.label(asset.path)},
        fmt::format("this weapon has none of the edges that the game's {} moves hit with", stock->first),
        family != nullptr ? "add " + join(family->edge_names(rig::left), " and ")
                          : "add some of " + join_some(stock->second));
  }
}

}  // namespace

void check_budget(const rig::Model& model, int first_skin, const rig::Equipment& equipment, Diagnostics& diagnostics) {
  rig::check_model_limits(model, diagnostics);
  if (first_skin >= size_of(model.documents) || size_of(model.nodes) > rig::most_nodes) return;
  const int first_node = model.documents[first_skin].first_node;
  const int own = model.body_node_count() + size_of(model.nodes) - first_node;
  const bool typical_overflows = own + equipment.typical_nodes > rig::most_nodes;
  const int worn = typical_overflows ? equipment.typical_nodes : equipment.heaviest_nodes;
  const Place place{model.documents.back().file, 0, "/Scene"};
  if (own + worn > rig::most_nodes) {
    diagnostics.report(
        typical_overflows ? Severity::warning : Severity::note,
        typical_overflows ? "budget.typical"_code : "budget.heaviest"_code, place,
        fmt::format("body and skins have {} nodes; with {} equipment ({} nodes, {}) that passes the limit of {}, and "
                    "the look fails to load",
                    own, typical_overflows ? "typical" : "the heaviest", worn,
                    equipment.measured ? "measured from the game" : "from the stock models", rig::most_nodes),
        fmt::format("keep the skins to {} nodes in all (--max-vertices)",
                    rig::most_nodes - worn - model.body_node_count()));
  }
  Strings clashes;
  for (int node = first_node; equipment.measured && node < size_of(model.nodes); ++node) {
    if (equipment.node_names.contains(model.nodes[node].name)) clashes.push_back(model.nodes[node].name);
  }
  if (!clashes.empty())
    diagnostics.warning("budget.name-clash"_code, place,
                        "the game's equipment also uses these node names: " + join_some(clashes));
}

std::vector<Fighter> compose_fighters(const loader::Contents& contents, const Game& game, Diagnostics& diagnostics) {
  std::vector<std::pair<std::string, Outfit>> outfits;
  for (const loader::Registration* warrior : contents.all("warrior"))
    outfits.emplace_back(warrior->id, outfit_of(contents, warrior->fields));
  const Outfit usual = usual_outfit(contents);
  const bool script_fell_short = diagnostics.has_errors() || !contents.is_whole;
  if (outfits.empty() && script_fell_short && (usual.body != nullptr || !usual.skins.empty()))
    outfits.emplace_back("", usual);

  // In a mod of gear, anyone who holds a weapon stands for its owner.
  for (const loader::Registration* item :
       outfits.empty() ? contents.all("item") : std::vector<const loader::Registration*>()) {
    if (const loader::Asset* model = is_worn(*item) ? own_model(contents, item->fields["model"]) : nullptr)
      outfits.emplace_back(item->id, Outfit{nullptr, {model}});
  }

  std::vector<Fighter> fighters;
  std::map<decltype(usual.files()), std::shared_ptr<const rig::Rig>> composed;
  Allowance allowance(contents.tree, "models, unpacked and counted for each outfit,");
  std::set<const loader::Asset*> used;
  for (const auto& [id, outfit] : outfits) {
    std::shared_ptr<const rig::Rig>& rig = composed[outfit.files()];
    if (!rig) rig = std::make_shared<rig::Rig>(compose(contents, outfit, game, allowance, diagnostics));
    fighters.push_back({id, rig, outfit.wears_unknown_equipment});
    for (const loader::Asset* item : outfit.equipment) check_weapon_edges(contents, *item, rig->model, diagnostics);
    used.insert(outfit.body);
    used.insert(outfit.equipment.begin(), outfit.equipment.end());
    used.insert(outfit.skins.begin(), outfit.skins.end());
  }
  for (const auto& entry : contents.assets) {
    if (entry.second.kind != "model" || used.contains(&entry.second)) continue;
    rig::Rig worn = game.skeleton;
    rig::read_document(worn.model, projectile_points, "", rig::Strictness::equipment, diagnostics);
    add_document(contents, entry.second, rig::Strictness::equipment, worn, allowance, diagnostics);
    check_weapon_edges(contents, entry.second, worn.model, diagnostics);
  }
  return fighters;
}

}  // namespace charpipe::validation
