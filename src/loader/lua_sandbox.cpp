#include "lua_sandbox.hpp"

#include <future>
#include <thread>

#include "charpipe/base/system.hpp"
#include "rehearsal.hpp"

namespace charpipe::loader {
namespace {

constexpr long most_instructions = 5'000'000;
/// Of the processor, not of the clock, so that a busy machine gives the same verdict.
constexpr double most_processor_seconds = 1.4;
/// A script is not charged for our fixed order of keys, within reason.
constexpr double allowed_seconds_per_key = 200e-9, most_allowed_seconds = 20;

void report_load_fault(const LuaFault& fault, LuaMachine& machine) {
  Diagnostics& diagnostics = machine.diagnostics;
  const std::string& message = fault.message;
  if (fault.kind == LuaFault::Kind::reported) return;
  if (fault.kind == LuaFault::Kind::memory) {
    return diagnostics.error(
        "lua.memory"_code, machine.entrypoint(),
        fmt::format("the script uses more than {} MiB of memory", LuaMachine::most_heap_bytes / mebibyte));
  }
  if (fault.kind == LuaFault::Kind::instructions) {
    return diagnostics.error(
        "lua.instructions"_code, fault.place,
        fmt::format("the script does not end within the game's {} instructions", most_instructions));
  }
  // A comparison leaves no trace, so an assertion after any unknown value may rest on it.
  if (fault.is_on_purpose && machine.game.handed_out_unknown_value) {
    return diagnostics.warning(
        "lua.stopped"_code, fault.place,
        fmt::format("the script stopped itself ({}), perhaps over a value that only the game can give", message));
  }
  const bool over_a_table = contains(message, "got table") || contains(message, "a table value") ||
                            contains(message, "(table)") || message.starts_with("'for' ");
  if (fault.held_unknown_value && over_a_table) {
    return diagnostics.note("lua.not-checked"_code, fault.place,
                            "the script was not checked past here, where it needs a value that only the game can give");
  }
  const bool needs_absent_global = contains(message, "global '") && contains(message, "a nil value");
  diagnostics.error("lua.error"_code, fault.place, message,
                    needs_absent_global ? "check the spelling; sf2 comes from require(\"sf2\"), and the game has no "
                                          "pcall, setmetatable, load, os, io or coroutine"
                                        : "");
}

/// Returns whether the entrypoint ran to its end.
bool load_and_rehearse(LuaMachine& machine) {
  if (const auto fault = machine.protect(most_instructions, [&](lua_State* lua) { machine.load(lua); })) {
    report_load_fault(*fault, machine);
    return false;
  }
  if (machine.instructions > most_instructions / 4) {
    machine.diagnostics.warning(
        "lua.instructions"_code, machine.entrypoint(),
        fmt::format("the script runs about {} instructions; the game counts more for the same code and stops at {}",
                    machine.instructions, most_instructions));
  }
  machine.game.finish_loading();
  machine.loaded_cleanly = !machine.diagnostics.has_errors();
  rehearse(machine);
  return true;
}

struct SandboxRun {
  std::shared_ptr<LuaMachine> machine;  ///< Null if it had to be abandoned.
  bool is_whole = false;
};

/// Counting instructions cannot stop one that is slow in itself, such as a pattern that backtracks without end.
SandboxRun run_against_the_clock(const Contents& contents, api::Misses misses, Diagnostics& diagnostics) {
  const auto machine = std::make_shared<LuaMachine>(contents, misses);
  std::promise<std::function<double()>> started;
  std::future<std::function<double()>> clock = started.get_future();
  std::packaged_task<bool()> task([machine, started = std::move(started)]() mutable {
    started.set_value(own_thread_clock());
    return load_and_rehearse(*machine);
  });
  std::future<bool> finished = task.get_future();
  std::thread runner;
  try {
    runner = std::thread(std::move(task));
  } catch (const std::system_error&) {
    throw std::bad_alloc();  // There was no room for its stack.
  }
  const std::function<double()> used_seconds = clock.get();
  while (finished.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
    const double for_keys = allowed_seconds_per_key * static_cast<double>(machine->determinism.keys_visited);
    if (used_seconds() < most_processor_seconds + std::min(most_allowed_seconds, for_keys)) continue;
    machine->abandoned = true;
    runner.detach();
    const Asset* const script = machine->running_script;
    diagnostics.error("lua.time"_code,
                      {contents.tree.label(script != nullptr ? script->path : contents.manifest.entrypoint)},
                      fmt::format("the script was still running after {} s of processor time", most_processor_seconds));
    return {};
  }
  runner.join();
  return {machine, finished.get()};
}

}  // namespace

void run_entrypoint(Contents& contents, Diagnostics& diagnostics) {
  // Correcting a misspelt name lets the rest be checked too. But a script may only be asking whether it is there.
  SandboxRun run = run_against_the_clock(contents, api::Misses::corrected, diagnostics);
  contents.is_whole = contents.loads = false;
  if (!run.machine) return;
  if (run.machine->game.met_a_miss) {
    Diagnostics of_the_clock;
    SandboxRun as_the_game_would = run_against_the_clock(contents, api::Misses::nil, of_the_clock);
    if (as_the_game_would.is_whole &&
        as_the_game_would.machine->diagnostics.count(Severity::error) <
            run.machine->diagnostics.count(Severity::error) &&
        !as_the_game_would.machine->diagnostics.has("lua.callback") &&
        !as_the_game_would.machine->diagnostics.has("lua.field"))
      run = std::move(as_the_game_would);
  }
  diagnostics.absorb(run.machine->diagnostics);
  contents.registrations = std::move(run.machine->game.registrations);
  contents.references = std::move(run.machine->game.references);
  contents.claims = std::move(run.machine->game.claims);
  contents.is_whole = run.is_whole;
  contents.loads = run.machine->loaded_cleanly;
}

}  // namespace charpipe::loader
