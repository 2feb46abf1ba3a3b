#include "charpipe/render/painting.hpp"

#include "png_writer.hpp"

namespace charpipe::render {
namespace {

/// Each pixel is the mean of this many samples each way.
constexpr int samples_across = 2;

Vec3 tinted(Vec3 color, Vec3 tint) { return {color.x * tint.x, color.y * tint.y, color.z * tint.z}; }

Vec3 cel_tone(const CelShading& cel, Vec3 normal) {
  const double facing = dot(normal, unit({-0.6, 0.5, 0.62})), edge = std::max(cel.softness, epsilon);
  return lerp(cel.shade, {1, 1, 1}, smoothstep(cel.terminator - edge, cel.terminator + edge, facing));
}

class Rasteriser {
 public:
  Rasteriser(int width, int height)
      : width_(width), height_(height), samples_(static_cast<std::size_t>(width) * height) {}

  void draw(const PaintedMesh& mesh) {
    const std::vector<Vec3> normals = mesh.normals.empty() ? smooth_normals(mesh) : mesh.normals;
    for (const auto& face : mesh.faces) draw_face(mesh, normals, face);
  }

  /// Each cel-shaded sample on the near side of an edge spreads its ink over what lies behind that edge.
  void draw_lines() {
    const std::vector<Sample> plain = samples_;
    for (int y = 1; y < height_ - 1; ++y) {
      for (int x = 1; x < width_ - 1; ++x) {
        const Sample& front = plain[index(x, y)];
        if (front.cel == nullptr) continue;
        const double behind = front.depth - front.cel->line_depth, radius = front.cel->line_width * width_ / 2;
        // A steep surface falls away as fast on one side as it rises on the other, and is no edge.
        const auto drops = [&](std::size_t one, std::size_t other) {
          const auto [low, high] = std::minmax(plain[one].depth, plain[other].depth);
          return low + std::max(0.0, high - front.depth) < behind;
        };
        if (!drops(index(x - 1, y), index(x + 1, y)) && !drops(index(x, y - 1), index(x, y + 1))) continue;
        const int reach = static_cast<int>(std::lround(radius));
        for (int v = std::max(0, y - reach); v <= std::min(height_ - 1, y + reach); ++v) {
          for (int u = std::max(0, x - reach); u <= std::min(width_ - 1, x + reach); ++u) {
            if (Sample& back = samples_[index(u, v)]; back.depth < behind && std::hypot(u - x, v - y) <= radius + 0.5)
              back = {behind, tinted(front.color, front.cel->ink)};
          }
        }
      }
    }
  }

  std::vector<std::uint8_t> resolve() const {
    std::vector<std::uint8_t> values;
    for (int y = 0; y < height_; y += samples_across) {
      for (int x = 0; x < width_; x += samples_across) {
        Vec3 sum;
        int covered = 0;
        for (int i = 0; i < samples_across * samples_across; ++i) {
          const Sample& sample = samples_[index(x + i % samples_across, y + i / samples_across)];
          sum += sample.color;
          covered += sample.depth > -HUGE_VAL ? 1 : 0;
        }
        const Vec3 color = sum / std::max(covered, 1);
        for (const double share : {color.x, color.y, color.z, covered / square(samples_across)})
          values.push_back(static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0))));
      }
    }
    return values;
  }

 private:
  struct Sample {
    double depth = -HUGE_VAL;
    Vec3 color;
    const CelShading* cel = nullptr;
  };
  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

  static std::vector<Vec3> smooth_normals(const PaintedMesh& mesh) {
    std::vector<Vec3> normals(mesh.positions.size());
    for (const auto& [a, b, c] : mesh.faces) {
      const Vec3 normal = cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
      for (const int corner : {a, b, c}) normals[corner] += normal;
    }
    for (Vec3& normal : normals) normal = normal / std::max(length(normal), 1e-30);
    return normals;
  }

  /// Empty where the texture is clear.
  static std::optional<Vec3> texel(const Texture& texture, Point2 place) {
    constexpr int least_alpha = 100;
    const auto wrapped = [](double share, int count) {
      const double within = share - std::floor(share);
      return within >= 0 && within < 1 ? static_cast<std::size_t>(within * count) : 0;
    };
    const std::uint8_t* value =
        &texture.values[4 * (wrapped(place.y, texture.height) * texture.width + wrapped(place.x, texture.width))];
    if (value[3] < least_alpha) return std::nullopt;
    return Vec3{value[0] / 255.0, value[1] / 255.0, value[2] / 255.0};
  }

  void draw_face(const PaintedMesh& mesh, const std::vector<Vec3>& normals, const std::array<int, 3>& face) {
    const Vec3 light = unit({-0.35, 0.55, 0.75});
    const double top = static_cast<double>(height_) / width_;
    std::array<Vec3, 3> at;
    Box box;
    for (int i = 0; i < 3; ++i) {
      const Vec3 position = mesh.positions[face[i]];
      box.add(at[i] = {(1 + position.x) * width_ / 2, (top - position.y) * width_ / 2, position.z});
    }
    const double area = cross(at[1] - at[0], at[2] - at[0]).z;
    if (std::abs(area) < epsilon) return;
    // The back of a face is lit as a front would be.
    const Vec3 toward_viewer =
        cross(mesh.positions[face[1]] - mesh.positions[face[0]], mesh.positions[face[2]] - mesh.positions[face[0]]) *
        -area;
    const double side = dot(normals[face[0]] + normals[face[1]] + normals[face[2]], toward_viewer) < 0 ? -1 : 1;
    const auto within = [](double value, int size) { return static_cast<int>(std::clamp<double>(value, 0, size)); };
    for (int y = within(box.low.y, height_); y < within(box.high.y + 1, height_); ++y) {
      for (int x = within(box.low.x, width_); x < within(box.high.x + 1, width_); ++x) {
        const Vec3 here{x + 0.5, y + 0.5};
        const double a = cross(at[1] - here, at[2] - here).z / area, b = cross(at[2] - here, at[0] - here).z / area;
        const auto mix = [&](auto first, auto second, auto third) {
          return first * a + second * b + third * (1 - a - b);
        };
        Sample& sample = samples_[index(x, y)];
        const double depth = mix(at[0].z, at[1].z, at[2].z);
        if (std::min({a, b, 1 - a - b}) < -epsilon || depth < sample.depth) continue;
        std::optional<Vec3> color = Vec3{1, 1, 1};
        if (mesh.texture != nullptr) {
          const Point2 p = mesh.texture_places[face[0]], q = mesh.texture_places[face[1]],
                       r = mesh.texture_places[face[2]];
          color = texel(*mesh.texture, {mix(p.x, q.x, r.x), mix(p.y, q.y, r.y)});
        }
        if (!color) continue;
        if (!mesh.uses_texture_color) color = Vec3{1, 1, 1};
        const Vec3 normal = unit(mix(normals[face[0]], normals[face[1]], normals[face[2]]), z_axis);
        if (mesh.cel) {
          sample = {depth, tinted(tinted(*color, mesh.color), cel_tone(*mesh.cel, normal * side)), &*mesh.cel};
          continue;
        }
        const double lit = mesh.is_lit ? 0.55 + 0.5 * std::max(0.0, dot(normal.z < 0 ? -normal : normal, light)) : 1;
        sample = {depth, tinted(*color, mesh.color) * lit};
      }
    }
  }

  int width_, height_;
  std::vector<Sample> samples_;
};

}  // namespace

Texture paint_texture(const std::vector<PaintedMesh>& meshes, int width, int height) {
  Rasteriser rasteriser(width * samples_across, height * samples_across);
  for (const PaintedMesh& mesh : meshes) rasteriser.draw(mesh);
  if (std::any_of(meshes.begin(), meshes.end(), [](const PaintedMesh& mesh) { return mesh.cel.has_value(); }))
    rasteriser.draw_lines();
  return {width, height, rasteriser.resolve()};
}

std::string paint(const std::vector<PaintedMesh>& meshes, int pixels) {
  return write_png(paint_texture(meshes, pixels, pixels).values.data(), pixels, pixels, true);
}

}  // namespace charpipe::render
