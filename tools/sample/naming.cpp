#include "charpipe/base/text.hpp"
#include "sample.hpp"

namespace charpipe::sample {
namespace {

constexpr std::string_view plain_parts =
    "pelvis spine chest neck head clavicle upper_arm forearm hand thigh shin foot toe";

struct Convention {
  Naming naming;
  std::string_view parts;   ///< In the order of plain_parts.
  std::string_view center;  ///< A pattern in which * is the part.
  std::string_view left, right;
};

constexpr Convention conventions[] = {
    {Naming::mixamo, "Hips Spine Spine2 Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase", "mixamorig:*",
     "mixamorig:Left*", "mixamorig:Right*"},
    {Naming::unreal, "pelvis spine_01 spine_03 neck_01 head clavicle upperarm lowerarm hand thigh calf foot ball", "*",
     "*_l", "*_r"},
    {Naming::rigify,
     "spine spine.001 spine.003 spine.004 spine.006 shoulder upper_arm forearm hand thigh shin foot toe", "DEF-*",
     "DEF-*.L", "DEF-*.R"},
    {Naming::vroid, "Hips Spine Chest Neck Head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase",
     "J_Bip_C_*", "J_Bip_L_*", "J_Bip_R_*"},
    {Naming::biped, "Pelvis Spine Spine2 Neck Head Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0", "Bip01 *",
     "Bip01 L *", "Bip01 R *"},
    {Naming::character_creator,
     "Hip Waist Spine02 NeckTwist01 Head Clavicle Upperarm Forearm Hand Thigh Calf Foot ToeBase", "CC_Base_*",
     "CC_Base_L_*", "CC_Base_R_*"},
    {Naming::daz,
     "hip abdomenLower chestUpper neckLower head Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe", "*", "l*",
     "r*"},
    {Naming::mmd, "下半身 上半身 上半身2 首 頭 肩 腕 ひじ 手首 足 ひざ 足首 つま先", "*", "左*", "右*"}};

}  // namespace

std::string bone_name(const std::string& plain_name, Naming naming) {
  const bool sided = plain_name.ends_with(".L") || plain_name.ends_with(".R");
  std::string part = plain_name.substr(0, plain_name.size() - (sided ? 2 : 0));
  const auto plain = words(plain_parts);
  const std::size_t index = std::find(plain.begin(), plain.end(), part) - plain.begin();
  for (const Convention& convention : conventions) {
    if (convention.naming != naming) continue;
    if (index < plain.size()) part = words(convention.parts)[index];
    if (index == plain.size()) part[0] = static_cast<char>(part[0] - 'a' + 'A');
    return replace_all(!sided                      ? convention.center
                       : plain_name.ends_with('L') ? convention.left
                                                   : convention.right,
                       "*", part);
  }
  return plain_name;
}

}  // namespace charpipe::sample
