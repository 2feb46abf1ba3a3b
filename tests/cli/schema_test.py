"""Every command's --json output, on success and on failure, fits the published schema."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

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
                (0, "retarget", SAMPLE, "--action", "Kick"), (0, "moves"), (0, "install", "local.ronin", "--game", "."), (0, "bake", "builtin:jab", "--into", "local.ronin"),
            ]:
                with self.subTest(arguments):
                    run = subprocess.run([os.environ["CHARPIPE"], *arguments, "--json"], cwd=folder, capture_output=True)
                    self.assertEqual((run.returncode, run.stderr), (status, b""))
                    jsonschema.validate(json.loads(run.stdout), schema)
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({"schema": 1, "ok": True, "result": {}, "diagnostics": [{"code": "x"}]}, schema)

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
