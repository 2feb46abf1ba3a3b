// The entries of a ZIP that is in memory.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

struct zip;

namespace charpipe {

class ZipReader {
 public:
  struct Entry {
    std::string name;
    std::uint64_t index, size;
    bool is_link;
    bool is_plain;  ///< Stored or deflated, and not encrypted.
    /// A folder, or something that macOS added.
    bool is_no_file() const { return name.ends_with('/') || name == ".DS_Store" || name.starts_with("__MACOSX/"); }
  };

  /// Refuses what is not a whole ZIP, naming `file`.
  ZipReader(std::string bytes, std::string file);

  std::string_view bytes() const { return bytes_; }
  std::int64_t count() const;
  std::vector<Entry> list() const;
  /// Unpacks an entry, checking its size and checksum; the bytes are returned only if `keep`. Any thread may call it.
  std::string unpack(const Entry& entry, bool keep);

 private:
  std::string bytes_, file_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::mutex mutex_;
};

}  // namespace charpipe
