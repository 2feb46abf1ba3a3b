#include "charpipe/anatomy/markers.hpp"

#include <set>

#include "charpipe/anatomy/names.hpp"
#include "marker_shape.hpp"

namespace charpipe::anatomy {
namespace {

struct Vocabulary {
  std::string_view name;
  /// What follows the side in Plug-in Gait, Helen Hayes, Qualisys, OptiTrack and Vicon labels, or in plain words.
  std::string_view codes;
};

constexpr std::array<Vocabulary, site_count> vocabulary{
    {{"waist_front", "asi asis ias fwt waistf waistfront frontwaist pelvisfront frontpelvis hipfront fronthip"},
     {"waist_back", "psi psis ips bwt waistb waistback backwaist pelvisback backpelvis hipback backhip"},
     {"hip", "hip ftc gtr gt troc tro trochanter greatertrochanter waist pelvis"},
     {"knee", "kne knee fle kneel kneeout kneeouter kneelat kneelateral latknee lateralknee outerknee lfc"},
     {"knee_inner", "fme knm mkn mkne kneem kneein kneeinner kneemed kneemedial medknee medialknee innerknee mfc"},
     {"ankle", "ank ankle fal anklel ankleout ankleouter anklelat anklelateral latankle lateralankle outerankle lmal"},
     {"ankle_inner", "tam med mma mank anklem anklein ankleinner anklemed anklemedial medankle medialankle innerankle"},
     {"heel", "hee heel fcc heelback cal calc calcaneus"},
     {"toe", "toe toes fm1 fm2 fm5 toein toeout toetip forefoot forefoot2 forefoot5 forefootin forefootout foot"},
     {"shoulder", "sho shoulder saj sae cae acr acro acromion shouldertop topshoulder fsh bsh"},
     {"elbow", "elb elbow hle elbowout elbowouter elbowlat elbowlateral latelbow lateralelbow outerelbow"},
     {"elbow_inner", "hme melb elbowin elbowinner elbowmed elbowmedial medelbow medialelbow innerelbow"},
     {"wrist", "wri wrist"},
     {"wrist_thumb", "wra rsp rad radius wristin wristinner wristthumb wristradial innerwrist iwr"},
     {"wrist_little", "wrb uhe usp uln ulna wristout wristouter wristpinky wristulnar outerwrist owr"},
     {"hand", "fin hm2 hm5 hand handout handin finger knuckle knuckles fist"},
     {"head_front", "fhd hdf ahd ah headfront fronthead forehead"},
     {"head_back", "bhd hdb phd ph headback backhead rearhead"}}};

struct Reading {
  Site site;
  int side;  ///< -1 on the middle line.
  std::string subject;
};

std::optional<Site> site_of(std::string_view code) {
  for (int i = 0; i < site_count; ++i) {
    if (is_one_of(code, vocabulary[i].codes)) return static_cast<Site>(i);
  }
  return std::nullopt;
}

/// The side may be a word anywhere among the others, or letters glued to the front.
std::optional<Reading> read_words(std::span<const std::string> label) {
  std::string whole, sideless;
  int side = -1;
  for (const std::string& word : label) {
    whole += word;
    const bool is_side = side < 0 && is_one_of(word, "l r left right lt rt");
    is_side ? void(side = word[0] == 'l' ? rig::left : rig::right) : void(sideless += word);
  }
  if (const auto site = site_of(sideless); site && side >= 0) return Reading{*site, side};
  for (const std::string_view mark : {"left", "right", "l", "r"}) {
    if (const auto site = whole.starts_with(mark) ? site_of(whole.substr(mark.size())) : std::nullopt)
      return Reading{*site, mark[0] == 'l' ? rig::left : rig::right};
  }
  if (is_one_of(whole, "sacr sacrum sacral vsac vsacral waistback")) return Reading{Site::waist_back, -1};
  const auto central = site_of(whole);
  if (central == Site::head_front || central == Site::head_back) return Reading{*central, -1};
  return std::nullopt;
}

/// Whatever comes before the words that are understood is the subject's name.
std::optional<Reading> read_label(const std::string& label) {
  const Strings all = name_words(label);
  for (std::size_t skipped = 0; skipped < all.size(); ++skipped) {
    std::optional<Reading> reading = read_words(std::span(all).subspan(skipped));
    if (!reading) continue;
    const std::size_t colon = label.rfind(':');
    reading->subject = colon != std::string::npos ? lower(label.substr(0, colon))
                                                  : join({all.begin(), all.begin() + static_cast<int>(skipped)}, "");
    return reading;
  }
  return std::nullopt;
}

int frames_seen(const source::Marker& marker) {
  return static_cast<int>(
      std::count_if(marker.positions.begin(), marker.positions.end(), [](Vec3 at) { return is_finite(at); }));
}

/// Of markers that share a label, the one seen most; none that was never seen.
std::map<std::string, int> usable_markers(const source::Scene& scene) {
  std::map<std::string, int> by_label;
  for (int i = 0; i < size_of(scene.markers); ++i) {
    const int seen = frames_seen(scene.markers[i]);
    if (seen == 0) continue;
    int& best = by_label.try_emplace(scene.markers[i].label, i).first->second;
    if (seen > frames_seen(scene.markers[best])) best = i;
  }
  return by_label;
}

MarkerSet match_labels(const std::map<std::string, int>& markers, const std::string& subject,
                       Diagnostics& diagnostics) {
  std::map<std::string, MarkerSet> sets;
  std::map<std::string, int> sizes;
  for (const auto& [label, marker] : markers) {
    const std::optional<Reading> reading = read_label(label);
    for (const int s : rig::sides) {
      if (!reading || reading->side == 1 - s) continue;
      sets[reading->subject].at(reading->site, s).push_back(marker);
      ++sizes[reading->subject];
    }
  }
  Strings people;
  std::string chosen;
  int most = 0;
  for (const auto& [name, size] : sizes) {
    if (size >= 10) people.push_back("'" + name + "'");
    const bool is_wanted = name == lower(subject) || name == join(name_words(subject), "");
    if (size <= most || (!subject.empty() && !is_wanted)) continue;
    most = size;
    chosen = name;
  }
  if (!subject.empty() && most == 0)
    refuse("armature.unknown"_code, {},
           fmt::format("there is no subject '{}'; the file has {}", subject, join_some(people)));
  if (subject.empty() && people.size() > 1) {
    diagnostics.warning("armature.several"_code, {},
                        fmt::format("the file has several subjects: {}; '{}' is used", join_some(people), chosen));
  }
  sets[chosen].subject = chosen;
  return sets[chosen];
}

template <class Visit>
void each_site(const Visit& visit) {
  for (const int s : rig::sides) {
    for (int i = 0; i < site_count; ++i) visit(static_cast<Site>(i), s);
  }
}

void apply_map(const Json& map, const std::map<std::string, int>& markers, MarkerSet& set) {
  Strings sites, labels;
  each_site([&](Site site, int s) { sites.push_back(site_name(site, s)); });
  for (const auto& marker : markers) labels.push_back(marker.first);
  require_known_keys(map, join(sites, " "), "", "");
  each_site([&](Site site, int s) {
    const std::string key = site_name(site, s);
    if (!map.has(key)) return;
    if (!map[key].is_string() && !map[key].is_array())
      refuse("json.value"_code, {"", 0, "/" + key}, "expected a marker's label, or a list of labels");
    set.at(site, s).clear();
    for (const std::string& label : map[key].is_string() ? Strings{map[key].text()} : map[key].texts()) {
      if (!markers.contains(label)) {
        refuse("mapping.bone"_code, {"", 0, key},
               fmt::format("the mapping names '{}', which is no marker that this take ever sees", label),
               suggest(label, labels, "charpipe inspect lists the markers"));
      }
      set.at(site, s).push_back(markers.at(label));
    }
  });
}

Strings missing_sites(const MarkerSet& set) {
  Strings missing;
  for (const int s : rig::sides) {
    const auto need = [&](Site site, bool made_up_for) {
      if (!set.has(site, s) && !made_up_for) missing.push_back(site_name(site, s));
    };
    need(Site::waist_front, set.has_both(Site::hip));
    need(Site::waist_back, set.has_both(Site::hip));
    for (const Site site : {Site::knee, Site::ankle, Site::shoulder, Site::elbow}) need(site, false);
    need(Site::wrist, set.has(Site::wrist_thumb, s) || set.has(Site::wrist_little, s) || set.has(Site::hand, s));
  }
  return missing;
}

[[noreturn]] void refuse_markers(const MarkerSet& set, const std::map<std::string, int>& markers) {
  const Strings missing = missing_sites(set);
  Json draft;
  Strings labels;
  for (const std::string& name : missing) draft.set(name, "?");
  for (const auto& marker : markers) labels.push_back(marker.first);
  refuse(
      "take.markers"_code, {},
      fmt::format("no marker is known to be on the {}; the labels are {}", join_some(missing), join_some(labels, 60)),
      "save this as markers.json, fill in the labels and add --mapping markers.json: " + draft.dump());
}

}  // namespace

std::string site_name(Site site, int side) {
  return fmt::format("{}_{}", rig::side_name(side), vocabulary[static_cast<int>(site)].name);
}

MarkerSet match_markers(const source::Scene& scene, const Json& map, const std::string& subject,
                        Diagnostics& diagnostics) {
  const std::map<std::string, int> markers = usable_markers(scene);
  MarkerSet set = match_labels(markers, subject, diagnostics);
  if (!map.is_null()) apply_map(map, markers, set);
  if (!missing_sites(set).empty()) refuse_markers(set, markers);
  return set;
}

MarkerSet find_sites(source::Scene& scene, const Json& map, const std::string& subject, Diagnostics& diagnostics) {
  const std::map<std::string, int> markers = usable_markers(scene);
  MarkerSet set = match_labels(markers, subject, diagnostics);
  if (!map.is_null()) apply_map(map, markers, set);
  if (missing_sites(set).empty()) return set;
  if (std::optional<MarkerSet> solved = subject.empty() ? sites_by_bone_names(scene.markers) : std::nullopt) {
    if (!map.is_null()) apply_map(map, markers, *solved);
    return *solved;
  }
  if (!set.has_legs()) {
    add_joints_on_clusters(scene.markers, set);
    if (set.has_legs())
      diagnostics.warning(
          "take.sites"_code, {},
          "the knees or ankles have no markers, so they are placed by proportion on the shins' clusters");
  }
  if (missing_sites(set).empty()) return set;
  if (std::optional<MarkerSet> by_shape = subject.empty() ? sites_by_shape(scene.markers) : std::nullopt) {
    if (!map.is_null()) apply_map(map, markers, *by_shape);
    diagnostics.warning("take.sites"_code, {},
                        "the labels do not give a whole body, so the markers were told apart by where they lie");
    if (missing_sites(*by_shape).empty()) return *by_shape;
  }
  if (!set.has_pelvis() || !(set.has_legs() || set.has_arm(rig::left) || set.has_arm(rig::right)))
    refuse_markers(set, markers);
  return set;
}

Json to_json(const MarkerSet& set, const source::Scene& scene) {
  Json map = Json::object();
  each_site([&](Site site, int s) {
    Strings labels;
    for (const int marker : set.at(site, s)) labels.push_back(scene.markers[marker].label);
    if (!labels.empty()) map.set(site_name(site, s), labels.size() == 1 ? Json(labels[0]) : Json(labels));
  });
  return map;
}

}  // namespace charpipe::anatomy
