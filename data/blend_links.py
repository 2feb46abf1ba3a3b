"""Run inside Blender: lists the other files that the open one draws on, beside the output that is named after "--"."""

import json
import os
import sys

import bpy


def main(output: str, with_images: bool) -> None:
    blocks = [*bpy.data.libraries, *bpy.data.cache_files, *(bpy.data.images if with_images else ())]
    links = [(block.filepath, block.library) for block in blocks if not getattr(block, "packed_file", None)]
    for item in bpy.data.objects:
        links += [(modifier.filepath, item.library) for modifier in item.modifiers if modifier.type == "MESH_CACHE"]
    paths = {os.path.realpath(bpy.path.abspath(path, library=owner)) for path, owner in links if path}
    # Blender's own brushes and node groups are linked like any other library.
    own = tuple(os.path.join(os.path.realpath(folder), "") for folder in map(bpy.utils.resource_path, ("LOCAL", "SYSTEM")) if folder)
    with open(output + ".links", "w", encoding="utf-8") as file:
        json.dump(sorted(path for path in paths if os.path.isfile(path) and not path.startswith(own)), file)


arguments = sys.argv[sys.argv.index("--") + 1 :]
main(arguments[0], "looks" in arguments[1:])
