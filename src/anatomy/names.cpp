#include "charpipe/anatomy/names.hpp"

#include <charconv>
#include <map>
#include <set>

#include "charpipe/base/embedded.hpp"
#include "charpipe/rig/points.hpp"

namespace charpipe::anatomy {
namespace {

constexpr std::string_view noise =
    "mixamorig mixamo def org mch j d bip cc base valvebiped valve biped c jnt jt joint bone bn sk rig armature deform "
    "b bind "
    "skeleton character x";

/// Longer terms come before the shorter ones that they contain.
constexpr std::pair<std::string_view, std::string_view> japanese[] = {{"下半身", "lower body"},
                                                                      {"大腿", "thigh"},
                                                                      {"小腿", "shin"},
                                                                      {"上臂", "upper arm"},
                                                                      {"前臂", "forearm"},
                                                                      {"手腕", "wrist"},
                                                                      {"脚踝", "ankle"},
                                                                      {"头", "head"},
                                                                      {"上半身", "upper body"},
                                                                      {"センター", "center"},
                                                                      {"つま先", "toe"},
                                                                      {"スカート", "skirt"},
                                                                      {"人差指", "index finger"},
                                                                      {"親指", "thumb"},
                                                                      {"手首", "wrist"},
                                                                      {"足首", "ankle"},
                                                                      {"足先", "toe"},
                                                                      {"前腕", "forearm"},
                                                                      {"上腕", "upper arm"},
                                                                      {"ひじ", "elbow"},
                                                                      {"ヒジ", "elbow"},
                                                                      {"ひざ", "knee"},
                                                                      {"ヒザ", "knee"},
                                                                      {"太もも", "thigh"},
                                                                      {"リボン", "ribbon"},
                                                                      {"マント", "cape"},
                                                                      {"尻尾", "tail"},
                                                                      {"しっぽ", "tail"},
                                                                      {"ネクタイ", "tie"},
                                                                      {"エッジ", "outline"},
                                                                      {"ＩＫ", "ik"},
                                                                      {"Ｄ", "d"},
                                                                      {"左", "left"},
                                                                      {"右", "right"},
                                                                      {"肘", "elbow"},
                                                                      {"膝", "knee"},
                                                                      {"腕", "arm"},
                                                                      {"足", "thigh"},
                                                                      {"肩", "clavicle"},
                                                                      {"頭", "head"},
                                                                      {"首", "neck"},
                                                                      {"指", "finger"},
                                                                      {"捩", "twist"},
                                                                      {"髪", "hair"},
                                                                      {"袖", "sleeve"},
                                                                      {"服", "cloth"},
                                                                      {"胸", "breast"},
                                                                      {"目", "eye"},
                                                                      {"先", "tip"}};

/// Turns FBXASC032, _x0020_ and %20 back into the character that they stand for.
std::string unescaped(std::string_view name) {
  struct Escape {
    std::string_view prefix;
    std::size_t digits;
    int base;
  };
  std::string text;
  while (!name.empty()) {
    std::size_t used = 1;
    int value = static_cast<unsigned char>(name[0]);
    for (const Escape& escape : {Escape{"FBXASC", 3, 10}, Escape{"_x00", 2, 16}, Escape{"%", 2, 16}}) {
      const std::size_t size = escape.prefix.size() + escape.digits;
      int code = 0;
      if (!name.starts_with(escape.prefix) || name.size() < size) continue;
      if (std::from_chars(name.data() + escape.prefix.size(), name.data() + size, code, escape.base).ptr !=
          name.data() + size)
        continue;
      used = size;
      value = code;
    }
    text.push_back(static_cast<char>(value));
    name.remove_prefix(used);
  }
  return text;
}

/// The English for a word of another language, or the word itself.
std::string in_english(std::string word) {
  static const std::map<std::string, std::string_view> known = [] {
    std::map<std::string, std::string_view> all;
    for (const std::string_view line : lines(embedded_file("bone_words.txt"))) {
      for (const std::string_view foreign : line.starts_with('#') ? std::vector<std::string_view>{} : words(line))
        all.emplace(foreign, words(line)[0]);
    }
    return all;
  }();
  std::u32string letters = code_points(word);
  // Of other alphabets, the table has only Cyrillic, whose capitals lie just below its small letters.
  for (char32_t& letter : letters) letter += letter >= U'А' && letter <= U'Я' ? U'а' - U'А' : 0;
  const auto found = known.find(to_utf8(letters));
  return found == known.end() ? std::move(word) : std::string(found->second);
}

enum class Letter { other, small, capital, digit };

Letter letter_kind(char c) {
  if (c >= '0' && c <= '9') return Letter::digit;
  if (c >= 'A' && c <= 'Z') return Letter::capital;
  return (c >= 'a' && c <= 'z') || (c & 0x80) != 0 ? Letter::small : Letter::other;
}

int side_of_word(std::string_view word) {
  return is_one_of(word, "l left lft lf lt") ? rig::left : is_one_of(word, "r right rgt rt") ? rig::right : -1;
}

bool is_limb_word(std::string_view word) {
  return is_one_of(
      word,
      "arm upperarm uparm forearm lowerarm loarm elbow hand wrist shoulder shldr humerus radius thigh leg upleg "
      "upperleg lowerleg shin calf knee foot ankle femur tibia hip");
}

BoneName parse(const Strings& all_words, const Strings& shared) {
  BoneName name;
  for (const std::string& word : all_words) {
    if (name.side < 0 && side_of_word(word) >= 0) {
      name.side = side_of_word(word);
    } else if (letter_kind(word[0]) != Letter::digit && !is_one_of(word, noise) &&
               std::find(shared.begin(), shared.end(), word) == shared.end()) {
      name.core += word;
    } else if (letter_kind(word[0]) != Letter::digit) {
      name.family += word;
    }
  }
  // XNALara starts each name with its limb: "arm left elbow".
  for (const std::string_view group : {"arm", "leg"}) {
    if (name.core.starts_with(group) && is_one_of(name.core.substr(3), "shoulder elbow wrist thigh knee ankle"))
      name.core = name.core == "armshoulder" ? (all_words.back() == "1" ? "clavicle" : "arm") : name.core.substr(3);
  }
  // "lefthand", "rfemur", "handl": a side glued to a limb.
  for (const std::string_view mark : {"left", "right", "l", "r"}) {
    const std::string_view core = name.core;
    if (name.side >= 0 || core.size() <= mark.size()) continue;
    const std::string_view rest = core.starts_with(mark) && is_limb_word(core.substr(mark.size()))
                                      ? core.substr(mark.size())
                                  : core.ends_with(mark) ? core.substr(0, core.size() - mark.size())
                                                         : "";
    if (is_limb_word(rest)) name = {side_of_word(mark), std::string(rest), name.family};
  }
  return name;
}

}  // namespace

Strings name_words(std::string_view name) {
  std::string text = unescaped(name);
  text.erase(0, text.find_last_of(":|") + 1);
  for (const auto& [term, english] : japanese) {
    if (contains(text, term)) text = replace_all(text, term, fmt::format(" {} ", english));
  }
  Strings found;
  Letter previous = Letter::other;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const Letter kind = letter_kind(text[i]);
    const bool capitalised = kind == Letter::capital && letter_kind(text[i + 1]) == Letter::small;
    const bool continues = (kind == previous && !capitalised) || (kind == Letter::small && previous == Letter::capital);
    if (kind != Letter::other) (continues ? found.back() : found.emplace_back()) += lower(text.substr(i, 1));
    previous = kind;
  }
  for (std::string& word : found) word = in_english(std::move(word));
  return found;
}

bool mentions(const Strings& name, std::string_view list) {
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string_view word = name[i];
    if (is_one_of(word, list) || (word.ends_with('s') && is_one_of(word.substr(0, word.size() - 1), list))) return true;
    if (i > 0 && is_one_of(name[i - 1] + name[i], list)) return true;
  }
  return false;
}

BoneNames parse_bone_names(const Strings& names) {
  std::vector<Strings> split_names;
  std::map<std::string, std::size_t> uses, starts;
  for (const std::string& name : names) {
    const Strings& own = split_names.emplace_back(name_words(name));
    for (const std::string& word : std::set(own.begin(), own.end())) ++uses[word];
    if (own.size() > 1 && side_of_word(own[0]) < 0 && !is_limb_word(own[0])) ++starts[own[0]];
  }
  BoneNames result;
  for (const auto& [word, count] : uses) {
    if (names.size() >= 8 && (count * 5 >= names.size() * 4 || starts[word] * 2 >= names.size()) &&
        !is_one_of(word, noise) && letter_kind(word[0]) != Letter::digit) {
      result.shared_words.push_back(word);
    }
  }
  for (const Strings& own : split_names) result.bones.push_back(parse(own, result.shared_words));
  return result;
}

}  // namespace charpipe::anatomy
