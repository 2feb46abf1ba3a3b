// A smooth curve through keys that never overshoots them: PCHIP, by Fritsch and Carlson (1980).
#pragma once

#include <vector>

namespace charpipe::motion {

class Curve {
 public:
  struct Key {
    double at, value;
  };
  enum class Ends { at_rest, straight };

  /// At least one key, in strictly rising order.
  Curve(std::vector<Key> keys, Ends ends);
  /// The first and last values hold beyond the ends.
  double operator()(double at) const;

 private:
  std::vector<Key> keys_;
  std::vector<double> slopes_;
};

}  // namespace charpipe::motion
