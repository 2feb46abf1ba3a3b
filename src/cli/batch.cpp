#include "batch.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/progress.hpp"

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
  if (arguments.has("--output-dir")) arguments.forbid("--output", "together with --output-dir");
  const std::string folder = arguments.text("--output-dir", arguments.text("--output", "."));
  const Strings sources = arguments.all("--source");
  Strings outputs;
  std::map<std::string, int> first_with_output;
  for (const std::string& source : sources) {
    outputs.push_back(join_path(folder, name_of(source)));
    first_with_output.try_emplace(lower(outputs.back()), size_of(outputs) - 1);
  }
  std::vector<Report> reports(sources.size());
  std::vector<ExitStatus> statuses(sources.size());
  expect_items(size_of(sources));
  parallel_for(size_of(sources), [&](int i) {
    Arguments own = arguments;
    own.given["--source"] = {sources[i]};
    own.given["--output"] = {outputs[i]};
    statuses[i] = run_guarded(
        [&] {
          if (const int first = first_with_output.at(lower(outputs[i])); first != i)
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
    is_done ? report.say("ok      {} -> {}{}", sources[i], outputs[i], is_doubtful ? " (doubtful)" : "")
            : report.say("FAILED  {}", sources[i]);
  }
  report.has_failed = failed > 0;
  report.result = Json::object({{"inputs", rows}, {"succeeded", size_of(sources) - failed}, {"failed", failed}});
  report.say("{} done, {} failed", size_of(sources) - failed, failed);
}

}  // namespace charpipe::cli
