#include <random>

#include "charpipe/rig/model_xml.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

constexpr const char* body = R"(<Scene>
<Nodes>
<Aa Type="Node" X="1" Y="2" Z="3" Mass="1" Fixed="1"/>
<Bb Type="Node" X="5" Mass="3"/>
<Mix Type="MacroNode" NodesCount="2" ChildNode1="Aa" LCC1="2" ChildNode2="Bb" LCC2="-1"/>
<Mid Type="CenterOfMass" NodesCount="2" ChildNode1="Aa" ChildNode2="Bb"/>
<Flat Type="SkinnedNode" BonesCount="2" BoneStart1="Aa" BoneEnd1="Bb" Weight1="0.5" Along1="1" Across1="0.5" BoneStart2="Bb" BoneEnd2="Aa" Weight2="0.5" Along2="0" Offset2="4" Extend2="1"/>
</Nodes>
<Edges><Bar Type="Edge" End1="Aa" End2="Bb" Length="5" Iterations="2" Radius="2" BodyPart="Head"/><Pull Type="Muscle" End1="Bb" End2="Aa"/></Edges>
<Figures><Tri Type="Triangle" Node1="Aa" Node2="Bb" Node3="Mix"/><Cap Type="Capsule" Edge="BarCI1" Radius1="3" Margin2="0.25"/></Figures>
</Scene>)";

struct Break {
  const char *old_text, *new_text, *expected;
};

Diagnostics read(rig::Model& model, const std::string& xml, rig::Strictness strictness = rig::Strictness::authored) {
  Diagnostics diagnostics;
  rig::read_document(model, xml, "m.xml", strictness, diagnostics);
  rig::check_model_limits(model, diagnostics);
  return diagnostics;
}

void check_breaks(const rig::Model& under, const std::string& xml, std::initializer_list<Break> breaks) {
  for (const Break& each : breaks) {
    INFO(each.new_text);
    rig::Model model = under;
    CHECK(summary(read(model, edited(xml, each.old_text, each.new_text))) == each.expected);
  }
}

}  // namespace

TEST_CASE("every kind of node and edge and figure survives writing") {
  rig::Model model, again;
  REQUIRE(summary(read(model, body)).empty());
  const std::string written = rig::write_document(model, 0);
  REQUIRE(summary(read(again, written)).empty());
  CHECK(rig::write_document(again, 0) == written);
  CHECK(contains(written, "BodyPart=\"Head\""));
  rig::Pose pose = again.rest_pose();
  rig::recompute_derived(again, pose);
  CHECK(pose[2] == Vec3{-3, 4, 6});
  CHECK(pose[3] == Vec3{4, 0.5, 0.75});

  rig::Model skinned = rig::standard_skeleton();
  REQUIRE(summary(read(skinned, small_skin())).empty());
  CHECK(rig::write_document(skinned, 1) == small_skin());
}

TEST_CASE("an unclosed entry and a misspelt spring setting are named") {
  rig::Model model, skinned = rig::standard_skeleton();
  const Diagnostics found = read(model, edited(body, R"(Mass="3"/>)", R"(Mass="3">)"));
  REQUIRE(summary(found) == "error xml.syntax");
  CHECK(found.all()[0].place.line == 4);
  CHECK(summary(read(skinned, edited(small_skin(), "Stiffness", "Stifness"))) == "warning spring.attribute");
}

TEST_CASE("the built-in skeleton is the game's") {
  const rig::Model& skeleton = rig::standard_skeleton();
  CHECK(sha256(join(skeleton.body_node_names(), "\n")) ==
        "563da17639d279ef93c1217d8872c92518e96eeaaa60f917e33c43de282004a7");
  CHECK(skeleton.edges.size() == 193);
  for (const rig::Edge& edge : skeleton.edges)
    CHECK(std::abs(distance(skeleton.nodes[edge.end1].position, skeleton.nodes[edge.end2].position) - edge.length) <
          0.02);
  CHECK(rig::point_name(rig::point::knuckles_side[rig::left]) == "NKnucklesS_1");
  CHECK(rig::guard_pose()[rig::point::pivot] == Vec3{0, 105.5, 0});
}

TEST_CASE("each rule of a body has its own code") {
  check_breaks(
      {}, body,
      {{"</Scene>", "", "error xml.syntax"},
       {"</Scene>", "</Scene><Scene/>", "error xml.syntax"},
       {"X=\"1\"", "X=\"1\" X=\"2\"", "error xml.syntax"},
       {"<Nodes>", "<Nodes a=\"1\" a=\"2\">", "error xml.syntax"},
       {"X=\"1\"", "X=\"1\" x:a=\"1\"", "error xml.syntax"},
       {"<Scene>", "<Scene xmlns:x=\"urn:x\" x:a=\"1\">", ""},
       {"<Scene>", "<?xml encoding=\"utf-8\"?><Scene>", "error xml.syntax"},
       {"<Nodes>", "]]><Nodes>", "error xml.syntax"},
       {"<Nodes>", "<Nodes><A×b Type=\"Node\"/>", "error xml.syntax"},
       {"<Nodes>", "<Nodes><Tête Type=\"Node\"/>", ""},
       {"Head", "&#xD800;", "error xml.syntax"},
       {"Head", "/><", "error xml.syntax"},
       {"Head", "a & b", "error xml.syntax"},
       {"Head", "a < b", "error xml.syntax"},
       {"<Nodes>", "<Nodes><!-- a -- b -->", "error xml.syntax"},
       {"<Nodes>", "<Nodes><!-- a & b -->", ""},
       {"<Scene>", " <?xml version=\"1.0\"?><Scene>", "error xml.syntax"},
       {"Head", "T\xEAte", "error text.encoding"},
       {"<Scene>", "<!DOCTYPE Scene><Scene>", "error xml.doctype"},
       {"<Nodes>", "<Nodes>stray", "error model.text"},
       {"</Scene>", "<Nodes/></Scene>", "warning model.section-repeated"},
       {"X=\"1\"", "X=\"1_000\"", "error model.number"},
       {"X=\"1\"", "X=\"\"", "error model.number"},
       {"X=\"1\"", "X=\"100001\"", "error model.range"},
       {"Fixed=\"1\"", "Fixed=\"true\"", "warning model.flag"},
       {"</Nodes>", "<Q Type=\"Node\"/></Nodes>", "error node.name-short"},
       {"</Nodes>", "<Aa Type=\"Node\"/></Nodes>", "error node.duplicate"},
       {"</Nodes>", "<Qq Type=\"Point\"/></Nodes>", "error node.type"},
       {"NodesCount=\"2\"", "NodesCount=\"129\"", "error node.child-count"},
       {"ChildNode1=\"Aa\"", "ChildNode1=\"Mid\"", "error model.node-unknown"},
       {" LCC1=\"2\"", "", "error model.attribute-missing"},
       {"ChildNode1=\"Aa\" ChildNode2=\"Bb\"", "ChildNode1=\"Mix\" ChildNode2=\"Mix\"", "error node.massless"},
       {"BonesCount=\"2\"", "BonesCount=\"17\"", "error skin.influence-count"},
       {"BoneEnd1=\"Bb\"", "BoneEnd1=\"Aa\"", "error skin.segment-same"},
       {"Weight1=\"0.5\"", "Weight1=\"0.4\"", "error skin.weight-sum"},
       {"Weight1=\"0.5\"", "Weight1=\"1.5\"", "error skin.weight-range, error skin.weight-sum"},
       {"Across1=", "Offset1=\"1\" Across1=", "error skin.influence-kind"},
       {"Across1=", "Extend1=\"1\" Across1=", "error skin.extend"},
       {"Extend2=\"1\"", "Extend2=\"\"", "error model.number"},
       {"Along1=\"1\" Across1=\"0.5\"", "LocalX1=\"1\" LocalY1=\"1\" LocalZ1=\"1\"", "error skin.local-sections"},
       {"Muscle", "Rope", "error edge.type"},
       {"<Pull", "<BarCI1", "error edge.duplicate"},
       {"Type=\"Muscle\"", "Type=\"Muscle\" Iterations=\"33\"", "error edge.iterations"},
       {"Triangle", "NodePoint", "error figure.type"},
       {"<Cap ", "<Tri ", "error figure.duplicate"},
       {"BarCI1", "BarCI2", "error figure.edge-unknown"}});
  rig::Model model;
  CHECK(summary(read(model = {}, "<Model/>")) == "error model.root");
  CHECK(summary(read(model = {}, "<Scene/>")) == "error model.empty, error model.figures");
}

TEST_CASE("each rule of a skin has its own code") {
  const char* bone = R"(<Bone Start="NShoulder_1" End="NElbow_1")";
  check_breaks(rig::standard_skeleton(), small_skin(),
               {{"<Proportions Version=\"1\"", "<Proportions Version=\"1.0\"", "error proportions.version"},
                {"<Segment ", "<Piece ", "error proportions.incomplete, error proportions.segment"},
                {"End=\"NStomach\" Length=", "End=\"NStomach\" Length=\"0\" Was=", "error proportions.length"},
                {"<Rest Version=\"1\"", "<Rest", "error rest.version"},
                {"</Rest>", "<Note/></Rest>", "error rest.child"},
                {bone, R"(<Bone Start="NPivot" End="NStomach")", "error rest.bone, error rest.incomplete"},
                {"End=\"NElbow_1\" X=", "End=\"NElbow_1\" X=\"3\" Was=", "error rest.direction"},
                {"<Bone ", "<Bone Twist=\"0\" ", "error rest.hand-only"},
                {"Curl=\"0\"", "Curl=\"181\"", "error rest.angle"},
                {"<Frame Start=\"NPivot\"", "<Frame Start=\"NTop\"", "error frame.subject, error skin.frame-missing"},
                {"<Dynamic Id=\"0\"", R"(<Frame Dynamic="0" O="0,0,0" A="1,0,0" B="0,1,0"/><Dynamic Id="0")",
                 "error frame.subject"},
                {"End=\"NTop\" O=", "End=\"NTop\" O=\"1,2\" Was=", "error model.triple"},
                {"A=\"0,1,0\" B=\"1,0,0\"", "A=\"0,1,0\" B=\"0,1,0\"", "error frame.axes"},
                {"Id=\"0\"", "Id=\"00\"", "error spring.id"},
                {"Parent=\"#0\"", "Parent=\"#5\"", "error spring.parent"},
                {" Dir=", " Dir=\"0,2,0\" Was=", "error spring.direction"},
                {" Damping=", " Damping=\"1.1\" Was=", "error spring.range"},
                {" Stiffness=", " Stiffness=\"\" Was=", "error model.number"},
                {"Dynamic1=\"0\"", "Dynamic1=\"99\"", "error skin.spring-unknown"},
                {"LocalX1=", "Along1=\"0\" LocalX1=", "error skin.local-planar"},
                {"BoneEnd1=\"NStomach\"", "BoneEnd1=\"NHip_1\"", "error skin.local-segment"},
                {"Curl1=\"3\"", "Curl1=\"3.0\"", "error skin.curl-level"},
                {"Curl1=\"3\"", "Curl1=\"2\"", "error skin.pivot-count"},
                {"LocalX1=", "Curl1=\"1\" Pivot1=\"0,0,0\" LocalX1=", "error skin.curl-segment"},
                {"LocalX2=", "LocalX2=\"90\" Was=", "warning skin.rest-point"},
                {"LocalX2=", "Along2=\"0\" Across2=\"0\" Was=", "warning skin.mixed-influences"},
                {"</Nodes>", "<Cape_1 Type=\"Node\"/></Nodes>", "warning node.name-paired"}});
  rig::Model model = rig::standard_skeleton();
  CHECK(contains(summary(read(model, replace_all(small_skin(), "Proportions", "Sizes"))), "error rest.no-proportions"));
  read(model = {}, body);
  CHECK(summary(read(model, small_skin())) == "error model.node-unknown, error proportions.points, error rest.points");
}

TEST_CASE("a skinned node cannot follow itself or a later node") {
  const auto node = [](const char* name, const char* start) {
    return fmt::format(
        R"(<{} Type="SkinnedNode" BonesCount="1" BoneStart1="{}" BoneEnd1="NTop" Weight1="1" Along1="0" Across1="0"/>)",
        name, start);
  };
  const auto faults = [](const std::string& nodes) {
    rig::Model model = rig::standard_skeleton();
    return summary(read(model, "<Scene><Nodes>" + nodes + "</Nodes><Figures/></Scene>"));
  };
  CHECK(faults(node("Va", "NNeck") + node("Vb", "Va")).empty());
  CHECK(faults(node("Va", "Vb") + node("Vb", "NNeck")) == "error model.node-unknown");
  CHECK(faults(node("Va", "Va")) == "error model.node-unknown");
  CHECK(faults(node("Va", "NNeck") + node("Va", "NNeck") + node("Vb", "Va")) == "error node.duplicate");
}

TEST_CASE("every fault is reported with its line and location") {
  rig::Model model;
  const Diagnostics found =
      read(model, edited(edited(body, "X=\"5\"", "X=\"five\""), "Node3=\"Mix\"", "Node3=\"Max\""));
  REQUIRE(found.all().size() == 2);
  CHECK(found.all()[0].place == Place{"m.xml", 4, "/Scene/Nodes/Bb @X"});
  CHECK(found.all()[1].place == Place{"m.xml", 10, "/Scene/Figures/Tri @Node3"});
}

TEST_CASE("equipment is read as leniently as the game reads it") {
  rig::Model model = rig::standard_skeleton();
  const char* xml = R"(<Scene><Nodes><NTop Type="Node" X="9"/><Odd Type="Thing"/><Tip Type="Node" X="x" Y="2"/></Nodes>
    <Figures><Dot Type="NodePoint"/><Lost Type="Triangle" Node1="Odd" Node2="Tip" Node3="NTop"/></Figures></Scene>)";
  CHECK(read(model, xml, rig::Strictness::equipment).all().empty());
  REQUIRE(model.nodes.size() == 68);
  CHECK(model.nodes.back().position == Vec3{0, 2, 0});
  CHECK(model.documents[1].triangles.empty());
}

}  // namespace charpipe::test
