"""Run inside Blender: saves an authoring scene as a .blend. Arguments after "--": OUTPUT, then the scene's GLB."""

import os
import sys

import bpy
import numpy

sys.path.insert(0, os.path.dirname(__file__))
from blend_armature import add_armature


def main(output: str, source: str) -> None:
    # The glTF add-on of Blender 3.4 and earlier uses an alias that NumPy 1.24 dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 60
    bpy.ops.import_scene.gltf(filepath=source)
    scene.frame_start = 1
    last_keyed = max([1, *(round(action.frame_range[1]) for action in bpy.data.actions)])
    scene.frame_end = max(2, last_keyed)
    scene.frame_set(1)

    collections = {name: bpy.data.collections.new(name) for name in ("SF2_Nodes", "SF2_Body", "SF2_Skins")}
    for collection in collections.values():
        scene.collection.children.link(collection)
    collections["SF2_Body"].hide_select = True
    bpy.data.objects.remove(bpy.data.objects["SF2_Skins"])
    points = {item["sf2_node"]: item for item in scene.objects if "sf2_node" in item}
    for item in list(scene.objects):
        for home in item.users_collection:
            home.objects.unlink(item)
        collections["SF2_Body" if "sf2_toward" in item else "SF2_Nodes"].objects.link(item)
        if item.type == "EMPTY":
            item.empty_display_type, item.empty_display_size, item.show_in_front = "SPHERE", 0.015, True
        if "sf2_toward" in item:
            # The body follows the points as they are moved, instead of replaying the clip.
            item.animation_data_clear()
            aim = item.constraints.new("DAMPED_TRACK")
            aim.target, aim.track_axis = points[item["sf2_toward"]], "TRACK_X"
    add_armature(points, range(1, last_keyed + 1))
    scene.frame_set(1)
    bpy.ops.wm.save_as_mainfile(filepath=output, compress=True)


main(sys.argv[-2], sys.argv[-1])
