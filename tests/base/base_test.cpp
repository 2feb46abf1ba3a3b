#include <random>
#include <set>

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/system.hpp"
#include "support/support.hpp"

namespace charpipe::test {

TEST_CASE("numbers are read strictly and written briefly") {
  CHECK(parse_number(" +1.5e2 ") == 150);
  for (const char* bad : {"", "1,5", "1_000", "nan", "inf", "1e999", "0x10", "+-1", "1 2"})
    CHECK_FALSE(parse_number(bad));
  CHECK(format_number(-0.00001, 3) == "0");
  CHECK(format_number(120, 2) == "120");
  CHECK(format_number(0.1259, 3) == "0.126");
}

TEST_CASE("text is decoded however it was saved") {
  CHECK(decode_text("\xEF\xBB\xBF"
                    "café") == "café");
  CHECK(decode_text("caf\xE9") == "café");
  CHECK(decode_text(std::string("\xFF\xFE\xE9\0\x3D\xD8\x4A\xDC", 8)) == "é👊");
  CHECK(find_invalid_utf8("a\xC0\xAF") == 1);
  CHECK(find_invalid_utf8("\xED\xA0\x80") == 0);
  CHECK(lines("a\r\nb\rc\n\nd").size() == 5);
  CHECK(decode_base64(encode_base64(std::string("\0\xFFxy", 4))) == std::string("\0\xFFxy", 4));
  CHECK(matches_glob("*sw?rd*", "1H_Sword_Offhand"));
  CHECK_FALSE(matches_glob("*sword", "1H_Sword_Offhand"));
}

TEST_CASE("JSON keeps its order and names the line of a fault") {
  CHECK(Json::parse(R"({"b": [1, 2.5, null], "a": "é\n"})", "f").dump() == R"({"b":[1,2.5,null],"a":"é\n"})");
  CHECK(failure_of([] { Json::parse("{\n\"a\": 1,\n}", "f"); }).place.line == 3);
  CHECK(failure_of([] { Json::parse(std::string(5000, '['), "f"); }).code == "limit.exceeded");
  CHECK(failure_of([] {
          require_known_keys(Json::object({{"titel", 1}}), "id title", "f", "");
        }).hint == "did you mean 'title'?");
}

TEST_CASE("rotations survive conversion and swing arrives") {
  std::mt19937 random(1);
  std::normal_distribution<double> any;
  for (int i = 0; i < 200; ++i) {
    const Vec3 from = unit({any(random), any(random), any(random)}),
               to = i % 20 == 0 ? -from : unit({any(random), any(random), any(random)});
    const Mat3 turn = swing(from, to);
    CHECK(distance(turn * from, to) < 1e-9);
    CHECK(distance(to_matrix(to_quat(turn)) * x_axis, turn.a) < 1e-9);
  }
}

TEST_CASE("repeated diagnostics merge and a flood is only counted") {
  Diagnostics diagnostics;
  for (int i = 0; i < 3; ++i) diagnostics.warning("usage"_code, {"f"}, "same");
  for (int line = 1; line <= 500; ++line) diagnostics.error("json.key"_code, {"f", line}, "bad");
  CHECK(diagnostics.all()[0].count == 3);
  CHECK(diagnostics.all().size() == 27);
  CHECK(diagnostics.count(Severity::error) == 500);
}

TEST_CASE("the manual lists exactly the codes that the source uses") {
  std::set<std::string> used;
  for (const FileEntry& entry : list_files(project_path("src"))) {
    const std::string text = read_file(project_path("src/" + entry.path));
    for (std::size_t end = text.find("\"_code"); end != std::string::npos; end = text.find("\"_code", end + 1)) {
      const std::size_t start = text.rfind('"', end - 1) + 1;
      used.insert(text.substr(start, end - start));
    }
  }
  CHECK(Strings(used.begin(), used.end()) == documented_codes());
  for (const std::string& code : used) CHECK_FALSE(documented_fix(code).empty());
}

TEST_CASE("a module includes only those that the architecture allows it") {
  // The rows of its table are: module, job, what else it may use.
  std::map<std::string, std::string> allowed;
  const std::string page = read_file(project_path("docs/architecture.md"));
  for (const std::string_view row : lines(std::string_view(page).substr(0, page.find("## Following")))) {
    const auto cells = split(row, '|');
    if (!row.starts_with("| `") || cells.size() != 5) continue;
    const std::string name = replace_all(trim(cells[1]), "`", "");
    std::string uses = fmt::format("base {} {} {}", name == "base" ? "" : "rig", name, replace_all(cells[3], ",", ""));
    for (const auto& earlier : allowed) uses += contains(cells[3], "all above") ? " " + earlier.first : "";
    allowed[name] = uses;
  }
  allowed["mod"] = allowed["compat"] += " mod";
  for (const char* root : {"src", "include/charpipe"}) {
    for (const FileEntry& entry : list_files(project_path(root))) {
      const std::string text = read_file(join_path(project_path(root), entry.path));
      for (const std::string_view line : lines(text)) {
        if (!line.starts_with("#include \"charpipe/")) continue;
        INFO(entry.path << ": " << line);
        CHECK(is_one_of(split(line, '/')[1], allowed[std::string(split(entry.path, '/')[0])]));
      }
    }
  }
}

TEST_CASE("output appears whole or not at all") {
  const Workspace here;
  write_new_folder(here / "a", {{"x/y.txt", "1"}, {"z", "2"}});
  CHECK(failure_of([&] { write_new_folder(here / "a", {{"z", "3"}}); }).code == "output.exists");
  CHECK(failure_of([&] { write_new_folder(here / "b", {{"x", "1"}, {"x/y", "2"}}); }).code == "file.write");
  CHECK(failure_of([&] { write_files({{here / "a/q", "4"}, {here / "a/x", "5"}}); }).code == "file.write");
  CHECK(here.names() == "a");
  update_folder(here / "a", {{"new", "6"}}, {"z"});
  CHECK(list_names(here / "a") == Strings{"new", "x"});
  CHECK(here.read("a/x/y.txt") == "1");
  CHECK(here.names() == "a");
  CHECK(failure_of([&] { read_file(here / "a/new", 0); }).code == "limit.exceeded");
}

TEST_CASE("compressed data is bounded and checked") {
  const std::string packed = gzip(std::string(3 * mebibyte, 'a'));
  CHECK(gunzip(packed, 3 * mebibyte, "f").size() == 3 * mebibyte);
  CHECK(failure_of([&] { gunzip(packed, mebibyte, "f"); }).code == "limit.exceeded");
  CHECK(failure_of([&] { gunzip(packed.substr(0, packed.size() - 3), gibibyte, "f"); }).code == "file.compression");
  CHECK(sha256("abc").starts_with("ba7816bf8f01cfea"));
}

TEST_CASE("a parallel loop passes on the failure of its lowest index") {
  const auto body = [](int i) {
    if (i % 10 == 7) refuse("usage"_code, {}, std::to_string(i));
  };
  CHECK(failure_of([&] { parallel_for(100, body); }).message == "7");
}

TEST_CASE("a child process gets its arguments as text and is stopped on time") {
  const std::string awkward = R"($HOME; `x` %PATH% "a b" c\)";
  CHECK(run_process({binary_path(), "inspect", awkward}).errors.starts_with(awkward + ": error"));
  const Workspace here;
  const Strings slow{binary_path(), "preview", "--animation", "builtin:knockdown", "--output", here / "slow.gif"};
  CHECK(run_process(slow, {0.001}).end == ProcessResult::End::timed_out);
  CHECK(run_process({"/no/such/program"}).status == 127);
}

}  // namespace charpipe::test
