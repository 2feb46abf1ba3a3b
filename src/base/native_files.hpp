// What the file functions of base share.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace charpipe {

std::filesystem::path native(std::string_view path);
std::string from_native(const std::filesystem::path& path);
std::error_code last_error();

[[noreturn]] void cannot_write(const std::string& path, std::error_code error);
void create_folders(const std::string& folder, const std::string& blamed);
/// Writes a new file that is going to take the place of `target`, with the permissions that that one has.
void write_replacement(const std::string& path, std::string_view bytes, const std::string& target);

}  // namespace charpipe
