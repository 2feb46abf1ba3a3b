#include "charpipe/base/interrupts.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace charpipe {
namespace {

std::atomic<int> guards = 0, waiting_signal = 0;

void end_by(int number) {
#ifdef _WIN32
  // Raising it would give the status 3 there. This one tells a batch file that the run was interrupted.
  constexpr unsigned control_c_exit = 0xC000013A;
  std::_Exit(static_cast<int>(control_c_exit));
#endif
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_interrupt(int number) {
  waiting_signal = number;
  if (guards == 0) end_by(number);
}

void catch_unless_ignored(int number) {
  if (std::signal(number, on_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
}

}  // namespace

void catch_interrupts() {
  catch_unless_ignored(SIGINT);
  catch_unless_ignored(SIGTERM);
#ifdef SIGBREAK
  catch_unless_ignored(SIGBREAK);
#endif
#ifdef SIGHUP
  catch_unless_ignored(SIGHUP);
  // A write past a file size limit then fails like one to a full disk, and is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

bool is_interrupted() { return waiting_signal != 0; }

InterruptGuard::InterruptGuard() { ++guards; }

InterruptGuard::~InterruptGuard() {
  if (--guards == 0 && is_interrupted()) end_by(waiting_signal);
}

}  // namespace charpipe
