#include "charpipe/base/bytes.hpp"

#define ZLIB_CONST
#include <lz4frame.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <zlib.h>

#include <memory>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

constexpr int gzip_window = 15 + 16;
constexpr std::size_t chunk_size = 1 << 16;

void require_unpacked_within(std::size_t size, std::size_t limit, const std::string& file) {
  if (size <= limit) return;
  refuse("limit.exceeded"_code, {file}, fmt::format("unpacks to more than the limit of {} MiB", limit / mebibyte));
}

/// Decodes the frame in chunks, handing each to `take`.
template <class Take>
void decode_lz4(std::string_view frame, const std::string& file, const Take& take) {
  LZ4F_dctx* context = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> owner(context,
                                                                                   LZ4F_freeDecompressionContext);
  std::string chunk(chunk_size, '\0');
  for (std::size_t wanted = 1; wanted != 0;) {
    std::size_t produced = chunk.size(), consumed = frame.size();
    wanted = LZ4F_decompress(context, chunk.data(), &produced, frame.data(), &consumed, nullptr);
    if (LZ4F_isError(wanted) != 0 || (wanted != 0 && produced == 0 && consumed == 0)) {
      refuse("file.compression"_code, {file}, "not a whole LZ4 frame: it is cut short or damaged");
    }
    frame.remove_prefix(consumed);
    take(std::string_view(chunk.data(), produced));
  }
}

}  // namespace

std::string sha256(std::string_view bytes) {
  return sha256_of_pieces([&] { return std::exchange(bytes, {}); });
}

std::string sha256_of_pieces(const std::function<std::string_view()>& next_piece) {
  std::uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_ctx state;
  sha256_init(&state);
  for (std::string_view bytes = next_piece(); !bytes.empty(); bytes = next_piece())
    sha256_update(&state, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
#if NETTLE_VERSION_MAJOR >= 4
  sha256_digest(&state, digest);
#else
  sha256_digest(&state, sizeof digest, digest);
#endif
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

std::string gzip(std::string_view bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, 6, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY) != Z_OK) throw std::bad_alloc();
  gz_header header{};
  header.os = 255;  // "Unknown", so that every platform writes the same bytes.
  deflateSetHeader(&stream, &header);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string gunzip(std::string_view bytes, std::size_t limit, const std::string& file) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::string text, chunk(chunk_size, '\0');
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk_size;
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      refuse("file.compression"_code, {file}, "not whole gzip data: it is cut short, damaged or not gzip at all");
    }
    require_unpacked_within(stream.total_out, limit, file);
    text.append(chunk, 0, chunk_size - stream.avail_out);
  }
  if (stream.avail_in != 0) refuse("file.compression"_code, {file}, "more data follows the first gzip member");
  return text;
}

std::string inflated(std::string_view bytes, std::size_t size) {
  constexpr std::size_t best_ratio = 1032;
  std::string plain(size / best_ratio > bytes.size() ? 0 : size, '\0');
  uLongf produced = plain.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(plain.data()), &produced,
                                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  if (status != Z_OK || produced != size) plain.clear();
  return plain;
}

std::string unlz4(std::string_view frame, std::size_t limit, const std::string& file) {
  // A frame need not declare its size. Measuring first refuses a bomb before it takes any memory.
  std::size_t size = 0;
  decode_lz4(frame, file, [&](std::string_view chunk) { require_unpacked_within(size += chunk.size(), limit, file); });
  std::string bytes;
  bytes.reserve(size);
  decode_lz4(frame, file, [&](std::string_view chunk) { bytes += chunk; });
  return bytes;
}

void require_size_within(std::uintmax_t size, std::size_t limit, const std::string& file) {
  if (size <= limit) return;
  refuse("limit.exceeded"_code, {file}, fmt::format("{} bytes is over the limit of {} MiB", size, limit / mebibyte));
}

}  // namespace charpipe
