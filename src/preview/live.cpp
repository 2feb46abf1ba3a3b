#include "charpipe/preview/live.hpp"

#include <utility>

#include "charpipe/base/bytes.hpp"
#include "charpipe/motion/weapon_hold.hpp"

namespace charpipe::preview {
namespace {

fight::Setup standing_apart(const sparring::Match& match, double distance) {
  fight::Setup setup = match.setup();
  setup.distance = distance;
  return setup;
}

std::shared_ptr<const render::Recording> latest_tick(const fight::Fight& fight) {
  Recorder recorder(fight.setup());
  recorder.add(fight);
  return recorder.finish();
}

}  // namespace

motion::Take facing_the_opponent(motion::Take take, double seconds, bool has_blow) {
  const motion::Posture then = take.at(seconds);
  const Vec3 way = has_blow ? motion::strike_at(take, seconds, {}).limb.tip_in(then) - then.pivot : then.pelvis.b;
  const Mat3 turn = rotation(y_axis, signed_angle(reject(way, y_axis), x_axis, y_axis));
  for (motion::Posture& posture : take.postures) posture = motion::turned(posture, turn);
  for (std::array<Vec3, 2>& ankles : take.source_ankles) ankles = {turn * ankles[0], turn * ankles[1]};
  return take;
}

render::Show show_of_take(const motion::Take& take, rig::Model model, const std::optional<rig::Weapon>& weapon,
                          const std::vector<double>& times) {
  render::Show show{take.title, std::move(model)};
  render::add_plain_body(show.model);
  render::Act& act = show.acts.emplace_back(render::Act{take.action, rig::Clip()});
  for (const double seconds : times) {
    const rig::Pose points = motion::to_points(take.at(seconds));
    act.clip.add(weapon ? motion::holding(points, *weapon) : points);
  }
  return show;
}

LiveFight::LiveFight(const sparring::Corner& corner, fight::Dummy dummy, double distance)
    : match_(corner, corner, fight::Company::with_the_games_moves), practice_(standing_apart(match_, distance), dummy) {
  practice_.step({});
  show_ = show_of_fight(match_, latest_tick(practice_.fight()));
  // The double has the same model.
  for (std::optional<skin::Evaluator>& each : skins_) each.emplace(show_.model);
}

void LiveFight::pose(int side, const render::RecordedTick::Fighter& now, std::string& bytes) {
  // A skin is posed as if facing right. After a turn, its springs start afresh instead of flying across.
  if (std::exchange(faced_left_[side], now.faces_left) != now.faces_left) skins_[side]->reset();
  for (const Vec3 node : skins_[side]->step(now.faces_left ? skin::mirrored(now.body) : now.body)) {
    append(bytes, static_cast<float>(now.faces_left ? -node.x : node.x));
    append(bytes, static_cast<float>(node.y));
  }
}

Json LiveFight::step(std::bitset<fight::control_count> held) {
  practice_.step(held);
  const fight::Fight& fight = practice_.fight();
  const auto recording = latest_tick(fight);
  const render::RecordedTick& now = recording->front();
  const int tick = fight.tick() - 1;
  std::string bytes;
  Json fighters, attacking = Json::array(), hit;
  for (const int side : {fight::player, fight::opponent}) {
    const fight::Fighter& fighter = fight.fighter(side);
    pose(side, now.fighters[side], bytes);
    for (const int edge : now.fighters[side].attacking_edges) attacking.push(edge + side * size_of(show_.model.edges));
    fighters.push(Json::object({{"move", fighter.move->id},
                                {"is_the_games", fighter.move->is_the_games},
                                {"is_idle", fighter.move->is_called("IdleStance")},
                                {"is_busy", fighter.is_busy()},
                                {"move_ticks", fighter.move_ticks},
                                {"x", rounded(now.fighters[side].body[fighter.contender->pelvis()].x, 1)},
                                {"health", rounded(practice_.health(side), 4)},
                                {"knockouts", practice_.knockouts_of(side)}}));
  }
  if (!now.blow.empty()) {
    const fight::Hit& last = fight.log().hits.back();
    hit = Json::object(
        {{"side", last.side}, {"move", last.move->id}, {"blocked", last.blocked}, {"damage", rounded(last.damage, 4)}});
  }
  return Json::object({{"tick", tick},
                       {"phase", static_cast<int>(now.phase)},
                       {"fighters", fighters},
                       {"attacking", attacking},
                       {"hit", hit},
                       {"poses", encode_base64(bytes)}});
}

}  // namespace charpipe::preview
