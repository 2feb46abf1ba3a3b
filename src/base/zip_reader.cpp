#include "charpipe/base/zip_reader.hpp"

#include <zip.h>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {

ZipReader::ZipReader(std::string bytes, std::string file)
    : bytes_(std::move(bytes)), file_(std::move(file)), zip_(nullptr, zip_discard) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, &error);
  zip_.reset(source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error));
  const std::string reason = lower(zip_error_strerror(&error));
  zip_error_fini(&error);
  if (zip_) return;
  zip_source_free(source);
  refuse("zip.damaged"_code, {file_}, "this cannot be read as a ZIP, and may be cut short: " + reason);
}

std::int64_t ZipReader::count() const { return zip_get_num_entries(zip_.get(), 0); }

std::vector<ZipReader::Entry> ZipReader::list() const {
  std::vector<Entry> entries;
  for (zip_uint64_t index = 0; index < static_cast<zip_uint64_t>(count()); ++index) {
    zip_stat_t status;
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    if (zip_stat_index(zip_.get(), index, 0, &status) != 0)
      refuse("zip.damaged"_code, {file_}, "the ZIP's list of entries is damaged");
    zip_file_get_external_attributes(zip_.get(), index, 0, &system, &attributes);
    const bool plain = (status.comp_method == ZIP_CM_STORE || status.comp_method == ZIP_CM_DEFLATE) &&
                       status.encryption_method == ZIP_EM_NONE;
    entries.push_back({status.name, index, status.size, (attributes >> 16 & 0xF000) == 0xA000, plain});
  }
  return entries;
}

std::string ZipReader::unpack(const Entry& entry, bool keep) {
  const std::scoped_lock lock(mutex_);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(zip_fopen_index(zip_.get(), entry.index, 0),
                                                                  zip_fclose);
  std::string bytes, chunk(1 << 16, '\0');
  zip_uint64_t total = 0;
  zip_int64_t size = -1;
  while (stream && total <= entry.size && (size = zip_fread(stream.get(), chunk.data(), chunk.size())) > 0) {
    total += size;
    if (keep) bytes.append(chunk, 0, size);
  }
  if (size != 0 || total != entry.size)
    refuse("zip.damaged"_code, {file_, 0, entry.name}, "this entry does not unpack to its stated size and checksum");
  return bytes;
}

}  // namespace charpipe
