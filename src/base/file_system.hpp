// The few operations on files that all the rest are made of. Windows has its own, because MinGW's std::filesystem knows
// neither links nor paths of over 260 characters.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace charpipe {

namespace os {

enum class Kind { none, file, folder, link, other };
Kind kind_of(const std::string& path);
Kind kind_behind_links(const std::string& path);
std::string link_target(const std::string& path);
/// Absolute, with forward slashes, and with links resolved as far as the path exists.
std::string real_path(const std::string& path);
/// What a file stream opens it by.
std::filesystem::path stream_path(const std::string& path);
std::error_code temporary_folder(std::string& out_path);
/// Why the system cannot have a file of this name; empty if it can.
std::string name_fault(std::string_view name);

std::error_code get_size(const std::string& path, std::uintmax_t& out_size);
std::error_code list(const std::string& folder, std::vector<std::string>& out_names);
std::error_code make_folder(const std::string& path);
/// Replaces a file that has the new name.
std::error_code rename(const std::string& from, const std::string& to);
/// A file, a link or an empty folder.
std::error_code remove(const std::string& path);
/// Both do what they can, and say nothing. Only root can give a file away.
void copy_owner(const std::string& from, const std::string& to);
void copy_permissions(const std::string& from, const std::string& to);

/// Between our paths and the library's, for working on their text.
std::filesystem::path parsed(std::string_view path);
std::string text_of(const std::filesystem::path& path);

}  // namespace os

std::error_code last_error();
[[noreturn]] void cannot_write(const std::string& path, std::error_code error);
void create_folders(const std::string& folder, const std::string& blamed);
/// Follows no link. What is not there is no fault.
std::error_code remove_whole(const std::string& path);
/// Writes a new file that is going to take the place of `target`, with the permissions that that one has.
void write_replacement(const std::string& path, std::string_view bytes, const std::string& target);

}  // namespace charpipe
