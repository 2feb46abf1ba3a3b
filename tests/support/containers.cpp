// Writers for other tools' formats.
#include <assimp/scene.h>
#include <lz4frame.h>
#include <zlib.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "fixtures.hpp"

namespace charpipe::test {

std::string raw_zip(const std::vector<ZipEntry>& entries) {
  std::string body, directory;
  for (const ZipEntry& entry : entries) {
    const std::string gzipped = gzip(entry.bytes),
                      packed = entry.method == 8 ? gzipped.substr(10, gzipped.size() - 18) : entry.bytes;
    std::string common;
    for (const int half : {20, int{entry.flags}, int{entry.method}, 0, 33})
      append(common, static_cast<std::uint16_t>(half));
    append(common, static_cast<std::uint32_t>(
                       crc32_z(0, reinterpret_cast<const Bytef*>(entry.bytes.data()), entry.bytes.size())));
    for (const std::size_t word :
         {packed.size(), entry.stated_size != 0 ? entry.stated_size : entry.bytes.size(), entry.name.size()})
      append(common, static_cast<std::uint32_t>(word));
    directory.append("PK\1\2\x14\3").append(common).append(6, '\0');
    append(directory, entry.mode << 16);
    append(directory, static_cast<std::uint32_t>(body.size()));
    directory += entry.name;
    body.append("PK\3\4").append(common).append(entry.name).append(packed);
  }
  std::string end = "PK\5\6";
  for (const std::size_t word : {std::size_t{0}, entries.size() * 0x10001, directory.size(), body.size()})
    append(end, static_cast<std::uint32_t>(word));
  return body + directory + end + std::string(2, '\0');
}

std::string tar_lz4(const std::vector<TarEntry>& entries) {
  std::string tar;
  for (const TarEntry& entry : entries) {
    std::string header(512, '\0');
    header.replace(0, entry.name.size(), entry.name)
        .replace(124, 11, fmt::format("{:011o}", entry.bytes.size()))
        .replace(148, 8, 8, ' ')
        .replace(257, 5, "ustar");
    header[156] = entry.type;
    unsigned sum = 0;
    for (const char byte : header) sum += static_cast<unsigned char>(byte);
    tar.append(header.replace(148, 6, fmt::format("{:06o}", sum)))
        .append(entry.bytes)
        .append((512 - entry.bytes.size() % 512) % 512, '\0');
  }
  tar.append(1024, '\0');
  std::string frame(LZ4F_compressFrameBound(tar.size(), nullptr), '\0');
  frame.resize(LZ4F_compressFrame(frame.data(), frame.size(), tar.data(), tar.size(), nullptr));
  return frame;
}

std::string exported(const std::string& glb, const char* format) {
  Assimp::Importer importer;
  Assimp::Exporter exporter;
  const aiScene* scene = importer.ReadFileFromMemory(glb.data(), glb.size(), 0, "glb");
  REQUIRE(scene != nullptr);
  const aiExportDataBlob* blob = exporter.ExportToBlob(scene, format);
  REQUIRE(blob != nullptr);
  return {static_cast<const char*>(blob->data), blob->size};
}

}  // namespace charpipe::test
