// A stand-in for the game's sf2 module. Where the game would stop at a fault, this reports it and carries on.
#pragma once

#include <algorithm>
#include <span>

#include "api_table.hpp"
#include "charpipe/base/geometry.hpp"
#include "charpipe/loader/contents.hpp"
#include "script_text.hpp"

namespace charpipe::loader::api {

class StandIn;

struct Call {
  const Function& function;
  Place place;
  StandIn& game;
  std::string resolved_id;  ///< Of the last asset or definition that it named.
  Json result;              ///< Where a rule has found it out.
};

/// A value being checked, and where it is in its call.
struct At {
  const Json& value;
  Call& call;
  const At* parent = nullptr;
  std::string key;              ///< "[n]" for a number.
  const Type* nests = nullptr;  ///< Its type, if that has a greatest depth.

  /// The result points into this one.
  At operator[](std::string_view member) const { return {value[member], call, this, std::string(member)}; }
  /// Of a list, or of the values of any other table.
  At entry(int index) const;
  Place place() const;
  /// For a table in a callback, where a field may be nil only because the event is made up.
  bool is_surely_left_out() const;
  void report(Severity severity, Code code, std::string message, std::string hint = {}) const;
  void fail(std::string message, std::string hint = {}) const;
};

/// A function that the mod has given to the game.
struct Callback {
  Json function;
  std::string name, style;
};

/// What to make of a name that is near to one of the API's, or was removed from it.
enum class Misses { corrected, nil };

class StandIn {
 public:
  StandIn(const Contents& mod, Misses misses, Diagnostics& found);

  /// The functions, methods and constants that data/sandbox.lua builds the module from.
  Json description() const;
  /// A method's arguments are without its object.
  Json call(const std::string& name, const std::vector<Json>& arguments, const Place& place);
  /// For a name that is not in description(): the one that was meant, true if it may be a newer one, or null for nil.
  Json resolve_missing(const std::string& name, const Place& place, bool is_called = false);
  /// What is tested when the entrypoint returns.
  void finish_loading();

  /// The qualified, normalised id of an asset or a definition; empty after reporting a fault.
  std::string resolve(const At& at, const Type& type);
  bool is_own(const std::string& qualified_id) const { return qualified_id.starts_with(contents.manifest.id + ":"); }
  /// The call that made a handle, by its id or its function's name; null for another mod's.
  const Registration* maker_of(const std::string& id) const;
  void require_capability(const std::string& capability, const Place& place);
  bool is_loading() const { return callback.empty(); }

  const Contents& contents;
  Diagnostics& diagnostics;
  std::map<std::string, ScriptText> scripts;  ///< By Place::file.
  std::vector<Registration> registrations;
  std::vector<Reference> references;
  std::vector<Claim> claims;
  std::map<std::string, Place> taken;  ///< What may be done once in a mod.
  std::map<std::string, int> counts;
  std::set<std::string> lacking;  ///< The capabilities that have been asked for in vain.
  std::vector<Callback> callbacks;

  std::string callback;        ///< The name of the one that is being tried.
  bool answer = false;         ///< To each question that only play can settle.
  bool is_first_play = false;  ///< Then the saved state has its defaults, and chance gives its least.
  bool handed_out_unknown_value = false, met_a_miss = false;

 private:
  void check_timing(const Call& call);
  void require_own(const At& at, const Type& type, const std::string& id);
  std::string add(const At& input);
  Json result_of(const At& input, std::string id);

  Misses misses_;
  std::map<std::string, std::size_t> makers_;
  int registered_ids_ = 0;
};

/// api_types.cpp: reports each way in which a value is not of its type.
void check(At at, const Type& type);
std::string describe(const Json& value);
bool is_unknown(const Json& value);
bool is_plain_table(const Json& value);
/// "weapon" for core:items/weapon/fists.
std::string item_category(const std::string& id);
/// One of `known` that `name` is a slip for; empty if there is none.
std::string near_miss(std::string_view name, const Strings& known);

/// api_constraints.cpp.
void check_constraints(const At& at, const Type& type);

/// api_rules.cpp: the rules that the table calls by name. Each returns the fault, or nothing.
std::string apply_rule(const At& at, const std::vector<Term>& name_and_arguments);
/// Whether a value is of a type that a schema names.
bool is_of_type(const Json& value, std::string_view type);

}  // namespace charpipe::loader::api
