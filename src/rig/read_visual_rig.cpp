// The Proportions and Rest sections.
#include <bitset>

#include "element.hpp"

namespace charpipe::rig {
namespace {

using SegmentSet = std::bitset<segment::count>;

std::string segment_label(pugi::xml_node node) {
  return fmt::format("{:.40}-{:.40}", node.attribute("Start").value(), node.attribute("End").value());
}

int segment_of(const Element& element) { return find_segment(element.text("Start"), element.text("End")); }
bool is_framed(int index) { return index >= 0 && index < segment::framed_count; }
bool is_unit(Vec3 direction) { return std::abs(length(direction) - 1) <= 0.01; }

void report_missing(Element& section, Code code, std::string_view child, SegmentSet missing) {
  Strings names;
  for (int i = 0; i < segment::count; ++i) {
    if (missing[i]) names.push_back(fmt::format("{}-{}", point_name(segments[i].start), point_name(segments[i].end)));
  }
  if (!names.empty()) section.error(code, fmt::format("there is no {} for {}", child, join_some(names)));
}

Proportions read_proportions(const Reading& reading, pugi::xml_node node) {
  Element section(reading, node);
  if (section.text("Version") != "1")
    section.error("proportions.version"_code, "Proportions must have Version 1", "Version");
  Proportions proportions{.scale = parse_number(section.text("Scale"))};
  SegmentSet seen;
  for (const pugi::xml_node child : node.children()) {
    Element element(reading, child, segment_label(child));
    const int index = element.name() == "Segment" ? segment_of(element) : -1;
    if (index < 0 || seen[index]) {
      element.error("proportions.segment"_code,
                    index < 0 ? "this is not a Segment among the 21 known" : "this segment is listed twice");
      continue;
    }
    seen[index] = true;
    proportions.lengths[index] = element.number("Length", length_range, {}, "proportions.length"_code);
  }
  report_missing(section, "proportions.incomplete"_code, "Segment", ~seen);
  return proportions;
}

void read_bone(Element element, Rest& rest, SegmentSet& missing) {
  const int index = segment_of(element);
  if (!segment::is_limb(index) || !missing[index]) {
    element.error("rest.bone"_code,
                  segment::is_limb(index) ? "this Bone is listed twice" : "this is not one of the ten limb segments");
    return;
  }
  missing[index] = false;
  rest.directions[index] = {element.number("X", {}), element.number("Y", {}), element.number("Z", {})};
  if (!element.faulty() && !is_unit(rest.directions[index])) {
    element.error("rest.direction"_code,
                  fmt::format("the direction has length {:.4g}, not 1", length(rest.directions[index])));
  }
  if (!element.has("Twist") && !element.has("Curl")) return;
  if (!segment::is_hand(index)) {
    element.error("rest.hand-only"_code, "Twist and Curl belong on a hand");
    return;
  }
  const int side = segment::side_of_arm(index);
  if (element.has("Twist")) rest.twist_degrees[side] = element.number("Twist", {-180, 180}, {}, "rest.angle"_code);
  if (element.has("Curl")) rest.curl_degrees[side] = element.number("Curl", {0, 180}, {}, "rest.angle"_code);
}

Spring read_spring(Element element, int id) {
  if (element.text("Id") != std::to_string(id)) {
    element.error("spring.id"_code, fmt::format("Id is '{:.20}', but this is spring {}", element.text("Id"), id), "Id");
  }
  Spring spring;
  const std::string_view parent = element.text("Parent");
  if (parent.starts_with('#')) {
    spring.parent_spring = parse_integer(parent.substr(1)).value_or(-1);
  } else if (const auto ends = split(parent, '-'); ends.size() == 2) {
    spring.parent_segment = find_segment(ends[0], ends[1]);
  }
  if (!is_framed(spring.parent_segment) && (spring.parent_spring < 0 || spring.parent_spring >= id)) {
    element.error("spring.parent"_code,
                  fmt::format("'{:.80}' is neither an earlier spring nor a segment with a frame", parent), "Parent");
  }
  spring.head = element.triple("Head", local_range, "spring.range"_code);
  spring.direction = element.triple("Dir", local_range, "spring.range"_code);
  if (!is_unit(spring.direction)) {
    element.error("spring.direction"_code, fmt::format("Dir has length {:.4g}, not 1", length(spring.direction)),
                  "Dir");
  }
  spring.length = element.number("Length", length_range, {}, "spring.range"_code);
  spring.stiffness = element.number("Stiffness", zero_to_one, spring.stiffness, "spring.range"_code);
  spring.damping = element.number("Damping", zero_to_one, spring.damping, "spring.range"_code);
  for (const auto& attribute : element.others("Id Parent Head Dir Length Stiffness Damping")) {
    const std::string meant = suggest(attribute.first, {"Stiffness", "Damping"});
    if (!meant.empty())
      element.warning("spring.attribute"_code, fmt::format("the game ignores {:.40}; {}", attribute.first, meant));
  }
  return spring;
}

void read_frame(Element element, Rest& rest) {
  const Vec3 origin = element.triple("O", {}, "model.range"_code);
  const Vec3 a = element.triple("A", {-1.01, 1.01}, "frame.axes"_code),
             b = element.triple("B", {-1.01, 1.01}, "frame.axes"_code);
  if (!element.faulty() && (!is_unit(a) || !is_unit(b) || std::abs(dot(a, b)) > 0.01)) {
    element.error("frame.axes"_code, "A and B must be perpendicular unit vectors, within 1%");
  }
  std::optional<Affine>* slot = nullptr;
  if (element.has("Dynamic")) {
    const int spring = parse_integer(element.text("Dynamic")).value_or(-1);
    if (spring >= 0 && spring < size_of(rest.springs)) slot = &rest.springs[spring].source_frame;
  } else if (is_framed(segment_of(element))) {
    slot = &rest.source_frames[segment_of(element)];
  }
  if (slot == nullptr || slot->has_value()) {
    element.error("frame.subject"_code,
                  slot == nullptr ? "this Frame names neither one of the 17 framed segments nor a spring above it"
                                  : "an earlier Frame has the same subject");
    return;
  }
  *slot = Affine{{a, b, cross(a, b)}, origin};
}

Rest read_rest(const Reading& reading, pugi::xml_node node) {
  Element section(reading, node);
  if (section.text("Version") != "1") section.error("rest.version"_code, "Rest must have Version 1", "Version");
  if (!node.parent().child("Proportions"))
    section.error("rest.no-proportions"_code, "Rest needs Proportions in the same file");
  Rest rest;
  SegmentSet missing;
  for (int i = 0; i < segment::count; ++i) missing[i] = segment::is_limb(i);
  for (const pugi::xml_node child : node.children()) {
    const std::string_view name = child.name();
    if (name == "Bone") {
      read_bone({reading, child, segment_label(child)}, rest, missing);
    } else if (name == "Dynamic") {
      rest.springs.push_back(read_spring({reading, child, std::to_string(rest.springs.size())}, size_of(rest.springs)));
    } else if (name == "Frame") {
      read_frame({reading, child}, rest);
    } else {
      Element(reading, child).error("rest.child"_code, "Rest may hold only Bone, Dynamic and Frame");
    }
  }
  report_missing(section, "rest.incomplete"_code, "Bone", missing);
  return rest;
}

void require_points(const Reading& reading, pugi::xml_node section, Code code, const std::vector<int>& points) {
  if (!section) return;
  Strings absent;
  for (const int needed : points) {
    if (reading.model.find_node(point_name(needed)) < 0) absent.emplace_back(point_name(needed));
  }
  if (!absent.empty())
    Element(reading, section)
        .error(code, fmt::format("{} needs points that the body lacks: {}", section.name(), join_some(absent)));
}

}  // namespace

void read_visual_rig(const Reading& reading, pugi::xml_node scene) {
  Document& document = reading.model.documents.back();
  if (const pugi::xml_node node = scene.child("Proportions")) document.proportions = read_proportions(reading, node);
  if (const pugi::xml_node node = scene.child("Rest")) document.rest = read_rest(reading, node);
}

void check_visual_rig_points(const Reading& reading, pugi::xml_node scene) {
  using namespace point;
  std::vector<int> joints{pivot, heel[left], heel[right], chest_front, pelvis_front};
  for (const Segment& each : segments) joints.push_back(each.end);
  require_points(reading, scene.child("Proportions"), "proportions.points"_code, joints);
  require_points(reading, scene.child("Rest"), "rest.points"_code,
                 {pelvis_front, stomach_front, chest_front, head_front, knuckles[left], knuckles[right],
                  knuckles_side[left], knuckles_side[right]});
}

}  // namespace charpipe::rig
