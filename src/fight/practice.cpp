#include "charpipe/fight/practice.hpp"

#include <limits>

#include "bot.hpp"

namespace charpipe::fight {
namespace {

Setup set_up_for(Setup setup, Dummy dummy) {
  setup.unguarded[opponent] = dummy == Dummy::stands;
  return setup;
}

}  // namespace

struct Practice::Rival {
  explicit Rival(const Setup& setup) : attacks(repertoire_of(setup, opponent)), dice(~setup.seed) {}
  Repertoire attacks;
  Dice dice;
  Bot bot{attacks, opponent};
};

Practice::Practice(Setup setup, Dummy dummy) : fight_(set_up_for(std::move(setup), dummy)) {
  if (dummy == Dummy::fights) rival_ = std::make_unique<Rival>(fight_.setup());
}

Practice::~Practice() = default;

void Practice::step(std::bitset<control_count> held) {
  constexpr int never = std::numeric_limits<int>::max() - 1;
  for (int index = 0; index < control_count; ++index) {
    const auto control = static_cast<Control>(index);
    if (held[index] && !held_[index]) fight_.add_keys(player, {{fight_.tick(), never, control}});
    if (!held[index] && held_[index]) fight_.let_go(player, control);
  }
  held_ = held;
  if (rival_) rival_->bot.act(fight_, rival_->dice);
  const std::size_t earlier = fight_.log().hits.size();
  fight_.step();
  for (std::size_t i = earlier; i < fight_.log().hits.size(); ++i) {
    const Hit& hit = fight_.log().hits[i];
    const int victim = 1 - hit.side;
    if (rival_ && hit.side == opponent) rival_->bot.follow(hit, rival_->dice);
    health_[victim] -= hit.damage / fight_.setup().contenders[victim]->outfit().health_bars;
    if (health_[victim] > 0) continue;
    health_[victim] = 1;
    ++knockouts_[victim];
  }
}

}  // namespace charpipe::fight
