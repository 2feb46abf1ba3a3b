// From a keyed move's JSON to curves.
#include "channels.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

using Unit = FieldInfo::Unit;
constexpr double latest_second = 1e5, longest_seconds = 120;

constexpr std::array<FieldInfo, field_count> infos{
    {{"offset", Unit::place, "root pelvis hand foot",
      "Metres [forward, up, left] from the guard. A hand's is in the chest's axes; a foot's moves its ball"},
     {"at", Unit::place, "hand foot", "The wrist's or ankle's place in the arena, in metres [forward, up, left]"},
     {"body", Unit::place, "hand foot",
      "Metres [forward, up, left] from the shoulder or hip, in the chest's or pelvis's axes"},
     {"bend", Unit::direction, "hand foot", "The way the elbow or knee points, [forward, up, left] in the arena"},
     {"turn", Unit::degrees, "pelvis chest head hand foot", "Degrees to the left; for a hand, those of its aim"},
     {"bow", Unit::degrees, "pelvis chest head", "Degrees toward the opponent"},
     {"lean", Unit::degrees, "pelvis chest head", "Degrees to the left, away from the viewer"},
     {"heel", Unit::degrees, "foot", "Degrees that the heel lifts or the toes point"},
     {"twist", Unit::degrees, "hand", "Degrees that the palm turns down"},
     {"open", Unit::share, "hand", "1 opens the fingers"},
     {"fist", Unit::share, "hand", "1 closes them tight"},
     {"flat", Unit::share, "hand", "1 lays the hand flat, palm down"},
     {"lying", Unit::share, "pelvis", "1 rests the body on the floor, as measured on the skin"},
     {"lift", Unit::metres, "pelvis", "Metres above that, for a bounce"},
     {"aim", Unit::degrees, "hand", "Degrees that the weapon's tip is raised: 0 is at the opponent, 90 straight up"}}};

struct Parameter {
  Part part;
  Field field;
};

std::string fields_of(Part part) {
  Strings names;
  for (const FieldInfo& info : infos) {
    if (info.belongs_to(part)) names.emplace_back(info.name);
  }
  return join(names, " ");
}

class Reader {
 public:
  Reader(const Json& json, const std::string& file, double power) : json_(json), file_(file), power_(power) {}

  Channels read() {
    require_known_keys(json_, "$schema version description over settings start end power keys effects", file_, "");
    if (json_["version"].integer() != 1) fail("/version", "version 1");
    for (const char* key : {"keys", "effects", "power"}) {
      if (json_.has(key) && !json_[key].is_array()) fail(fmt::format("/{}", key), "a list in [ ]");
    }
    for (int i = 0; i < json_["power"].size(); ++i) {
      const std::string path = fmt::format("/power/{}", i);
      if (json_["power"][i].text() != "all") parameter(json_["power"][i], path);
    }
    channels_.has_power = json_["power"].size() > 0;
    for (int i = 0; i < json_["keys"].size(); ++i) read_key(json_["keys"][i], fmt::format("/keys/{}", i));
    for (int i = 0; i < json_["effects"].size(); ++i) read_effect(json_["effects"][i], fmt::format("/effects/{}", i));
    settle_span();
    for (int part = 0; part < size_of(part_names); ++part) make_curves(static_cast<Part>(part));
    return std::move(channels_);
  }

 private:
  [[noreturn]] void fail(const std::string& path, std::string_view expected, std::string hint = {}) const {
    refuse("json.value"_code, {file_, 0, path}, fmt::format("expected {}", expected), std::move(hint));
  }

  double number(const Json& object, const std::string& path, const char* key, double low, double high,
                std::optional<double> fallback = {}) const {
    if (!object.has(key) && fallback) return *fallback;
    if (!(object[key].number(NAN) >= low && object[key].number() <= high))
      fail(fmt::format("{}/{}", path, key), fmt::format("a number from {:g} to {:g}", low, high));
    return object[key].number();
  }

  Parameter parameter(const Json& name, const std::string& path) const {
    Strings known;
    for (int part = 0; part < size_of(part_names); ++part) {
      for (int field = 0; field < field_count; ++field) {
        if (!infos[field].belongs_to(static_cast<Part>(part)) || infos[field].unit == Unit::direction) continue;
        if (known.emplace_back(fmt::format("{}.{}", part_names[part], infos[field].name)) == name.text())
          return {static_cast<Part>(part), static_cast<Field>(field)};
      }
    }
    fail(path, "a parameter, such as \"head.bow\" or \"pelvis.offset\"", suggest(name.text(), known));
  }

  double power_of(Parameter which) const {
    const Strings scaled = json_["power"].texts();
    const std::string name =
        fmt::format("{}.{}", part_names[static_cast<int>(which.part)], infos[static_cast<int>(which.field)].name);
    // A place or a direction has no zero to shrink toward.
    const bool is_a_change = which.field != Field::at && which.field != Field::body && which.field != Field::bend &&
                             which.field != Field::aim;
    const auto lists = [&](const std::string& entry) { return std::count(scaled.begin(), scaled.end(), entry) > 0; };
    return lists(name) || (lists("all") && is_a_change) ? power_ : 1;
  }

  Vec3 value(const Json& json, Parameter which, const std::string& path) const {
    const FieldInfo& info = infos[static_cast<int>(which.field)];
    const auto fits = [&](const Json& each) { return std::abs(each.number(NAN)) <= info.limit(); };
    if (!info.is_vector()) {
      if (!fits(json) || (info.unit == Unit::share && json.number() < 0))
        fail(path,
             fmt::format("a number from {:g} to {:g}", info.unit == Unit::share ? 0 : -info.limit(), info.limit()));
      const double unit = info.unit == Unit::degrees  ? radians(1)
                          : info.unit == Unit::metres ? 1 / rig::metres_per_unit
                                                      : 1;
      return x_axis * (json.number() * unit * power_of(which));
    }
    if (!json.is_array() || json.size() != 3 || !std::all_of(json.items().begin(), json.items().end(), fits))
      fail(path, fmt::format("[forward, up, left], each within {:g}", info.limit()));
    const Vec3 given{json[0].number(), json[1].number(), -json[2].number()};
    if (info.unit == Unit::direction && length(given) < epsilon) fail(path, "a direction that is not all zeros");
    return given * (power_of(which) / rig::metres_per_unit);
  }

  void read_part(const Json& json, Part part, double seconds, const std::string& path) {
    require_known_keys(json, fields_of(part), file_, path);
    const int index = static_cast<int>(part);
    for (int field = 0; field < field_count; ++field) {
      const std::string_view name = infos[field].name;
      if (json.has(name))
        keys_[index][field].push_back(
            {seconds, value(json[name], {part, static_cast<Field>(field)}, fmt::format("{}/{}", path, name))});
    }
    const int places = (json.has("offset") ? 1 : 0) + (json.has("at") ? 1 : 0) + (json.has("body") ? 1 : 0);
    if (places > 1) fail(path, "only one of offset, at and body");
    if (places == 1) modes_[index].push_back({seconds, {json.has("at") ? 1.0 : 0.0, json.has("body") ? 1.0 : 0.0, 0}});
  }

  void read_key(const Json& key, const std::string& path) {
    require_known_keys(key, "time note " + join({part_names.begin(), part_names.end()}, " "), file_, path);
    const double seconds = number(key, path, "time", 0, latest_second);
    if (!key_times_.empty() && seconds < key_times_.back() + 1e-4)
      fail(path + "/time", fmt::format("a time after that of the key before, {}", key_times_.back()));
    key_times_.push_back(seconds);
    for (int part = 0; part < size_of(part_names); ++part) {
      if (key.has(part_names[part]))
        read_part(key[part_names[part]], static_cast<Part>(part), seconds,
                  fmt::format("{}/{}", path, part_names[part]));
    }
  }

  void add_effect(Parameter which, const std::vector<TimedValue>& keys) {
    channels_.of(which.part, which.field).add(keys);
    first_effect_ = std::min(first_effect_, keys.front().seconds);
    last_effect_ = std::max(last_effect_, keys.back().seconds);
  }

  void read_response(const Json& effect, const std::string& path, double start) {
    require_known_keys(effect, "response amount start peak settle overshoot note", file_, path);
    const Parameter which = parameter(effect["response"], path + "/response");
    const Vec3 amount = value(effect["amount"], which, path + "/amount");
    const double peak = start + number(effect, path, "peak", 0.001, 60, 0.1),
                 settle = number(effect, path, "settle", 0.001, 60, 0.2);
    const double overshoot = number(effect, path, "overshoot", 0, 1, 0.12);
    add_effect(which, {{start, {}},
                       {peak, amount},
                       {peak + settle, {}},
                       {peak + 1.25 * settle, amount * -overshoot},
                       {peak + 1.6 * settle, {}}});
  }

  void read_effect(const Json& effect, const std::string& path) {
    require_known_keys(effect, "response ramp bump step amount start end peak settle overshoot lift note", file_, path);
    const auto kinds = words("response ramp bump step");
    const auto is_given = [&](std::string_view kind) { return effect.has(kind); };
    if (std::count_if(kinds.begin(), kinds.end(), is_given) != 1)
      fail(path, "exactly one of response, ramp, bump and step");
    const std::string kind(*std::find_if(kinds.begin(), kinds.end(), is_given));
    const double start = number(effect, path, "start", 0, latest_second, 0);
    if (kind == "response") return read_response(effect, path, start);
    require_known_keys(effect, kind + " amount start end note" + (kind == "step" ? " lift" : ""), file_, path);
    const double end = number(effect, path, "end", start + 0.001, latest_second), middle = (start + end) / 2;
    if (kind == "step" && !is_one_of(effect[kind].text(), "left_foot right_foot"))
      fail(path + "/step", "left_foot or right_foot");
    const Parameter which =
        parameter(kind == "step" ? Json(effect[kind].text() + ".offset") : effect[kind], path + "/" + kind);
    const Vec3 amount = value(effect["amount"], which, path + "/amount");
    kind == "bump" ? add_effect(which, {{start, {}}, {middle, amount}, {end, {}}})
                   : add_effect(which, {{start, {}}, {end, amount}});
    if (kind != "step") return;
    add_effect(
        which,
        {{start, {}}, {middle, y_axis * (number(effect, path, "lift", 0, 2, 0.06) / rig::metres_per_unit)}, {end, {}}});
  }

  void settle_span() {
    constexpr double lead_in = 0.2, lead_out = 0.3;
    if (key_times_.empty() && last_effect_ == 0) fail("/keys", "at least one key or effect");
    const double first = std::min(key_times_.empty() ? HUGE_VAL : key_times_.front(), first_effect_);
    const double last = std::max(key_times_.empty() ? 0 : key_times_.back(), last_effect_);
    channels_.start_seconds =
        number(json_, "", "start", 0, first, json_.has("over") ? std::max(0.0, first - lead_in) : 0);
    const double earliest_end = std::max(last - 1e-9, channels_.start_seconds + 0.02);
    if (json_["end"].number(HUGE_VAL) < last - 1e-9)
      fail("/end", fmt::format("at least {:.3g}, when {}", last,
                               last == last_effect_ ? "the last effect has settled" : "the last key is"));
    channels_.end_seconds =
        number(json_, "", "end", earliest_end, latest_second,
               std::max({earliest_end, last_effect_, key_times_.empty() ? 0 : key_times_.back() + lead_out}));
    if (channels_.end_seconds - channels_.start_seconds > longest_seconds)
      refuse("limit.exceeded"_code, {file_},
             fmt::format("a keyed move lasts at most {} seconds; times are not frames", longest_seconds));
  }

  void make_curves(Part part) {
    const int index = static_cast<int>(part);
    for (int i = 0; i < field_count; ++i) {
      const auto field = static_cast<Field>(i);
      std::vector<TimedValue>& keys = keys_[index][i];
      if (keys.empty()) continue;
      if (field == Field::bend) {
        channels_.bends[index] = keys;
        continue;
      }
      if (field == Field::aim) {
        channels_.of(part, field).add(keys);
        for (TimedValue& key : keys) key.value = x_axis;
        channels_.aiming[index].add(from_and_to_rest(keys, channels_));
        continue;
      }
      // The root stays where it was put. A limb leaves its `at` or `body` by its mode, not by moving that place.
      if (part == Part::root && keys.back().seconds < channels_.end_seconds)
        keys.push_back({channels_.end_seconds, keys.back().value});
      // A spin or a somersault ends on the nearest whole turn, instead of unwinding.
      if (infos[i].unit == Unit::degrees && keys.back().seconds < channels_.end_seconds - 1e-6 &&
          std::abs(keys.back().value.x) > radians(270))
        keys.push_back({channels_.end_seconds, x_axis * (2 * pi * std::round(keys.back().value.x / (2 * pi)))});
      channels_.of(part, field)
          .add(field == Field::at || field == Field::body ? keys : from_and_to_rest(keys, channels_));
    }
    if (!modes_[index].empty()) channels_.modes[index].add(from_and_to_rest(modes_[index], channels_));
  }

  const Json& json_;
  const std::string& file_;
  double power_;
  Channels channels_;
  std::array<std::array<std::vector<TimedValue>, field_count>, part_names.size()> keys_;
  std::array<std::vector<TimedValue>, part_names.size()> modes_;
  std::vector<double> key_times_;
  double first_effect_ = HUGE_VAL, last_effect_ = 0;
};

}  // namespace

bool FieldInfo::belongs_to(Part part) const {
  const std::string_view own = part_names[static_cast<int>(part)];
  return is_one_of(own.substr(own.find('_') + 1), parts);
}

std::span<const FieldInfo, field_count> field_infos() { return infos; }

void Channel::add(const std::vector<TimedValue>& keys) {
  const auto curve = [&](int axis) {
    std::vector<Curve::Key> along;
    along.reserve(keys.size());
    for (const TimedValue& key : keys) along.push_back({key.seconds, key.value[axis]});
    return Curve(std::move(along), Curve::Ends::at_rest);
  };
  layers_.push_back({curve(0), curve(1), curve(2)});
}

Vec3 Channel::operator()(double seconds) const {
  Vec3 sum;
  for (const auto& layer : layers_) sum += {layer[0](seconds), layer[1](seconds), layer[2](seconds)};
  return sum;
}

std::vector<TimedValue> from_and_to_rest(std::vector<TimedValue> keys, const Channels& channels) {
  if (keys.front().seconds > channels.start_seconds + 1e-6) keys.insert(keys.begin(), {channels.start_seconds, {}});
  if (keys.back().seconds < channels.end_seconds - 1e-6) keys.push_back({channels.end_seconds, {}});
  return keys;
}

Channels read_channels(const Json& json, const std::string& file, double power) {
  return Reader(json, file, power).read();
}

}  // namespace charpipe::motion
