#include "sf2_stand_in.hpp"

#include "charpipe/modfile/ids.hpp"
#include "lua_values.hpp"

namespace charpipe::loader::api {
namespace {

constexpr std::size_t most_registrations = 4096;

std::string local_part(const std::string& qualified_id) { return qualified_id.substr(qualified_id.find(':') + 1); }
std::string spelt_in_lua(const std::string& name) { return contains(name, ":") ? name : "sf2." + name; }

bool wants_a_string(const Type& type) { return type.kind >= Kind::string && type.kind <= Kind::reference; }

/// The names that could stand where `name` does: namespaces, or the members of its namespace or object.
Strings neighbours_of(const std::string& prefix) {
  std::set<std::string> found;
  const auto add = [&](const std::string& name) {
    if (prefix.empty() ? !contains(name, ":") : name.starts_with(prefix))
      found.insert(prefix.empty() ? name.substr(0, name.find('.')) : name.substr(prefix.size()));
  };
  for (const auto& function : table().functions) add(function.first);
  for (const auto& [space, constants] : table().constants) {
    for (const auto& constant : constants) add(space + "." + constant.first);
  }
  for (const char* name : {"mod.id", "mod.name", "mod.version"}) add(name);
  return {found.begin(), found.end()};
}

Strings path_of(const At& value) {
  Strings path;
  for (const At* at = &value; at->parent != nullptr; at = at->parent) path.insert(path.begin(), at->key);
  return path;
}

WrittenField written_field(const At& at) {
  const Call& call = at.call;
  const auto script = call.game.scripts.find(call.place.file);
  if (script == call.game.scripts.end() || !call.function.takes_table) return {call.place.line};
  return script->second.find_field(call.place.line, call.function.name.substr(call.function.name.find('.') + 1),
                                   path_of(at));
}

}  // namespace

At At::entry(int index) const {
  return {value[index], call, this, value.is_array() ? fmt::format("[{}]", index + 1) : value.keys()[index]};
}

Place At::place() const {
  Place found{call.place.file, written_field(*this).line, spelt_in_lua(call.function.name)};
  for (const std::string& step : path_of(*this)) found.location += (step.starts_with('[') ? "" : ".") + step;
  return found;
}

bool At::is_surely_left_out() const { return call.game.is_loading() || written_field(*this).is_left_out; }

void At::report(Severity severity, Code code, std::string message, std::string hint) const {
  call.game.diagnostics.report(severity, code, place(), std::move(message), std::move(hint));
}

void At::fail(std::string message, std::string hint) const {
  report(Severity::error, "lua.field"_code, std::move(message), std::move(hint));
}

StandIn::StandIn(const Contents& mod, Misses misses, Diagnostics& found)
    : contents(mod), diagnostics(found), misses_(misses) {}

Json StandIn::description() const {
  Json functions, constants;
  for (const auto& function : table().functions) functions.push(function.first);
  for (const auto& [space, members] : table().constants) {
    Json& own = constants.set(space, {});
    for (const auto& [name, value] : members) own.set(name, value);
  }
  const modfile::Manifest& manifest = contents.manifest;
  constants.set("mod", Json::object({{"id", manifest.id}, {"name", manifest.name}, {"version", manifest.version}}));
  return Json::object({{"functions", functions}, {"constants", constants}});
}

Json StandIn::resolve_missing(const std::string& name, const Place& place, bool is_called) {
  const std::string prefix = name.substr(0, name.find_first_of(".:") + 1), member = name.substr(prefix.size());
  const auto removed = table().removed.find(name);
  const bool was_removed = removed != table().removed.end();
  const Strings known = neighbours_of(prefix);
  const std::string meant = was_removed ? removed->second : prefix + near_miss(member, known);
  if (meant == prefix) {
    handed_out_unknown_value = true;
    diagnostics.warning("lua.unknown-api"_code, place,
                        fmt::format("{:.80} is not known to be in the game's API", spelt_in_lua(name)),
                        suggest(member, known));
    return true;
  }
  met_a_miss = true;
  // A method is only asked about when it is called.
  const bool is_nil = misses_ == Misses::nil && !is_called && !contains(name, ":");
  if (!is_nil || !was_removed) {
    diagnostics.report(
        is_nil ? Severity::warning : Severity::error, "lua.unknown-api"_code, place,
        fmt::format("{:.80} {}, so it is nil", spelt_in_lua(name),
                    was_removed ? "was removed from the game" : "is not in the game's API"),
        fmt::format(was_removed ? fmt::runtime("write {}") : fmt::runtime("did you mean '{}'?"), spelt_in_lua(meant)));
  }
  return is_nil ? Json() : Json(meant);
}

const Registration* StandIn::maker_of(const std::string& id) const {
  const auto found = makers_.find(id);
  return found == makers_.end() ? nullptr : &registrations[found->second];
}

void StandIn::require_capability(const std::string& capability, const Place& place) {
  if (std::ranges::count(contents.manifest.capabilities, capability) > 0 || !lacking.insert(capability).second) return;
  const std::string slip = near_miss(capability, contents.manifest.capabilities);
  const bool is_real = std::ranges::any_of(
      table().functions, [&](const auto& each) { return std::ranges::count(each.second.needs, slip) > 0; });
  diagnostics.error("lua.capability"_code, place, "this call needs the capability " + capability,
                    slip.empty() || is_real ? fmt::format("add \"{}\" to capabilities in mod.toml", capability)
                                            : fmt::format("mod.toml spells it \"{}\"", slip));
}

void StandIn::require_own(const At& at, const Type& type, const std::string& id) {
  const std::string local = local_part(id);
  Strings known;
  if (type.kind == Type::Kind::asset) {
    const Asset* asset = contents.find_asset(id);
    if (asset != nullptr && type.word != "any" && asset->kind != type.word)
      at.report(Severity::error, "lua.asset"_code,
                fmt::format("{} is a {} asset, not a {}", asset->path, asset->kind, type.word));
    if (asset != nullptr) return;
    for (const auto& entry : contents.assets) known.push_back(entry.first);
    const bool has_extension = contents.find_asset(with_extension(id, "")) != nullptr;
    return at.report(Severity::error, "lua.asset"_code, fmt::format("the mod has no asset '{}'", local),
                     has_extension ? "leave the extension off an asset id" : suggest(local, known));
  }
  const std::string name = local.substr(type.word.size() + 1), prefix = id.substr(0, id.size() - name.size());
  const bool is_text = type.word == "localization";
  if (makers_.contains(id) || (is_text && contents.text_keys.contains(name))) return;
  if (is_text) known.assign(contents.text_keys.begin(), contents.text_keys.end());
  for (const auto& maker : makers_) {
    if (maker.first.starts_with(prefix)) known.push_back(maker.first.substr(prefix.size()));
  }
  at.report(
      Severity::error, is_text ? "lua.text"_code : "lua.id"_code,
      is_text ? fmt::format("the mod has no text '{}'", name) : fmt::format("the mod has not registered {} by now", id),
      suggest(name, known));
}

std::string StandIn::resolve(const At& at, const Type& type) {
  const std::string& text = at.value.text();
  const std::size_t colon = text.find(':');
  const bool is_bare = colon == std::string::npos, is_asset = type.kind == Type::Kind::asset;
  const std::string owner = !is_bare ? text.substr(0, colon) : type.owner == "stock" ? "core" : contents.manifest.id;
  const std::string path = (is_bare && !is_asset ? type.word + "/" : "") + text.substr(colon + 1);
  std::string id = owner + ":" + modfile::normalized_path(path);
  const auto refused = [&](Code code, const std::string& why, std::string hint = {}) {
    at.report(Severity::error, code, fmt::format("'{:.120}' {}", text, why), std::move(hint));
    return std::string();
  };
  if (const std::string fault = modfile::asset_path_fault(path); !fault.empty())
    return refused("lua.id"_code, "is not a valid id: " + fault);
  if (!is_asset && (is_bare ? !is_one_of(type.owner, "bare stock") : !local_part(id).starts_with(type.word + "/"))) {
    return refused("lua.id"_code, "is not a whole id of the right kind",
                   fmt::format("write MOD:{}/{}NAME, where MOD is core for the game's own", type.word,
                               type.word == "items" ? "KIND/" : ""));
  }
  if (owner != contents.manifest.id && !contents.manifest.depends_on(owner))
    return refused("lua.dependency"_code,
                   fmt::format("belongs to '{}', which mod.toml does not list as a dependency", owner));
  if (type.word == "name") return id;
  is_own(id) ? require_own(at, type, id) : references.push_back({id, is_asset ? type.word : "", at.place()});
  return id;
}

void StandIn::check_timing(const Call& call) {
  using When = Function::When;
  const When when = call.function.when;
  const Place place{call.place.file, call.place.line, spelt_in_lua(call.function.name)};
  if (when == When::load && !is_loading()) {
    diagnostics.error("lua.timing"_code, place,
                      fmt::format("this works only while the mod loads, and {} runs later", callback),
                      "call it in the entrypoint, and keep what it returns in a local");
  } else if (when == When::profile && is_loading()) {
    diagnostics.error("lua.timing"_code, place, "no profile is loaded while the entrypoint runs, so the game throws");
  } else if (when == When::play && is_loading()) {
    diagnostics.warning("lua.timing"_code, place,
                        "this is for callbacks: while the entrypoint runs, it fails or does nothing");
  }
  for (const std::string& capability : call.function.needs) require_capability(capability, place);
}

std::string StandIn::add(const At& input) {
  const Function& function = input.call.function;
  const std::string& local = input.value["id"].text();
  const auto id_field = std::ranges::find(function.input->fields, "id", &Field::key);
  std::string id;
  if (!function.category.empty()) {
    id = fmt::format("{}:{}/{}", contents.manifest.id, function.category,
                     id_field->type->kind == Type::Kind::id ? modfile::normalized_path(local) : local);
    const std::string variant = lower(trim(input.value[function.by].text()));
    if (!local.empty() && !taken.try_emplace(id + " " + variant, input.call.place).second)
      input["id"].report(Severity::error, "lua.duplicate"_code, fmt::format("{} is registered twice", id));
    if (++registered_ids_ + contents.text_keys.size() > most_registrations) {
      refuse("lua.registrations"_code, input.call.place,
             fmt::format("the mod registers more than {} things, texts included", most_registrations));
    }
  }
  const bool makes_a_handle = !function.result.empty() && function.result[0].starts_with('@');
  if (id.empty() && makes_a_handle) id = fmt::format("{}:{}", contents.manifest.id, registrations.size());
  const std::string kind = function.name == "moves.replace" ? "replacement"
                           : makes_a_handle                 ? replace_all(function.result[0].substr(1), "_", " ")
                                                            : function.name;
  makers_.try_emplace(id.empty() ? function.name : id, registrations.size());
  registrations.push_back({kind, id, input.value, input.call.place, function.name});
  return id;
}

Json StandIn::result_of(const At& input, std::string id) {
  const Strings& result = input.call.function.result;
  if (result.empty()) return {};
  if (result[0].starts_with('@')) return make_handle(replace_all(result[0].substr(1), "_", " "), id);
  if (!input.call.result.is_null()) return input.call.result;
  if (const Registration* state = is_first_play ? maker_of("state.register") : nullptr) {
    const std::string& name = input.call.function.name;
    if (const Json& field = state->fields["fields"][input.value["name"].text()];
        name == "state.get" && field.has("default"))
      return field["default"];
    if (name == "random.integer") return input.value["minimum"];
  }
  if (result[0] == "each") return Json::array({make_handle("unknown", result[1])});
  if (result[0] == "bool" && !is_loading()) return answer;
  if (const Registration* setting = maker_of(handle_id(input.value["setting"])); result[0] == "bool")
    return setting != nullptr && setting->fields["default"].boolean();
  for (const Json& value : input.value.items()) id = id.empty() && result[0] == "id" ? handle_id(value) : id;
  handed_out_unknown_value = handed_out_unknown_value || id.empty();
  return result[0] == "id" && !id.empty() ? Json(id) : make_handle("unknown", "");
}

Json StandIn::call(const std::string& name, const std::vector<Json>& arguments, const Place& place) {
  const Function& function = table().functions.at(name);
  const std::vector<Field>& fields = function.input->fields;
  Json value = function.takes_table && !arguments.empty() ? arguments[0] : Json();
  if (!function.takes_table) value = Json::object();
  for (std::size_t i = 0; !function.takes_table && i < std::min(arguments.size(), fields.size()); ++i) {
    const bool is_coerced = arguments[i].is_number() && wants_a_string(*fields[i].type);
    // In play it may have been set by something that was not tried.
    const bool is_unset = arguments[i].is_null() && !is_loading() && fields[i].is_required;
    value.set(fields[i].key, is_unset     ? make_handle("unknown", "")
                             : is_coerced ? Json(arguments[i].dump())
                                          : arguments[i]);
  }
  Call call{function, place, *this};
  check_timing(call);
  const At input{value, call};
  check(input, *function.input);
  const bool is_a_lookup = !function.takes_table && !fields.empty() &&
                           (fields[0].type->kind == Type::Kind::asset || fields[0].type->kind == Type::Kind::reference);
  if (is_a_lookup) return result_of(input, call.resolved_id);
  const bool is_kept = is_loading() && (function.when == Function::When::load ||
                                        (!function.result.empty() && function.result[0].starts_with('@')));
  return result_of(input, is_kept ? add(input) : "");
}

void StandIn::finish_loading() {
  std::set<std::string> in_raids;
  for (const Registration& each : registrations) {
    for (const Json& fight : each.function == "raids.register" ? each.fields["fights"].items() : std::vector<Json>())
      in_raids.insert(handle_id(fight));
  }
  for (const Registration& each : registrations) {
    const Registration* battle = each.kind == "fight" ? maker_of(handle_id(each.fields["battle"])) : nullptr;
    if (battle != nullptr && battle->fields["type"].text() == "raid" && !in_raids.contains(each.id))
      diagnostics.error("lua.field"_code, each.place, "this fight is in a raid battle, but in no raid",
                        "list it in sf2.raids.register");
  }
}

}  // namespace charpipe::loader::api
