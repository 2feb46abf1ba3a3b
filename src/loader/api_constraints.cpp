// The lines of the API's table that begin with a question mark.
#include "lua_values.hpp"
#include "sf2_stand_in.hpp"

namespace charpipe::loader::api {
namespace {

using Values = std::vector<Json>;

std::string as_word(const Json& value) {
  return value.is_string() || !handle_kind(value).empty() ? handle_id(value) : value.dump();
}

/// A path goes on through a handle to the table that it was made from.
Json member_of(const Json& value, const std::string& key, const StandIn& game) {
  if (is_unknown(value)) return value;
  if (key == "length") return value.size();
  if (is_plain_table(value) || value.is_null()) return value[key];
  const std::string& id = handle_id(value);
  if (id.empty()) return make_handle("unknown", "");
  if (key == "category") return item_category(id);
  if (key == "owner") return id.substr(0, id.find(':'));
  const Registration* maker = game.maker_of(id);
  if (maker == nullptr) return value.is_string() ? Json() : make_handle("unknown", "");
  return key == "made_by" ? Json(maker->function) : maker->fields[key];
}

Values values_at(const Json& start, std::span<const std::string> path, const StandIn& game) {
  if (path.empty() || is_unknown(start)) return {start};
  if (path[0] != "[]" && path[0] != "{}") return values_at(member_of(start, path[0], game), path.subspan(1), game);
  Values found;
  for (int i = 0; is_plain_table(start) && i < start.size(); ++i) {
    if (path[0] == "[]") {
      std::ranges::move(values_at(start[i], path.subspan(1), game), std::back_inserter(found));
    } else {
      const std::string key = start.is_array() ? fmt::format("[{}]", i + 1) : start.keys()[i];
      found.push_back(key.starts_with('[') ? Json(parse_number(key.substr(1, key.size() - 2)).value_or(0)) : Json(key));
    }
  }
  return found;
}

bool is_given(const Json& value) {
  return !value.is_null() && value != Json(false) && value != Json("") && !(value.is_array() && value.size() == 0);
}

bool passes(const Term& term, const Json& value) {
  const auto is_listed = [&] { return !value.is_null() && std::ranges::count(term.operands, as_word(value)) > 0; };
  const auto limit = [&] { return parse_number(term.operands[0]).value_or(0); };
  switch (term.test) {
    case Test::given:
      return is_given(value);
    case Test::present:
      return !value.is_null();
    case Test::not_given:
      return !is_given(value);
    case Test::is:
      return is_listed();
    case Test::is_or_absent:
      return value.is_null() || is_listed();
    case Test::is_not:
      return !is_listed();
    case Test::at_least:
      return value.number(HUGE_VAL) >= limit();
    case Test::at_most:
      return value.number(-HUGE_VAL) <= limit();
    case Test::above:
      return value.number(HUGE_VAL) > limit();
    default:
      return is_of_type(value, term.operands[0]);
  }
}

std::string spoken(const Term& term) {
  const std::string name = replace_all(replace_all(term.path_text, "[]", ""), ".", "'s ");
  return name.ends_with("{}") ? "each key" + (name.size() > 2 ? " of " + name.substr(0, name.size() - 2) : "") : name;
}

std::string demand_of(const Term& term) {
  const std::string name = spoken(term), operands = join(term.operands, " or ");
  switch (term.test) {
    case Test::given:
    case Test::present:
      return name + " is required";
    case Test::not_given:
      return name + " cannot be given";
    case Test::is_not:
      return fmt::format("{} cannot be {}", name, operands);
    case Test::at_least:
      return fmt::format("{} must be at least {}", name, operands);
    case Test::at_most:
      return fmt::format("{} must be at most {}", name, operands);
    case Test::above:
      return fmt::format("{} must be above {}", name, operands);
    case Test::of_type:
      return fmt::format("{} must be of the type {}", name, operands);
    default:
      return fmt::format("{} must be {}", name, operands);
  }
}

class ConstraintCheck {
 public:
  ConstraintCheck(const At& at, const Type& type, const Constraint& constraint)
      : at_(at), type_(type), constraint_(constraint), terms_(constraint.terms), game_(at.call.game) {}

  void run() {
    for (const Term& condition : constraint_.conditions) {
      if (const Tally found = tally(condition); found.failed + found.unknown > 0) return;
    }
    const std::string& verb = constraint_.verb;
    if (verb == "all") return check_all();
    if (is_one_of(verb, "one some apart")) return check_choice();
    if (is_one_of(verb, "order below differ")) return check_pair();
    if (is_one_of(verb, "once claim")) return check_once();
    if (verb == "unique") return check_unique();
    if (verb == "fits") return check_fit();
    if (verb == "counts") return check_counting();
    if (verb == "most") return check_most();
    if (verb == "needs") {
      for (const Term& term : terms_) game_.require_capability(term.path_text, at_.place());
    } else if (const std::string fault = apply_rule(at_, terms_); !fault.empty()) {
      report(nullptr, fault);
    }
  }

 private:
  struct Tally {
    int passed = 0, failed = 0, unknown = 0;
  };

  Values values(const Term& term) const {
    const std::string& first = term.path[0];
    const std::span rest = std::span(term.path).subspan(1);
    if (first == "$function") return {at_.call.function.name};
    if (first == "$callback") return {game_.callback};
    if (first == "$state") {
      const Registration* state = game_.maker_of("state.register");
      return values_at(state == nullptr ? Json() : state->fields, rest, game_);
    }
    const auto field = std::ranges::find(type_.fields, first, &Field::key);
    if (field == type_.fields.end()) return values_at(at_.value, term.path, game_);
    return values_at(at_.value.has(first) ? at_.value[first] : field->fallback, rest, game_);
  }

  Tally tally(const Term& term) const {
    Tally found;
    for (const Json& value : values(term))
      ++(is_unknown(value) ? found.unknown : passes(term, value) ? found.passed : found.failed);
    return found;
  }

  /// At the term's field if that is there.
  void report(const Term* term, const std::string& fault, Code code = "lua.field"_code, std::string hint = {}) const {
    Strings when;
    for (const Term& condition : constraint_.conditions) {
      const bool is_compared = condition.test == Test::is || condition.test == Test::is_not;
      const std::string text =
          !is_compared ? "with " + spoken(condition)
                       : fmt::format("where {} is {}{}", spoken(condition), condition.test == Test::is ? "" : "not ",
                                     join(condition.operands, " or "));
      if (std::ranges::count(when, text) == 0 && code.text == "lua.field") when.push_back(text);
    }
    when.push_back(fault);
    const At field = term != nullptr && at_.value.has(term->path[0]) ? at_[term->path[0]] : at_;
    field.report(constraint_.only_warns ? Severity::warning : Severity::error, code,
                 constraint_.message.empty() ? join(when) : constraint_.message, std::move(hint));
  }

  void check_all() const {
    for (const Term& term : terms_) {
      if (tally(term).failed == 0) continue;
      const bool is_a_choice = term.test == Test::is || term.test == Test::is_or_absent;
      report(&term, demand_of(term), "lua.field"_code,
             is_a_choice ? suggest(values(term)[0].text(), term.operands) : "");
      if (!constraint_.message.empty()) return;
    }
  }

  void check_choice() const {
    int passed = 0, unknown = 0;
    const Term* last = nullptr;
    for (const Term& term : terms_) {
      const Tally found = tally(term);
      passed += found.passed;
      unknown += found.unknown;
      if (found.passed > 0) last = &term;
    }
    const std::string& verb = constraint_.verb;
    if (!(passed > 1 && verb != "some") && !(passed + unknown == 0 && verb != "apart")) return;
    Strings names;
    for (const Term& term : terms_) names.push_back(spoken(term));
    report(last, verb == "apart" ? join(names, " and ") + " exclude each other"
                                 : fmt::format("this needs {} one of {}", verb == "one" ? "exactly" : "at least",
                                               join_some(names, 12)));
  }

  void check_pair() const {
    const std::string& verb = constraint_.verb;
    const Json other = values(terms_[1])[0];
    for (const Json& one : values(terms_[0])) {
      const bool fails = verb == "differ"  ? !one.is_null() && one == other && !contains(one.dump(), "\"unknown\"")
                         : verb == "order" ? one.number(NAN) > other.number(NAN)
                                           : one.number(NAN) >= other.number(NAN);
      if (!fails) continue;
      report(terms_.data(),
             verb == "differ" ? fmt::format("{} must differ from {}", spoken(terms_[0]), spoken(terms_[1]))
                              : fmt::format("{} must be {} {}, which is {}", spoken(terms_[0]),
                                            verb == "order" ? "at most" : "below", spoken(terms_[1]), other.number()));
    }
  }

  void check_once() const {
    if (!game_.is_loading()) return;
    Strings claims{constraint_.label};
    for (const Term& term : terms_) {
      Strings longer;
      for (const Json& value : values(term)) {
        // Ids ignore case, as languages do; the names of the game's moves keep it.
        const std::string word = contains(as_word(value), ":") || term.path_text == "language"
                                     ? lower(trim(as_word(value)))
                                     : as_word(value);
        if (!value.is_null() && word.empty()) return;
        for (const std::string& claim : claims)
          longer.push_back(value.is_null() ? claim : fmt::format("{} {}", claim, word));
      }
      claims = longer;
    }
    const Term* term = terms_.empty() ? nullptr : terms_.data();
    for (const std::string& claim : std::set(claims.begin(), claims.end())) {
      const auto [earlier, is_first] = game_.taken.try_emplace(claim, at_.call.place);
      if (is_first && constraint_.verb == "claim") game_.claims.push_back({claim, at_.place()});
      if (is_first) continue;
      report(term,
             fmt::format("{} is set already, at line {} of {}", claim, earlier->second.line,
                         file_name(earlier->second.file)),
             "lua.duplicate"_code, "the game allows it once; keep one of the two");
    }
  }

  void check_unique() const {
    const std::string key = constraint_.label.substr(0, constraint_.label.find('['));
    const At list = at_[key];
    std::set<Strings> seen;
    for (int i = 0; list.value.is_array() && i < list.value.size(); ++i) {
      Strings own;
      for (const Term& term : terms_)
        own.push_back(handle_id(is_plain_table(list.value[i]) ? list.value[i][term.path[0]] : list.value[i]));
      if (std::ranges::count(own, "") == 0 && !seen.insert(own).second)
        list.entry(i).fail(join(own, " with ") + " is listed twice");
    }
  }

  void check_fit() const {
    const Json schema = values(terms_[1])[0];
    for (const Json& given : values(terms_[0])) {
      if (is_unknown(schema) || is_unknown(given)) continue;
      for (const std::string& name : given.keys()) {
        const std::string& type = schema[name].is_string() ? schema[name].text() : schema[name]["type"].text();
        if (name.starts_with('[') || is_unknown(given[name])) continue;
        if (!schema.has(name)) {
          report(terms_.data(), fmt::format("'{}' is not declared", name), "lua.field"_code,
                 suggest(name, schema.keys(), "declare it where the behaviour or the state is registered"));
        } else if (is_one_of(type, "number integer boolean string") && !is_of_type(given[name], type)) {
          report(terms_.data(), fmt::format("{} is declared as {}, and is {}", name, type, describe(given[name])));
        }
      }
      for (const std::string& name : terms_.size() > 2 ? Strings() : schema.keys()) {
        if (!given.has(name) && schema[name]["required"].boolean(true) && !schema[name].has("default"))
          report(terms_.data(), fmt::format("the parameter {} is required, and has no default", name));
      }
    }
  }

  void check_counting() const {
    int expected = 0;
    for (const Json& value : values(terms_[0])) {
      if (++expected; value.is_number() && value.integer() != expected)
        return report(terms_.data(), fmt::format("{} must run 1, 2, 3 and so on", spoken(terms_[0])));
    }
  }

  void check_most() const {
    const int most = parse_integer(words(constraint_.label)[0]).value_or(0);
    if (game_.is_loading() && ++game_.counts[constraint_.label] == most + 1)
      report(nullptr, "a mod may have at most " + constraint_.label);
  }

  const At& at_;
  const Type& type_;
  const Constraint& constraint_;
  const std::vector<Term>& terms_;
  StandIn& game_;
};

}  // namespace

void check_constraints(const At& at, const Type& type) {
  for (const Constraint& constraint : type.constraints) ConstraintCheck(at, type, constraint).run();
}

}  // namespace charpipe::loader::api
