"""The preview page's quick tests, in headless Chromium. tools/test-browsers runs the rest, and in Firefox too."""

import os
import sys
import unittest
from pathlib import Path

if __name__ == "__main__":
    os.environ["BROWSER"] = "chromium"
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "browser"))
    unittest.main("preview_basics_test")
