"""The measurements behind docs/figures.md. Run through tools/bench."""

import sys
import tempfile
from pathlib import Path

from bosses import bosses
from characters import corpus, export, fidelity, rigging
from cloth import cloth
from fights import fights
from game_files import formats, preview
from harness import SHARED
from hostile import damage, limits
from motion import library, moves
from packs import packs
from scale import scale
from studio import studio
from video import video
from wild import fbx, strikes, wild

PARTS = {part.__name__: part for part in (corpus, fbx, wild, strikes, fidelity, formats, preview, moves, library, fights, bosses, packs, export, rigging, cloth, scale, limits, damage, studio, video)}

if not SHARED.is_dir():
    sys.exit(f"the benchmarks need the reference material in {SHARED}")
if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"unknown part {min(unknown)}; the parts are {', '.join(PARTS)}")
for name in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory() as work:
        PARTS[name](Path(work))
