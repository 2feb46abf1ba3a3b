// The page holds positions that the evaluator worked out; data/viewer/viewer.js only draws them.
#include <set>

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/embedded.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/render/preview.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "limbs.hpp"

namespace charpipe::render {
namespace {

constexpr double page_steps_per_unit = 16;
/// Over all acts. About 2.5 bytes each in the file, and 8 in the browser.
constexpr int most_positions = 6'000'000;
constexpr int most_thinning = 4;

void append_varint(std::string& bytes, std::int64_t value) {
  auto folded = static_cast<std::uint64_t>(value < 0 ? -2 * value - 1 : 2 * value);
  for (; folded >= 0x80; folded >>= 7) bytes.push_back(static_cast<char>(folded | 0x80));
  bytes.push_back(static_cast<char>(folded));
}

std::string limb_digits(const std::vector<int>& limbs) {
  std::string digits;
  for (const int limb : limbs) digits.push_back(static_cast<char>('0' + limb));
  return digits;
}

/// Each X and Y is its change since the last frame, less the same change of the node before it: neighbours move alike.
/// Of the depth only the order of the fighter's limbs is kept, as digits.
std::pair<std::string, Strings> encode_poses(const Show& show, Performance& performance, int count, int stride) {
  const int nodes = show.node_count();
  const std::vector<int> limbs = limbs_of(show.model);
  std::string bytes;
  Strings orders;
  std::vector<std::int64_t> previous(2 * static_cast<std::size_t>(nodes));
  for (int frame = 0; frame < count; ++frame) {
    const rig::Pose& pose = performance.pose(frame * stride);
    orders.push_back(limb_digits(limbs_by_depth(limbs, pose)));
    std::array<std::int64_t, 2> last_change{};
    for (int i = 0; i < 2 * nodes; ++i) {
      const double coordinate = pose[i / 2][i % 2];
      const std::int64_t value =
          std::isfinite(coordinate) ? std::llround(std::clamp(coordinate, -1e6, 1e6) * page_steps_per_unit) : 0;
      const std::int64_t change = value - std::exchange(previous[i], value);
      append_varint(bytes, change - std::exchange(last_change[i % 2], change));
    }
  }
  return {encode_base64(bytes), std::move(orders)};
}

/// Each stretch of one phase: the phase, the frames that it covers, and its length in ticks of play. That length is
/// the same however the page is thinned or trimmed. As on a card, `active` runs from the first blow through the last.
Json phase_spans(const Performance& performance, const Act& act, int shown_frames) {
  const fight::FrameData frames = frame_data(act);
  const auto as_on_card = [](Phase phase) { return phase == Phase::between ? Phase::active : phase; };
  std::vector<std::pair<Phase, int>> played;
  for (int tick = 0; tick < (act.recording ? size_of(*act.recording) : frames.ticks); ++tick) {
    const Phase phase = as_on_card(act.recording ? performance.phase_at(tick) : phase_at(frames, tick));
    if (played.empty() || played.back().first != phase) played.emplace_back(phase, 0);
    ++played.back().second;
  }
  Json spans = Json::array();
  auto next = played.begin();
  for (int start = 0, end = 0; start < shown_frames; start = end) {
    const Phase phase = as_on_card(performance.phase_at(start));
    while (end < shown_frames && as_on_card(performance.phase_at(end)) == phase) ++end;
    const auto same = std::ranges::find(next, played.end(), phase, &std::pair<Phase, int>::first);
    spans.push(Json::array({static_cast<int>(phase), end - start, same == played.end() ? 0 : same->second}));
    if (same != played.end()) next = same + 1;
  }
  return spans;
}

Json describe_act(const Show& show, const Act& act, bool stills, int allowed_frames, Diagnostics& diagnostics) {
  Performance performance(show, act, stills, skin::Depth::solid);
  const int stride = std::min(most_thinning, (performance.frame_count() + allowed_frames - 1) / allowed_frames);
  const int whole = (performance.frame_count() + stride - 1) / stride, count = std::min(whole, allowed_frames);
  const double rate = performance.frames_per_second() / stride;
  std::string notice;
  if (stride > 1) {
    notice = fmt::format("'{}' is long, so it is thinned to {:.3g} frames a second", act.name, rate);
    if (count < whole)
      notice += fmt::format(" and stops after {:.0f} of its {:.0f} seconds", count / rate, whole / rate);
    diagnostics.warning("preview.shortened"_code, {}, notice);
  }
  Json samples, phases, attacking, captions;
  for (int frame = 0; frame < count * stride; frame += stride) {
    samples.push(performance.sample_at(frame));
    phases.push(static_cast<int>(performance.phase_at(frame)));
    const std::vector<int> edges = performance.attacking_edges(frame);
    attacking.push(Json::array({edges.begin(), edges.end()}));
    if (act.recording) captions.push(performance.caption(frame));
  }
  const fight::FrameData frames = frame_data(act);
  Json marks = Json::array();
  for (const auto& [sample, label] : act.marks) {
    if (const int frame = performance.frame_of(sample) / stride; frame < count) marks.push(Json::array({frame, label}));
  }
  const auto [poses, limb_orders] = encode_poses(show, performance, count, stride);
  return Json::object({{"name", act.name},
                       {"contract", act.contract},
                       {"marks", marks},
                       {"reaction", act.reaction ? act.reaction->act->name : ""},
                       {"control", act.control},
                       {"rate", rate},
                       {"notice", notice},
                       {"samples", samples},
                       {"phases", phases},
                       {"spans", phase_spans(performance, act, std::min(count * stride, performance.frame_count()))},
                       {"frameData", frames.blows.empty() ? "" : to_string(frames)},
                       {"attacking", attacking},
                       {"captions", captions},
                       {"limbOrders", limb_orders},
                       {"poses", poses}});
}

/// Its nodes are numbered from `first_node` in the poses.
Json describe_model(const rig::Model& model, int first_node) {
  Json edges = Json::array(), capsules = Json::array(), triangles = Json::array(), trails = Json::array();
  for (const rig::Edge& edge : model.edges) {
    edges.push(Json::array({first_node + edge.end1, first_node + edge.end2, edge.is_muscle,
                            edge.collisible ? edge.radius : 0, edge.margin1, edge.margin2}));
  }
  for (const rig::Document& document : model.documents) {
    for (const rig::Capsule& capsule : document.capsules)
      capsules.push(Json::array({capsule.edge, capsule.radius1, capsule.margin1, capsule.margin2}));
    for (const rig::Triangle& triangle : document.triangles) {
      for (const int node : triangle.nodes) triangles.push(first_node + node);
    }
  }
  for (const char* name : {"NKnuckles_1", "NKnuckles_2", "NToe_1", "NToe_2", "NTop"}) {
    if (model.find_node(name) >= 0) trails.push(model.find_node(name));
  }
  return Json::object({{"nodeCount", model.nodes.size()},
                       {"pointNames", model.body_node_names()},
                       {"limbs", limb_digits(limbs_of(model))},
                       {"edges", edges},
                       {"capsules", capsules},
                       {"triangles", triangles},
                       {"trails", trails}});
}

}  // namespace

std::string page_data(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics) {
  // Short acts take what they need, and the longer ones share what is left.
  std::multiset<int> lengths;
  for (const Act& act : show.acts)
    lengths.insert(Performance(show, act, options.stills, skin::Depth::flat).frame_count());
  int allowed_frames = 2, left = most_positions / std::max(300, show.node_count()), waiting = size_of(lengths);
  for (const int frames : lengths) {
    allowed_frames = std::max(allowed_frames, left / waiting--);
    left -= std::min(frames, allowed_frames);
  }
  std::vector<Json> acts(show.acts.size());
  std::vector<Diagnostics> found(acts.size());
  parallel_for(size_of(acts),
               [&](int i) { acts[i] = describe_act(show, show.acts[i], options.stills, allowed_frames, found[i]); });
  for (const Diagnostics& each : found) diagnostics.absorb(each);

  Json data =
      Json::object({{"title", show.title},
                    {"stepsPerUnit", page_steps_per_unit},
                    {"metresPerUnit", rig::metres_per_unit},
                    {"facingLeft", options.facing_left},
                    {"model", describe_model(show.model, 0)},
                    {"opponent", show.opponent ? describe_model(*show.opponent, size_of(show.model.nodes)) : Json()}});
  data.set("clips", Json::array(std::move(acts)));
  return data.dump();
}

std::string page_html(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics) {
  std::string page = replace_all(embedded_file("viewer.html"), "/*{style}*/", embedded_file("viewer.css"));
  std::string script;
  for (const char* file : {"clips.js", "stage.js", "viewer_clock.js", "viewer_timeline.js", "viewer.js"})
    script += embedded_file(file);
  page = replace_all(page, "/*{script}*/", script);
  // With no '<' in it, users' text cannot end the element that holds the data.
  return replace_all(page, "/*{data}*/", replace_all(page_data(show, options, diagnostics), "<", "\\u003c"));
}

}  // namespace charpipe::render
