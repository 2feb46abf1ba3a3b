// Ctrl-C ends a run at once, unless files are being written: then it ends as soon as they are whole or gone.
#pragma once

namespace charpipe {

/// For a program's start. Without it, the guards below do nothing.
void catch_interrupts();
/// Whether one is waiting. Long work under a guard should give up when it is.
bool is_interrupted();

/// Holds interrupts back while it lives. The last guard to go delivers one that is waiting.
class InterruptGuard {
 public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
};

}  // namespace charpipe
