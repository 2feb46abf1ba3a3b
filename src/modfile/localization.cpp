#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/manifest.hpp"
#include "line_grammar.hpp"

namespace charpipe::modfile {

Texts parse_localization(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
  if (text.starts_with(byte_order_mark)) {
    diagnostics.error("text.byte-order-mark"_code, {file, 1},
                      "the game does not strip a byte order mark here, so it spoils the first line");
    text.remove_prefix(byte_order_mark.size());
  }
  Texts texts;
  for (const Line& line : split_lines(text, file, diagnostics)) {
    const Place place{file, line.number, std::string(line.has_equals ? line.key : "")};
    if (!line.has_equals) {
      diagnostics.error(
          "localization.syntax"_code, place,
          line.text.starts_with('[') ? "the game does not read [sections] here" : "expected key = \"value\"");
      continue;
    }
    if (const std::string fault = asset_path_fault(line.key); !fault.empty())
      diagnostics.error("localization.key"_code, place, "this is not a valid key: " + fault);
    if (line.key.starts_with('"') || line.key.starts_with('\''))
      diagnostics.warning("localization.quoted-key"_code, place, "the game keeps these quotes as part of the key");
    const Unquoted value = unquote(line.value);
    if (value.text.empty())
      diagnostics.error("localization.value"_code, place,
                        value.fault.empty() ? "a text may not be empty" : value.fault);
    const auto [entry, added] = texts.try_emplace(normalized_path(line.key), Text{value.text, line.number});
    if (!added)
      diagnostics.error("localization.duplicate"_code, place,
                        fmt::format("line {} has the same key", entry->second.line));
  }
  return texts;
}

std::string write_localization(const Texts& texts) {
  std::string file;
  for (const auto& [key, text] : texts) file += fmt::format("{} = {}\n", key, quoted(text.value));
  return file;
}

}  // namespace charpipe::modfile
