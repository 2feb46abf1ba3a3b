// The names that charpipe 0.1 gave to modfile/tree.hpp.
#pragma once

#include <functional>
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/modfile/tree.hpp"

namespace charpipe::mod {

using modfile::folder_tree;
using modfile::is_zip_path;
using modfile::memory_tree;
using modfile::open_tree;
using modfile::Tree;
using modfile::write_zip;
using modfile::zip_tree;

}  // namespace charpipe::mod
