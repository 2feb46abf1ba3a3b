#include "api_table.hpp"

#include <algorithm>
#include <regex>
#include <stdexcept>

#include "charpipe/base/embedded.hpp"

namespace charpipe::loader::api {
namespace {

Strings own_words(std::string_view text) {
  const auto pieces = words(text);
  return {pieces.begin(), pieces.end()};
}

/// Takes what follows `mark` off the end of `text`.
std::string_view take_tail(std::string_view& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = trim(text.substr(at + mark.size()));
  text = trim(text.substr(0, at));
  return tail;
}

Term parse_term(std::string_view text) {
  constexpr std::pair<std::string_view, Test> tests[] = {
      {"?=", Test::is_or_absent}, {"!=", Test::is_not}, {">=", Test::at_least}, {"<=", Test::at_most}, {"=", Test::is},
      {">", Test::above},         {":", Test::of_type}, {"?", Test::present},   {"!", Test::not_given}};
  Term term;
  const auto* found = std::ranges::find_if(tests, [&](const auto& each) { return contains(text, each.first); });
  if (found != std::end(tests)) {
    term.test = found->second;
    const std::string_view tail = take_tail(text, found->first);
    if (term.test == Test::not_given) text = tail;
    for (const std::string_view operand : split(tail, ',')) term.operands.emplace_back(operand);
  }
  term.path_text = text;
  term.path = own_words(replace_all(replace_all(replace_all(text, ".", " "), "[]", " []"), "{}", " {}"));
  return term;
}

Constraint parse_constraint(std::string_view text) {
  Constraint constraint{.message = std::string(take_tail(text, " -- "))};
  constraint.only_warns = text.starts_with("warn ");
  if (constraint.only_warns) text.remove_prefix(5);
  if (text.starts_with("if ")) {
    const std::string_view rest = take_tail(text, " then ");
    for (const std::string_view each : words(text.substr(3))) constraint.conditions.push_back(parse_term(each));
    text = rest;
  }
  std::string_view rest = take_tail(text, " ");
  constraint.verb = text;
  if (is_one_of(text, "once claim unique most")) {
    std::string_view label = std::exchange(rest, {});
    rest = take_tail(label, ":");
    constraint.label = label;
  }
  for (const std::string_view each : words(rest)) constraint.terms.push_back(parse_term(each));
  return constraint;
}

/// The file is ours, so a fault in it is the program's.
class TableReader {
 public:
  Table read(std::string_view text) {
    std::vector<std::string> joined;
    for (const std::string_view line : lines(text)) {
      if (trim(line).empty() || trim(line).starts_with('#')) continue;
      line.starts_with("      ") ? void(joined.back() += " " + std::string(trim(line)))
                                 : void(joined.emplace_back(line));
    }
    for (const std::string& line : joined) {
      line_ = line;
      line.starts_with(' ') ? read_member(line.starts_with("    ") ? *case_ : *block_, trim(line)) : read_heading(line);
    }
    for (const auto& [name, type] : named_) require(type->kind != Type::Kind::undefined, "there is no type " + name);
    for (Type& type : table_.types) lay_in_uses(type);
    return std::move(table_);
  }

 private:
  void require(bool holds, const std::string& otherwise) const {
    if (!holds) throw std::logic_error(fmt::format("sf2_api.txt: {}, at '{}'", otherwise, line_));
  }
  Type& add(Type::Kind kind) { return table_.types.emplace_back(Type{kind}); }
  Type& named(std::string_view name) {
    Type*& type = named_[std::string(name)];
    return *(type = type != nullptr ? type : &add(Type::Kind::undefined));
  }

  void lay_in_uses(Type& type) {
    for (Type* base : std::exchange(uses_[&type], {})) {
      lay_in_uses(*base);
      type.fields.insert(type.fields.begin(), base->fields.begin(), base->fields.end());
      type.constraints.insert(type.constraints.begin(), base->constraints.begin(), base->constraints.end());
    }
  }

  void read_heading(std::string_view line) {
    std::string_view rest = take_tail(line, " ");
    if (line == "type") return read_type(rest);
    if (line == "call") return read_call(rest);
    if (line == "constants") return read_constants(rest);
    if (line == "at") {
      section_.needs = own_words(take_tail(rest, " with "));
      const auto phases = words("load any play profile");
      require(std::ranges::count(phases, rest) > 0, "an unknown phase");
      section_.when = static_cast<Function::When>(std::ranges::find(phases, rest) - phases.begin());
      return;
    }
    require(is_one_of(line, "removed renamed"), "an unknown heading");
    const std::string_view replacement = take_tail(rest, " ");
    (line == "removed" ? table_.removed : table_.renamed)[std::string(rest)] = replacement;
  }

  void read_constants(std::string_view spaces) {
    for (std::string_view name : words(take_tail(spaces, ":"))) {
      const std::string value(contains(name, "=") ? take_tail(name, "=") : name);
      std::string capitals(name);
      for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
      for (const std::string& space : own_words(spaces)) table_.constants[space][capitals] = value;
    }
  }

  void read_type(std::string_view name) {
    const std::string description(take_tail(name, " -- "));
    const std::string_view expression = take_tail(name, " = "), tag = take_tail(name, " by ");
    block_ = &named(name);
    require(block_->kind == Type::Kind::undefined, "a type is defined twice");
    if (expression.empty()) {
      *block_ = {.kind = tag.empty()    ? Type::Kind::record
                         : tag == "key" ? Type::Kind::by_key
                                        : Type::Kind::by_tag,
                 .word = std::string(tag)};
    } else {
      *block_ = *whole_expression(expression);
    }
    block_->description = description;
  }

  void read_call(std::string_view names) {
    Function function = section_;
    function.result = own_words(take_tail(names, " -> "));
    function.input = block_ = &add(Type::Kind::record);
    function.takes_table = !names.ends_with(')');
    if (!function.takes_table) {
      names.remove_suffix(1);
      for (const std::string_view argument : split(take_tail(names, "("), ',')) {
        if (!argument.empty()) read_fields(*block_, trim(argument));
      }
    }
    functions_.clear();
    for (const std::string& name : own_words(names)) {
      function.name = name;
      require(!table_.functions.contains(name), "a function is defined twice");
      functions_.push_back(&(table_.functions[name] = function));
    }
  }

  void read_member(Type& owner, std::string_view line) {
    if (line.starts_with("? ")) {
      const std::string& verb = owner.constraints.emplace_back(parse_constraint(line.substr(2))).verb;
      return require(
          is_one_of(verb, "all one some apart order below differ once claim unique fits counts most needs code"),
          "an unknown verb");
    }
    if (line.starts_with("use ")) return uses_[&owner].push_back(&named(line.substr(4)));
    if (line.starts_with("case ")) return read_case(line.substr(5));
    if (line.starts_with("deepest ")) return void(owner.deepest = parse_integer(line.substr(8)).value_or(0));
    if (!line.starts_with("ids ")) return read_fields(owner, line);
    const std::string_view by = take_tail(line, " by ");
    const Strings categories = own_words(line.substr(4));
    for (std::size_t i = 0; i < functions_.size(); ++i) {
      functions_[i]->category = categories[i % categories.size()];
      functions_[i]->by = by;
    }
  }

  void read_case(std::string_view names) {
    const std::string_view expression = take_tail(names, ":");
    uses_[case_ = &add(Type::Kind::record)].push_back(block_);
    if (block_->kind == Type::Kind::by_tag) read_fields(*case_, block_->word + ": string");
    for (const std::string& marked : own_words(names)) {
      const std::string name = marked.substr(marked.starts_with('~') ? 1 : 0);
      for (const std::string& key : name == marked ? Strings{name} : Strings{name, "not_" + name}) {
        block_->cases.emplace_back(key, case_);
        if (block_->kind == Type::Kind::by_key) case_->fields.push_back({key, false, whole_expression(expression)});
      }
    }
  }

  void read_fields(Type& owner, std::string_view keys) {
    std::string_view expression = take_tail(keys, ":");
    const std::string_view fallback = take_tail(expression, " = ");
    const Type* type = whole_expression(expression);
    for (const std::string_view key : words(keys)) {
      Field& field = owner.fields.emplace_back(Field{replace_all(key, "!", ""), key.ends_with('!'), type});
      if (!fallback.empty())
        field.fallback = parse_number(fallback) ? Json(parse_number(fallback).value_or(0)) : fallback;
    }
  }

  const Type* whole_expression(std::string_view text) {
    const Type* type = alternatives(text);
    require(trim(text).empty(), "text after a type");
    return type;
  }

  static bool take(std::string_view& text, char mark) {
    if (!(text = trim(text)).starts_with(mark)) return false;
    text.remove_prefix(1);
    return true;
  }
  std::string_view take_until(std::string_view& text, char mark) const {
    std::size_t end = 0;
    while (end < text.size() && text[end] != mark) end += text[end] == '\\' ? 2 : 1;
    require(end < text.size(), fmt::format("no closing {}", mark));
    return std::exchange(text, text.substr(end + 1)).substr(0, end);
  }
  static std::string_view take_word(std::string_view& text) {
    text = trim(text);
    const std::size_t end = std::min(text.find_first_of(" |]}:("), text.size());
    return std::exchange(text, text.substr(end)).substr(0, end);
  }

  const Type* alternatives(std::string_view& text) {
    const Type* first = simple_type(text);
    if (!trim(text).starts_with('|')) return first;
    Type& either = add(Type::Kind::either);
    for (either.parts = {first}; take(text, '|');) either.parts.push_back(simple_type(text));
    return &either;
  }

  const Type* simple_type(std::string_view& text) {
    if (text = trim(text); !text.empty() && text[0] >= 'A' && text[0] <= 'Z') return &named(take_word(text));
    Type& type = add(Type::Kind::undefined);
    if (take(text, '[') || (type.is_distinct = take(text, '{'))) {
      type.parts = {alternatives(text)};
      if (take(text, ':')) type.parts.push_back(alternatives(text));
      type.kind = type.parts.size() == 1 ? Type::Kind::list : Type::Kind::map;
      require(take(text, type.is_distinct ? '}' : ']'), "a bracket is not closed");
    } else if (take(text, '/')) {
      type.kind = Type::Kind::pattern;
      type.matches = [pattern = std::regex(std::string(take_until(text, '/')))](const std::string& value) {
        return std::regex_match(value, pattern);
      };
    } else {
      read_worded_type(text, type);
    }
    if (std::string_view rest = text, low = take_word(rest); contains(low, "..")) {
      type.range.high = parse_number(take_tail(low, "..")).value_or(HUGE_VAL);
      type.range.excludes_low = take(low, '>');
      type.range.low = parse_number(low).value_or(-HUGE_VAL);
      text = rest;
    }
    if (type.kind == Type::Kind::integer && type.range.high == HUGE_VAL) type.range.high = 2147483647;
    if (type.kind == Type::Kind::integer && type.range.low == -HUGE_VAL) type.range.low = -2147483648.0;
    return &type;
  }

  void read_worded_type(std::string_view& text, Type& type) {
    static const std::map<std::string_view, Kind> kinds{
        {"", Kind::choice},       {"usually", Kind::usual_choice}, {"bool", Kind::boolean},
        {"true", Kind::literal},  {"false", Kind::literal},        {"int", Kind::integer},
        {"number", Kind::number}, {"string", Kind::string},        {"text", Kind::text},
        {"id", Kind::id},         {"asset", Kind::asset},          {"ref", Kind::reference},
        {"table", Kind::table},   {"function", Kind::function}};
    std::string_view word = text.starts_with('\'') ? "" : take_word(text);
    if (is_one_of(word, "own foreign core bare stock")) type.owner = std::exchange(word, take_word(text));
    require(word.starts_with('@') || kinds.contains(word), "an unknown type");
    type.kind = word.starts_with('@') ? Kind::handle : kinds.at(word);
    if (type.kind == Kind::handle) type.word = replace_all(word.substr(1), "_", " ");
    if (type.kind == Kind::literal) type.word = word;
    if (is_one_of(word, "asset ref function")) type.word = take_word(text);
    if (take(text, '\'')) type.choices = own_words(take_until(text, '\''));
    if (take(text, '(')) type.choices = own_words(take_until(text, ')'));
  }

  Table table_;
  std::map<std::string, Type*> named_;
  std::map<const Type*, std::vector<Type*>> uses_;
  Function section_;
  std::vector<Function*> functions_;
  Type *block_ = nullptr, *case_ = nullptr;
  std::string_view line_;
};

}  // namespace

const Table& table() {
  static const Table read = TableReader().read(embedded_file("sf2_api.txt"));
  return read;
}

}  // namespace charpipe::loader::api
