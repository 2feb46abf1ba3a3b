#include "button_lines.hpp"

#include "charpipe/base/desktop.hpp"

namespace charpipe::cli {
namespace {

bool is_plain(char32_t letter) { return letter >= ' ' && letter <= '~'; }

/// With no double quote, a user's text can never look like the name of an animation.
void tell(std::string_view prefix, std::string_view text) {
  std::string line(prefix);
  for (const char32_t letter : code_points(text))
    line += letter == '"' ? '\'' : is_plain(letter) ? static_cast<char>(letter) : letter < ' ' ? ' ' : '?';
  print_to(Stream::output, line + "\n");
}

/// The picker gives a name back just as it was printed, but may trim it.
std::string for_picker(std::string_view name) {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto byte = static_cast<unsigned char>(name[i]);
    const bool is_outer_space = byte == ' ' && (i == 0 || i + 1 == name.size());
    text += is_plain(byte) && byte != '%' && byte != '"' && !is_outer_space ? std::string(1, name[i])
                                                                            : fmt::format("%{:02X}", byte);
  }
  return text;
}

}  // namespace

void tell_step(const std::string& stage) {
  tell("SF2 IMPORT STEP: ", static_cast<char>(stage[0] - 'a' + 'A') + stage.substr(1));
}

void tell_actions(const Strings& names) {
  Json actions = Json::array();
  for (const std::string& name : names) actions.push(Json::object({{"name", name}}));
  print_to(Stream::output, escaped_above(0x7E, Json::object({{"actions", actions}}).dump(2)) + "\n");
}

void tell_bones(const inspect::BoneList& bones) {
  for (const inspect::BoneList::Row& row : bones.rows)
    tell(fmt::format("SF2 IMPORT BONE: {}\t", row.depth), for_picker(row.name));
  for (const auto& [role, name] : bones.suggested)
    tell(fmt::format("SF2 IMPORT SUGGEST: {}\t", role), for_picker(name));
}

std::string bone_from_picker(std::string_view name) { return percent_decoded(name); }

void tell_log(const Diagnostics& diagnostics) {
  for (const Diagnostic& each : diagnostics.all())
    tell("charpipe ", fmt::format("{}: {} [{}]", to_string(each.severity), each.message, each.code));
}

void tell_failure(const std::string& message) { tell("ImportError: ", message); }

}  // namespace charpipe::cli
