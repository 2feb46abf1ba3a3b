#include "batch.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::cli {

ExitStatus run_guarded(const std::function<void()>& command, Diagnostics& diagnostics) {
  try {
    command();
    return ExitStatus::done;
  } catch (const Failure& failure) {
    diagnostics.add(failure.diagnostic);
    return failure.status;
  } catch (const std::bad_alloc&) {
    diagnostics.error("system.memory"_code, {}, "ran out of memory");
  } catch (const std::exception& error) {
    diagnostics.error("internal"_code, {}, fmt::format("charpipe itself failed: {}", error.what()));
  }
  return ExitStatus::could_not_run;
}

bool is_batch(const Arguments& arguments) {
  return arguments.all("--source").size() > 1 || (arguments.has("--source") && arguments.has("--output-dir"));
}

void run_batch(const Arguments& arguments, Report& report, void (*one)(const Arguments&, Report&),
               const std::function<std::string(const std::string& source)>& name_of) {
  run_each({"--source", arguments.all("--source"), name_of}, arguments, report, one);
}

Strings mods_named(const Arguments& arguments) {
  Strings mods;
  std::set<std::string> seen;
  for (const std::string& path : arguments.all("MOD")) {
    const Strings found = validation::mods_at(path);
    for (const std::string& mod : found) {
      const bool is_a_packaged_copy =
          mod != path && modfile::is_zip_path(mod) && std::ranges::binary_search(found, with_extension(mod, ""));
      if (!is_a_packaged_copy && seen.insert(absolute_path(mod)).second) mods.push_back(mod);
    }
  }
  return mods;
}

bool is_pack(const Arguments& arguments) {
  const Strings named = arguments.all("MOD");
  return named.size() > 1 ||
         (named.size() == 1 && (arguments.has("--output-dir") || validation::mods_at(named[0]) != named));
}

void run_each(const Batch& batch, const Arguments& arguments, Report& report, void (*one)(const Arguments&, Report&)) {
  if (arguments.has("--output-dir")) arguments.forbid("--output", "together with --output-dir");
  const std::string folder = arguments.text("--output-dir", arguments.text("--output", "."));
  const Strings& sources = batch.inputs;
  Strings outputs;
  std::map<std::string, int> first_with_output;
  for (const std::string& source : batch.name_of ? sources : Strings()) {
    outputs.push_back(join_path(folder, batch.name_of(source)));
    first_with_output.try_emplace(lower(outputs.back()), size_of(outputs) - 1);
  }
  std::vector<Report> reports(sources.size());
  std::vector<ExitStatus> statuses(sources.size());
  Arguments shared = arguments;
  shared.given.erase(batch.option);
  expect_items(size_of(sources));
  parallel_for(size_of(sources), [&](int i) {
    Arguments own = shared;
    own.given[batch.option] = {sources[i]};
    if (!outputs.empty()) own.given["--output"] = {outputs[i]};
    statuses[i] = run_guarded(
        [&] {
          if (const int first = outputs.empty() ? i : first_with_output.at(lower(outputs[i])); first != i)
            refuse("output.exists"_code, {}, fmt::format("{} is written from {} already", outputs[i], sources[first]),
                   "run this one by itself, with an --output of its own");
          one(own, reports[i]);
        },
        reports[i].diagnostics);
    finish_item();
  });
  Json rows = Json::array();
  int failed = 0;
  for (int i = 0; i < size_of(sources); ++i) {
    const bool is_done = statuses[i] == ExitStatus::done && passes(reports[i].diagnostics, arguments);
    failed += is_done ? 0 : 1;
    report.could_run = report.could_run && statuses[i] != ExitStatus::could_not_run;
    report.diagnostics.absorb(reports[i].diagnostics, sources[i]);
    rows.push(Json::object({{"source", sources[i]}, {"ok", is_done}, {"result", reports[i].result}}));
    const bool is_doubtful = reports[i].result["verdict"].text() == "doubtful";
    is_done ? report.say("ok      {}{}{}", sources[i], outputs.empty() ? "" : " -> " + outputs[i],
                         is_doubtful ? " (doubtful)" : "")
            : report.say("FAILED  {}", sources[i]);
    for (const std::string& line : outputs.empty() ? reports[i].lines : Strings()) report.say("  {}", line);
  }
  report.has_failed = failed > 0;
  report.result = Json::object({{"inputs", rows}, {"succeeded", size_of(sources) - failed}, {"failed", failed}});
  report.say("{} done, {} failed", size_of(sources) - failed, failed);
}

}  // namespace charpipe::cli
