#include "layered_take.hpp"

#include "charpipe/motion/layers.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "move_parts.hpp"

namespace charpipe::moves {
namespace {

using S = MoveSettings;

/// Those of `fields` in `to` become what they are in `from`, set or not.
void copy_settings(SettingFields fields, const MoveSettings& from, MoveSettings& to) {
  for (const SettingField& field : fields) std::visit([&](auto member) { to.*member = from.*member; }, field);
}

LoadedTake load_layer(const MoveSettings& settings, Sources& sources, Diagnostics& diagnostics) {
  LoadedTake layer = load_take(settings, rig::standard_skeleton(), sources, diagnostics);
  if (is_any_set(layer.settings, {&S::upper_body, &S::additive})) {
    refuse("move.layer"_code, {settings.source}, "this has layers of its own, so it cannot be a layer",
           "bake it to a .bytes clip first, and use that");
  }
  if (layer.bound) refuse("move.settings"_code, {settings.source}, "bindings can be a layer only with --clean");
  if (is_one_of(layer.settings.role.value_or(""), "stance step_forward step_back")) layer.settings.loop = true;
  return layer;
}

LoadedTake load_upper_body(const MoveSettings& settings, Sources& sources, Diagnostics& diagnostics) {
  if (settings.upper_strike) forbid(settings, {&S::upper_from, &S::upper_to}, "together with --upper-strike");
  MoveSettings own{settings.upper_body.value_or("")};
  own.action = settings.upper_action;
  own.mid_frames = settings.upper_mid_frames;
  own.strike = settings.upper_strike;
  own.from = settings.upper_from;
  own.to = settings.upper_to;
  own.hits = settings.upper_hits;
  own.mirror = settings.upper_mirror;
  own.stance = settings.stance;
  if (settings.strikes == false && !own.hits && !own.strike) own.hits.emplace();
  return load_layer(own, sources, diagnostics);
}

LoadedTake load_additive(const MoveSettings& settings, Sources& sources, Diagnostics& diagnostics) {
  MoveSettings own{settings.additive.value_or("")};
  own.action = settings.additive_action;
  own.mid_frames = settings.additive_mid_frames;
  own.from = settings.additive_from;
  own.to = settings.additive_to;
  LoadedTake layer = load_layer(own, sources, diagnostics);
  if (layer.take.is_still && !layer.take.keyed_seconds)
    refuse("take.no-motion"_code, {own.source}, "nothing moves in this take, so it adds nothing");
  return layer;
}

/// Decides whose attack the move has, by which half strikes.
void settle_attack(LayeredTake& layered, const MoveSettings& asked) {
  MoveSettings& settings = layered.settings;
  if (asked.upper_body && asked.damage) copy_settings({&S::role, &S::loop, &S::hears}, asked, settings);
  if (!is_one_of(settings.role.value_or("attack"), "attack throw")) {
    forbid(asked, {&S::upper_strike, &S::upper_hits}, "to the role " + settings.role.value_or(""));
    if (layered.upper) layered.upper->settings.hits.emplace();
    return;
  }
  motion::MotionOptions untimed = motion_options(settings);
  untimed.contract = {};
  untimed.stance = layered.stance;
  Diagnostics reported_later;
  const std::vector<motion::Blow> blows = layered.perform(untimed, reported_later).blows;
  const auto kicks = std::ranges::count_if(blows, [](const motion::Blow& blow) { return blow.strike.limb.is_foot; });
  if (!blows.empty() && kicks == size_of(blows)) return;
  if (asked.upper_body && !blows.empty()) copy_settings({&S::key, &S::priority, &S::cancel}, asked, settings);
  const SettingFields of_a_blow{&S::edges,      &S::hit_type, &S::impulse, &S::swing_sound,
                                &S::hit_sounds, &S::ai_like,  &S::hold,    &S::holdwidth};
  if (asked.upper_body) {
    copy_settings(of_a_blow, asked, settings);
    copy_settings({&S::windup, &S::contact, &S::recovery, &S::active, &S::hit_move, &S::damage}, asked, settings);
  }
  if (kicks > 0 || !layered.upper) return;
  MoveSettings brought;
  copy_settings(of_a_blow, layered.upper->settings, brought);
  if (settings.hit_move) brought.hit_type.reset();
  settings = merged(brought, settings);
}

}  // namespace

motion::Motion LayeredTake::perform(const motion::MotionOptions& options, Diagnostics& diagnostics) const {
  const auto layer_of = [](const LoadedTake& loaded, std::optional<double> at_seconds, double weight) {
    return motion::Layer{loaded.take, loaded.settings.source, motion_options(loaded.settings), at_seconds, weight};
  };
  motion::Motion motion =
      upper ? motion::make_joined_motion(take, options, layer_of(*upper, settings.upper_at, 1), diagnostics)
            : motion::make_motion(take, options, diagnostics);
  if (added) {
    motion::add_layer(motion, options, layer_of(*added, settings.additive_at, settings.additive_weight.value_or(1)),
                      diagnostics);
  }
  return motion;
}

LayeredTake load_layered_take(const MoveSettings& asked, const rig::Model& body, Sources& sources,
                              Diagnostics& diagnostics) {
  LayeredTake layered{load_take(asked, body, sources, diagnostics)};
  blaming(asked.source, diagnostics, [&](Diagnostics& found) {
    MoveSettings& settings = layered.settings;
    if (layered.bound) forbid(settings, {&S::upper_body, &S::additive}, "to bindings without --clean");
    if (!settings.upper_body) {
      forbid(settings,
             {&S::upper_action, &S::upper_mid_frames, &S::upper_strike, &S::upper_from, &S::upper_to, &S::upper_hits,
              &S::upper_at, &S::upper_mirror},
             "without --upper-body");
    } else {
      const MoveSettings& of_upper = layered.upper.emplace(load_upper_body(settings, sources, found)).settings;
      if (of_upper.stance && !settings.stance && !settings.guard) {
        MoveSettings in_that_stance = asked;
        in_that_stance.stance = of_upper.stance;
        Diagnostics already_reported;
        static_cast<LoadedTake&>(layered) = load_take(in_that_stance, body, sources, already_reported);
      }
      if (!settings.weapon) settings.weapon = of_upper.weapon;
      settle_attack(layered, asked);
    }
    if (settings.additive) {
      layered.added = load_additive(settings, sources, found);
    } else {
      forbid(settings,
             {&S::additive_action, &S::additive_mid_frames, &S::additive_from, &S::additive_to, &S::additive_at,
              &S::additive_weight},
             "without --additive");
    }
  });
  for (const std::optional<LoadedTake>* layer : {&layered.upper, &layered.added}) {
    for (const std::string& input : *layer ? (*layer)->inputs : Strings()) {
      if (std::ranges::count(layered.inputs, input) == 0) layered.inputs.push_back(input);
    }
  }
  return layered;
}

}  // namespace charpipe::moves
