#include "plain_frames.hpp"

#include <simdjson.h>

#include "charpipe/base/parallel.hpp"
#include "charpipe/rig/model.hpp"

namespace charpipe::rig {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr const char* json_space = " \t\r\n";

/// Removes whole frames of at least `bytes` from the front of `frames`, with the comma after them.
std::string_view take_piece(std::string_view& frames, std::size_t bytes) {
  for (std::size_t at = frames.find(']', bytes); at != nowhere; at = frames.find(']', at + 1)) {
    const std::size_t second = frames.find_first_not_of(json_space, at + 1);
    if (second == nowhere || frames[second] != ']') continue;
    const std::size_t comma = frames.find_first_not_of(json_space, second + 1);
    if (comma == nowhere || frames[comma] != ',' || frames.find_first_not_of(json_space, comma + 1) == nowhere) break;
    const std::string_view piece = frames.substr(0, comma);
    frames.remove_prefix(comma + 1);
    return piece;
  }
  return std::exchange(frames, {});
}

/// Keeps its buffers from one piece to the next.
struct PieceReader {
  std::string text;
  simdjson::ondemand::parser parser;
  std::vector<Vec3> points;
  bool is_sound = true;

  bool read(std::string_view piece, std::size_t point_count) try {
    points.clear();
    text.reserve(piece.size() + 2 + simdjson::SIMDJSON_PADDING);
    text.assign("[").append(piece).append("]");
    simdjson::ondemand::document document =
        parser.iterate(simdjson::padded_string_view(text.data(), text.size(), text.capacity()));
    for (auto frame : document.get_array()) {
      const std::size_t before = points.size();
      for (auto point : frame.get_array()) {
        std::array<double, 3> values{};
        std::size_t count = 0;
        for (auto number : point.get_array()) {
          if (count == values.size()) return false;
          values[count++] = number.get_double();
        }
        points.push_back({values[0], values[1], values[2]});
        if (count != values.size() || largest_magnitude(points.back()) > largest_coordinate) return false;
      }
      if (points.size() != before + point_count) return false;
    }
    return document.current_location().error() != simdjson::SUCCESS;
  } catch (const simdjson::simdjson_error&) {
    return false;
  }
};

}  // namespace

std::optional<std::string_view> find_frames(std::string_view json) {
  constexpr std::string_view key = "\"frames\"";
  std::size_t at = json.find(key);
  if (at == nowhere) return {};
  at += key.size();
  for (const char wanted : {':', '['}) {
    at = json.find_first_not_of(json_space, at);
    if (at == nowhere || json[at++] != wanted) return {};
  }
  const std::string_view rest = json.substr(at, json.find('"', at) - at);
  const std::size_t end = rest.rfind(']');
  if (end == nowhere) return {};
  return rest.substr(0, end);
}

bool read_plain_frames(std::string_view frames, int point_count,
                       const std::function<void(std::span<const Vec3>)>& take) {
  constexpr std::size_t piece_bytes = 100'000, pieces_a_round = 8;
  // One round's points are taken while the next is parsed.
  std::array<std::array<PieceReader, pieces_a_round>, 2> readers;
  for (std::size_t round = 0, waiting = 0; waiting > 0 || !frames.empty(); ++round) {
    std::vector<std::string_view> pieces;
    while (pieces.size() < pieces_a_round && !frames.empty()) pieces.push_back(take_piece(frames, piece_bytes));
    auto &parsing = readers[round % 2], &parsed = readers[1 - round % 2];
    parallel_for(1 + size_of(pieces), [&](int task) {
      if (task > 0) return void(parsing[task - 1].is_sound = parsing[task - 1].read(pieces[task - 1], point_count));
      for (const PieceReader& reader : std::span(parsed).first(waiting)) {
        for (int at = 0; at < size_of(reader.points); at += point_count)
          take(std::span(reader.points).subspan(at, point_count));
      }
    });
    if (!std::ranges::all_of(parsing, &PieceReader::is_sound)) return false;
    waiting = pieces.size();
  }
  return true;
}

}  // namespace charpipe::rig
