"""The static binary needs nothing, and both ways of using it in CI work, against a folder that stands in for GitHub."""

import os
import re
import shutil
import subprocess

from unpacked import RELEASE, ROOT, InFolder, commands_of, on_linux


class Linux(InFolder):
    def test_the_downloads_have_their_checksums_and_licences(self):
        checked = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=RELEASE, text=True)
        for ending in (".zip", ".tar.gz", ".deb"):
            self.assertIn(f"{ending}: OK", checked)
        for name in ("assimp", "libzip", "lua5.2", "libc6", "fonts-dejavu-core"):
            self.assertTrue((on_linux()[0].parent / f"licences/{name}.txt").stat().st_size > 500)

    def test_the_tutorial_runs_in_an_empty_chroot(self):
        shutil.copy(on_linux()[0], self.here)
        (self.here / "Eclipse/Eclipse_Data").mkdir(parents=True)
        (self.here / "flat.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        chroot = [shutil.which("chroot", path="/usr/sbin:/usr/bin"), self.here, "/charpipe"]
        if os.geteuid() != 0:
            chroot = [shutil.which("unshare"), "--map-root-user", *chroot]
        # Reading an OBJ needs the program to find and start itself.
        for words in [*commands_of("docs/tutorial.md"), ["inspect", "flat.obj"]]:
            done = subprocess.run([*chroot, *words], env={"CHARPIPE_GAME": "/Eclipse"}, capture_output=True)
            self.assertEqual(done.returncode, 0, (words, done.stderr))
        self.assertTrue((self.here / "local.master.zip").exists())

    def publish(self):
        version = on_linux()[0].parent.name.split("-")[1]
        shutil.copytree(RELEASE, self.here / f"server/OWNER/charpipe/releases/download/v{version}")
        subprocess.run([*on_linux(), "import", "ronin.glb", "--output", "Mods/local.a"], cwd=self.here, check=True, capture_output=True)
        return (self.here / "server").as_uri()

    def test_the_action_validates_and_refuses_a_damaged_download(self):
        (self.here / "temp").mkdir()
        settings = {"GITHUB_SERVER_URL": self.publish(), "RUNNER_TEMP": str(self.here / "temp"), "GITHUB_PATH": str(self.here / "path")}
        settings |= {"CHARPIPE_REPOSITORY": "OWNER/charpipe", "CHARPIPE_VERSION": "", "CHARPIPE_STRICT": "true"}

        def action(paths):
            return subprocess.run([ROOT / "tools/action"], cwd=self.here, env=os.environ | settings | {"CHARPIPE_PATHS": paths}, capture_output=True, text=True)

        self.assertEqual(action("Mods\n").returncode, 0)
        self.assertTrue(os.access((self.here / "path").read_text().strip() + "/charpipe", os.X_OK))
        shutil.copytree(self.here / "Mods/local.a", self.here / "my $(mod)")
        failed = action("Mods\nmy $(mod)")
        self.assertEqual(failed.returncode, 1)
        self.assertIn("::error file=my $(mod)", failed.stdout)
        with open(next((self.here / "server").rglob("*.tar.gz")), "ab") as download:
            download.write(b"\0")
        self.assertIn("FAILED", action("Mods").stdout)

    def test_the_three_lines_of_the_manual_validate(self):
        lines = re.findall(r"```sh\n(name=charpipe.*?)```", (ROOT / "docs/how-to/ci.md").read_text(), re.DOTALL)[0]
        self.assertEqual(len(lines.splitlines()), 3)
        script = lines.replace("https://github.com", self.publish())
        self.assertIn("0 errors", subprocess.check_output(["sh", "-ec", script], cwd=self.here, text=True))
