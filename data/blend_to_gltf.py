"""Run inside Blender: saves the open file as GLB. Arguments after "--": OUTPUT, then "tracks" and "looks" if wanted."""

import json
import sys

import bpy
import numpy


def main(output: str, with_tracks: bool, with_looks: bool) -> None:
    # The glTF add-on of Blender 3.4 and earlier uses aliases that NumPy 1.24 dropped.
    for alias in (bool, float, int):
        if alias.__name__ not in vars(numpy):
            setattr(numpy, alias.__name__, alias)

    if bpy.context.object and bpy.context.object.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for item in bpy.data.objects:
        in_hidden_collection = bool(item.users_collection) and all(c.hide_render for c in item.users_collection)
        if item.type == "MESH" and (item.hide_render or in_hidden_collection):
            item["charpipe_hidden"] = 1
        if item.type == "ARMATURE" and not with_tracks:
            item.data.pose_position = "REST"
        # The exporter names an animation after its track, and charpipe lists them by action.
        for track in item.animation_data.nla_tracks if item.animation_data else ():
            if len(track.strips) == 1 and track.strips[0].action:
                track.name = track.strips[0].action.name
    bpy.context.view_layer.update()

    # Versions differ in which settings they have.
    known = bpy.ops.export_scene.gltf.get_rna_type().properties
    settings = {
        "export_format": "GLB",
        "export_apply": True,
        "export_extras": True,
        "export_all_influences": True,
        "export_normals": with_looks,
        "export_texcoords": with_looks,
        "export_animations": with_tracks,
        "use_active_scene": True,
    }
    if not with_looks and "NONE" in known["export_image_format"].enum_items:
        settings["export_image_format"] = "NONE"
    bpy.ops.export_scene.gltf(filepath=output, **{key: value for key, value in settings.items() if key in known})
    render = bpy.context.scene.render
    with open(output + ".json", "w", encoding="utf-8") as facts:
        json.dump({"fps": render.fps / render.fps_base, "actions": [action.name for action in bpy.data.actions]}, facts)


arguments = sys.argv[sys.argv.index("--") + 1 :]
main(arguments[0], "tracks" in arguments[1:], "looks" in arguments[1:])
