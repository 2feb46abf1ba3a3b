// A comparison in words.
#include "charpipe/changes/changes.hpp"
#include "charpipe/modfile/scaffold.hpp"

namespace charpipe::changes {
namespace {

std::string label_of(const std::string& field) {
  constexpr std::pair<std::string_view, std::string_view> labels[] = {
      {"near", "nearest reach"}, {"far", "farthest reach"}, {"ticks", "length"}};
  const auto* found = std::ranges::find(labels, field, &std::pair<std::string_view, std::string_view>::first);
  if (found != std::end(labels)) return std::string(found->second);
  return field.starts_with("advantage") ? replace_all(field, "_", " ") : replace_all(field, "declared.", "");
}

std::string shown(const Json& value) {
  if (value.is_null() || value == Json("") || (value.is_array() && value.size() == 0)) return "none";
  if (value.kind() == Json::Kind::boolean) return value.boolean() ? "yes" : "no";
  Strings items;
  for (const Json& item : value.items()) items.push_back(shown(item));
  return value.is_array() ? join(items) : value.is_string() ? value.text() : value.dump();
}

/// What was measured between the two, for a field that has no old and new value.
std::string measured(const Json& field) {
  const std::string distance = fmt::format("up to {} units from where it was", field["distance"].number());
  return field.has("overlap")
             ? fmt::format("{:.1f}% overlap with the old, and {}", 100 * field["overlap"].number(), distance)
             : distance;
}

/// For a thing that only one version has.
std::string summary_of(const Json& row) {
  Strings parts;
  for (const Json& field : row["fields"].items()) {
    const Json& value = field.has("new") ? field["new"] : field["old"];
    if (row["kind"].text() != "move" ||
        (is_one_of(field["field"].text(), "keys startup damage far") && shown(value) != "none"))
      parts.push_back(label_of(field["field"].text()) + " " + shown(value));
  }
  return join_some(parts, 4);
}

std::string heading_of(const Json& row) { return std::string(trim(row["kind"].text() + " " + row["name"].text())); }

std::string headline(const Json& comparison) {
  std::map<std::string, int> counts;
  for (const Json& row : comparison["changes"].items())
    counts[row["kind"].text() == "file" ? "file" : row["change"].text()] += 1;
  if (counts.empty()) return "Nothing has changed for a player.";
  return fmt::format("{} added, {} changed and {} removed; {} differ{}.", counts["added"], counts["changed"],
                     counts["removed"], counted(counts["file"], "file"), counts["file"] == 1 ? "s" : "");
}

/// Beside what any Markdown reads as markup, a pull request makes links of addresses and calls on people by name.
std::string inert(const std::string& text) {
  std::string result = modfile::as_markdown_text(text);
  for (const char* mark : {"~", "$", "!"}) result = replace_all(result, mark, fmt::format("\\{}", mark));
  for (const char* mark : {"@", "://", "www."})
    result = replace_all(result, mark, fmt::format("{}&#8203;{}", mark[0], mark + 1));
  return result;
}

}  // namespace

Strings as_text(const Json& comparison) {
  Strings text;
  for (const Json& row : comparison["changes"].items()) {
    const bool is_in_both = row["change"].text() == "changed";
    const std::string summary = is_in_both ? "" : summary_of(row);
    text.push_back(
        fmt::format("{:<8} {}{}{}", row["change"].text(), heading_of(row), summary.empty() ? "" : ": ", summary));
    for (const Json& field : is_in_both ? row["fields"].items() : std::vector<Json>()) {
      text.push_back(
          fmt::format("           {:<19} {}", label_of(field["field"].text()),
                      field.has("distance") ? measured(field) : shown(field["old"]) + " -> " + shown(field["new"])));
    }
  }
  text.push_back(headline(comparison));
  return text;
}

std::string as_markdown(const Json& comparison, const std::string& picture_folder) {
  std::string page = fmt::format("{}\n## {}: {} to {}\n\n{}\n", markdown_mark, inert(comparison["new"]["name"].text()),
                                 inert(comparison["old"]["version"].text()), inert(comparison["new"]["version"].text()),
                                 headline(comparison));
  std::string files;
  for (const Json& row : comparison["changes"].items()) {
    if (row["kind"].text() == "file") {
      files += fmt::format("- {} ({})\n", inert(row["name"].text()), row["change"].text());
      continue;
    }
    page += fmt::format("\n### {} ({})\n\n", inert(heading_of(row)), row["change"].text());
    const bool is_in_both = row["change"].text() == "changed";
    page += is_in_both ? "| | Before | After |\n|---|---|---|\n"
                       : fmt::format("It {} {}.\n", row["change"].text() == "added" ? "has" : "had",
                                     row["fields"].size() == 0 ? "no settings" : inert(summary_of(row)));
    for (const Json& field : is_in_both ? row["fields"].items() : std::vector<Json>()) {
      page += fmt::format("| {} | {} | {} |\n", inert(label_of(field["field"].text())),
                          field.has("distance") ? "" : inert(shown(field["old"])),
                          field.has("distance") ? measured(field) : inert(shown(field["new"])));
    }
    if (row.has("picture"))
      page += fmt::format("\n![{}]({}/{})\n", inert(heading_of(row)), percent_encoded(picture_folder),
                          row["picture"].text());
  }
  if (!files.empty()) page += "\n### Files\n\n" + files;
  return page + (comparison["same"].boolean() ? ""
                                              : "\nTimes are in ticks, at 60 a second, and reach is in units. Both are "
                                                "simulated, and not verified in play.\n");
}

}  // namespace charpipe::changes
