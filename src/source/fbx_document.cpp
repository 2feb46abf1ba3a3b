#include "fbx_document.hpp"

#include "building.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source::fbx {
namespace {

/// A binary file has the class after the name, and a text file before it.
std::string name_without_class(std::string_view key, bool is_binary) {
  if (is_binary) return decode_text(std::string(key.substr(0, key.find(std::string_view("\0\1", 2)))));
  return replace_all(contains(key, "::") ? key.substr(key.find("::") + 2) : key, "&quot;", "\"");
}

}  // namespace

std::vector<const Object*> Object::all_below(std::string_view what) const {
  std::vector<const Object*> found;
  for (const Link& link : below) {
    if (link.object->is(what)) found.push_back(link.object);
  }
  return found;
}

const Object* Object::first_below(std::string_view what) const {
  const auto found = std::find_if(below.begin(), below.end(), [&](const Link& link) { return link.object->is(what); });
  return found == below.end() ? nullptr : found->object;
}

Properties::Properties(const Records& records, const Record& owner, const Record* defaults) : records_(records) {
  for (const Record* holder : {defaults, &owner}) {
    if (holder == nullptr) continue;
    for (const char* list : {"Properties60", "Properties70"}) {
      for (const Record& property : (*holder)[list].children) by_name_[records.value(property).text] = &property;
    }
  }
}

std::vector<Value> Properties::values(std::string_view name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return {};
  // The name comes first, then the type, in version 7 a label, and flags.
  std::vector<Value> all = records_.values(*found->second);
  all.erase(all.begin(), all.begin() + std::min(size_of(all), found->second->name == "P" ? 4 : 3));
  return all;
}

double Properties::number(std::string_view name, double fallback) const {
  const std::vector<Value> own = values(name);
  return own.empty() ? fallback : own[0].number;
}

Vec3 Properties::vector(std::string_view name, Vec3 fallback) const {
  const std::vector<Value> own = values(name);
  return own.size() < 3 ? fallback : Vec3{own[0].number, own[1].number, own[2].number};
}

std::map<std::string, std::string> Properties::starting_with(std::string_view prefix) const {
  std::map<std::string, std::string> found;
  for (auto at = by_name_.lower_bound(prefix); at != by_name_.end() && at->first.starts_with(prefix); ++at) {
    const std::vector<Value> own = values(at->first);
    found[decode_text(std::string(at->first))] =
        own.empty()      ? ""
        : own[0].is_text ? replace_all(decode_text(std::string(own[0].text)), "&quot;", "\"")
                         : fmt::format("{}", own[0].number);
  }
  return found;
}

Document::Document(std::string bytes, const std::string& file) : Records(std::move(bytes), file) {
  const Record& header = root()["FBXHeaderExtension"];
  if (!root()["Objects"].exists()) {
    const std::int64_t version = value(header["FBXVersion"]).whole;
    constexpr int first_with_objects = 6000;
    if (version > 0 && version < first_with_objects)
      refuse("source.unreadable"_code, {file},
             fmt::format("this is FBX version {}, and the oldest that charpipe reads is 6000, of 2005", version));
    damaged({}, "it holds no objects, and may be cut short");
  }
  // From version 7700 a file can ask for a coarser tick, by any definition but this one.
  constexpr int old_tick_definition = 127;
  if (const Record& ticks = header["OtherFlags"]["TCDefinition"];
      ticks.exists() && value(ticks).whole != old_tick_definition)
    ticks_per_second_ = 141120000;
  std::map<std::string_view, const Record*> defaults;
  for (const Record& type : root()["Definitions"].children) defaults[value(type).text] = &type["PropertyTemplate"];
  for (const Record& record : root()["Objects"].children) {
    const Value key = value(record);
    const int name_at = key.is_text ? 0 : 1;
    key.is_text ? void(by_key_.try_emplace(key.text, size_of(objects)))
                : void(by_id_.try_emplace(key.whole, size_of(objects)));
    objects.push_back({&record, defaults[record.name], name_without_class(value(record, name_at).text, is_binary()),
                       value(record, name_at + 1).text});
  }
  link_objects();
}

Object* Document::object_of(const Value& key) {
  if (key.is_text) return by_key_.contains(key.text) ? &objects[by_key_[key.text]] : nullptr;
  return key.whole != 0 && by_id_.contains(key.whole) ? &objects[by_id_[key.whole]] : nullptr;
}

void Document::link_objects() {
  if (!root()["Connections"].exists()) damaged({}, "it has no links between its objects, and may be cut short");
  for (const Record& connection : root()["Connections"].children) {
    const std::vector<Value> ends = values(connection);
    if (ends.size() < 3 || (ends[0].text != "OO" && ends[0].text != "OP")) continue;
    Object *lower = object_of(ends[1]), *upper = object_of(ends[2]);
    if (lower == nullptr || upper == nullptr || lower == upper) continue;
    const std::string_view property = ends.size() > 3 ? ends[3].text : "";
    upper->below.push_back({lower, property});
    lower->above.push_back({upper, property});
  }
}

const Object* Document::find(std::string_view key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : &objects[found->second];
}

Properties Document::settings() const {
  const Record& own = root()["GlobalSettings"];
  return {*this, own.exists() ? own : root()["Objects"]["GlobalSettings"], nullptr};
}

double Document::frames_per_second() const {
  constexpr int custom_mode = 14;
  constexpr std::array<double, 19> by_mode{0,  120, 100, 60,     50, 48, 30, 30,    29.9700262, 29.9700262,
                                           25, 24,  1e3, 23.976, 0,  96, 72, 59.94, 119.88};
  const Properties own = settings();
  const double mode = own.number("TimeMode");
  double rate = mode == custom_mode                    ? own.number("CustomFrameRate")
                : mode >= 0 && mode < size_of(by_mode) ? by_mode[static_cast<int>(mode)]
                                                       : 0;
  if (rate == 0) rate = parse_number(value(root()["Version5"]["Settings"]["FrameRate"]).text).value_or(0);
  return rate >= 1 && rate <= 1e3 ? rate : 0;
}

Pivots::Pivots(const Properties& model, Vec3 parent_scale)
    : rotation_offset_(model.vector("RotationOffset")),
      rotation_pivot_(model.vector("RotationPivot")),
      scale_offset_(model.vector("ScalingOffset")),
      scale_pivot_(model.vector("ScalingPivot")) {
  constexpr int ignores_parent_scale = 2;
  for (int axis = 0; axis < 3 && model.number("InheritType") == ignores_parent_scale; ++axis)
    unscale_[axis] = parent_scale[axis] == 0 ? 1 : 1 / parent_scale[axis];
  if (model.number("RotationActive", 1) == 0) return;
  before_ = euler_turn(model.vector("PreRotation") * radians(1));
  after_ = undone(euler_turn(model.vector("PostRotation") * radians(1)));
  constexpr std::array<std::string_view, 6> orders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
  if (const double order = model.number("RotationOrder"); order >= 0 && order < size_of(orders))
    order_ = orders[static_cast<int>(order)];
}

Affine Pivots::local(Vec3 translation, Vec3 rotation_degrees, Vec3 scale) const {
  const Mat3 turn = to_matrix(before_ * euler_turn(rotation_degrees * radians(1), order_) * after_);
  const auto stretch = [](Vec3 by) { return Mat3{x_axis * by.x, y_axis * by.y, z_axis * by.z}; };
  const Vec3 scaled_origin = scale_offset_ + scale_pivot_ - stretch(scale) * scale_pivot_;
  return {stretch(unscale_) * turn * stretch(scale),
          translation + rotation_offset_ + rotation_pivot_ + turn * (scaled_origin - rotation_pivot_)};
}

}  // namespace charpipe::source::fbx
