"""Run inside Blender on an authoring scene: draws its controls, which a render leaves out, to the PNG named after "--"."""

import math
import sys
from typing import Any

import bpy
from mathutils import Matrix

FRAME = 25


def glowing(colour: tuple[float, float, float]) -> Any:
    material = bpy.data.materials.new("flat")
    material.use_nodes = True
    emission = material.node_tree.nodes.new("ShaderNodeEmission")
    emission.inputs["Color"].default_value = (*colour, 1)
    material.node_tree.links.new(emission.outputs[0], material.node_tree.nodes["Material Output"].inputs["Surface"])
    return material


def main(output: str) -> None:
    scene = bpy.context.scene
    scene.frame_set(FRAME)
    body = glowing((0.33, 0.3, 0.27))
    for item in bpy.data.collections["SF2_Body"].objects:
        item.data.materials[0] = body
    view = Matrix.Rotation(math.radians(12), 4, "Z") @ Matrix.Rotation(math.radians(76), 4, "X")
    # The wires are brought toward the camera, since Blender shows them in front of the body.
    to_front = Matrix.Translation(view.col[2].xyz * 3)
    colours = {".L": glowing((0.9, 0.3, 0)), ".R": glowing((0, 0.2, 0.8))}
    middle = glowing((0, 0.35, 0.05))
    for bone in bpy.data.objects["SF2_Rig"].pose.bones:
        if not bone.custom_shape:
            continue
        wire = bpy.data.curves.new(bone.name, "CURVE")
        wire.dimensions, wire.bevel_depth = "3D", 0.005
        wire.materials.append(colours.get(bone.name[-2:], middle))
        for edge in bone.custom_shape.data.edges:
            line = wire.splines.new("POLY")
            line.points.add(1)
            for end, vertex in zip(line.points, edge.vertices):
                corner = bone.custom_shape.data.vertices[vertex].co * bone.custom_shape_scale_xyz[0]
                end.co = (*(to_front @ bone.matrix @ corner), 1)
        scene.collection.objects.link(bpy.data.objects.new(bone.name, wire))
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 4
    scene.camera.matrix_world = Matrix.Translation((0.6, 0, 1.15)) @ view @ Matrix.Translation((0, 0, 10))
    scene.world = bpy.data.worlds.new("paper")
    scene.world.color = (0.9, 0.83, 0.69)
    scene.view_settings.view_transform = "Standard"
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 8, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.dither_intensity = 720, 560, 0
    scene.render.filepath = output
    bpy.ops.render.render(write_still=True)


main(sys.argv[-1])
