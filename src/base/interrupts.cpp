#include "charpipe/base/interrupts.hpp"

#include <atomic>
#include <csignal>

namespace charpipe {
namespace {

std::atomic<int> guards = 0, waiting_signal = 0;

void end_by(int number) {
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
