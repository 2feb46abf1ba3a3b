// The names that charpipe 0.1 gave to modfile/ids.hpp.
#pragma once

#include <string>
#include <string_view>
#include "charpipe/modfile/ids.hpp"

namespace charpipe::mod {

using modfile::asset_path_fault;
using modfile::bindable_controls;
using modfile::control_names;
using modfile::default_mod_id;
using modfile::hit_names;
using modfile::mod_id_fault;
using modfile::move_name_fault;
using modfile::new_mod_id_fault;
using modfile::normalized_path;
using modfile::quoted;
using modfile::title_fault;
using modfile::zip_path_fault;

}  // namespace charpipe::mod
