#include "api.hpp"

#include "charpipe/base/progress.hpp"
#include "charpipe/project/install.hpp"
#include "charpipe/render/preview.hpp"
#include "drops.hpp"
#include "replies.hpp"

namespace charpipe::studio {

std::string Api::start_fight(const Snapshot& view, const Json& request) {
  const std::string& dummy = request["dummy"].text();
  if (!is_one_of(dummy, "stands blocks fights"))
    refuse("studio.request"_code, {}, "the dummy stands, blocks or fights");
  auto fight = std::make_unique<preview::LiveFight>(sparring::corner_of(view.built_mod(), view.fighter),
                                                    dummy == "stands"   ? fight::Dummy::stands
                                                    : dummy == "blocks" ? fight::Dummy::blocks
                                                                        : fight::Dummy::fights,
                                                    std::clamp(request["distance"].number(200), 40.0, 1000.0));
  Diagnostics none;
  const std::string show = render::page_data(fight->show(), {}, none);
  const std::lock_guard lock(fight_mutex_);
  fight_ = std::move(fight);
  return with_member(Json::object({{"fight", ++fight_number_}}).dump(), "show", show);
}

Json Api::step_fight(const Json& request) {
  constexpr int most_ticks = 60;
  const std::lock_guard lock(fight_mutex_);
  if (!fight_ || request["fight"].integer() != fight_number_)
    refuse("studio.stale"_code, {}, "another page has started a fight", "press Reset to take it back");
  if (request["held"].size() > most_ticks)
    refuse("studio.request"_code, {}, fmt::format("at most {} ticks are played at once", most_ticks));
  Json ticks = Json::array();
  for (const Json& held : request["held"].items()) ticks.push(fight_->step(static_cast<unsigned>(held.integer(0))));
  return ticks;
}

Json Api::ship(const std::string& name) {
  bench_.look_for_changes();
  const View view = bench_.view();
  if (!view->is_built)
    refuse("studio.not-built"_code, {view->folder}, "the mod does not build, so what is on disk is out of date",
           "mend what stops the build first");
  Diagnostics found;
  project::Package package;
  Json result;
  try {
    package = project::package_mod(view->folder, {}, found);
    if (name == "install") {
      const std::string mods = project::find_mods_folder(game_, found), target = join_path(mods, package.id);
      const bool is_there = absolute_path(view->folder) == absolute_path(target);
      if (!is_there && is_within(view->folder, target))
        refuse("usage"_code, {view->folder}, "the mod lies inside the folder that it would replace",
               "move it elsewhere first");
      result.set("folder", absolute_path(is_there ? target : project::install_package(package, mods, false).folder));
    }
  } catch (const Failure& failure) {
    if (name != "check") throw_with_cause(failure, found);
    found.add(failure.diagnostic);
  }
  if (name == "package") result.set("zip", encode_base64(package.zip));
  result.set("name", package.id + ".zip");
  result.set("files", package.files.size());
  result.set("bytes", package.zip.size());
  result.set("problems", problem_rows(found));
  return result;
}

std::optional<std::string> Api::look(const std::string& name, const Json& request) {
  const View view = bench_.view();
  if (name == "step") return step_fight(request).dump();
  if (name == "pulse")
    return Json::object({{"revision", view->revision}, {"busy", bench_.is_busy() ? describe_progress() : ""}}).dump();
  if (name == "state") return state_of(*view).dump();
  if (name == "catalogue") return catalogue().dump();
  if (name == "model") return model_view(*view, bench_.load()).dump();
  if (name == "weapon") return weapon_view(*view).dump();
  if (name == "cloth") return cloth_view(*view).dump();
  if (name == "show") return show_data(*view, request["name"].text());
  if (name == "move") return desk_.saved(*view, request);
  if (name == "try-move") return desk_.tried(*view, request);
  if (name == "fight") return start_fight(*view, request);
  if (is_one_of(name, "check package install")) return ship(name).dump();
  return std::nullopt;
}

std::optional<Json> Api::change(const std::string& name, const Json& request) {
  const int revision = request["revision"].integer();
  if (name == "add-move") return add_keyed_move(bench_, revision, request["built_in"].text());
  if (name == "edit") {
    bench_.edit(revision, [&](const Snapshot& now) {
      return Edit{request["label"].text().empty() ? "edit" : request["label"].text(),
                  project::with_changes(now.settings, request["changes"])};
    });
  } else if (name == "edit-move") {
    bench_.edit(revision, [&](const Snapshot& now) { return move_edit(now, request, bench_.load()); });
  } else if (name == "remove-move") {
    bench_.edit(revision, [&](const Snapshot& now) {
      project::Recipe recipe = now.recipe;
      project::remove_move(recipe, request["name"].text(), join_path(now.folder, project::recipe_name));
      return Edit{"remove " + request["name"].text(), project::editable_settings(recipe, now.folder)};
    });
  } else if (name == "undo" || name == "redo") {
    name == "undo" ? bench_.undo(revision) : bench_.redo(revision);
  } else if (name == "build") {
    bench_.build_again();
  } else if (name == "close") {
    bench_.open("");
  } else {
    return std::nullopt;
  }
  return Json();
}

Response Api::answer(const std::string& name, std::string_view body) {
  Diagnostics problems;
  std::optional<Json> changed;
  try {
    const Json request = name == "drop" || body.empty() ? Json() : Json::parse(std::string(body), "the request");
    if (const std::optional<std::string> seen = look(name, request))
      return {with_member("{\"ok\":true}", "result", *seen)};
    changed = name == "drop" ? take_drop(bench_, body) : change(name, request);
    if (!changed) return {"The studio has no such call.\n", "text/plain", 404};
  } catch (const Failure& failure) {
    problems.add(failure.diagnostic);
    if (!problems.has_errors())
      problems.error("studio.not-built"_code, {bench_.view()->folder}, "the mod has errors",
                     "run charpipe validate on it");
  } catch (const std::bad_alloc&) {
    problems.error("system.memory"_code, {}, "ran out of memory");
  } catch (const std::exception& error) {
    problems.error("internal"_code, {}, fmt::format("charpipe itself failed: {}", error.what()));
  }
  return {Json::object({{"ok", changed.has_value()},
                        {"result", changed.value_or(Json())},
                        {"problems", problem_rows(problems)},
                        {"state", state_of(*bench_.view())}})
              .dump()};
}

}  // namespace charpipe::studio
