#include "fbx_materials.hpp"

#include "charpipe/base/text.hpp"
#include "side_files.hpp"

namespace charpipe::source::fbx {

std::string Materials::picture_of(const Object& texture) {
  if (const Object* video = texture.first_below("Video")) {
    std::string content;
    for (const Value& part : document_.values((*video->record)["Content"]))
      content += document_.is_binary() ? std::string(part.text) : decode_base64(part.text).value_or("");
    if (!content.empty()) return content;
  }
  // Only the first texture that uses an embedded picture holds it, and the others give the same name.
  const std::string_view name = document_.value((*texture.record)["RelativeFilename"]).text;
  for (const Object& video : document_.objects) {
    if (!document_.is_binary() || !video.is("Video") ||
        document_.value((*video.record)["RelativeFilename"]).text != name)
      continue;
    if (const Value content = document_.value((*video.record)["Content"]); !content.text.empty())
      return std::string(content.text);
  }
  return read_picture(
      document_.path(),
      decode_text(std::string(name.empty() ? document_.value((*texture.record)["FileName"]).text : name)), options_,
      scene_);
}

int Materials::index_of(const Object& material) {
  const auto [entry, is_new] = indices_.try_emplace(&material, size_of(scene_.materials));
  if (!is_new) return entry->second;
  const Object *clearness = nullptr, *paint = nullptr;
  for (const Link& link : material.below) {
    if (!link.object->is("Texture")) continue;
    if (link.property == "DiffuseColor") paint = link.object;
    if (is_one_of(link.property, "TransparentColor TransparencyFactor") || link.property.ends_with("|cutout_map"))
      clearness = link.object;
  }
  const Properties own = document_.properties(material);
  const Vec3 tint = own.vector("TransparentColor") * own.number("TransparencyFactor");
  constexpr double least_seen_opacity = 0.02;
  Material converted{material.name, clearness == nullptr &&
                                        own.number("Opacity", 1 - (tint.x + tint.y + tint.z) / 3) < least_seen_opacity};
  if (paint != nullptr && options_.pictures) converted.picture = picture_of(*paint);
  if (paint == nullptr) converted.color = own.vector("DiffuseColor", converted.color);
  if (!is_finite(converted.color)) converted.color = {};
  if (clearness != nullptr && options_.cuts_clear_parts) converted.cutout = {picture_of(*clearness), true};
  scene_.materials.push_back(std::move(converted));
  return entry->second;
}

}  // namespace charpipe::source::fbx
