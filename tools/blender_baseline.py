"""Run inside Blender: loads a model, welds it and decimates it to 3,000 vertices. The argument after "--" is the file."""

import sys

import bmesh
import bpy
import numpy


def main(path: str) -> None:
    setattr(numpy, "bool", bool)  # Blender 3.4's glTF add-on needs this alias.
    bpy.ops.wm.read_factory_settings(use_empty=True)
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
