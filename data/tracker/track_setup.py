"""Run with a folder. Puts the models of MediaPipe Pose there (Google, Apache-2.0), and proves that they run."""

import base64
import hashlib
import io
import os
import sys
import tarfile
import urllib.request

from track_models import Detector, Landmarker

PACKAGE = "@mediapipe/pose/-/pose-0.5.1675469404.tgz"
SHA512 = "DFZsNWTsSphRIZppnUCuunzBiHP2FdJXR9ehc7mMi4KG+oPaOH0Em3d6kr7Py+TSyTXC1doH88KcF28k2sBxsQ=="
MEMBERS = {
    "pose_solution_packed_assets.data": "pose_detection",  # It packs that one file.
    "pose_landmark_full.tflite": "pose_landmark_full",
    "pose_landmark_heavy.tflite": "pose_landmark_heavy",
}


def main(folder: str) -> None:
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org")
    with urllib.request.urlopen(f"{registry.rstrip('/')}/{PACKAGE}", timeout=120) as reply:
        package = reply.read()
    if base64.b64encode(hashlib.sha512(package).digest()).decode() != SHA512:
        sys.exit("the models' package is not the one that was expected")
    os.makedirs(folder, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        for member, name in MEMBERS.items():
            content = archive.extractfile("package/" + member)
            assert content
            with open(os.path.join(folder, name + ".tflite"), "wb") as file:
                file.write(content.read())
    Detector(folder, "pose_detection")
    Landmarker(folder, "pose_landmark_full")


if __name__ == "__main__":
    main(sys.argv[1])
