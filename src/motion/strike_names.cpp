// An overarm throw moves just as an overhead cut does. Where an animator has named a take, the name settles such
// things.
#include "charpipe/anatomy/names.hpp"
#include "limb_path.hpp"

namespace charpipe::motion {

NameHint::NameHint(const std::string& name) {
  const Strings own = anatomy::name_words(name);
  const auto says = [&](std::string_view list) {
    return anatomy::mentions(own, list) || std::any_of(own.begin(), own.end(), [&](std::string_view word) {
             if (!word.ends_with("ing") || word.size() < 6) return false;
             const std::string stem(word.substr(0, word.size() - 3));
             return is_one_of(stem, list) || is_one_of(stem + "e", list) ||
                    is_one_of(stem.substr(0, stem.size() - 1), list);
           });
  };
  constexpr std::pair<std::string_view, Limb> by_word[] = {
      {"punch jab uppercut backfist slash slice stab chop", {false}},
      {"kick roundhouse", {true}},
      {"elbow", {false, 0, Limb::Part::middle}},
      {"knee", {true, 0, Limb::Part::middle}},
      {"headbutt", {false, 0, Limb::Part::head}}};
  for (const auto& [list, part] : by_word) {
    if (says(list)) named_parts.push_back(part);
  }
  const bool is_suffered = says(
      "react reaction receive recieve hurt damage damaged gethit impact stagger flinch death die dying dead knockdown "
      "knockback knocked kicked punched stunned");
  const bool names_a_blow = says(
      "attack atk melee strike combo hook swing swipe smash bash thrust punch jab uppercut backfist slash slice stab "
      "chop kick roundhouse headbutt");
  const bool is_peaceful = says(
      "wave dance run sprint jog walk jump hop land fall roll flip backflip frontflip cartwheel dodge throw toss cheer "
      "victory celebrate clap "
      "greet point salute taunt idle swim climb crawl sit stand getup standup pickup interact shoot reload aim cast "
      "spell "
      "spellcast block defend hit emote");
  is_harmless = is_suffered || (is_peaceful && !names_a_blow);
  is_attack = !is_harmless && (names_a_blow || !named_parts.empty());
}

double NameHint::factor_for(Limb limb) const {
  constexpr double in_a_harmless_take = 0.45, with_another_part = 0.7;
  limb.side = 0;
  if (is_harmless) return in_a_harmless_take;
  return named_parts.empty() || std::count(named_parts.begin(), named_parts.end(), limb) > 0 ? 1 : with_another_part;
}

}  // namespace charpipe::motion
