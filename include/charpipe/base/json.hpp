// A JSON value that is cheap to include. nlohmann/json parses and prints it, in one source file.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace charpipe {

/// Reading never throws: an absent member or element is null, and a value of another type gives the fallback.
class Json {
 public:
  enum class Kind { null, boolean, number, string, array, object };
  struct Member;

  Json() = default;
  template <class Number>
  requires std::is_arithmetic_v<Number> Json(Number value)
      : kind_(std::is_same_v<Number, bool> ? Kind::boolean : Kind::number), number_(static_cast<double>(value)) {}
  Json(std::string text) : kind_(Kind::string), text_(std::move(text)) {}
  Json(std::string_view text) : Json(std::string(text)) {}
  Json(const char* text) : Json(std::string(text)) {}
  Json(const std::vector<std::string>& texts);

  static Json array(std::vector<Json> items = {});
  static Json object(std::initializer_list<Member> members);
  static Json object();
  /// Refuses bad syntax and nesting over 1,000 deep, naming `file` and the line. Any common encoding is read.
  static Json parse(std::string bytes, const std::string& file);
  /// On one line, or with `indent` spaces a level. Whole numbers have no fraction.
  std::string dump(int indent = -1) const;

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_number() const { return kind_ == Kind::number; }
  bool is_string() const { return kind_ == Kind::string; }
  bool is_array() const { return kind_ == Kind::array; }
  bool is_object() const { return kind_ == Kind::object; }

  bool boolean(bool fallback = false) const { return kind_ == Kind::boolean ? number_ != 0 : fallback; }
  double number(double fallback = 0) const { return is_number() ? number_ : fallback; }
  /// The fallback also stands for a fraction or a number beyond int.
  int integer(int fallback = -1) const;
  std::optional<double> maybe_number() const { return is_number() ? std::optional(number_) : std::nullopt; }
  std::optional<int> maybe_integer() const { return is_number() ? std::optional(integer()) : std::nullopt; }
  const std::string& text() const { return text_; }
  /// An array's elements, or an object's values in the order of keys().
  const std::vector<Json>& items() const { return items_; }
  const std::vector<std::string>& keys() const { return keys_; }
  /// The strings among items().
  std::vector<std::string> texts() const;
  int size() const { return static_cast<int>(items_.size()); }
  bool has(std::string_view key) const { return !(*this)[key].is_null(); }
  const Json& operator[](std::string_view key) const;
  const Json& operator[](int index) const;

  /// These turn null into an object or an array, and return the stored value.
  Json& set(std::string_view key, Json value);
  Json& push(Json value);

  bool operator==(const Json& other) const;
  /// An object with its own keys in order, so that the order in which they were given does not matter.
  Json sorted() const;

 private:
  friend class JsonBuilder;
  Kind kind_ = Kind::null;
  double number_ = 0;
  std::string text_;
  std::vector<Json> items_;
  std::vector<std::string> keys_;
};

struct Json::Member {
  std::string_view key;
  Json value;
};

/// Refuses an object that holds a key outside the space-separated `known`, suggesting the nearest spelling.
void require_known_keys(const Json& object, std::string_view known, const std::string& file, const std::string& path);

}  // namespace charpipe
