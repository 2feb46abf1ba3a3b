#include "charpipe/base/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

constexpr std::size_t deepest_nesting = 1000;
const Json null_value;

nlohmann::ordered_json to_library(const Json& value) {
  switch (value.kind()) {
    case Json::Kind::boolean:
      return value.boolean();
    case Json::Kind::number: {
      const double number = value.number();
      if (number == std::floor(number) && std::abs(number) < 9e15) return static_cast<std::int64_t>(number);
      return number;
    }
    case Json::Kind::string:
      return value.text();
    case Json::Kind::array: {
      auto array = nlohmann::ordered_json::array();
      for (const Json& item : value.items()) array.push_back(to_library(item));
      return array;
    }
    case Json::Kind::object: {
      auto object = nlohmann::ordered_json::object();
      for (int i = 0; i < value.size(); ++i) object[value.keys()[i]] = to_library(value.items()[i]);
      return object;
    }
    default:
      return nullptr;
  }
}

}  // namespace

/// Receives the library's parse events.
class JsonBuilder {
 public:
  JsonBuilder(std::string_view text, const std::string& file) : text_(text), file_(file) {}
  Json root;

  bool null() { return put({}) != nullptr; }
  bool boolean(bool value) { return put(value) != nullptr; }
  bool number_integer(std::int64_t value) { return put(value) != nullptr; }
  bool number_unsigned(std::uint64_t value) { return put(value) != nullptr; }
  bool number_float(double value, const std::string& /*text*/) { return put(value) != nullptr; }
  bool string(std::string& value) { return put(std::move(value)) != nullptr; }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& name) {
    open_.back()->keys_.push_back(name);
    return true;
  }
  bool parse_error(std::size_t offset, const std::string& /*token*/, const std::exception& error) {
    std::string_view reason = error.what();
    if (const auto dash = reason.find(" - "); dash != std::string_view::npos) reason.remove_prefix(dash + 3);
    reason = reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 160));
    refuse("json.syntax"_code, {file_, line_at(text_, offset == 0 ? 0 : offset - 1)},
           fmt::format("not valid JSON: {}", reason));
  }

 private:
  Json* put(Json value) {
    return open_.empty() ? &(root = std::move(value)) : &open_.back()->items_.emplace_back(std::move(value));
  }
  bool open(Json container) {
    if (open_.size() >= deepest_nesting) {
      refuse("limit.exceeded"_code, {file_}, fmt::format("JSON nests deeper than the limit of {}", deepest_nesting));
    }
    open_.push_back(put(std::move(container)));
    return true;
  }

  std::string_view text_;
  const std::string& file_;
  std::vector<Json*> open_;
};

Json::Json(const std::vector<std::string>& texts) : kind_(Kind::array), items_(texts.begin(), texts.end()) {}

Json Json::array(std::vector<Json> items) {
  Json value;
  value.kind_ = Kind::array;
  value.items_ = std::move(items);
  return value;
}

Json Json::object() {
  Json value;
  value.kind_ = Kind::object;
  return value;
}

Json Json::object(std::initializer_list<Member> members) {
  Json value = object();
  for (const Member& member : members) value.set(member.key, member.value);
  return value;
}

Json Json::parse(std::string bytes, const std::string& file) {
  const std::string text = decode_text(std::move(bytes));
  JsonBuilder builder(text, file);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
  return std::move(builder.root);
}

std::string Json::dump(int indent) const {
  return to_library(*this).dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

int Json::integer(int fallback) const {
  return is_number() && number_ == std::floor(number_) && std::abs(number_) <= 2147483647 ? static_cast<int>(number_)
                                                                                          : fallback;
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> result;
  for (const Json& item : items_) {
    if (item.is_string()) result.push_back(item.text_);
  }
  return result;
}

const Json& Json::operator[](std::string_view key) const {
  for (std::size_t i = keys_.size(); i-- > 0;) {
    if (keys_[i] == key) return items_[i];
  }
  return null_value;
}

const Json& Json::operator[](int index) const { return index >= 0 && index < size() ? items_[index] : null_value; }

Json& Json::set(std::string_view key, Json value) {
  kind_ = Kind::object;
  for (std::size_t i = keys_.size(); i-- > 0;) {
    if (keys_[i] == key) return items_[i] = std::move(value);
  }
  keys_.emplace_back(key);
  return items_.emplace_back(std::move(value));
}

Json& Json::push(Json value) {
  kind_ = Kind::array;
  return items_.emplace_back(std::move(value));
}

bool Json::operator==(const Json& other) const {
  return kind_ == other.kind_ && number_ == other.number_ && text_ == other.text_ && keys_ == other.keys_ &&
         items_ == other.items_;
}

Json Json::sorted() const {
  Strings keys = keys_;
  std::sort(keys.begin(), keys.end());
  Json result = object();
  for (const std::string& key : keys) result.set(key, (*this)[key]);
  return result;
}

void require_known_keys(const Json& object, std::string_view known, const std::string& file, const std::string& path) {
  if (!object.is_object()) refuse("json.value"_code, {file, 0, path}, "expected an object in { }");
  for (const std::string& key : object.keys()) {
    if (is_one_of(key, known) && std::count(object.keys().begin(), object.keys().end(), key) > 1)
      refuse("json.key"_code, {file, 0, fmt::format("{}/{}", path, key)}, fmt::format("'{}' is given twice", key),
             "merge the two, or remove one");
    if (is_one_of(key, known)) continue;
    const auto pieces = words(known);
    const Strings names(pieces.begin(), pieces.end());
    refuse("json.key"_code, {file, 0, fmt::format("{}/{}", path, key)}, fmt::format("unknown key '{}'", key),
           suggest(key, names, "the keys here are " + join(names)));
  }
}

}  // namespace charpipe
