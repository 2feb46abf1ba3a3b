#pragma once

#include <numeric>
#include <vector>

namespace charpipe {

/// The numbers below a count, each at first in a group of its own.
class Groups {
 public:
  explicit Groups(int count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

  /// One member that stands for the whole group.
  int leader(int member) {
    while (leaders_[member] != member) member = leaders_[member] = leaders_[leaders_[member]];
    return member;
  }
  /// The leader of `other` leads both.
  void join(int member, int other) { leaders_[leader(member)] = leader(other); }

 private:
  std::vector<int> leaders_;
};

}  // namespace charpipe
