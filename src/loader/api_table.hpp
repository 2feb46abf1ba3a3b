// data/sf2_api.txt, read once. docs/api-table.md explains what each part means.
#pragma once

#include <cmath>
#include <deque>
#include <functional>
#include <map>

#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::loader::api {

/// Of a number, of a string's length, or of how many entries a table has.
struct Range {
  double low = -HUGE_VAL, high = HUGE_VAL;
  bool excludes_low = false;

  bool holds(double value) const { return (excludes_low ? value > low : value >= low) && value <= high; }
};

/// Something that is so or not so of the values at a path, such as level>=2.
struct Term {
  enum class Test { given, present, not_given, is, is_or_absent, is_not, at_least, at_most, above, of_type };
  std::string path_text;
  Strings path;  ///< Keys, "[]" for each value and "{}" for each key.
  Test test = Test::given;
  Strings operands;
};

struct Constraint {
  bool only_warns = false;
  std::vector<Term> conditions;
  std::string verb;
  std::string label;  ///< What stands before a colon.
  std::vector<Term> terms;
  std::string message;  ///< In place of the one that the terms would give.
};

struct Type;

struct Field {
  std::string key;
  bool is_required = false;
  const Type* type = nullptr;
  Json fallback;  ///< Only where a constraint needs it.
};

struct Type {
  enum class Kind {
    undefined,
    boolean,
    literal,
    integer,
    number,
    string,
    text,
    id,
    choice,
    usual_choice,
    pattern,
    asset,
    reference,
    handle,
    function,
    table,
    list,
    map,
    either,
    record,
    by_key,
    by_tag
  };
  Kind kind = Kind::undefined;
  Range range;
  /// The literal, the kind of asset or handle, the category, the style of callback, or the tag.
  std::string word;
  Strings choices;    ///< For an item, its categories.
  std::string owner;  ///< own, foreign, core, bare or stock.
  std::function<bool(const std::string&)> matches;
  std::string description;
  bool is_distinct = false;
  int deepest = 0;
  std::vector<const Type*> parts;  ///< The entry; the key and the value; or the alternatives.
  std::vector<Field> fields;
  std::vector<std::pair<std::string, const Type*>> cases;
  std::vector<Constraint> constraints;
};

using Kind = Type::Kind;
using Test = Term::Test;

struct Function {
  enum class When { load, any, play, profile };
  std::string name;  ///< Without "sf2.". A method is object:name.
  When when = When::any;
  Strings needs;
  bool takes_table = true;  ///< Otherwise the fields of `input` are its arguments, in order.
  const Type* input = nullptr;
  Strings result;            ///< The words after the arrow.
  std::string category, by;  ///< Where its id must be unique, and a field that may tell two apart.
};

struct Table {
  std::map<std::string, Function> functions;
  std::map<std::string, std::map<std::string, std::string>> constants;  ///< By namespace, then name.
  std::map<std::string, std::string> removed, renamed;                  ///< Each with what took its place.
  std::deque<Type> types;
};

const Table& table();

}  // namespace charpipe::loader::api
