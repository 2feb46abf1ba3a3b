// Against the game's own answers and real models. All of these need ../shared.
#include "charpipe/base/system.hpp"
#include "charpipe/preview/shows.hpp"
#include "charpipe/render/sheet.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/support.hpp"

namespace charpipe::test {
namespace {

std::string conformance(const std::string& path) { return shared_path("conformance/" + path); }

/// The one code that each failing case must draw, where it is not the case's name with a dot for its first hyphen.
std::string code_of_case(std::string name) {
  static const std::map<std::string_view, std::string> codes{
      {"xml-broken", "xml.syntax"},
      {"root-name", "model.root"},
      {"figures-absent", "model.figures"},
      {"nodes-none", "model.empty"},
      {"nodes-4097", "model.node-limit"},
      {"node-repeated", "node.duplicate"},
      {"number-nonfinite number-text", "model.number"},
      {"number-range mass-negative edge-negative capsule-radius fraction-range distance-range local-range pivot-range",
       "model.range"},
      {"children-count", "node.child-count"},
      {"child-later edge-end triangle-node segment-later", "model.node-unknown"},
      {"coefficient-absent along-absent", "model.attribute-missing"},
      {"centre-massless", "node.massless"},
      {"edge-repeated", "edge.duplicate"},
      {"edges-8193", "model.edge-limit"},
      {"figure-repeated", "figure.duplicate"},
      {"capsule-edge", "figure.edge-unknown"},
      {"influence-count", "skin.influence-count"},
      {"segment-same", "skin.segment-same"},
      {"weight-range", "skin.weight-range"},
      {"weight-total", "skin.weight-sum"},
      {"kind-both kind-none", "skin.influence-kind"},
      {"extend-alone", "skin.extend"},
      {"proportions-short", "proportions.incomplete"},
      {"proportions-extra", "proportions.segment"},
      {"rest-short", "rest.incomplete"},
      {"rest-extra", "rest.bone"},
      {"rest-curl rest-twist", "rest.angle"},
      {"frame-extra", "frame.subject"},
      {"frame-triple pivot-triple", "model.triple"},
      {"frame-needed", "skin.frame-missing"},
      {"spring-parent-later spring-parent-segment", "spring.parent"},
      {"spring-head", "spring.range"},
      {"spring-unknown", "skin.spring-unknown"},
      {"local-with-planar-field", "skin.local-planar"},
      {"local-sections", "skin.local-sections"},
      {"local-segment", "skin.local-segment"},
      {"curl-level", "skin.curl-level"},
      {"curl-hand-only", "skin.curl-segment"},
      {"pivot-count", "skin.pivot-count"},
      {"clip-header clip-short", "clip.truncated"},
      {"clip-empty", "clip.sample-count"},
      {"clip-long", "clip.trailing"},
      {"clip-nonfinite", "clip.not-finite"},
      {"sidecar-order", "sidecar.nodes"}};
  for (const auto& [cases, code] : codes) {
    if (is_one_of(name, cases)) return code;
  }
  return name.replace(name.find('-'), 1, ".");
}

Box drawn_bounds(const render::Show& show, int sample) {
  render::Performance performance(show, show.acts[0], true, skin::Depth::flat);
  return render::bounds_of({"", {{render::Figure(show.model).contours(render::project(performance.pose(sample)))}}});
}

}  // namespace

TEST_CASE("all conformance skins are posed as the game poses them") {
  NEEDS_SHARED();
  const Workspace here;
  const Strings skins = list_names(conformance("skins"));
  REQUIRE(skins.size() == 16);
  for (const std::string& skin : skins) {
    INFO(skin);
    REQUIRE(here.run({"preview", "--rig", conformance("rig.xml"), "--skin", conformance("skins/" + skin), "--animation",
                      conformance("poses.bytes"), "--stills", "--output", "out.json"})
                .status == 0);
    const Json ours = Json::parse(here.read("out.json"), ""),
               theirs = Json::parse(read_file(conformance("expected/" + with_extension(skin, ".json"))), "");
    REQUIRE(ours["names"].size() == 67 + theirs["names"].size());
    REQUIRE(ours["frames"].size() == 24);
    double worst = 0;
    for (int frame = 0; frame < 24; ++frame) {
      for (int i = 0; i < 3 * theirs["names"].size(); ++i) {
        worst = std::max(worst, std::abs(ours["frames"][frame][67 + i / 3][i % 3].number(1e9) -
                                         theirs["frames"][frame][i / 3][i % 3].number()));
      }
    }
    CHECK(worst < 0.001);
  }
}

TEST_CASE("all conformance verdicts agree for their stated reasons") {
  NEEDS_SHARED();
  const std::string table = read_file(conformance("verdicts/verdicts.tsv"));
  const auto rows = lines(table);
  REQUIRE(rows.size() == 93);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const auto cells = split(rows[row], '\t');
    Strings arguments{binary_path(), "validate", "--json"};
    for (const std::string_view word : words(cells[1])) arguments.emplace_back(word);
    const ProcessResult run = run_process(arguments, {.folder = conformance("")});
    const Json report = Json::parse(run.output, "");
    std::set<std::string> errors;
    for (const Json& entry : report["diagnostics"].items()) {
      if (entry["severity"].text() == "error") errors.insert(entry["code"].text());
    }
    INFO(cells[0]);
    CHECK(run.status == (cells[2] == "pass" ? 0 : 1));
    // The game's tool takes a Rest with no Proportions, and its failing cases use one; the game itself does not.
    if (errors.size() > 1) errors.erase("rest.no-proportions");
    CHECK(join({errors.begin(), errors.end()}) == (cells[2] == "pass" ? "" : code_of_case(std::string(cells[0]))));
  }
}

TEST_CASE("all conformance bakes are identical byte for byte") {
  NEEDS_SHARED();
  const Workspace here;
  for (const std::string name : {"fps24", "fps30", "fps120", "shuffled", "fractional", "half-down", "half-up"}) {
    INFO(name);
    here.run({"bake", "--rig", conformance("rig.xml"), "--source", conformance("bake/" + name + ".frames.json"),
              "--output", name + ".bytes"});
    for (const char* extension : {".bytes", ".rig.json"})
      CHECK((here.read(name + extension) == read_file(conformance("bake/" + name + extension))));
  }
}

TEST_CASE("the game's own skeleton and clips draw no diagnostic") {
  NEEDS_SHARED();
  validation::LooseFiles files{shared_path("game/models/mdl_skeleton.xml")};
  for (const std::string& clip : list_names(shared_path("game/clips")))
    files.clips.push_back(shared_path("game/clips/" + clip));
  Diagnostics diagnostics;
  CHECK(rig::is_standard_skeleton(validation::validate_loose_files(files, diagnostics).model));
  CHECK(summary(diagnostics, true).empty());
}

TEST_CASE("the game's own fighter is drawn at its known height") {
  NEEDS_SHARED();
  Diagnostics diagnostics;
  const render::Show show = preview::show_of_files(
      shared_path("game/models/mdl_skeleton.xml"), {},
      {.equipment = {shared_path("game/models/mdl_body.xml"), shared_path("game/models/mdl_head.xml")},
       .animations = {shared_path("game/clips/stance_1.bytes")}},
      diagnostics);
  const Box upright = drawn_bounds(show, 0);
  CHECK((upright.high.y > 256.5 && upright.high.y < 265));
  CHECK((upright.low.y > -3.5 && upright.low.y < -1.5));
  CHECK(upright.size().x < 100);
}

TEST_CASE("every humanoid of the corpus imports on the right bones and stands on the floor") {
  NEEDS_SHARED();
  const Workspace here;
  const std::string manifest = read_file(shared_path("corpus/manifest.tsv"));
  const bool has_blender = has_program("blender");
  int imported = 0;
  for (const std::string_view row : lines(manifest)) {
    const auto cells = split(row, '\t');
    if (!cells[1].ends_with("humanoid")) continue;
    const std::string model = shared_path(fmt::format("corpus/{}", cells[0]));
    INFO(cells[0]);
    if (model.ends_with(".blend") && !has_blender) continue;
    const Outcome outcome = here.run({"import", model});
    CHECK(outcome.has("body.not-humanoid") == (cells[1] != "humanoid"));
    REQUIRE(outcome.status == (cells[1] == "humanoid" ? 0 : 1));
    if (outcome.status != 0) continue;
    ++imported;
    const Json& result = outcome.json["result"];
    const Json roles = Json::parse(read_file(shared_path("corpus/roles/" + file_stem(model) + ".json")), "");
    for (const std::string& role : roles.keys()) CHECK(result["import"]["mapping"][role].text() == roles[role].text());
    CHECK(result["import"]["fidelity"]["overlap"].number() > 0.99);
    Diagnostics diagnostics;
    const Box guard =
        drawn_bounds(preview::show_of_mod(here / result["output"].text(), {},
                                          {.animations = {shared_path("game/clips/front_kick.bytes")}}, diagnostics),
                     0);
    CHECK((guard.low.y > -12 && guard.low.y < 2 && guard.high.y > 195));
  }
  CHECK(imported == (has_blender ? 24 : 23));
  CHECK(size_of(list_names(here.path())) == imported);
}

}  // namespace charpipe::test
