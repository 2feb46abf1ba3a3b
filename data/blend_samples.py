"""Run inside Blender: writes, to the file named after "--", where the objects of an authoring scene are in each frame."""

import json
import sys
from typing import Any

import bpy

MOST_FRAMES = 36000


def y_up(vector: Any) -> list[float]:
    return [vector.x, vector.z, -vector.y]


def mesh_of(item: Any) -> dict[str, Any]:
    evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=bpy.context.evaluated_depsgraph_get())
    if mesh is None:
        return {}
    mesh.calc_loop_triangles()
    return {
        "positions": [y_up(evaluated.matrix_world @ vertex.co) for vertex in mesh.vertices],
        "faces": [list(triangle.vertices) for triangle in mesh.loop_triangles],
        "groups": [group.name for group in item.vertex_groups],
        "members": [[member.group for member in vertex.groups if member.weight > 0] for vertex in mesh.vertices],
    }


def main(output: str) -> None:
    scene = bpy.context.scene
    if bpy.context.object and bpy.context.object.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    frames = range(scene.frame_start, scene.frame_end + 1)
    if len(frames) > MOST_FRAMES:
        raise ValueError(f"the scene's {len(frames)} frames are over the limit of {MOST_FRAMES}")
    hidden = {item.name for item in scene.objects if item.hide_render or not item.visible_get() or all(home.hide_render for home in item.users_collection)}
    # Blender does not evaluate what is hidden from the viewport.
    for item in [*bpy.data.collections, *scene.objects]:
        item.hide_viewport = False
    layers = [bpy.context.view_layer.layer_collection]
    for layer in layers:
        layer.exclude = False
        layers.extend(layer.children)
    scene.frame_set(frames[0])

    rows: list[dict[str, Any]] = [{"name": "SF2_Skins"}]
    skins = bpy.data.collections.get("SF2_Skins")
    bound = any("sf2_node" in item for item in scene.objects)
    points = []
    for item in scene.objects:
        row: dict[str, Any] = {"name": item.name, "properties": {key: str(item[key]) for key in item.keys() if key.startswith("sf2_")}}
        if (skins and item.name in skins.all_objects) or (item.parent and item.parent.name == "SF2_Skins"):
            row["parent"] = 0
        if "sf2_node" in item or (not bound and item.type == "EMPTY"):
            points.append((item, row.setdefault("path", [])))
        elif item.type in ("MESH", "CURVE", "SURFACE", "FONT"):
            row["hidden"] = item.name in hidden
            row["mesh"] = mesh_of(item)
        rows.append(row)
    if "sf2_rig" in scene:
        rows[0]["properties"] = {"sf2_rig": str(scene["sf2_rig"])}
    for frame in frames:
        scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        for item, path in points:
            path.append(y_up(item.evaluated_get(graph).matrix_world.translation))
    with open(output, "w", encoding="utf-8") as file:
        json.dump({"fps": scene.render.fps / scene.render.fps_base, "frames": len(frames), "objects": rows}, file)


main(sys.argv[-1])
