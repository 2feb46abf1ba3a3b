"""A studio in a process of its own, for the tests and the benchmark."""

import http.client
import json
import os
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]
CHARPIPE = os.environ.get("CHARPIPE", str(ROOT / "build/charpipe"))
MODEL, TAKE = ROOT / "data/sample/ronin.glb", ROOT / "data/sample/karate.bvh"


def charpipe(*words: str | Path) -> Any:
    """The report of a command."""
    return json.loads(subprocess.run([CHARPIPE, *words, "--json"], capture_output=True).stdout)


def sword_obj() -> bytes:
    """A handle, a guard and a blade."""
    lines = []
    for index, (low, high, width, depth) in enumerate([(0, 0.22, 0.015, 0.015), (0.22, 0.25, 0.08, 0.02), (0.25, 1, 0.03, 0.004)]):
        lines += [f"v {x * width} {y} {z * depth}" for x in (-1, 1) for y in (low, high) for z in (-1, 1)]
        lines += ["f " + " ".join(str(8 * index + int(corner)) for corner in face) for face in "1243 5786 1562 3487 1375 2684".split()]
    return "\n".join(lines).encode()


class Studio:
    def __init__(self, folder: Path, *words: str | Path) -> None:
        self.process = subprocess.Popen([CHARPIPE, "studio", *words, "--port", "0", "--no-open", "--json"], cwd=folder, stdout=subprocess.PIPE)
        assert self.process.stdout
        printed = b""
        for line in self.process.stdout:
            printed += line
            if line == b"}\n":
                break
        self.url: str = json.loads(printed)["result"]["url"]
        self.address, self.query = urlsplit(self.url).netloc, urlsplit(self.url).query

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def send(self, method: str, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self.address, timeout=120)
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        answer = response.status, response.read()
        connection.close()
        return answer

    def post(self, call: str, body: bytes) -> Any:
        return json.loads(self.send("POST", f"/api/{call}?{self.query}", body)[1])

    def ask(self, call: str, **request: object) -> Any:
        reply = self.post(call, json.dumps(request).encode())
        assert reply["ok"], reply["problems"]
        return reply["result"]

    def change(self, call: str, **request: object) -> Any:
        """At the present revision, unless the request has one."""
        return self.post(call, json.dumps({"revision": self.ask("state")["revision"], **request}).encode())

    def drop(self, files: dict[str, bytes], kind: str = "auto") -> Any:
        head = {"revision": self.ask("state")["revision"], "as": kind, "files": [{"name": name, "size": len(data)} for name, data in files.items()]}
        return self.post("drop", json.dumps(head).encode() + b"\n" + b"".join(files.values()))
