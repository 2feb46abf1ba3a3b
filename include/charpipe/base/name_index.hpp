// Short names to numbers. Reading a model looks up a name for nearly every attribute, and the standard hash map
// spends several times as long on each.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace charpipe {

/// Equality without a call, for texts of a few bytes.
constexpr bool same_name(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

class NameIndex {
 public:
  /// Returns false, changing nothing, if the name is taken.
  bool add(std::string_view name, int number) {
    if (2 * count_ >= slots_.size()) grow();
    const std::uint32_t hash = hash_of(name);
    Slot& slot = slots_[place_of(name, hash)];
    if (slot.number >= 0) return false;
    slot = {hash, static_cast<std::uint32_t>(names_.size()), static_cast<std::uint32_t>(name.size()), number};
    names_ += name;
    ++count_;
    return true;
  }
  /// -1 if absent.
  int find(std::string_view name) const { return slots_.empty() ? -1 : slots_[place_of(name, hash_of(name))].number; }
  std::size_t size() const { return count_; }

 private:
  struct Slot {
    std::uint32_t hash = 0, start = 0, size = 0;
    int number = -1;
  };

  /// FNV-1a, with its high bits folded down.
  static std::uint32_t hash_of(std::string_view name) {
    std::uint32_t hash = 2166136261U;
    for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
    return hash ^ (hash >> 15);
  }
  std::string_view name_in(const Slot& slot) const { return {names_.data() + slot.start, slot.size}; }
  /// The name's slot, or the empty one where it would go.
  std::size_t place_of(std::string_view name, std::uint32_t hash) const {
    for (std::size_t at = hash;; ++at) {
      const Slot& slot = slots_[at &= slots_.size() - 1];
      if (slot.number < 0 || (slot.hash == hash && same_name(name_in(slot), name))) return at;
    }
  }
  void grow() {
    std::vector<Slot> earlier(slots_.empty() ? 256 : 4 * slots_.size());
    earlier.swap(slots_);
    for (const Slot& slot : earlier) {
      if (slot.number >= 0) slots_[place_of(name_in(slot), slot.hash)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::string names_;
  std::size_t count_ = 0;
};

}  // namespace charpipe
