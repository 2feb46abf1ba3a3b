#include "charpipe/modfile/manifest.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "charpipe/modfile/ids.hpp"
#include "line_grammar.hpp"

namespace charpipe::modfile {
namespace {

constexpr std::string_view root_keys = "schema id name version authors entrypoint capabilities";
using Numbers = std::array<int, 3>;

bool is_plain_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos &&
         (text.size() == 1 || text[0] != '0');
}

/// MAJOR.MINOR.PATCH with SemVer's suffixes; `fewest` says how many numbers must be there.
std::optional<Numbers> parse_version(std::string_view text, std::size_t fewest) {
  for (const char mark : {'+', '-'}) {
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos) continue;
    for (const std::string_view part : split(text.substr(at + 1), '.')) {
      const bool numeric = part.find_first_not_of("0123456789") == std::string_view::npos;
      if (!is_lower_alphanumeric(lower(part), "-") || (mark == '-' && numeric && !is_plain_number(part)))
        return std::nullopt;
    }
    text = text.substr(0, at);
  }
  const auto parts = split(text, '.');
  if (parts.size() < fewest || parts.size() > 3) return std::nullopt;
  Numbers numbers{};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!is_plain_number(parts[i]) || !parse_integer(parts[i])) return std::nullopt;
    numbers[i] = parse_integer(parts[i]).value_or(0);
  }
  return numbers;
}

class Parser {
 public:
  Parser(const std::string& file, Diagnostics& diagnostics) : file_(file), diagnostics_(diagnostics) {}

  Manifest parse(std::string_view text) {
    const std::vector<Line> all = split_lines(text, file_, diagnostics_);
    if (all.empty() && find_invalid_utf8(text) == 0) return {};
    for (const Line& line : all) read(line);
    close_dependency();
    for (const std::string_view key : words(root_keys)) {
      if (key != "entrypoint" && !root_seen_.contains(key))
        diagnostics_.error("manifest.missing-key"_code, {file_, 0, std::string(key)},
                           fmt::format("{} is required", key));
    }
    return manifest_;
  }

 private:
  void error(Code code, const Line& line, std::string message, std::string hint = {}) {
    diagnostics_.error(code, {file_, line.number, std::string(line.has_equals ? line.key : "")}, std::move(message),
                       std::move(hint));
  }

  void read(const Line& line) {
    if (line.text == "[[dependencies]]") {
      close_dependency();
      manifest_.dependencies.emplace_back();
      dependency_line_ = line.number;
    } else if (line.text.starts_with('[')) {
      error("manifest.syntax"_code, line, "the only header that the game reads is exactly [[dependencies]]");
    } else if (!line.has_equals) {
      error("manifest.syntax"_code, line, "expected key = value, all on one line");
    } else if (!is_one_of(line.key, dependency_line_ == 0 ? root_keys : "id version")) {
      refuse_key(line);
    } else if (!(dependency_line_ == 0 ? root_seen_ : dependency_seen_).insert(line.key).second) {
      error("manifest.key"_code, line, fmt::format("{} is given twice", line.key));
    } else {
      dependency_line_ == 0 ? read_root(line) : read_dependency(line);
    }
  }

  void refuse_key(const Line& line) {
    const auto known = words(root_keys);
    const bool misplaced = is_one_of(line.key, root_keys);
    if (misplaced) root_seen_.insert(line.key);
    error("manifest.key"_code, line,
          misplaced ? fmt::format("{} does not belong in a dependency", line.key)
                    : fmt::format("the game does not know the key '{}'", line.key),
          misplaced           ? "move it above the first [[dependencies]]"
          : line.key == "api" ? "delete this line; only older builds of the game wanted it"
                              : suggest(line.key, {known.begin(), known.end()}));
  }

  std::optional<std::string> text_of(const Line& line, std::string_view value) {
    Unquoted result = unquote(value);
    if (result.fault.empty()) return std::move(result.text);
    error("manifest.syntax"_code, line, result.fault);
    return std::nullopt;
  }

  std::optional<Strings> list_of(const Line& line) {
    if (!line.value.starts_with('[') || !line.value.ends_with(']')) {
      error("manifest.syntax"_code, line, R"(expected a list on one line, like ["a", "b"])");
      return std::nullopt;
    }
    Strings items;
    std::string_view rest = trim(line.value.substr(1, line.value.size() - 2));
    for (std::size_t comma = rest.empty() ? std::string_view::npos : 0; comma != std::string_view::npos;
         rest.remove_prefix(comma + 1)) {
      comma = find_unquoted(rest, ',');
      const std::string_view item = trim(rest.substr(0, comma));
      if (item.empty()) {
        error("manifest.syntax"_code, line, "the game refuses a trailing comma or an empty element");
      } else if (const auto text = text_of(line, item)) {
        const std::string value(trim(*text));
        if (value.empty() || std::count(items.begin(), items.end(), value) > 0)
          error("manifest.value"_code, line, "entries must be distinct and not blank");
        items.push_back(value);
      } else {
        return std::nullopt;
      }
    }
    return items;
  }

  void read_lists(const Line& line) {
    const std::optional<Strings> items = list_of(line);
    (line.key == "authors" ? manifest_.authors : manifest_.capabilities) = items.value_or(Strings{});
    if (line.key == "authors" && items && items->empty())
      error("manifest.value"_code, line, "there must be at least one author");
    for (const std::string& name : line.key == "authors" ? Strings{} : manifest_.capabilities) {
      if (!is_lower_alphanumeric(name, "._-"))
        error("manifest.value"_code, line,
              fmt::format("capability '{}' may hold only a-z, 0-9, '.', '_' and '-'", name));
    }
  }

  void read_root(const Line& line) {
    if (line.key == "schema") {
      if (line.value != "1") error("manifest.value"_code, line, "schema must be the number 1");
      return;
    }
    if (is_one_of(line.key, "authors capabilities")) return read_lists(line);
    const std::optional<std::string> text = text_of(line, line.value);
    if (!text) return;
    if (line.key == "id") {
      manifest_.id = *text;
      if (const std::string fault = mod_id_fault(*text); !fault.empty())
        error("mod.id"_code, line, fmt::format("'{}' cannot be a mod id: {}", *text, fault));
    } else if (line.key == "name") {
      manifest_.name = trim(*text);
      if (manifest_.name.empty()) error("manifest.value"_code, line, "the name is blank");
    } else if (line.key == "version") {
      manifest_.version = *text;
      if (!parse_version(*text, 3))
        error("manifest.version"_code, line, fmt::format("'{}' is not MAJOR.MINOR.PATCH without leading zeros", *text));
    } else if (const std::string path = normalized_path(*text);
               asset_path_fault(*text).empty() && path.starts_with("scripts/") && path.ends_with(".lua")) {
      manifest_.entrypoint = path;
    } else {
      error("manifest.entrypoint"_code, line, fmt::format("'{}' is not a .lua file under scripts/", *text));
    }
  }

  void read_dependency(const Line& line) {
    const std::optional<std::string> text = text_of(line, line.value);
    if (!text) return;
    if (line.key == "version") {
      manifest_.dependencies.back().version = *text;
      if (!version_in_range("1.0.0", *text).has_value())
        error("manifest.range"_code, line, fmt::format("'{}' is not a version range that the game reads", *text));
      return;
    }
    if (!is_lower_alphanumeric(*text, "._-"))
      error("manifest.dependency"_code, line, fmt::format("'{}' cannot be a mod id", *text));
    if (manifest_.depends_on(*text) || *text == manifest_.id)
      error("manifest.dependency"_code, line, fmt::format("'{}' is listed twice, or is this mod itself", *text));
    manifest_.dependencies.back().id = *text;
  }

  void close_dependency() {
    if (dependency_line_ == 0) return;
    const Place place{file_, dependency_line_};
    Dependency& last = manifest_.dependencies.back();
    last.line = dependency_line_;
    if (dependency_seen_.size() != 2)
      diagnostics_.error("manifest.dependency"_code, place, "a dependency needs both id and version");
    if (last.id == "core" && !version_in_range("1.0.0", last.version).value_or(true)) {
      diagnostics_.error("manifest.core-version"_code, place,
                         fmt::format("the game's core is version 1.0.0, which is outside '{}'", last.version));
    }
    dependency_seen_.clear();
  }

  const std::string& file_;
  Diagnostics& diagnostics_;
  Manifest manifest_;
  std::set<std::string_view> root_seen_, dependency_seen_;
  int dependency_line_ = 0;
};

std::string quoted_list(Strings items) {
  for (std::string& item : items) item = quoted(item);
  return "[" + join(items) + "]";
}

}  // namespace

bool Manifest::depends_on(std::string_view other) const {
  return std::any_of(dependencies.begin(), dependencies.end(),
                     [&](const Dependency& dependency) { return dependency.id == other; });
}

std::optional<bool> version_in_range(std::string_view version, std::string_view range) {
  const Numbers own = parse_version(version, 3).value_or(Numbers{});
  const auto terms = words(range);
  bool holds = true;
  for (const std::string_view term : terms) {
    const std::string_view comparison = term.substr(0, term.find_first_not_of("<>="));
    const std::optional<Numbers> bound = parse_version(term.substr(comparison.size()), 1);
    if (!bound || !(comparison.empty() || is_one_of(comparison, ">= <= > < ="))) return std::nullopt;
    holds = holds && (own == *bound ? comparison.empty() || comparison.ends_with('=')
                                    : comparison.starts_with(own < *bound ? '<' : '>'));
  }
  return terms.empty() ? std::nullopt : std::optional(holds);
}

Manifest parse_manifest(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return Parser(file, diagnostics).parse(text);
}

bool is_version(std::string_view text) { return parse_version(text, 3).has_value(); }

std::string write_manifest(const Manifest& manifest) {
  std::string text =
      fmt::format("schema = 1\nid = {}\nname = {}\nversion = {}\nauthors = {}\nentrypoint = {}\ncapabilities = {}\n",
                  quoted(manifest.id), quoted(manifest.name), quoted(manifest.version), quoted_list(manifest.authors),
                  quoted(manifest.entrypoint), quoted_list(manifest.capabilities));
  for (const Dependency& dependency : manifest.dependencies) {
    text +=
        fmt::format("\n[[dependencies]]\nid = {}\nversion = {}\n", quoted(dependency.id), quoted(dependency.version));
  }
  return text;
}

}  // namespace charpipe::modfile
