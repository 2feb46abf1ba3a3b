#include "charpipe/modfile/sound.hpp"
#include "checks.hpp"

namespace charpipe::validation {
namespace {

std::string sprite_fault(const std::map<std::string, std::string>& values, std::string_view png) {
  constexpr std::pair<const char*, const char*> choices[] = {
      {"filter", "point bilinear trilinear"}, {"wrap", "clamp repeat mirror mirror_once"}, {"mipmaps", "true false"}};
  for (const auto& [key, allowed] : choices) {
    if (values.contains(key) && !is_one_of(values.at(key), allowed))
      return fmt::format("{} must be one of {}", key, replace_all(allowed, " ", ", "));
  }
  if (!png.starts_with("\x89PNG") || png.size() < 24 || !values.contains("rect")) return {};
  const auto side_at = [&](std::size_t offset) {
    double pixels = 0;
    for (const char byte : png.substr(offset, 4)) pixels = 256 * pixels + static_cast<unsigned char>(byte);
    return pixels;
  };
  const std::string numbers = replace_all(replace_all(values.at("rect"), "[", ""), "]", "");
  std::vector<double> rect;
  for (const std::string_view each : split(numbers, ',')) rect.push_back(parse_number(each).value_or(-1));
  const bool is_inside = rect.size() == 4 && std::ranges::min(rect) >= 0 && rect[0] + rect[2] <= side_at(16) &&
                         rect[1] + rect[3] <= side_at(20);
  return is_inside ? ""
                   : fmt::format("rect must be [x, y, width, height] inside the picture, which is {} by {}",
                                 side_at(16), side_at(20));
}

/// A faulty type stops the mod from being indexed. The rest throws only when the picture is first drawn.
void check_sprite(const loader::Contents& contents, const std::string& path, Diagnostics& diagnostics) {
  const std::string text = contents.tree.read(path, mebibyte), file = contents.tree.label(path);
  std::map<std::string, std::string> values;
  int number = 0;
  for (std::string_view line :
       split(std::string_view(text).substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0), '\n')) {
    ++number;
    if (line = trim(line.substr(0, line.find('#'))); line.empty()) continue;
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos)
      return diagnostics.error("asset.sprite"_code, {file, number}, "expected key=value");
    const std::string key(trim(line.substr(0, equals)));
    values[key] = replace_all(trim(line.substr(equals + 1)), "\"", "");
    if (const auto keys = words("type texture rect pivot border pixels_per_unit filter wrap mipmaps");
        std::ranges::count(keys, key) == 0)
      diagnostics.error("asset.sprite"_code, {file, number},
                        fmt::format("the game cannot draw a sprite with the key '{:.40}'", key),
                        suggest(key, {keys.begin(), keys.end()}));
  }
  if (values["type"] != "sprite")
    return diagnostics.error("asset.sprite"_code, {file}, "this needs the line type=sprite");
  const std::string& texture = values["texture"];
  const loader::Asset* picture = contents.find_asset(with_extension(texture, ""));
  if (picture == nullptr || picture->kind != "texture" || file_extension(texture) != ".png")
    return diagnostics.error("asset.sprite"_code, {file},
                             fmt::format("the game cannot draw this: the mod has no picture assets/{:.120}", texture));
  if (const std::string fault = sprite_fault(values, contents.tree.read(picture->path, 256 * mebibyte)); !fault.empty())
    diagnostics.error("asset.sprite"_code, {file}, "the game cannot draw this: " + fault);
}

}  // namespace

void check_media(const loader::Contents& contents, Diagnostics& diagnostics) {
  constexpr std::size_t largest_checked_sound = 64 * mebibyte;
  for (const auto& entry : contents.assets) {
    const loader::Asset& asset = entry.second;
    const Place place{contents.tree.label(asset.path)};
    attempt(diagnostics, [&] {
      if (asset.kind == "sprite") check_sprite(contents, asset.path, diagnostics);
      if (asset.kind != "audio") return;
      if (contents.tree.find(asset.path)->size > largest_checked_sound)
        return diagnostics.note("mod.not-checked"_code, place, "the contents of this file were not checked");
      if (const std::string fault = modfile::wav_fault(contents.tree.read(asset.path, largest_checked_sound));
          !fault.empty())
        diagnostics.error("asset.audio-format"_code, place, "the game cannot play this: " + fault);
    });
  }
}

}  // namespace charpipe::validation
