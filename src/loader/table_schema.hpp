// A small language for the shape of the tables that the sf2 API takes.
#pragma once

#include <functional>

#include "charpipe/loader/contents.hpp"

namespace charpipe::loader::rules {

/// A value being checked, and where it is.
struct At {
  const Json& value;
  std::string path;
  const Place& call;
  Diagnostics& diagnostics;

  At operator[](std::string_view key) const;
  At element(int index) const;
  void fail(const std::string& message, const std::string& hint = {}) const;
  void expected(std::string_view what) const;
  void not_checked(std::string_view what) const;
  /// How many of the space-separated keys the table has.
  int count_of(std::string_view keys) const;
  bool is_table() const;
};

/// Applying a rule to a value from an unmodelled part of the API does nothing.
class Rule {
 public:
  template <class Check>
  requires std::is_invocable_v<Check, const At&> Rule(Check check) : check_(std::move(check)) {}
  void operator()(const At& at) const;

 private:
  std::function<void(const At&)> check_;
};

/// One or more space-separated keys that share a rule. A key ending in '!' is required.
struct Fields {
  std::string_view keys;
  Rule rule;
};

enum class Extra { refused, warned };

Rule record(std::vector<Fields> fields, Extra extra = Extra::refused);
Rule list(Rule item, int fewest = 0, int most = 100000);
Rule distinct_list(Rule item, int fewest = 0, int most = 100000);
/// The second rule applies only once the value is a table, and none of its members is unmodelled.
Rule with(Rule shape, Rule condition);
/// Chooses by whether the value is a string.
Rule text_or(Rule for_text, Rule otherwise);
Rule text();
Rule name(std::size_t longest = 100000);
Rule symbol();
Rule one_of(std::string_view choices);
Rule boolean();
Rule number(double low = -1e300, double high = 1e300);
Rule positive(double high = 1e300);
Rule integer(double low = -2147483648.0, double high = 2147483647);
Rule handle(std::string_view kind);
Rule unchecked();

Rule move_rule(bool is_template);
/// The rule for any other register function, by its name without "sf2.".
Rule content_rule(std::string_view function);

}  // namespace charpipe::loader::rules
