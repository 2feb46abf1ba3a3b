// Lua's order of keys, its addresses and its random numbers differ from run to run. A verdict must not.
#pragma once

#include <atomic>
#include <random>
#include <unordered_map>

struct lua_State;

namespace charpipe::loader {

class LuaDeterminism {
 public:
  /// Replaces next, pairs, tostring, math.random and math.randomseed. This object must outlive the state.
  void install(lua_State* lua);
  /// For the allocator, with each new table and function. They are ordered and named by when they were made.
  void note_object(const void* address) { serials_[address] = ++objects_made_; }

  long serial_of(const void* address) const;
  std::mt19937 random;
  /// The work of keeping the order, which the game does not have. Any thread may read it.
  std::atomic<long long> keys_visited = 0;

 private:
  std::unordered_map<const void*, long> serials_;
  long objects_made_ = 0;
};

}  // namespace charpipe::loader
