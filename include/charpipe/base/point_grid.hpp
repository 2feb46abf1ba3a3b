#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "charpipe/base/geometry.hpp"

namespace charpipe {

/// Finds points within a fixed radius. Points are numbered in the order added.
class PointGrid {
 public:
  explicit PointGrid(double radius) : radius_(radius) {}

  int add(Vec3 point) {
    entries_.push_back({point});
    const bool is_crowded = 2 * entries_.size() > latest_.size();
    if (is_crowded) latest_.assign(4 * latest_.size(), -1);
    for (int i = is_crowded ? 0 : size_of(entries_) - 1; i < size_of(entries_); ++i) {
      const Vec3 at = entries_[i].point;
      entries_[i].earlier = std::exchange(latest_[bucket(cell(at.x), cell(at.y), cell(at.z))], i);
    }
    return size_of(entries_) - 1;
  }

  /// A point within the radius whose number `accept` allows; -1 if there is none.
  template <class Accept>
  int find(Vec3 point, const Accept& accept) const {
    for (std::int64_t x = cell(point.x - radius_); x <= cell(point.x + radius_); ++x) {
      for (std::int64_t y = cell(point.y - radius_); y <= cell(point.y + radius_); ++y) {
        for (std::int64_t z = cell(point.z - radius_); z <= cell(point.z + radius_); ++z) {
          for (int i = latest_[bucket(x, y, z)]; i >= 0; i = entries_[i].earlier) {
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
    int earlier = -1;  ///< The previous point in the same bucket.
  };

  /// Cells several radii wide keep most searches to one or two of them.
  std::int64_t cell(double coordinate) const {
    return static_cast<std::int64_t>(std::floor(std::clamp(coordinate / (8 * radius_) + 0.5, -1e15, 1e15)));
  }
  std::size_t bucket(std::uint64_t x, std::uint64_t y, std::uint64_t z) const {
    return (((x * 2097169 + y) * 2097169 + z) * 0x9E3779B97F4A7C15 >> 32) & (latest_.size() - 1);
  }

  double radius_;
  std::vector<int> latest_ = std::vector<int>(64, -1);  ///< The last point of each bucket of cells.
  std::vector<Entry> entries_;
};

}  // namespace charpipe
