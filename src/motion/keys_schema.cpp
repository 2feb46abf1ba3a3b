// The JSON Schema of keyed moves, from the same table that reads them.
#include "channels.hpp"
#include "charpipe/motion/keys.hpp"

namespace charpipe::motion {
namespace {

Json described(std::string_view type, std::string_view help) {
  return Json::object({{"type", type}, {"description", help}});
}

Json closed_object(const Json& properties, const Strings& required = {}) {
  return Json::object(
      {{"type", "object"}, {"additionalProperties", false}, {"required", required}, {"properties", properties}});
}

Json list_of(const Json& items, std::string_view help) {
  return Json::object({{"type", "array"}, {"description", help}, {"items", items}});
}

Json seconds(std::string_view help) {
  return Json::object({{"type", "number"}, {"description", help}, {"minimum", 0}});
}

Json field_schema(const FieldInfo& info) {
  Json number = Json::object({{"type", "number"},
                              {"minimum", info.unit == FieldInfo::Unit::share ? 0 : -info.limit()},
                              {"maximum", info.limit()}});
  Json schema = info.is_vector()
                    ? Json::object({{"type", "array"}, {"items", number}, {"minItems", 3}, {"maxItems", 3}})
                    : number;
  schema.set("description", info.help);
  return schema;
}

Json effect_schema() {
  const Json parameter = Json::object({{"$ref", "#/definitions/parameter"}});
  return closed_object(
      Json::object({{"response", parameter},
                    {"ramp", parameter},
                    {"bump", parameter},
                    {"step", Json::object({{"enum", Strings{"left_foot", "right_foot"}}})},
                    {"amount", Json::object({{"type", Strings{"number", "array"}},
                                             {"description", "In the parameter's own unit"}})},
                    {"start", seconds("When it begins")},
                    {"end", seconds("When a ramp, bump or step is over")},
                    {"peak", seconds("How long a response takes to peak")},
                    {"settle", seconds("And from then to pass through zero")},
                    {"overshoot", described("number", "The share of the amount by which it swings past")},
                    {"lift", described("number", "Metres that a step lifts the foot")},
                    {"note", described("string", "A comment")}}),
      {"amount"});
}

}  // namespace

Json keyed_move_schema(const Json& settings_schema) {
  Json definitions, key = Json::object({{"time", seconds("Seconds")}, {"note", described("string", "A comment")}});
  Strings parameters;
  for (int i = 0; i < size_of(part_names); ++i) {
    const std::string_view kind = part_names[i].substr(part_names[i].find('_') + 1);
    Json fields;
    for (const FieldInfo& info : field_infos()) {
      if (!info.belongs_to(static_cast<Part>(i))) continue;
      fields.set(info.name, field_schema(info));
      if (info.unit != FieldInfo::Unit::direction) parameters.push_back(fmt::format("{}.{}", part_names[i], info.name));
    }
    definitions.set(kind, closed_object(fields));
    key.set(part_names[i], Json::object({{"$ref", fmt::format("#/definitions/{}", kind)}}));
  }
  definitions.set("parameter", Json::object({{"enum", parameters}}));
  const Json scaled = Json::object({{"anyOf", Json::array({Json::object({{"const", "all"}}),
                                                           Json::object({{"$ref", "#/definitions/parameter"}})})}});
  Json schema =
      Json::object({{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A charpipe keyed move"}});
  const Json top =
      closed_object(Json::object({{"$schema", described("string", "Where an editor finds this schema")},
                                  {"version", Json::object({{"const", 1}})},
                                  {"description", described("string", "What the move is")},
                                  {"over", described("string", "A take to lay the keys over, instead of the guard")},
                                  {"settings", settings_schema},
                                  {"start", seconds("When every curve leaves the guard")},
                                  {"end", seconds("When every curve is back in it")},
                                  {"power", list_of(scaled, "The parameters that the power setting scales")},
                                  {"keys", list_of(closed_object(key, {"time"}), "Snapshots, in time order")},
                                  {"effects", list_of(effect_schema(), "Added on top of the keys")}}),
                    {"version"});
  for (const std::string& name : top.keys()) schema.set(name, top[name]);
  schema.set("definitions", definitions);
  return schema;
}

}  // namespace charpipe::motion
