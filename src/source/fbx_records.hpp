// An FBX file as a tree of records, whether it is binary or text. Values are decoded only when asked for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace charpipe::source::fbx {

struct Value {
  double number = 0;
  std::int64_t whole = 0;  ///< Ids and times do not fit a double.
  std::string_view text;   ///< A string, raw bytes or a letter.
  bool is_text = false;
};

struct Record {
  std::string_view name, payload;
  std::vector<Record> children;

  /// The first child of that name; an empty record if there is none.
  const Record& operator[](std::string_view child) const;
  bool exists() const { return !name.empty(); }
};

class Records {
 public:
  /// Refuses a file that is cut short or broken. `path` must outlive this.
  Records(std::string bytes, const std::string& path);
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;

  const Record& root() const { return root_; }
  bool is_binary() const { return is_binary_; }
  std::vector<Value> values(const Record& record) const;
  /// Zero and empty if there is none.
  Value value(const Record& record, int index = 0) const;
  /// Version 6 lists numbers one by one, and version 7 as an array.
  std::vector<double> numbers(const Record& record) const;

  [[noreturn]] void damaged(std::string_view where, std::string_view reason) const;
  const std::string& path() const { return path_; }

 private:
  /// `rest` loses what is read.
  std::string_view take(std::string_view& rest, std::size_t size) const;
  void read_binary(std::string_view rest, bool is_wide, Record& parent, int depth);
  void read_text(std::string_view& rest, Record& parent, int depth);
  void count_record(std::string_view where, int depth);
  /// Returns false at the end. An array goes to `out_array`, if there is one.
  bool next_binary(std::string_view& rest, Value& value, std::vector<double>* out_array) const;
  void read_array(std::string_view& rest, char type, std::vector<double>* out_array) const;

  std::string bytes_;
  const std::string& path_;
  bool is_binary_;
  Record root_;
  int record_count_ = 0;
  mutable std::size_t unpacked_bytes_ = 0;
};

}  // namespace charpipe::source::fbx
