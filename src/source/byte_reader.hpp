// Reading a binary format from front to back.
#pragma once

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/geometry.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source {

/// Refuses to pass the end of the file. `bytes` and `path` must outlive it.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, const std::string& path) : bytes_(bytes), path_(path) {}

  /// Names the part of the file that follows, for messages.
  void enter(std::string part) { part_ = std::move(part); }
  std::size_t left() const { return bytes_.size() - at_; }

  std::string_view take(std::size_t size) {
    if (size > left()) cut_short();
    return bytes_.substr((at_ += size) - size, size);
  }
  template <class Value>
  Value read() {
    return load<Value>(take(sizeof(Value)), 0);
  }
  Vec3 vector() { return {read<float>(), read<float>(), read<float>()}; }

  /// The length of a list whose items take at least `least_item_bytes` each. It is checked against what is left.
  template <class Count = std::uint32_t>
  int count(std::size_t least_item_bytes) {
    const auto stated = read<Count>();
    if (stated > left() / least_item_bytes) cut_short();
    return static_cast<int>(stated);
  }

  [[noreturn]] void invalid(std::string message) const {
    refuse("source.invalid"_code, {path_, 0, part_}, std::move(message));
  }
  const std::string& path() const { return path_; }

 private:
  [[noreturn]] void cut_short() const {
    refuse("source.truncated"_code, {path_, 0, part_}, fmt::format("the file ends inside its {}", part_));
  }

  std::string_view bytes_;
  const std::string& path_;
  std::string part_ = "header";
  std::size_t at_ = 0;
};

}  // namespace charpipe::source
