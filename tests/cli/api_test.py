"""The API's table agrees with the reference description of the game's API: each function, field, range and capability."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SURFACE = Path(__file__).resolve().parents[3] / "shared/spec/api-surface.json"
PROBES_IN_A_FILE, FILES_IN_A_MOD = 4, 100
# A value that only the game can give passes for anything, so these stand in where a handle is not the point.
PRELUDE = 'local sf2 = require("sf2") local any = require("any")\n'
STRINGS = ("Weapon_Bonus", "Skeleton", "#102030", "Textures/a", "a")


def split_outside_brackets(text, mark):
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter == mark and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts]


def bounds(text):
    low, high = text.split("..")
    return float(low.lstrip(">")) if low else None, float(high) if high else None, low.startswith(">")


class Prober:
    """Yields (Lua for a value, the path within it, whether the game takes it)."""

    def __init__(self, types):
        self.types, self.seen = types, set()

    def record(self, fields, changed=None, fixed=""):
        entries = {key.rstrip("!"): "any" for key in fields if key.endswith("!")} | (changed or {})
        return "{" + fixed + ", ".join(f"{key if key[0] == '[' else f'[{key!r}]'} = {value}" for key, value in entries.items()) + "}"

    def of_fields(self, fields, fixed=""):
        for marked, kind in fields.items():
            key = marked.rstrip("!")
            step = key if key[0] == "[" else "." + key
            for lua, path, good in self.of(kind):
                yield self.record(fields, {key: lua}, fixed), step + path, good
            if marked.endswith("!") and not fixed.startswith("--[[kind]]"):
                yield self.record(fields, {key: "nil"}, fixed), step, False
        yield self.record(fields, {"zzz": "1"}, fixed), ".zzz", False

    def of_named(self, name):
        described = self.types[name]
        if "is" in described and not described["is"].startswith(("list", "map")):
            yield from self.of(described["is"])
        elif name not in self.seen:
            self.seen.add(name)
            if "is" in described:
                yield from self.of(described["is"])
            if name == "UiNode":  # Which fields a node takes depends on its kind.
                yield from self.of_fields({key: kind for key, kind in described["fields"].items() if key in ("id!", "width", "height", "style", "visible")}, "kind = 'text', ")
            elif "fields" in described and name != "EventTable":
                yield from self.of_fields(described["fields"])
            for fields in described.get("kinds", {}).values():
                yield from self.of_fields(fields, "--[[kind]] ")
            for case, fields in described.get("cases", {}).items():
                yield from self.of_fields(fields, f"{described['tag']} = '{case}', ")

    def of(self, kind):
        options = split_outside_brackets(kind.split(" = ")[0], "|")
        if len(options) > 1:
            yield from (probe for option in options for probe in self.of(option) if probe[2] or (probe[1].startswith(".") and "nil" not in probe[0]))
            return
        name, _, inside = options[0].partition("(")
        inside = inside[:-1]
        if name in self.types:
            yield from self.of_named(name)
        elif name in ("int", "num"):
            low, high, is_open = bounds(inside or "..")
            step = 1 if name == "int" else 0.001
            yield from [(repr((low or 0) + is_open * step), "", True), ("'1'", "", False)]
            yield from [(repr(low - (not is_open) * step), "", False)] if low is not None else []
            yield from [(repr(high), "", True), (repr(high + 1), "", False)] if high is not None else []
            yield (repr((low or 0) + step / 2), "", name == "num")
        elif name in ("str", "text"):
            high = bounds(inside or "..")[1]
            yield from [(f"('a'):rep({high or 1})", "", True)] if high != 0 else []
            yield from [(f"('a'):rep({high + 1})", "", False)] if high else []
            yield from [("true", "", False), ("''", "", name == "str")]
        elif name == "enum":
            yield from [*((repr(word), "", True) for word in inside.split()), ("'zzz'", "", False)]
        elif name == "match":
            yield from [(repr(next(text for text in STRINGS if re.fullmatch(inside, text))), "", True), ("'? ?'", "", False)]
        elif name in ("list", "set"):
            entry, *count = split_outside_brackets(inside, ",")
            low, high, _ = bounds(count[0] if count else "..")
            padding = ", any" * (int(low or 1) - 1)
            yield from (("{" + lua + padding + "}", "[1]" + path, good) for lua, path, good in self.of(entry))
            yield from [("{}", "", not low)]
            yield from [("{" + "any," * int(high) + "}", "", True), ("{" + "any," * int(high + 1) + "}", "", False)] if high else []
        elif name.startswith("@"):
            yield "'a'", "", False
        elif name != "table":
            yield from [({"bool": "true", "fun": "function() end"}.get(name, name), "", True)] if name != "map" else []
            yield "1", "", False


def write_mod(folder, name, capabilities, scripts):
    mod = Path(folder, name)
    (mod / "scripts").mkdir(parents=True)
    (mod / "mod.toml").write_text(
        f'schema = 1\nid = "{name}"\nname = "A"\nversion = "1.0.0"\nauthors = ["A"]\nentrypoint = "scripts/main.lua"\n'
        f'capabilities = {json.dumps(capabilities)}\n[[dependencies]]\nid = "core"\nversion = ">=1.0 <2.0"\n')
    for stem, code in (scripts | {"any": 'return require("sf2").not_yet_invented'}).items():
        (mod / f"scripts/{stem}.lua").write_text(code)


def validate(folder):
    run = subprocess.run([os.environ["CHARPIPE"], "validate", folder, "--json"], capture_output=True, check=False)
    found = {}
    for each in json.loads(run.stdout)["diagnostics"]:
        found.setdefault((each.get("file"), each.get("line")), []).append(each)
    return found


def statement(name, arguments):
    """One line of Lua that makes the call; a method is called from a callback."""
    if ":" not in name:
        return f"sf2.{name}({arguments})"
    owner = {"actor": "fighter:actors()[1]", "projectile": "fighter:projectiles()[1]"}.get(name.split(":")[0], name.split(":")[0])
    return f"sf2.behaviors.register {{ id = any, on_tick = function(_, fighter) {owner}:{name.split(':')[1]}({arguments}) end }}"


class Surface(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.surface = json.loads(SURFACE.read_text())
        cls.calls = cls.surface["functions"] | cls.surface["methods"]

    def probes(self):
        prober = Prober(self.surface["types"])
        for name, call in self.calls.items():
            where = ("sf2." if ":" not in name else "") + name.replace("fighter.", "")
            if "table" in call:
                yield from ((statement(name, lua), where + path, good) for lua, path, good in prober.of_fields(call["table"]))
            keys = list(call.get("args", {}))
            for key in keys:
                for lua, path, good in prober.of(call["args"][key]):
                    arguments = ", ".join(lua if other == key else "any" for other in keys)
                    yield statement(name, arguments), f"{where}.{key.rstrip('!')}{path}", good

    def test_fields(self):
        probes = list(self.probes())
        self.assertGreater(len(probes), 4000)
        places = []
        with tempfile.TemporaryDirectory() as folder:
            files = [probes[i:i + PROBES_IN_A_FILE] for i in range(0, len(probes), PROBES_IN_A_FILE)]
            for first in range(0, len(files), FILES_IN_A_MOD):
                scripts = {f"f{i}": PRELUDE + "\n".join(probe[0] for probe in file) for i, file in enumerate(files[first:first + FILES_IN_A_MOD])}
                places += [(f"{folder}/m{first}/scripts/{stem}.lua", line + 2) for stem, code in scripts.items() for line in range(code.count("\n"))]
                write_mod(folder, f"m{first}", self.surface["capabilities"], scripts | {"main": "".join(f"require('{stem}')\n" for stem in scripts)})
            found = validate(folder)
        wrong = []
        for (lua, location, good), place in zip(probes, places, strict=True):
            errors = [each for each in found.get(place, []) if each["severity"] == "error" or each["code"] == "lua.field"]
            if good:
                fits = not any(each.get("location") == location and each["message"].startswith(("expected", "the game refuses")) for each in errors)
            else:
                fits = any(location.startswith(each.get("location", "?")) or each.get("location", "").startswith(location) for each in errors)
            if not fits:
                wrong.append(f"{'refused' if good else 'accepted'}: {lua[:200]}")
        self.assertEqual(wrong, [])

    def test_capabilities_and_timing(self):
        with tempfile.TemporaryDirectory() as folder:
            for i, (name, call) in enumerate(self.calls.items()):
                arguments = "any" if "table" in call else ", ".join("any" for _ in call["args"])
                write_mod(folder, f"m{i}", ["content.register"] if ":" in name else [], {"main": PRELUDE + statement(name, arguments)})
            found = validate(folder)
        for i, (name, call) in enumerate(self.calls.items()):
            with self.subTest(name):
                said = found.get((f"{folder}/m{i}/scripts/main.lua", 2), [])
                to_get_it = {"actor": {"combat.actors"}, "projectile": {"combat.projectiles"}}.get(name.split(":")[0], set())
                self.assertEqual({each["message"].split()[-1] for each in said if each["code"] == "lua.capability"}, set(call["needs"]) | to_get_it)
                self.assertEqual(any(each["code"] == "lua.timing" for each in said), call.get("when") == "play")
                self.assertFalse([each for each in said if each["code"] in ("lua.unknown-api", "lua.not-checked", "lua.error")])

    def test_constants(self):
        checks = [f"assert(sf2.{space}.{name} == '{value}')" for space, members in self.surface["constants"].items() for name, value in members.items()]
        with tempfile.TemporaryDirectory() as folder:
            write_mod(folder, "m", [], {"main": 'local sf2 = require("sf2")\n' + "\n".join(checks)})
            self.assertEqual(validate(folder), {})


if __name__ == "__main__":
    if not SURFACE.exists():
        print("skipped: the reference material is absent")
        sys.exit(77)
    unittest.main()
