"""Run by Blender: how far charpipe's reading of FBX files is from Blender's own. Prints one JSON object for each."""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector, kdtree


def load(path: str, with_animation: bool) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path, use_anim=with_animation, use_manual_orientation=True, axis_forward="Y", axis_up="Z", anim_offset=0)


def vertex_error(ours: Any) -> float | None:
    """The farthest that one of our vertices is from any of Blender's, in the stored pose."""
    graph = bpy.context.evaluated_depsgraph_get()
    theirs = [each.matrix_world @ vertex.co for each in graph.objects if each.type == "MESH" for vertex in each.data.vertices]
    tree = kdtree.KDTree(len(theirs))
    for index, point in enumerate(theirs):
        tree.insert(point, index)
    tree.balance()
    return max((float(tree.find(point)[2]) for point in ours["vertices"]), default=None)


def joint_error(ours: Any) -> float | None:
    """The farthest that a joint of ours is from Blender's of that name, in frames of the first animation."""
    errors, scene = [], bpy.context.scene
    moving = [each for each in scene.objects if each.animation_data and each.animation_data.action]
    first = min((each.animation_data.action.frame_range[0] for each in moving), default=0)
    for pose in ours["poses"]:
        frame = first + pose["seconds"] * scene.render.fps / scene.render.fps_base
        scene.frame_set(int(frame // 1), subframe=frame % 1)
        theirs: dict[str, list[Any]] = {}
        for each in scene.objects:
            for bone in each.pose.bones if each.pose else ():
                theirs.setdefault(bone.name, []).append(each.matrix_world @ bone.head)
        errors += [min((at - Vector(point)).length for at in theirs[name]) for name, point in pose["joints"].items() if name in theirs]
    return max(errors, default=None)


for listing in sys.argv[sys.argv.index("--") + 1 :]:
    read = json.loads(Path(listing).read_text(encoding="utf-8"))
    try:
        load(read["file"], False)
    except RuntimeError:
        continue
    result = {"file": read["file"], "size": read["size"], "vertices": vertex_error(read)}
    load(read["file"], True)
    print("RESULT", json.dumps(result | {"joints": joint_error(read)}))
