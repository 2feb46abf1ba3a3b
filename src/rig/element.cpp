#include "element.hpp"

namespace charpipe::rig {

namespace {

constexpr std::size_t most_attributes = 10000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace

/// Returns whether there is room for more.
inline bool Element::add(std::string_view name, std::string_view value) {
  std::size_t digits = 0;
  while (digits < 4 && digits + 1 < name.size() && is_digit(name[name.size() - 1 - digits])) ++digits;
  int suffix = 0;
  if (digits > 0 && name[name.size() - digits] != '0') {
    for (const char digit : name.substr(name.size() - digits)) suffix = suffix * 10 + (digit - '0');
    name.remove_suffix(digits);
  }
  const Field field(name, suffix);
  if (has(field)) {
    error("xml.syntax"_code, fmt::format("not well-formed XML: attribute {} is given twice", field.name()));
    return true;
  }
  if (entries_.size() == most_attributes) {
    error("limit.exceeded"_code, fmt::format("this element has over {} attributes", most_attributes));
    return false;
  }
  entries_.push_back({field, value, latest_[field.bucket()]});
  latest_[field.bucket()] = static_cast<std::uint16_t>(entries_.size());
  return true;
}

Element::Element(const Reading& reading, pugi::xml_node tag, std::string label)
    : reading_(reading), tag_(tag), label_(std::move(label)) {
  entries_.reserve(usual_attributes);
  for (pugi::xml_attribute at = tag.first_attribute(); at && add(at.name(), at.value());) at = at.next_attribute();
}

bool Element::require(Field field) {
  if (!text(field).empty()) return true;
  error("model.attribute-missing"_code, fmt::format("{} is required here", field.name()), field);
  return false;
}

double Element::checked(Field field, std::string_view value, Range range, Code range_code) {
  const std::optional<double> parsed = parse_number(value);
  if (!parsed) {
    error("model.number"_code, fmt::format("'{:.40}' is not a finite number", value), field);
  } else if (*parsed < range.low || *parsed > range.high) {
    error(range_code, fmt::format("{} is {}, outside {} to {}", field.name(), *parsed, range.low, range.high), field);
  }
  return parsed.value_or(0);
}

double Element::number(Field field, Range range, std::optional<double> fallback, Code range_code) {
  if (const std::string_view* value = find(field)) return checked(field, *value, range, range_code);
  if (!fallback) require(field);
  return fallback.value_or(0);
}

int Element::integer(Field field, int low, int high, std::optional<int> fallback, Code code) {
  if (!has(field) && fallback) return *fallback;
  const std::optional<int> value = parse_integer(text(field));
  if (value && *value >= low && *value <= high) return *value;
  error(code, fmt::format("{} is '{:.40}', not a whole number from {} to {}", field.name(), text(field), low, high),
        field);
  return fallback.value_or(0);
}

Vec3 Element::triple(Field field, std::string_view value, Range range, Code range_code) {
  const auto pieces = split(value, ',');
  if (pieces.size() != 3) {
    error("model.triple"_code, fmt::format("'{:.60}' is not three numbers separated by commas", value), field);
    return {};
  }
  return {checked(field, pieces[0], range, range_code), checked(field, pieces[1], range, range_code),
          checked(field, pieces[2], range, range_code)};
}

Vec3 Element::triple(Field field, Range range, Code range_code) {
  return require(field) ? triple(field, text(field), range, range_code) : Vec3{};
}

int Element::node(Field field) {
  const int index = reading_.model.find_node(text(field));
  if (index >= 0 && index < reading_.declared_nodes) return index;
  if (require(field)) {
    error("model.node-unknown"_code, fmt::format("no node '{:.80}' is declared before this", text(field)), field);
  }
  return -1;
}

Attributes Element::others(std::string_view known) {
  Attributes kept;
  for (const Entry& entry : entries_) {
    if (is_one_of(entry.field.stem, known)) continue;
    const std::string key = entry.field.name();
    if (is_one_of(key, "Fixed Visible Cloth Shock Weak") && !parse_number(entry.value) && !entry.value.empty()) {
      warning("model.flag"_code,
              fmt::format("the game reads {} as an integer, so '{:.40}' means off", key, entry.value));
    }
    kept.emplace_back(key, entry.value);
  }
  return kept;
}

Place Element::place(const std::optional<Field>& field) const {
  return reading_.xml.place(
      tag_, tag_.path() + (label_.empty() ? "" : "[" + label_ + "]") + (field ? " @" + field->name() : ""));
}

void Element::error(Code code, std::string message, std::optional<Field> field, std::string hint) {
  faulty_ = true;
  if (reading_.strict) reading_.diagnostics.error(code, place(field), std::move(message), std::move(hint));
}

void Element::warning(Code code, std::string message, std::optional<Field> field) {
  if (reading_.strict) reading_.diagnostics.warning(code, place(field), std::move(message));
}

}  // namespace charpipe::rig
