// A stand-in for the game's sf2 module. Where the game would stop at a fault, this reports it and carries on.
#pragma once

#include "table_schema.hpp"

namespace charpipe::loader {

class Api {
 public:
  Api(const Contents& contents, Diagnostics& diagnostics)
      : contents_(contents), diagnostics_(diagnostics), text_keys_(contents.text_keys) {}

  /// The functions and constants that data/sandbox.lua builds the module from.
  Json description() const;
  /// `function` is without "sf2.".
  Json call(const std::string& function, const Json& argument, const Place& place);
  /// The script reached for a namespace or member that is not in description().
  void note_unmodelled(const std::string& name, const Place& place);

  bool handed_out_unknown_value() const { return handed_out_unknown_value_; }
  const std::vector<Registration>& registrations() const { return registrations_; }

 private:
  /// The qualified, normalised id; empty after reporting a malformed or undeclared one.
  std::string qualify(const rules::At& reference);
  bool is_own(const std::string& qualified_id) const { return qualified_id.starts_with(contents_.manifest.id + ":"); }
  void note_foreign(const std::string& qualified_id, const rules::At& reference);
  void require_capability(const rules::At& at);
  Json get_asset(std::string_view kind, const rules::At& reference);
  Json get_text(const rules::At& reference);
  Json get_definition(std::string_view kind, std::string_view category, const rules::At& reference);
  Json add(const std::string& function, const rules::At& table);
  void check_references(std::string_view kind, const rules::At& table);

  const Contents& contents_;
  Diagnostics& diagnostics_;
  std::set<std::string> text_keys_, ids_;
  std::map<std::string, rules::Rule> rules_;
  std::vector<Registration> registrations_;
  bool handed_out_unknown_value_ = false, registers_unmodelled_ = false, lacks_capability_ = false;
};

}  // namespace charpipe::loader
