// What differs between systems about the user's own surroundings: the console, their folders and their programs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace charpipe {

enum class Stream { output, errors };
/// Writes and flushes. UTF-8 shows as such on Windows' console, whatever its code page. Returns false if it fails.
bool print_to(Stream stream, std::string_view bytes);
/// Whether the console's window was opened for this run and closes with it, as after a double click on Windows.
bool has_own_window();

/// Shows a file in the program that the user has for it, which may outlive us. Returns false if there is none.
bool open_document(const std::string& path);
/// The same for a URL, in the user's browser.
bool open_address(const std::string& address);
/// For a socket that is about to listen: nobody can share its port, and it can have one that was just given up.
void claim_port(std::uintptr_t socket);

/// For what charpipe remembers about this user's files. Empty if the user has no home.
std::string user_data_folder();
/// Where people put programs that they download. They need not exist.
std::vector<std::string> usual_program_folders();
/// Where a conda environment keeps a program, whether or not it is there.
std::string program_in_environment(const std::string& folder, const std::string& name);
/// A value for PATH with which that environment's programs find their libraries.
std::string path_for_environment(const std::string& folder);
/// As find_program, but all of them, the best first.
std::vector<std::string> find_programs(const std::string& name);

}  // namespace charpipe
