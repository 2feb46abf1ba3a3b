#include "gltf_file.hpp"

#include <meshoptimizer.h>

#include <charconv>
#include <limits>

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"
#include "side_files.hpp"

namespace charpipe::source {
namespace {

/// Sparse and compressed accessors can be far larger than their file, so all decoding shares one allowance.
constexpr std::size_t most_decoded_numbers = 200'000'000;

int width_of(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, int>, 5> widths{
      {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
  for (const auto& [name, width] : widths) {
    if (name == type) return width;
  }
  return 0;
}

struct ElementLayout {
  std::string_view bytes;
  std::size_t stride;
  int count, width;
  bool normalized;
};

template <class Component>
std::vector<double> convert(const ElementLayout& layout) {
  std::vector<double> numbers(static_cast<std::size_t>(layout.count) * layout.width);
  double* out = numbers.data();
  for (int element = 0; element < layout.count; ++element) {
    for (int i = 0; i < layout.width; ++i)
      *out++ = load<Component>(layout.bytes, element * layout.stride + i * sizeof(Component));
  }
  if (layout.normalized && std::is_integral_v<Component>) {
    for (double& number : numbers) number = std::max(-1.0, number / std::numeric_limits<Component>::max());
  }
  return numbers;
}

[[noreturn]] void refuse_newer_meshopt(const std::string& path, const std::string& pointer) {
  refuse("source.extension"_code, {path, 0, pointer},
         "the file uses the newer codecs of KHR_meshopt_compression, which this build cannot decode",
         "pack the model again with gltfpack -ce ext and without -cz, or use the model from before it was packed");
}

}  // namespace

GltfFile::GltfFile(std::string bytes, std::string path, const LoadOptions& options)
    : bytes_(std::move(bytes)), path_(std::move(path)), options_(options) {
  if (bytes_.starts_with("glTF")) {
    split_container();
  } else if (file_extension(path_) != ".gltf" && !contains(std::string_view(bytes_).substr(0, 16), "{")) {
    refuse("source.format"_code, {path_}, "the content is not glTF, whatever the file's name says");
  } else {
    json_ = Json::parse(std::move(bytes_), path_);
  }
  if (!json_["asset"]["version"].text().starts_with('2')) {
    refuse("source.format"_code, {path_, 0, "/asset/version"}, "this is not glTF 2",
           "export the model again as glTF 2.0");
  }
}

void GltfFile::split_container() {
  constexpr std::size_t header = 12, chunk_header = 8;
  const std::size_t declared = bytes_.size() < header ? header : load<std::uint32_t>(bytes_, 8);
  if (declared > bytes_.size()) {
    refuse("source.truncated"_code, {path_},
           fmt::format("the file is cut short: it has {} of its {} bytes", bytes_.size(), declared));
  }
  if (load<std::uint32_t>(bytes_, 4) != 2) return;
  for (std::size_t at = header; at + chunk_header <= declared;) {
    const std::size_t size = load<std::uint32_t>(bytes_, at);
    const std::string_view type = std::string_view(bytes_).substr(at + 4, 4);
    at += chunk_header;
    if (size > declared - at) refuse("source.truncated"_code, {path_}, "a chunk runs past the end of the file");
    if (type == "JSON" && json_.is_null()) json_ = Json::parse(bytes_.substr(at, size), path_);
    if (type.starts_with("BIN") && binary_chunk_.empty()) binary_chunk_ = std::string_view(bytes_).substr(at, size);
    at += size;
  }
}

void GltfFile::invalid(const std::string& pointer, const std::string& reason) const {
  refuse("source.invalid"_code, {path_, 0, pointer}, reason);
}

void GltfFile::over_limit(std::string_view what, std::size_t limit) const {
  refuse("limit.exceeded"_code, {path_}, fmt::format("the file holds more {} than the limit of {}", what, limit));
}

const Json& GltfFile::item(std::string_view list, const Json& index) const {
  const Json& found = json_[list][index.integer()];
  if (!found.is_object()) invalid(fmt::format("/{}/{}", list, index.dump()), "this is referred to but does not exist");
  return found;
}

std::size_t GltfFile::size_field(const Json& object, std::string_view key, const std::string& pointer) const {
  const int value = object.has(key) ? object[key].integer() : 0;
  if (value < 0) invalid(pointer, fmt::format("{} must be a whole number from 0 to 2 GiB", key));
  return value;
}

std::string GltfFile::load_uri(const std::string& uri, const std::string& pointer) {
  if (uri.starts_with("data:")) {
    auto bytes = decode_base64(std::string_view(uri).substr(uri.find(',') + 1));
    if (!bytes) invalid(pointer, "the embedded data is not valid base64");
    return std::move(*bytes);
  }
  const std::string name = percent_decoded(uri), target = find_side_file({path_, 0, pointer}, name, options_);
  if (target.empty()) {
    cannot_run("file.missing"_code, {path_, 0, pointer}, fmt::format("the model's data file '{}' is missing", name),
               "put it beside the model; it is part of the same download");
  }
  return read_input(other_files_.emplace_back(target), options_);
}

std::string GltfFile::image(int index) {
  const Json& description = item("images", index);
  return description.has("uri") ? load_uri(description["uri"].text(), fmt::format("/images/{}", index))
                                : std::string(view(description["bufferView"]));
}

std::string_view GltfFile::buffer(const Json& index) {
  const Json& description = item("buffers", index);
  if (!description.has("uri")) return binary_chunk_;
  if (!buffers_.contains(index.integer())) {
    buffers_[index.integer()] = load_uri(description["uri"].text(), fmt::format("/buffers/{}", index.integer()));
  }
  return buffers_[index.integer()];
}

std::string_view GltfFile::slice(const Json& range, const std::string& pointer) {
  const std::string_view whole = buffer(range["buffer"]);
  const std::size_t offset = size_field(range, "byteOffset", pointer), size = size_field(range, "byteLength", pointer);
  if (offset + size > whole.size()) {
    refuse("source.truncated"_code, {path_, 0, pointer},
           fmt::format("the data is cut short: {} bytes are needed and {} are there", offset + size, whole.size()));
  }
  return whole.substr(offset, size);
}

std::string_view GltfFile::view(const Json& index) {
  const Json& description = item("bufferViews", index);
  const std::string pointer = fmt::format("/bufferViews/{}", index.integer());
  const Json& extensions = description["extensions"];
  const Json& compression =
      extensions[extensions.has("KHR_meshopt_compression") ? "KHR_meshopt_compression" : "EXT_meshopt_compression"];
  if (compression.is_null()) return slice(description, pointer);
  if (!decoded_views_.contains(index.integer())) decoded_views_[index.integer()] = decode_meshopt(compression, pointer);
  return decoded_views_[index.integer()];
}

std::string GltfFile::decode_meshopt(const Json& compression, const std::string& pointer) {
  const std::string_view packed = slice(compression, pointer);
  const std::size_t count = size_field(compression, "count", pointer),
                    stride = size_field(compression, "byteStride", pointer);
  const std::string &mode = compression["mode"].text(), &filter = compression["filter"].text();
  // The decoder asserts on these instead of reporting them.
  const bool shape_fits = mode == "ATTRIBUTES" ? stride % 4 == 0 && stride > 0 && stride <= 256
                                               : (stride == 2 || stride == 4) &&
                                                     (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  const bool filter_fits = filter == "OCTAHEDRAL"   ? stride == 4 || stride == 8
                           : filter == "QUATERNION" ? stride == 8
                                                    : filter != "EXPONENTIAL" || stride % 4 == 0;
  if (!shape_fits || !filter_fits || count * stride > std::min(gibibyte, packed.size() * 1024))
    invalid(pointer, "the meshopt compression settings are impossible");
  std::string bytes(count * stride, '\0');
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0) {
    constexpr char second_vertex_codec = '\xA1';
    constexpr bool knows_second_codec = MESHOPTIMIZER_VERSION >= 230;
    if (!knows_second_codec && mode == "ATTRIBUTES" && packed.starts_with(second_vertex_codec))
      refuse_newer_meshopt(path_, pointer);
    invalid(pointer, "the meshopt data is damaged");
  }
  if (!is_one_of(filter, "NONE OCTAHEDRAL QUATERNION EXPONENTIAL") && !filter.empty() && options_.looks)
    refuse_newer_meshopt(path_, pointer);
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

std::vector<double> GltfFile::read_elements(const Json& source, const Json& format, int count, int width,
                                            const std::string& pointer) {
  const int type = format["componentType"].integer();
  const std::size_t component_size = type == 5120 || type == 5121   ? 1
                                     : type == 5122 || type == 5123 ? 2
                                     : type == 5125 || type == 5126 ? 4
                                                                    : 0;
  if (component_size == 0) invalid(pointer, "the componentType is not one that glTF defines");
  const std::string_view bytes = view(source["bufferView"]);
  const std::size_t element_size = component_size * width, offset = size_field(source, "byteOffset", pointer);
  const std::size_t stride =
      std::max(element_size, size_field(item("bufferViews", source["bufferView"]), "byteStride", pointer));
  if (count == 0) return {};
  if (offset + stride * (count - 1) + element_size > bytes.size())
    invalid(pointer, "the accessor reads past the end of its bufferView");
  const ElementLayout layout{bytes.substr(offset), stride, count, width, format["normalized"].boolean()};
  switch (type) {
    case 5120:
      return convert<std::int8_t>(layout);
    case 5121:
      return convert<std::uint8_t>(layout);
    case 5122:
      return convert<std::int16_t>(layout);
    case 5123:
      return convert<std::uint16_t>(layout);
    case 5125:
      return convert<std::uint32_t>(layout);
    default:
      return convert<float>(layout);
  }
}

const Values& GltfFile::accessor(const Json& index, int width) {
  const Json& description = item("accessors", index);
  const std::string pointer = fmt::format("/accessors/{}", index.integer());
  Values values{width_of(description["type"].text())};
  if (values.width == 0 || (width != 0 && values.width != width))
    invalid(pointer, "the accessor has the wrong type for its use");
  if (const auto known = accessors_.find(index.integer()); known != accessors_.end()) return known->second;

  const int count = static_cast<int>(size_field(description, "count", pointer));
  const std::size_t size = static_cast<std::size_t>(count) * values.width;
  if (count > 3 * most_triangles) over_limit("elements in one accessor", 3 * most_triangles);
  if ((decoded_numbers_ += size) > most_decoded_numbers) over_limit("numbers", most_decoded_numbers);
  values.numbers = description.has("bufferView") ? read_elements(description, description, count, values.width, pointer)
                                                 : std::vector<double>(size);
  if (const Json& sparse = description["sparse"]; sparse.is_object()) {
    const int changed = static_cast<int>(size_field(sparse, "count", pointer));
    const std::vector<double> targets = read_elements(sparse["indices"], sparse["indices"], changed, 1, pointer);
    const std::vector<double> replacements =
        read_elements(sparse["values"], description, changed, values.width, pointer);
    for (int i = 0; i < changed; ++i) {
      if (!(targets[i] >= 0 && targets[i] < count)) invalid(pointer, "a sparse index is out of range");
      std::copy_n(&replacements[i * values.width], values.width,
                  &values.numbers[static_cast<std::size_t>(targets[i]) * values.width]);
    }
  }
  return accessors_[index.integer()] = std::move(values);
}

}  // namespace charpipe::source
