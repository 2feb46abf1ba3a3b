// The binary half of a GLB that is being written.
#pragma once

#include <map>

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source {

class GlbBuffer {
 public:
  enum class Target { none = 0, vertices = 34962, indices = 34963 };

  /// Returns the accessor's index.
  template <class Component>
  int accessor(const std::vector<Component>& numbers, int width, Target target, bool with_bounds = false) {
    return describe(Json::object({{"bufferView", view(bytes_of(numbers), target)}}), numbers, width, with_bounds);
  }

  /// For vectors that are mostly zero, as a morph target's are.
  int sparse_vectors(const std::vector<float>& numbers, bool with_bounds) {
    std::vector<std::uint32_t> indices;
    std::vector<float> values;
    for (std::size_t at = 0; at < numbers.size(); at += 3) {
      if (numbers[at] == 0 && numbers[at + 1] == 0 && numbers[at + 2] == 0 && at > 0) continue;
      indices.push_back(at / 3);
      values.insert(values.end(), &numbers[at], &numbers[at] + 3);
    }
    if (2 * values.size() > numbers.size()) return accessor(numbers, 3, Target::vertices, with_bounds);
    const Json where = Json::object({{"bufferView", view(bytes_of(indices), Target::none)}, {"componentType", 5125}});
    const Json what = Json::object({{"bufferView", view(bytes_of(values), Target::none)}});
    return describe(
        Json::object({{"sparse", Json::object({{"count", indices.size()}, {"indices", where}, {"values", what}})}}),
        numbers, 3, with_bounds);
  }

  /// Tracks mostly share their times, so each list of them is stored once.
  int times(const std::vector<double>& seconds) {
    const auto [entry, is_new] = times_.try_emplace({seconds.begin(), seconds.end()}, 0);
    if (is_new) entry->second = accessor(entry->first, 1, Target::none, true);
    return entry->second;
  }

  int view(std::string_view bytes, Target target) {
    Json& added =
        views_.push(Json::object({{"buffer", 0}, {"byteOffset", data_.size()}, {"byteLength", bytes.size()}}));
    if (target != Target::none) added.set("target", static_cast<int>(target));
    data_.append(bytes).resize((data_.size() + 3) / 4 * 4);
    return views_.size() - 1;
  }

  /// The whole file.
  std::string finish(Json gltf) {
    if (accessors_.size() > 0) gltf.set("accessors", std::move(accessors_));
    if (!data_.empty()) {
      gltf.set("bufferViews", std::move(views_));
      gltf.set("buffers", Json::array({Json::object({{"byteLength", data_.size()}})}));
    }
    std::string json = gltf.dump(), bytes = "glTF";
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 20 + json.size() + (data_.empty() ? 0 : 8 + data_.size());
    for (const std::size_t word : {std::size_t{2}, size, json.size()}) append(bytes, static_cast<std::uint32_t>(word));
    bytes.append("JSON").append(json);
    if (data_.empty()) return bytes;
    append(bytes, static_cast<std::uint32_t>(data_.size()));
    bytes.append("BIN\0", 4).append(data_);
    return bytes;
  }

 private:
  template <class Component>
  static std::string_view bytes_of(const std::vector<Component>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Component)};
  }

  template <class Component>
  int describe(Json storage, const std::vector<Component>& numbers, int width, bool with_bounds) {
    const int type = std::is_same_v<Component, float> ? 5126 : sizeof(Component) == 4 ? 5125 : 5123;

    const std::string shape = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
    Json& added = accessors_.push(std::move(storage));
    added.set("componentType", type);
    added.set("count", numbers.size() / width);
    added.set("type", shape);
    if (!with_bounds || numbers.empty()) return accessors_.size() - 1;
    Json low, high;
    for (int axis = 0; axis < width; ++axis) {
      Component least = numbers[axis], most = least;
      for (std::size_t i = axis; i < numbers.size(); i += width) {
        least = std::min(least, numbers[i]);
        most = std::max(most, numbers[i]);
      }
      low.push(least);
      high.push(most);
    }
    added.set("min", low);
    added.set("max", high);
    return accessors_.size() - 1;
  }

  std::string data_;
  Json accessors_, views_;
  std::map<std::vector<float>, int> times_;
};

}  // namespace charpipe::source
