// FBX animates each number of a transform by itself, under the node's pivots. Here that is sampled into tracks.
#include "building.hpp"
#include "charpipe/base/text.hpp"
#include "fbx_curves.hpp"

namespace charpipe::source::fbx {
namespace {

/// What one layer does to one node.
struct Keyed {
  std::array<std::array<Curve, 3>, 3> curves;  ///< By property, then by axis.
  double weight = 1;
  bool adds = false;
};

struct Stack {
  std::string name;
  double start_seconds = 0, end_seconds = 0;
  std::map<int, std::vector<Keyed>> by_node;  ///< From the lowest layer up.
};

template <class Visit>
void each_curve(const std::vector<Keyed>& layers, const Visit& visit) {
  for (const Keyed& layer : layers) {
    for (const auto& property : layer.curves) std::for_each(property.begin(), property.end(), visit);
  }
}

std::map<int, Keyed> read_layer(const Document& document, const Object& layer, bool with_keys) {
  std::map<int, Keyed> by_node;
  for (const Object* group : layer.all_below("AnimationCurveNode")) {
    for (const Link& target : group->above) {
      const auto property = std::find(transform_properties.begin(), transform_properties.end(), target.property);
      if (property == transform_properties.end() || target.object->node < 0) continue;
      std::array<Curve, 3>& curves = by_node[target.object->node].curves[property - transform_properties.begin()];
      for (const Link& link : group->below) {
        if (with_keys && link.object->is("AnimationCurve") && is_one_of(link.property, "d|X d|Y d|Z"))
          curves[link.property[2] - 'X'] = read_curve(document, *link.object->record);
      }
    }
  }
  return by_node;
}

Stack read_stack(const Document& document, const Object& object, bool with_tracks) {
  const Properties own = document.properties(object);
  Stack stack{object.name, document.seconds(own.number("LocalStart")), document.seconds(own.number("LocalStop"))};
  for (const Object* layer : object.all_below("AnimationLayer")) {
    const Properties settings = document.properties(*layer);
    if (settings.number("Mute") != 0) continue;
    const bool is_base = stack.by_node.empty();
    for (auto& [node, keyed] : read_layer(document, *layer, with_tracks || stack.end_seconds <= stack.start_seconds)) {
      keyed.weight = is_base ? 1 : settings.number("Weight", 100) / 100;
      keyed.adds = !is_base && settings.number("BlendMode") == 0;
      stack.by_node[node].push_back(std::move(keyed));
    }
  }
  return stack;
}

/// Version 6 has takes instead of stacks.
Stack read_take(const Document& document, const Record& take) {
  Stack stack{decode_text(std::string(document.value(take).text)),
              document.seconds(document.value(take["LocalTime"], 0).number),
              document.seconds(document.value(take["LocalTime"], 1).number)};
  const auto channel = [&](const Record& parent, std::string_view name) -> const Record& {
    for (const Record& child : parent.children) {
      if (child.name == "Channel" && document.value(child).text == name) return child;
    }
    return parent[""];
  };
  for (const Record& model : take.children) {
    const Object* object = model.name == "Model" ? document.find(document.value(model).text) : nullptr;
    const Record& transform = channel(model, "Transform");
    if (object == nullptr || object->node < 0 || !transform.exists()) continue;
    Keyed keyed;
    for (int i = 0; i < 9; ++i)
      keyed.curves[i / 3][i % 3] =
          read_channel(document, channel(channel(transform, {&"TRS"[i / 3], 1}), {&"XYZ"[i % 3], 1}));
    stack.by_node[object->node] = {std::move(keyed)};
  }
  return stack;
}

/// Every key within the stack's times, and between keys that differ, every frame.
std::vector<double> sample_times(const Stack& stack, const std::vector<Keyed>& layers, double rate, KeyBudget& budget) {
  std::vector<double> times{stack.start_seconds, stack.end_seconds};
  const auto add = [&](double seconds) {
    if (seconds > stack.start_seconds && seconds < stack.end_seconds) times.push_back(seconds);
  };
  const auto tidy = [&] {
    constexpr double same_time_seconds = 1e-5;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < same_time_seconds; }),
                times.end());
  };
  each_curve(layers, [&](const Curve& curve) {
    const auto differs = [&](const Curve::Key& key) { return key.value != curve.keys[0].value; };
    if (std::none_of(curve.keys.begin(), curve.keys.end(), differs)) return;
    for (const Curve::Key& key : curve.keys) add(key.seconds);
    tidy();
  });
  const std::vector<double> keyed = times;
  for (std::size_t i = 1; i < keyed.size(); ++i) {
    const double frames = std::round((keyed[i] - keyed[i - 1]) * rate);
    bool moves = false;
    each_curve(layers, [&](const Curve& curve) {
      moves = moves || (frames > 1 && !curve.keys.empty() && curve.at(keyed[i]) != curve.at(keyed[i - 1]));
    });
    budget.spend(moves ? frames : 1);
    for (int frame = 1; moves && frame < frames; ++frame) add(std::lerp(keyed[i - 1], keyed[i], frame / frames));
  }
  tidy();
  return times;
}

Transform transform_at(const Model& model, const std::vector<Keyed>& layers, double seconds) {
  std::array<Vec3, 3> values = model.stored;
  for (const Keyed& layer : layers) {
    for (int i = 0; i < 9; ++i) {
      const Curve& curve = layer.curves[i / 3][i % 3];
      if (curve.keys.empty()) continue;
      double& value = values[i / 3][i % 3];
      const double own = curve.at(seconds), whole = !layer.adds ? own : i / 3 == 2 ? value * own : value + own;
      value = layer.weight == 1 ? whole : std::lerp(value, whole, layer.weight);
    }
  }
  return decompose(model.pivots.local(values[0], values[1], values[2]));
}

void add_animation(Stack stack, const Document& document, const std::vector<Model>& models, bool with_tracks,
                   KeyBudget& budget, Scene& scene) {
  if (stack.by_node.empty()) return;
  if (!(stack.end_seconds > stack.start_seconds)) {
    Box times;
    for (const auto& entry : stack.by_node) {
      each_curve(entry.second, [&](const Curve& curve) {
        for (const Curve::Key& key : curve.keys) times.add(x_axis * key.seconds);
      });
    }
    stack.start_seconds = times.empty() ? 0 : times.low.x;
    stack.end_seconds = stack.start_seconds + times.size().x;
  }
  constexpr double usual_rate = 30, fastest_sampled_rate = 120;
  const double stated = document.frames_per_second(),
               rate = std::min(stated > 0 ? stated : usual_rate, fastest_sampled_rate);
  Animation animation{stack.name.empty() ? fmt::format("animations[{}]", scene.animations.size()) : stack.name, 0,
                      stack.end_seconds - stack.start_seconds, stated};
  if (!std::isfinite(animation.end_seconds)) document.damaged({}, "the length of an animation is not a number");
  for (const auto& [node, layers] : stack.by_node) {
    if (!with_tracks) break;
    std::array tracks{Track{node, Track::Path::translation}, Track{node, Track::Path::rotation},
                      Track{node, Track::Path::scale}};
    for (const double seconds : sample_times(stack, layers, rate, budget)) {
      const Transform transform = transform_at(models[node - 1], layers, seconds);
      add_key(tracks[0], seconds - stack.start_seconds, transform.translation);
      add_key(tracks[1], seconds - stack.start_seconds, transform.rotation);
      add_key(tracks[2], seconds - stack.start_seconds, transform.scale);
    }
    std::move(tracks.begin(), tracks.end(), std::back_inserter(animation.tracks));
  }
  scene.animations.push_back(std::move(animation));
}

}  // namespace

void read_animations(const Document& document, const std::vector<Model>& models, bool with_tracks, Scene& scene) {
  KeyBudget budget(document.path());
  for (const Object& object : document.objects) {
    if (object.is("AnimationStack"))
      add_animation(read_stack(document, object, with_tracks), document, models, with_tracks, budget, scene);
  }
  for (const Record& take : document.root()["Takes"].children) {
    if (take.name == "Take") add_animation(read_take(document, take), document, models, with_tracks, budget, scene);
  }
}

}  // namespace charpipe::source::fbx
