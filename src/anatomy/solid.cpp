#include "solid.hpp"

#include <deque>

namespace charpipe::anatomy {
namespace {

constexpr int border = 2;

/// Steps to a face, an edge and a corner are 5, 7 and 9 long: within a few percent of their true ratios.
constexpr int face_step = 5;
struct Step {
  int offset, length;
};

}  // namespace

void Soup::add(const std::vector<Vec3>& more_positions, const std::vector<source::Face>& more_faces) {
  const int first = size_of(positions);
  positions.insert(positions.end(), more_positions.begin(), more_positions.end());
  for (const source::Face& face : more_faces) faces.push_back({first + face[0], first + face[1], first + face[2]});
}

Solid::Solid(const Soup& soup, double voxel_size) : step(voxel_size) {
  Box box;
  for (const Vec3 position : soup.positions) box.add(position);
  const int half = static_cast<int>(std::ceil(std::max(-box.low.z, box.high.z) / step)) + border;
  origin = {box.low.x - border * step, box.low.y + (0.45 - border) * step, -half * step};
  size = {static_cast<int>(box.size().x / step) + 2 * border + 2,
          static_cast<int>(box.size().y / step) + 2 * border + 2, 2 * half + 1};
  filled.resize(static_cast<std::size_t>(size[0]) * size[1] * size[2]);
  for (const source::Face& face : soup.faces)
    mark_triangle(soup.positions[face[0]], soup.positions[face[1]], soup.positions[face[2]]);
  fill_inside();
}

int Solid::coordinate(int axis, double value) const {
  return static_cast<int>(std::clamp((value - origin[axis]) / step + 0.5, 1.0, size[axis] - 2.0));
}

Vec3 Solid::center(int at) const {
  const auto [x, y, z] = cell(at);
  return origin + Vec3{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)} * step;
}

void Solid::mark_triangle(Vec3 a, Vec3 b, Vec3 c) {
  const double spacing = 0.5 * step;
  // Rows run along the shortest edge, so that a sliver costs no more than its length.
  if (distance(a, b) < std::min(distance(b, c), distance(c, a))) std::swap(a, c);
  if (distance(a, c) < distance(b, c)) std::swap(a, b);
  const int rows = static_cast<int>(std::max(distance(a, b), distance(a, c)) / spacing) + 1;
  const double across = distance(b, c) / spacing;
  for (int row = 0; row <= rows; ++row) {
    const double share = static_cast<double>(row) / rows;
    const Vec3 from = lerp(a, b, share), to = lerp(a, c, share);
    const int count = static_cast<int>(across * share) + 1;
    for (int i = 0; i <= count; ++i) filled[index_of(lerp(from, to, static_cast<double>(i) / count))] = 1;
  }
}

void Solid::fill_inside() {
  std::vector<std::uint8_t> walls(filled.size()), seen(filled.size());
  for (const int offset : sides()) {
    // The border is empty, so wrapping from one row to the next is undone by clearing at each row's start.
    const int stride = std::abs(offset), period = stride * (stride == 1         ? size[0]
                                                            : stride == size[0] ? size[2]
                                                                                : size[1]);
    for (int block = 0; block < cell_count(); block += period) {
      const int first = offset > 0 ? block : block + period - 1, direction = offset > 0 ? 1 : -1;
      for (int i = 0; i < period; ++i) {
        const int at = first + direction * i;
        walls[at] += seen[at] = filled[at] | (i >= stride ? seen[at - offset] : 0);
      }
    }
  }
  for (int y = 1; y + 1 < size[1]; ++y) {
    for (int z = 1; z + 1 < size[2]; ++z) {
      for (int at = index(1, y, z); at < index(size[0] - 1, y, z); ++at) filled[at] = walls[at] >= 5 ? 1 : 0;
    }
  }
}

std::vector<int> Solid::cells() const {
  std::vector<int> found;
  for (int at = 0; at < cell_count(); ++at) {
    if (filled[at] != 0) found.push_back(at);
  }
  return found;
}

void Solid::join_pieces(double widest_gap) {
  std::vector<std::uint8_t> reached(filled.size());
  const auto flood = [&](int start) {
    std::vector<int> piece{start};
    reached[start] = 1;
    for (std::size_t next = 0; next < piece.size(); ++next) {
      for (const int offset : sides()) {
        const int at = piece[next] + offset;
        if (filled[at] != 0 && std::exchange(reached[at], 1) == 0) piece.push_back(at);
      }
    }
    return piece;
  };
  std::vector<int> largest;
  const std::vector<int> all = cells();
  for (const int at : all) {
    if (reached[at] != 0) continue;
    if (std::vector<int> piece = flood(at); piece.size() > largest.size()) largest = std::move(piece);
  }
  if (largest.size() == all.size()) return;

  // A search outward through the air. Each piece that it meets joins in, by the way that the search came.
  std::fill(reached.begin(), reached.end(), 0);
  std::vector<std::uint8_t> gaps(filled.size()), ways(filled.size());
  largest = flood(largest[0]);
  for (std::deque<int> open(largest.begin(), largest.end()); !open.empty();) {
    const int from = open.front();
    open.pop_front();
    for (int way = 0; way < 6 && gaps[from] * step <= widest_gap; ++way) {
      const int at = from + sides()[way];
      if (reached[at] != 0 || index_of(center(at)) != at) continue;
      if (filled[at] == 0) {
        std::tie(reached[at], gaps[at], ways[at]) = std::tuple(1, gaps[from] + 1, way);
        open.push_back(at);
        continue;
      }
      for (const int joined : flood(at)) open.push_front(joined);
      for (int thread = from; filled[thread] == 0; thread -= sides()[ways[thread]]) filled[thread] = 1;
    }
  }
  for (const int at : all) filled[at] = reached[at];
}

bool Solid::is_mirrored(int at) const {
  const auto [x, y, z] = cell(at);
  const int image = index(x, y, size[2] - 1 - z);
  const std::array<int, 6> around = sides();
  return filled[image] != 0 ||
         std::any_of(around.begin(), around.end(), [&](int offset) { return filled[image + offset] != 0; });
}

double Solid::symmetry() const {
  const std::vector<int> all = cells();
  return static_cast<double>(std::count_if(all.begin(), all.end(), [&](int at) { return is_mirrored(at); })) /
         size_of(all);
}

void Solid::keep_symmetric_part() {
  std::vector<int> lone = cells();
  std::erase_if(lone, [&](int at) { return is_mirrored(at); });
  for (const int at : lone) filled[at] = 0;
}

void Solid::copy_side(int sign) {
  for (int y = 0; y < size[1]; ++y) {
    for (int out = 1; out <= middle(); ++out)
      std::copy_n(&filled[index(0, y, middle() + sign * out)], size[0], &filled[index(0, y, middle() - sign * out)]);
  }
}

int Solid::nearest_filled(Vec3 point, int reach) const {
  const auto [x, y, z] = cell(index_of(point));
  if (filled[index(x, y, z)] != 0) return index(x, y, z);
  int best = -1;
  double least = HUGE_VAL;
  for (int j = std::max(0, y - reach); j <= std::min(size[1] - 1, y + reach); ++j) {
    for (int k = std::max(0, z - reach); k <= std::min(size[2] - 1, z + reach); ++k) {
      for (int i = std::max(0, x - reach); i <= std::min(size[0] - 1, x + reach); ++i) {
        const int at = index(i, j, k);
        if (filled[at] == 0 || distance(center(at), point) >= least) continue;
        least = distance(center(at), point);
        best = at;
      }
    }
  }
  return best;
}

std::vector<float> Solid::distances(const std::vector<Seed>& seeds) const {
  std::vector<Step> steps;
  for (int i = 0; i < 27; ++i) {
    const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
    if (i != 13) steps.push_back({index(x, y, z), face_step + 2 * (x * x + y * y + z * z - 1)});
  }
  // Lengths are whole numbers, so a list for each does for a priority queue.
  double nearest = 0;
  for (const Seed& seed : seeds) nearest = std::min(nearest, seed.distance);
  std::vector<float> found(filled.size(), HUGE_VALF);
  std::vector<std::vector<int>> waiting;
  const auto reach = [&](int at, int length) {
    if (filled[at] == 0 || found[at] <= static_cast<float>(length)) return;
    found[at] = static_cast<float>(length);
    if (length >= size_of(waiting)) waiting.resize(length + 1);
    waiting[length].push_back(at);
  };
  for (const Seed& seed : seeds)
    reach(seed.at, static_cast<int>(std::lround((seed.distance - nearest) * face_step / step)));
  for (int length = 0; length < size_of(waiting); ++length) {
    for (const int at : std::exchange(waiting[length], {})) {
      if (found[at] < static_cast<float>(length)) continue;
      for (const Step& next : steps) reach(at + next.offset, length + next.length);
    }
  }
  for (float& value : found) value = static_cast<float>(value * step / face_step + nearest);
  return found;
}

std::vector<float> Solid::depths() const {
  std::vector<Seed> surface;
  const std::array<int, 6> around = sides();
  for (const int at : cells()) {
    if (std::any_of(around.begin(), around.end(), [&](int offset) { return filled[at + offset] == 0; }))
      surface.push_back({at});
  }
  return distances(surface);
}

}  // namespace charpipe::anatomy
