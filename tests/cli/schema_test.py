"""Every command's --json output, on success and on failure, fits the published schema."""

import json
import os
import subprocess
import tempfile
import unittest
import urllib.parse
from pathlib import Path
from xml.etree import ElementTree

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "data/sample/ronin.glb"


class Schema(unittest.TestCase):
    def test_reports_fit(self):
        schema = json.loads((ROOT / "data/schemas/report.schema.json").read_text())
        jsonschema.Draft7Validator.check_schema(schema)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bad.xml").write_text("<Scene>\n<Nodes><A/></Nodes></Scene>")
            for status, *arguments in [
                (0, "import", SAMPLE), (1, "import", SAMPLE), (0, "build", "local.ronin"), (0, "inspect", SAMPLE),
                (0, "package", "local.ronin"), (0, "validate", "."), (1, "validate", "--rig", "bad.xml"),
                (0, "preview", "local.ronin"), (0, "export", "--output", "body.xml"), (2, "bake", "gone.json"), (2, "nonsense"),
                (0, "retarget", SAMPLE, "--action", "Kick"), (0, "moves"), (0, "diff", "local.ronin.zip", "local.ronin"), (0, "spar", "."), (0, "install", "local.ronin", "--game", "."), (0, "bake", "builtin:jab", "--into", "local.ronin"),
            ]:
                with self.subTest(arguments):
                    run = subprocess.run([os.environ["CHARPIPE"], *arguments, "--json"], cwd=folder, capture_output=True)
                    self.assertEqual((run.returncode, run.stderr), (status, b""))
                    jsonschema.validate(json.loads(run.stdout), schema)
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({"schema": 1, "ok": True, "result": {}, "diagnostics": [{"code": "x"}]}, schema)

    def test_ci_formats_keep_text_as_text(self):
        text = '<a href="x">&amp;]]> [b](c) \x1b é'
        with tempfile.TemporaryDirectory() as folder:
            def run(*arguments):
                return subprocess.run([os.environ["CHARPIPE"], *arguments], cwd=folder, capture_output=True)

            for name in ("local.bad", "local.good"):
                run("import", SAMPLE, "--output", f"my #1 mods/{name}")
            Path(folder, "my #1 mods/local.bad/scripts/custom.lua").write_text(f"\nerror([==[{text}]==])", encoding="utf-8")
            sarif, junit = (run("validate", "my #1 mods", "--format", name) for name in ("sarif", "junit"))
            usage = run("validate", "--nonsense", "--format", "junit")
        self.assertEqual([(each.returncode, each.stderr) for each in (sarif, junit, usage)], [(1, b""), (1, b""), (2, b"")])
        report = json.loads(sarif.stdout)
        result, = (each for each in report["runs"][0]["results"] if each["level"] == "error")
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((report["version"], place["region"]), ("2.1.0", {"startLine": 2}))
        self.assertEqual(urllib.parse.unquote(urllib.parse.urlsplit(place["artifactLocation"]["uri"]).path), "my #1 mods/local.bad/scripts/custom.lua")
        self.assertEqual(report["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
        self.assertIn('<a href="x">&amp;]]> [b] (c) \ufffd é', result["message"]["text"])
        suite = ElementTree.fromstring(junit.stdout).find("testsuite")
        self.assertEqual([(case.get("name"), case.find("failure") is None) for case in suite], [("my #1 mods/local.bad", False), ("my #1 mods/local.good", True)])
        self.assertEqual(suite[0].find("failure").get("message"), text.replace("\x1b", "\ufffd"))
        self.assertEqual(ElementTree.fromstring(usage.stdout).get("failures"), "1")

    def test_keyed_moves_fit(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([os.environ["CHARPIPE"], "moves", "--copy", "jab"], cwd=folder, check=True, capture_output=True)
            schema = json.loads(Path(folder, "move.schema.json").read_text())
            jab = json.loads(Path(folder, "jab.json").read_text())
        self.assertEqual(schema, json.loads((ROOT / "data/schemas/move.schema.json").read_text()), "run tools/pictures")
        jsonschema.Draft7Validator.check_schema(schema)
        for move in [jab, *(json.loads(path.read_text()) for path in (ROOT / "data/moves").iterdir())]:
            jsonschema.validate(move, schema)
        for wrong in ({"keys": [{"time": 0.1, "pelvis": {"bwo": 4}}]}, {"settings": {"damage": -1}}, {"power": ["nose"]}):
            with self.assertRaises(jsonschema.ValidationError):
                jsonschema.validate({**jab, **wrong}, schema)


if __name__ == "__main__":
    unittest.main()
