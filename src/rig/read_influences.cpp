// The influences of a SkinnedNode.
#include "element.hpp"

namespace charpipe::rig {
namespace {

constexpr Range share_range{-100, 100};

void read_planar(Element& element, int i, Influence& influence) {
  const bool relative = element.has({"Across", i}), absolute = element.has({"Offset", i});
  if (relative == absolute) {
    element.error("skin.influence-kind"_code,
                  fmt::format("influence {0} needs exactly one of Across{0}, Offset{0} and LocalX{0}", i));
  } else if (relative && element.has({"Extend", i})) {
    element.error("skin.extend"_code, fmt::format("Extend{0} is allowed only beside Offset{0}", i), Field{"Extend", i});
  }
  influence.kind = relative ? Influence::Kind::relative : Influence::Kind::absolute;
  influence.along = element.number({"Along", i}, share_range);
  influence.across =
      relative ? element.number({"Across", i}, share_range) : element.number({"Offset", i}, local_range, 0);
  influence.extend = element.number({"Extend", i}, local_range, 0);
}

void read_curl(Element& element, int i, Influence& influence) {
  const Field curl{"Curl", i}, pivot{"Pivot", i};
  if (!element.has(curl) && !element.has(pivot)) return;
  if (!is_one_of(element.text(curl), "1 2 3")) {
    element.error("skin.curl-level"_code,
                  fmt::format("{} must be 1, 2 or 3, not '{:.20}'", curl.name(), element.text(curl)), curl);
    return;
  }
  if (!segment::is_hand(influence.segment))
    element.error("skin.curl-segment"_code, "only an influence on a hand can curl", curl);
  influence.curl_level = element.text(curl)[0] - '0';
  const auto triples = words(element.text(pivot));
  if (size_of(triples) != influence.curl_level) {
    element.error("skin.pivot-count"_code,
                  fmt::format("curl level {} needs as many pivots, not {}", influence.curl_level, triples.size()),
                  pivot);
    return;
  }
  for (int level = 0; level < influence.curl_level; ++level) {
    influence.pivots[level] = element.triple(pivot, triples[level], local_range, "model.range"_code);
  }
}

void read_local(const Document& document, Element& element, int i, Influence& influence) {
  influence.local = {element.number({"LocalX", i}, local_range), element.number({"LocalY", i}, local_range),
                     element.number({"LocalZ", i}, local_range)};
  for (const Field planar : {Field{"Along", i}, Field{"Across", i}, Field{"Offset", i}, Field{"Extend", i}}) {
    if (element.has(planar))
      element.error("skin.local-planar"_code, "a Local influence cannot also have " + planar.name(), planar);
  }
  if (!document.proportions || !document.rest) {
    element.error("skin.local-sections"_code, "a Local influence needs both Proportions and Rest in its own file");
    return;
  }
  const std::string_view start = element.text({"BoneStart", i}), end = element.text({"BoneEnd", i});
  // On a body with the standard points, the nodes' own indices say which segment it is.
  const auto usual = std::find_if(segments.begin(), segments.end(), [&](const Segment& each) {
    return each.start == influence.start && each.end == influence.end;
  });
  const bool is_usual = usual != segments.end() && point_name(usual->start) == start && point_name(usual->end) == end;
  influence.segment = is_usual ? static_cast<int>(usual - segments.begin()) : find_segment(start, end);
  if (influence.segment < 0 || influence.segment >= segment::framed_count) {
    element.error("skin.local-segment"_code,
                  fmt::format("{:.40} to {:.40} is not one of the 17 segments that carry a frame", start, end));
    return;
  }
  read_curl(element, i, influence);
  if (!element.has({"Dynamic", i})) return;
  influence.spring = parse_integer(element.text({"Dynamic", i})).value_or(-1);
  if (influence.spring < 0 || influence.spring >= size_of(document.rest->springs)) {
    element.error("skin.spring-unknown"_code,
                  fmt::format("there is no spring '{:.20}' in Rest", element.text({"Dynamic", i})),
                  Field{"Dynamic", i});
  }
}

bool has_any_frame(const Rest& rest) {
  return std::any_of(rest.source_frames.begin(), rest.source_frames.end(),
                     [](const auto& frame) { return frame.has_value(); }) ||
         std::any_of(rest.springs.begin(), rest.springs.end(),
                     [](const Spring& spring) { return spring.source_frame.has_value(); });
}

/// The ways in which a node that passes the game's own check is still not drawn as its author meant.
void check_blending(const Rest& rest, Element& element, const std::vector<Influence>& influences) {
  const auto is_local = [](const Influence& influence) { return influence.kind == Influence::Kind::local; };
  const bool all_local = std::all_of(influences.begin(), influences.end(), is_local);
  if (!all_local && std::any_of(influences.begin(), influences.end(), is_local)) {
    element.warning("skin.mixed-influences"_code,
                    "Local and planar influences are mixed, so the game blends this node linearly");
  }
  if (!has_any_frame(rest)) return;
  std::optional<Vec3> first_rest_point;
  double disagreement = 0;
  for (int i = 0; i < size_of(influences); ++i) {
    const Influence& influence = influences[i];
    if (!is_local(influence)) continue;
    const auto& frame =
        influence.spring >= 0 ? rest.springs[influence.spring].source_frame : rest.source_frames[influence.segment];
    if (!frame) {
      element.error("skin.frame-missing"_code, fmt::format("Rest has Frames, but none for influence {}", i + 1));
      return;
    }
    const Vec3 rest_point = *frame * influence.local;
    if (!first_rest_point) first_rest_point = rest_point;
    // Axes may be 1% off, which moves a point in proportion to its distance from the origin.
    disagreement = std::max(disagreement, distance(rest_point, *first_rest_point) - 0.02 * length(influence.local));
  }
  if (all_local && disagreement > 1) {
    element.warning("skin.rest-point"_code,
                    "the influences disagree about the node's rest position; the game uses the first alone");
  }
}

}  // namespace

std::vector<Influence> read_influences(const Reading& reading, Element& element) {
  const Document& document = reading.model.documents.back();
  std::vector<Influence> influences(element.integer("BonesCount", 1, most_influences, {}, "skin.influence-count"_code));
  double total_weight = 0;
  for (int i = 1; i <= size_of(influences); ++i) {
    Influence& influence = influences[i - 1];
    influence.start = element.node({"BoneStart", i});
    influence.end = element.node({"BoneEnd", i});
    if (influence.start >= 0 && influence.start == influence.end) {
      element.error("skin.segment-same"_code, fmt::format("influence {} starts and ends on the same node", i));
    }
    total_weight += influence.weight = element.number({"Weight", i}, zero_to_one, {}, "skin.weight-range"_code);
    element.has({"LocalX", i}) ? read_local(document, element, i, influence) : read_planar(element, i, influence);
  }
  if (!influences.empty() && std::abs(total_weight - 1) > 0.0001) {
    element.error("skin.weight-sum"_code, fmt::format("weights sum to {}, not 1", format_number(total_weight, 6)), {},
                  fmt::format("normalise Weight1 to Weight{}", influences.size()));
  }
  if (!element.faulty() && document.rest) check_blending(*document.rest, element, influences);
  return influences;
}

}  // namespace charpipe::rig
