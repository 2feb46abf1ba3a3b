#include "ci_formats.hpp"

#include <pugixml.hpp>
#include <sstream>

#include "charpipe/base/embedded.hpp"
#include "charpipe/base/files.hpp"
#include "output.hpp"

namespace charpipe::cli {
namespace {

std::string uri_of(const std::string& file) {
  const std::string path = replace_all(file, "\\", "/");
  if (path.size() > 2 && path[1] == ':' && path[2] == '/')
    return "file:///" + path.substr(0, 2) + percent_encoded(path.substr(2));
  return (path.starts_with("//")  ? "file:"
          : path.starts_with('/') ? "file://"
                                  : "") +
         percent_encoded(path.starts_with("./") ? path.substr(2) : path);
}

/// A viewer makes a link of [text](target), and takes {0} for a blank to fill unless braces are doubled.
Json sarif_message(const std::string& text) {
  std::string safe = replace_all(printable(text), "](", "] (");
  const auto is_a_blank = [](char one, char next) { return one == '{' && next >= '0' && next <= '9'; };
  if (std::ranges::adjacent_find(safe, is_a_blank) != safe.end())
    safe = replace_all(replace_all(safe, "{", "{{"), "}", "}}");
  return Json::object({{"text", safe}});
}

Json sarif_result(const Diagnostic& diagnostic, int rule_index) {
  Json result = Json::object({{"ruleId", diagnostic.code},
                              {"ruleIndex", rule_index},
                              {"level", to_string(diagnostic.severity)},
                              {"message", sarif_message(message_of(diagnostic) +
                                                        (diagnostic.hint.empty() ? "" : ". Hint: " + diagnostic.hint))},
                              {"occurrenceCount", diagnostic.count}});
  if (diagnostic.place.file.empty()) return result;
  Json place = Json::object({{"artifactLocation", Json::object({{"uri", uri_of(diagnostic.place.file)}})}});
  if (diagnostic.place.line > 0) place.set("region", Json::object({{"startLine", diagnostic.place.line}}));
  result.set("locations", Json::array({Json::object({{"physicalLocation", place}})}));
  return result;
}

struct TestCase {
  std::string name;
  bool passes = true;
  std::vector<const Diagnostic*> found;
};

/// A diagnostic goes to the input that its file lies in. What is left over makes a case of its own.
std::vector<TestCase> test_cases(const Report& report, ExitStatus status) {
  std::vector<TestCase> cases;
  std::map<std::string, std::size_t> by_path;
  for (const Json& row : (report.result.has("mods") ? report.result["mods"] : report.result["inputs"]).items()) {
    const std::string& path = (row.has("path") ? row["path"] : row["source"]).text();
    by_path.try_emplace(path.substr(0, path.find_last_not_of("/\\") + 1), cases.size());
    cases.push_back({path, row["ok"].boolean()});
  }
  TestCase rest{report.subject.empty() ? "charpipe" : report.subject,
                status == ExitStatus::done || !std::ranges::all_of(cases, &TestCase::passes)};
  for (const Diagnostic& diagnostic : report.diagnostics.all()) {
    std::string path = diagnostic.place.file;
    while (!path.empty() && !by_path.contains(path))
      path.resize(std::max<std::size_t>(path.find_last_of("/\\") + 1, 1) - 1);
    (path.empty() ? rest : cases[by_path.at(path)]).found.push_back(&diagnostic);
  }
  if (cases.empty() || !rest.passes || !rest.found.empty()) cases.push_back(rest);
  return cases;
}

void add_test_case(const TestCase& test, pugi::xml_node suite) {
  pugi::xml_node node = suite.append_child("testcase");
  node.append_attribute("classname") = "charpipe";
  node.append_attribute("name") = printable(test.name).c_str();
  std::string text;
  for (const Diagnostic* each : test.found) text += as_text(*each, false, true);
  if (test.passes) return text.empty() ? void() : void(node.append_child("system-out").text() = text.c_str());
  pugi::xml_node failure = node.append_child("failure");
  const auto worst = std::ranges::min_element(test.found, {}, &Diagnostic::severity);
  failure.append_attribute("message") =
      worst == test.found.end() ? "it failed" : printable(message_of(**worst)).c_str();
  if (worst != test.found.end()) failure.append_attribute("type") = (*worst)->code.c_str();
  failure.text() = text.c_str();
}

}  // namespace

std::string as_sarif(const Report& report, ExitStatus status) {
  Json rules = Json::array(), results = Json::array();
  std::map<std::string, int> indices;
  for (const Diagnostic& diagnostic : report.diagnostics.all()) {
    const auto [index, is_new] = indices.try_emplace(diagnostic.code, rules.size());
    if (is_new)
      rules.push(Json::object({{"id", diagnostic.code}, {"help", sarif_message(documented_fix(diagnostic.code))}}));
    results.push(sarif_result(diagnostic, index->second));
  }
  const Json driver = Json::object({{"name", "charpipe"}, {"version", version()}, {"rules", rules}});
  const Json invocation = Json::object(
      {{"executionSuccessful", status != ExitStatus::could_not_run}, {"exitCode", static_cast<int>(status)}});
  const Json run = Json::object(
      {{"tool", Json::object({{"driver", driver}})}, {"invocations", Json::array({invocation})}, {"results", results}});
  return Json::object(
             {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
              {"version", "2.1.0"},
              {"runs", Json::array({run})}})
             .dump(2) +
         "\n";
}

std::string as_junit(const Report& report, ExitStatus status) {
  const std::vector<TestCase> cases = test_cases(report, status);
  pugi::xml_document document;
  const pugi::xml_node root = document.append_child("testsuites");
  for (pugi::xml_node node : {root, pugi::xml_node(root).append_child("testsuite")}) {
    node.append_attribute("name") = "charpipe";
    node.append_attribute("tests") = size_of(cases);
    node.append_attribute("failures") = static_cast<int>(std::ranges::count(cases, false, &TestCase::passes));
    node.append_attribute("errors") = 0;
  }
  for (const TestCase& test : cases) add_test_case(test, root.first_child());
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace charpipe::cli
