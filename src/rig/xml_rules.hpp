// The rules of well-formed XML that the game's reader enforces and pugixml does not.
#pragma once

#include <pugixml.hpp>
#include <string_view>

namespace charpipe::rig {

struct XmlFault {
  std::size_t offset = std::string_view::npos;
  std::string_view reason;  ///< Empty when there is no fault.
};

/// Checks UTF-8 text that ends in a NUL, before it is parsed.
XmlFault find_markup_fault(std::string_view text);
/// Checks the names under `top`, and repeated attributes except where Element does: on nodes, edges and figures.
/// A file with no colon and no character past ASCII has `plain_names`, which spares it most of the work.
XmlFault find_name_fault(pugi::xml_node top, bool plain_names);

}  // namespace charpipe::rig
