#include "fbx_records.hpp"

#include <charconv>

#include "building.hpp"
#include "charpipe/base/bytes.hpp"
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"
#include "line_reader.hpp"

namespace charpipe::source::fbx {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

void skip_blanks(std::string_view& rest) {
  while (!rest.empty() && (is_blank(rest[0]) || rest[0] == ';'))
    rest.remove_prefix(rest[0] == ';' ? std::min(rest.find_first_of("\r\n"), rest.size()) : 1);
}

/// The size of "Name:" at the start; 0 if that is not a record.
std::size_t key_size(std::string_view rest) {
  if (rest.empty() || (rest[0] | 0x20) < 'a' || (rest[0] | 0x20) > 'z') return 0;
  const std::size_t end = rest.find_first_of(":,{}\" \t\r\n");
  return end != rest.npos && rest[end] == ':' ? end + 1 : 0;
}

/// The values of a text record end at a brace, a comment or the next record.
std::size_t payload_size(std::string_view rest) {
  for (std::size_t at = 0; at < rest.size(); ++at) {
    const char c = rest[at];
    if (c == '"') at = std::min(rest.find('"', at + 1), rest.size());
    if (c == '{' || c == '}' || c == ';' || (is_blank(c) && key_size(rest.substr(at + 1)) > 0)) return at;
  }
  return rest.size();
}

bool next_text(std::string_view& rest, Value& value) {
  while (!rest.empty() && (is_blank(rest[0]) || rest[0] == ',')) rest.remove_prefix(1);
  if (rest.empty()) return false;
  const bool is_quoted = rest[0] == '"';
  std::size_t end = 1;
  while (end < rest.size() && (is_quoted ? rest[end] != '"' : rest[end] != ',' && !is_blank(rest[end]))) ++end;
  const std::string_view word = is_quoted ? rest.substr(1, end - 1) : rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  const std::optional<double> number = is_quoted ? std::nullopt : parse_number(word);
  value = {number.value_or(!is_quoted && spells_no_number(word) ? NAN : 0), 0, word, !number};
  if (number) std::from_chars(word.data(), word.data() + word.size(), value.whole);
  return true;
}

template <class Number>
void append_all(std::string_view bytes, std::vector<double>& numbers) {
  numbers.reserve(numbers.size() + bytes.size() / sizeof(Number));
  for (std::size_t at = 0; at + sizeof(Number) <= bytes.size(); at += sizeof(Number))
    numbers.push_back(static_cast<double>(load<Number>(bytes, at)));
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record none;
  for (const Record& each : children) {
    if (each.name == child) return each;
  }
  return none;
}

Records::Records(std::string bytes, const std::string& path)
    : bytes_(std::move(bytes)), path_(path), is_binary_(bytes_.starts_with("Kaydara FBX Binary")) {
  if (!is_binary_) bytes_ = decode_text(std::move(bytes_));
  std::string_view rest = bytes_;
  if (!is_binary_) {
    read_text(rest, root_, 0);
    return;
  }
  constexpr std::size_t header_bytes = 27;
  constexpr std::uint32_t first_wide_version = 7500;
  const std::string_view header = take(rest, header_bytes);
  if (header[22] != 0) damaged(header, "it was saved with its bytes in the other order, as for an old console");
  read_binary(rest, load<std::uint32_t>(header, 23) >= first_wide_version, root_, 0);
}

void Records::damaged(std::string_view where, std::string_view reason) const {
  const std::size_t offset = where.data() == nullptr ? 0 : where.data() - bytes_.data();
  refuse("source.unreadable"_code,
         {path_, is_binary_ ? 0 : line_at(bytes_, offset), is_binary_ ? fmt::format("byte {}", offset) : ""},
         fmt::format("this cannot be read as FBX: {}", reason));
}

std::string_view Records::take(std::string_view& rest, std::size_t size) const {
  if (size > rest.size()) damaged(rest, "it is cut short or damaged");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

void Records::count_record(std::string_view where, int depth) {
  constexpr int most_records = 20'000'000, deepest = 64;
  if (depth > deepest) damaged(where, "its records nest too deep");
  require_count_within(++record_count_, most_records, "records", path_);
}

void Records::read_binary(std::string_view rest, bool is_wide, Record& parent, int depth) {
  const auto offset = [&] {
    return is_wide ? load<std::uint64_t>(take(rest, 8), 0) : load<std::uint32_t>(take(rest, 4), 0);
  };
  // A list ends with a record of zeros; inside another record, that can be left out.
  while (depth == 0 || !rest.empty()) {
    const std::uint64_t end = offset();
    if (end == 0) return;
    count_record(rest, depth);
    offset();
    const std::uint64_t payload_bytes = offset();
    Record& record = parent.children.emplace_back();
    record.name = take(rest, load<std::uint8_t>(take(rest, 1), 0));
    record.payload = take(rest, payload_bytes);
    read_binary(take(rest, end - static_cast<std::uint64_t>(rest.data() - bytes_.data())), is_wide, record, depth + 1);
  }
}

void Records::read_text(std::string_view& rest, Record& parent, int depth) {
  for (skip_blanks(rest); depth > 0 ? !rest.starts_with('}') : !rest.empty(); skip_blanks(rest)) {
    const std::size_t key = key_size(rest);
    if (key == 0) damaged(rest, rest.empty() ? "it is cut short" : "a record was expected here");
    count_record(rest, depth);
    Record& record = parent.children.emplace_back();
    record.name = take(rest, key).substr(0, key - 1);
    record.payload = take(rest, payload_size(rest));
    if (!rest.starts_with('{')) continue;
    rest.remove_prefix(1);
    read_text(rest, record, depth + 1);
    rest.remove_prefix(1);
  }
}

void Records::read_array(std::string_view& rest, char type, std::vector<double>* out_array) const {
  const std::string_view header = take(rest, 12);
  std::string_view bytes = take(rest, load<std::uint32_t>(header, 8));
  if (out_array == nullptr) return;
  const std::size_t width = type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1;
  const std::size_t count = load<std::uint32_t>(header, 0);
  std::string unpacked;
  if (load<std::uint32_t>(header, 4) != 0) {
    require_size_within(unpacked_bytes_ += count * sizeof(double), gibibyte, path_);
    bytes = unpacked = inflated(bytes, count * width);
  }
  if (bytes.size() != count * width) damaged(header, "a list of numbers is damaged");
  (type == 'd'   ? append_all<double>
   : type == 'f' ? append_all<float>
   : type == 'l' ? append_all<std::int64_t>
   : type == 'i' ? append_all<std::int32_t>
                 : append_all<std::uint8_t>)(bytes, *out_array);
}

bool Records::next_binary(std::string_view& rest, Value& value, std::vector<double>* out_array) const {
  if (rest.empty()) return false;
  const auto whole = [&](std::int64_t number) { value = {static_cast<double>(number), number}; };
  const char type = take(rest, 1)[0];
  value = {0, 0, {}, true};
  if (type == 'C' || type == 'B' || type == 'Z') {
    const std::string_view letter = take(rest, 1);
    whole(letter[0]);
    value.text = letter;
  } else if (type == 'Y') {
    whole(load<std::int16_t>(take(rest, 2), 0));
  } else if (type == 'I') {
    whole(load<std::int32_t>(take(rest, 4), 0));
  } else if (type == 'L') {
    whole(load<std::int64_t>(take(rest, 8), 0));
  } else if (type == 'F' || type == 'D') {
    value = {type == 'F' ? load<float>(take(rest, 4), 0) : load<double>(take(rest, 8), 0)};
  } else if (type == 'S' || type == 'R') {
    value.text = take(rest, load<std::uint32_t>(take(rest, 4), 0));
  } else if (contains("dflibc", {&type, 1})) {
    read_array(rest, type, out_array);
  } else {
    damaged(rest, "a value is of no known type");
  }
  return true;
}

std::vector<Value> Records::values(const Record& record) const {
  std::vector<Value> all;
  std::string_view rest = record.payload;
  for (Value each; is_binary_ ? next_binary(rest, each, nullptr) : next_text(rest, each);) all.push_back(each);
  return all;
}

Value Records::value(const Record& record, int index) const {
  std::string_view rest = record.payload;
  for (Value each; is_binary_ ? next_binary(rest, each, nullptr) : next_text(rest, each); --index) {
    if (index == 0) return each;
  }
  return {};
}

std::vector<double> Records::numbers(const Record& record) const {
  std::vector<double> all;
  std::string_view rest = (record["a"].exists() ? record["a"] : record).payload;
  for (Value each; is_binary_ ? next_binary(rest, each, &all) : next_text(rest, each);) {
    if (!each.is_text || std::isnan(each.number)) all.push_back(each.number);
  }
  return all;
}

}  // namespace charpipe::source::fbx
