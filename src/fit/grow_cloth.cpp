// Chains of bones around a drape, one to each eighth of a turn, and the weights that hang it on them.
#include "charpipe/source/subdivide.hpp"
#include "drapes.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

namespace segment = rig::segment;

constexpr int sectors = 8, most_links = 3;
constexpr double usual_link = 28, shortest_chain = 9;

struct Chain {
  double drop = 0;
  std::vector<int> nodes;  ///< Of its links.

  double link() const { return drop / size_of(nodes); }
};

class Grower {
 public:
  Grower(source::Scene& scene, const Character& character, const Drape& drape, std::vector<Affine>& node_to_native)
      : scene_(scene),
        character_(character),
        drape_(drape),
        node_to_native_(node_to_native),
        holder_(character.armature.bones[character.roles[drape.role]].node) {}

  Strings grow() {
    for (const int mesh : drape_.meshes) points_.push_back(subdivided(scene_.meshes[mesh]));
    Strings names;
    is_on_the_legs = drape_.kind == "skirt" && is_long_and_closed();
    for (int i = 0; i < size_of(points_) && is_on_the_legs; ++i) hang(scene_.meshes[drape_.meshes[i]], points_[i]);
    if (is_on_the_legs) return names;
    for (int sector = 0; sector < sectors; ++sector) {
      if (add_chain(sector, fmt::format("grown_{}_{}", drape_.kind, names.size() + 1)))
        names.push_back(scene_.nodes[chains_[sector].nodes[0]].name);
    }
    for (int i = 0; i < size_of(points_) && !names.empty(); ++i) hang(scene_.meshes[drape_.meshes[i]], points_[i]);
    return names;
  }

  /// Springs do not collide, so a skirt that hung free past the knees would stand beside the legs like another pair.
  bool is_on_the_legs = false;

 private:
  struct Point {
    Vec3 position;
    bool is_cloth;  ///< A sleeve is part of a dress, and a hand of a scan, but neither hangs from the hips.
  };

  int segment_of(int node) const {
    const int bone = node < size_of(character_.armature.bone_of_node) ? character_.armature.bone_of_node[node] : -1;
    return bone < 0 ? -1 : character_.bone_segments[bone];
  }
  Vec3 joint_of_role(int index) const { return character_.armature.bones[character_.all_roles[index]].position; }
  /// A coat that is open in front only trails, as a cape does.
  bool is_long_and_closed() const {
    constexpr double lowest_free_hem_share_of_knee_height = 0.9;
    const Vec3 knee = joint_of_role(anatomy::role::shin[0]);
    const auto is_before_the_shins = [&](const Point& point) {
      return point.is_cloth && point.position.y < lowest_free_hem_share_of_knee_height * knee.y &&
             point.position.x > knee.x && std::abs(point.position.z) < std::abs(knee.z);
    };
    return std::any_of(points_.begin(), points_.end(), [&](const std::vector<Point>& of_mesh) {
      return std::any_of(of_mesh.begin(), of_mesh.end(), is_before_the_shins);
    });
  }

  /// By node. The cloth passes evenly from one leg to the other, and so spans a stride as a web.
  anatomy::Shares leg_shares(Vec3 position) const {
    namespace role = anatomy::role;
    anatomy::Shares shares;
    for (const int s : rig::sides) {
      const Vec3 hip = joint_of_role(role::thigh[s]), knee = joint_of_role(role::shin[s]);
      const double thigh = hip.y - knee.y, half_width = std::max(std::abs(hip.z), std::abs(knee.z));
      const double share = smoothstep(-half_width, half_width, position.z * std::copysign(1.0, hip.z)) *
                           smoothstep(-0.1 * thigh, 0.35 * thigh, hip.y - position.y);
      const double below =
          character_.roles[role::shin[s]] < 0 ? 0 : smoothstep(-0.25 * thigh, 0.25 * thigh, knee.y - position.y);
      anatomy::add_share(shares, character_.armature.bones[character_.roles[role::thigh[s]]].node, share * (1 - below));
      if (below > 0)
        anatomy::add_share(shares, character_.armature.bones[character_.roles[role::shin[s]]].node, share * below);
    }
    return shares;
  }

  double depth_of(Vec3 position) const { return drape_.root.y - position.y; }
  /// In sectors, from straight behind.
  double bearing_of(Vec3 position) const {
    const Vec3 out = position - drape_.root;
    return std::fmod(std::atan2(out.z, -out.x) * sectors / (2 * pi) + sectors, sectors);
  }

  std::vector<Point> subdivided(source::Mesh& mesh) const {
    constexpr double sleeve_weight_on_arms = 0.5;
    constexpr double longest_edge = 12;
    std::vector<Point> points;
    for (const Vec3 position : source::posed_positions(mesh, node_to_native_)) {
      double on_arms = 0, total = epsilon;
      for (const source::Weight& weight : mesh.weights_of(size_of(points))) {
        on_arms += segment::is_arm(segment_of(mesh.joints[weight.joint].node)) ? weight.value : 0;
        total += weight.value;
      }
      points.push_back(
          {position, (drape_.kind != "skirt" || on_arms / total < sleeve_weight_on_arms) && drape_.holds(position)});
    }
    const auto excess = [&](int a, int b) {
      const double span = distance(points[a].position, points[b].position);
      const bool hangs = points[a].is_cloth && points[b].is_cloth &&
                         std::max(depth_of(points[a].position), depth_of(points[b].position)) > 0;
      return hangs && span > longest_edge ? span : 0;
    };
    source::subdivide(mesh, excess, [&](int a, int b) {
      points.push_back({midpoint(points[a].position, points[b].position), true});
    });
    return points;
  }

  bool add_chain(int sector, const std::string& name) {
    std::vector<Vec3> own;
    Chain& chain = chains_[sector];
    for (const std::vector<Point>& of_mesh : points_) {
      for (const Point& point : of_mesh) {
        if (!point.is_cloth || std::abs(std::remainder(bearing_of(point.position) - sector, sectors)) > 0.5) continue;
        chain.drop = std::max(chain.drop, depth_of(own.emplace_back(point.position)));
      }
    }
    // Hair that ends above the jaw is a cap.
    constexpr double least_hair_share_of_head = 0.45;
    const double least =
        drape_.kind == "hair" ? least_hair_share_of_head * character_.binding.proportions.lengths[segment::head] : 0;
    if (chain.drop < std::max(shortest_chain, least)) return false;
    const int links = std::clamp(static_cast<int>(std::lround(chain.drop / usual_link)), 1, most_links);
    int parent = holder_;
    for (int joint = 0; joint <= links; ++joint) {
      const double depth = chain.drop * joint / links;
      Vec3 sum;
      double total = 0;
      for (const Vec3 position : own) {
        const double weight = 1 / square(4 + square(depth_of(position) - depth));
        sum += position * weight;
        total += weight;
      }
      const Vec3 offset = inverse(node_to_native_[parent]) * Vec3{sum.x / total, drape_.root.y - depth, sum.z / total};
      scene_.nodes.push_back({fmt::format("{}_{}", name, joint < links ? std::to_string(joint + 1) : "tip"),
                              parent,
                              {{}, offset},
                              {offset},
                              true});
      node_to_native_.push_back(node_to_native_[parent] * scene_.nodes.back().local);
      parent = size_of(scene_.nodes) - 1;
      if (joint < links) chain.nodes.push_back(parent);
    }
    return true;
  }

  /// By node. Links blend around their joints, and the first takes over from the body as the drape comes free.
  anatomy::Shares chain_shares(Vec3 position) const {
    anatomy::Shares shares;
    const double bearing = bearing_of(position), depth = depth_of(position);
    const std::array neighbours{&chains_[static_cast<int>(bearing) % sectors],
                                &chains_[(static_cast<int>(bearing) + 1) % sectors]};
    for (int i = 0; i < 2; ++i) {
      const Chain& chain = *neighbours[i];
      if (chain.nodes.empty()) continue;
      const double nearness = std::abs(1 - i - std::fmod(bearing, 1));
      double left = (neighbours[1 - i]->nodes.empty() ? std::min(1.0, 2 * nearness) : nearness) *
                    smoothstep(0, 0.5 * chain.link(), depth);
      for (int link = 0; link < size_of(chain.nodes); ++link) {
        const double beyond =
            link + 1 < size_of(chain.nodes) ? smoothstep(link + 0.6, link + 1.4, depth / chain.link()) : 0;
        anatomy::add_share(shares, chain.nodes[link], left * (1 - beyond));
        left *= beyond;
      }
    }
    return shares;
  }

  void hang(source::Mesh& mesh, const std::vector<Point>& points) const {
    if (mesh.joints.empty()) {
      mesh.weights.assign(points.size(), {0, 1});
      mesh.weight_starts.resize(points.size() + 1);
      for (int vertex = 0; vertex <= size_of(points); ++vertex) mesh.weight_starts[vertex] = vertex;
      const int carrier = character_.armature.bones[character_.armature.bone_of_node[mesh.node]].node;
      mesh.joints = {{carrier, inverse(node_to_native_[carrier]) * node_to_native_[mesh.node]}};
      scene_.nodes[carrier].is_joint = true;
    }
    const source::Joint main = mesh.joints[std::max(0, source::heaviest_joint(mesh))];
    const Affine mesh_to_native = node_to_native_[main.node] * main.inverse_bind;
    const auto joint_of = [&](int node) {
      const auto found = std::find_if(mesh.joints.begin(), mesh.joints.end(),
                                      [&](const source::Joint& joint) { return joint.node == node; });
      if (found != mesh.joints.end()) return static_cast<int>(found - mesh.joints.begin());
      mesh.joints.push_back({node, inverse(node_to_native_[node]) * mesh_to_native});
      return size_of(mesh.joints) - 1;
    };
    std::vector<source::Weight> weights;
    std::vector<int> starts{0};
    for (int vertex = 0; vertex < size_of(points); ++vertex) {
      for (const anatomy::Share& share : shares_of(mesh, vertex, points[vertex]))
        weights.push_back({joint_of(share.index), static_cast<float>(share.weight)});
      starts.push_back(size_of(weights));
    }
    mesh.weights = std::move(weights);
    mesh.weight_starts = std::move(starts);
  }

  /// By node. What a leg had of the cloth goes to the bone that the drape hangs from.
  anatomy::Shares shares_of(const source::Mesh& mesh, int vertex, const Point& point) const {
    anatomy::Shares shares = !point.is_cloth  ? anatomy::Shares{}
                             : is_on_the_legs ? leg_shares(point.position)
                                              : chain_shares(point.position),
                    before;
    double left = 1;
    for (const anatomy::Share& share : shares) left -= share.weight;
    for (const source::Weight& weight : mesh.weights_of(vertex)) {
      const int node = mesh.joints[weight.joint].node;
      anatomy::add_share(before, point.is_cloth && segment::is_leg(segment_of(node)) ? holder_ : node, weight.value);
    }
    anatomy::normalize(before);
    for (const anatomy::Share& share : before) anatomy::add_share(shares, share.index, share.weight * left);
    if (point.is_cloth) anatomy::normalize(shares, 0.01, 4);
    return shares;
  }

  source::Scene& scene_;
  const Character& character_;
  const Drape& drape_;
  std::vector<Affine>& node_to_native_;
  int holder_;
  std::vector<std::vector<Point>> points_;
  std::array<Chain, sectors> chains_;
};

}  // namespace

Strings grow_cloth(source::Scene& scene, CharacterOptions options, Diagnostics& diagnostics) {
  options.leg_room = false;
  options.proportions = 0;
  std::erase_if(options.springs, [](const auto& setting) { return lower(setting.first).starts_with("grown"); });
  Diagnostics reported_later;
  const Character character = make_character(scene, options, reported_later);
  std::vector<Affine> node_to_native = character.armature.node_to_world;
  for (Affine& node : node_to_native) node = character.world_to_native * node;
  Strings chains, summary;
  for (const Drape& drape : find_drapes(character)) {
    if (!options.grow_cloth && drape.kind != "cape") continue;
    Grower grower(scene, character, drape, node_to_native);
    const Strings grown = grower.grow();
    if (grower.is_on_the_legs) summary.emplace_back("no chains for the long skirt, which is draped on the legs");
    chains.insert(chains.end(), grown.begin(), grown.end());
    if (!grown.empty()) summary.push_back(fmt::format("{} for the {}", counted(grown.size(), "chain"), drape.kind));
  }
  if (summary.empty() && !options.grow_cloth) return chains;
  summary.empty()
      ? diagnostics.warning("cloth.none"_code, {}, "no skirt, coat, cape or long hair without bones was found")
      : diagnostics.note("cloth.grown"_code, {}, "grew " + join(summary));
  return chains;
}

}  // namespace charpipe::fit
