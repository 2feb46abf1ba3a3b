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
            ]:
                with self.subTest(arguments):
                    run = subprocess.run([os.environ["CHARPIPE"], *arguments, "--json"], cwd=folder, capture_output=True)
                    self.assertEqual((run.returncode, run.stderr), (status, b""))
                    jsonschema.validate(json.loads(run.stdout), schema)
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({"schema": 1, "ok": True, "result": {}, "diagnostics": [{"code": "x"}]}, schema)


if __name__ == "__main__":
    unittest.main()
