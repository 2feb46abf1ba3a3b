"""Run inside Blender: loads a model, welds it and decimates it to 3,000 vertices, or reads a BVH and samples every
frame. The argument after "--" is the file."""

import sys

import bmesh
import bpy
import numpy


def sample(path: str) -> None:
    from io_anim_bvh import import_bvh

    # Blender 3.4's add-on opens the file in a mode that Python 3.11 dropped.
    import_bvh.open = lambda name, mode: open(name, mode.replace("U", ""))
    bpy.ops.import_anim.bvh(filepath=path, update_scene_duration=True)
    scene, armature = bpy.context.scene, bpy.context.object
    positions = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        positions.append([armature.matrix_world @ bone.head for bone in armature.pose.bones])
    print(len(positions))


def main(path: str) -> None:
    setattr(numpy, "bool", bool)  # Blender 3.4's glTF add-on needs this alias.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.endswith(".bvh"):
        return sample(path)
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path)
    elif path.endswith(".dae"):
        bpy.ops.wm.collada_import(filepath=path)
    else:
        bpy.ops.import_scene.gltf(filepath=path)
    meshes = [item for item in bpy.data.objects if item.type == "MESH"]
    for item in meshes:
        editable = bmesh.new()
        editable.from_mesh(item.data)
        bmesh.ops.remove_doubles(editable, verts=editable.verts, dist=1e-5)
        editable.to_mesh(item.data)
    total = sum(len(item.data.vertices) for item in meshes)
    for item in meshes:
        item.modifiers.new("reduce", "DECIMATE").ratio = min(1, 3000 / total)
    graph = bpy.context.evaluated_depsgraph_get()
    print(sum(len(item.evaluated_get(graph).data.vertices) for item in meshes))


main(sys.argv[-1])
