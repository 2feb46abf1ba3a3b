#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "charpipe/base/geometry.hpp"

namespace charpipe {

/// Finds points within a fixed radius. Points are numbered in the order added.
class PointGrid {
 public:
  explicit PointGrid(double radius) : radius_(radius) {}

  int add(Vec3 point) {
    int& latest = cells_.try_emplace(key(cell(point.x), cell(point.y), cell(point.z)), -1).first->second;
    entries_.push_back({point, latest});
    return latest = size_of(entries_) - 1;
  }

  /// A point within the radius whose number `accept` allows; -1 if there is none.
  template <class Accept>
  int find(Vec3 point, const Accept& accept) const {
    for (std::int64_t x = cell(point.x - radius_); x <= cell(point.x + radius_); ++x) {
      for (std::int64_t y = cell(point.y - radius_); y <= cell(point.y + radius_); ++y) {
        for (std::int64_t z = cell(point.z - radius_); z <= cell(point.z + radius_); ++z) {
          const auto found = cells_.find(key(x, y, z));
          for (int i = found == cells_.end() ? -1 : found->second; i >= 0; i = entries_[i].earlier) {
            if (distance(entries_[i].point, point) <= radius_ && accept(i)) return i;
          }
        }
      }
    }
    return -1;
  }

 private:
  struct Entry {
    Vec3 point;
    int earlier;  ///< The previous point in the same cell.
  };

  /// Cells several radii wide keep most searches to one or two of them.
  std::int64_t cell(double coordinate) const {
    return static_cast<std::int64_t>(std::floor(std::clamp(coordinate / (8 * radius_) + 0.5, -1e15, 1e15)));
  }
  static std::uint64_t key(std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    return (x * 2097169 + y) * 2097169 + z;
  }

  double radius_;
  std::unordered_map<std::uint64_t, int> cells_;
  std::vector<Entry> entries_;
};

}  // namespace charpipe
