"""Imported inside Blender: gives an authoring scene's points an armature with IK controls, and keys the clip on it.

Each point copies the place of a hidden bone, its rider. Its own location keys stay, and equal and opposite keys of its
delta location cancel them, so a change to either the armature or the point moves it by just that change.
"""

import math
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Matrix, Vector

Pose = dict[str, Any]
SIDES = {"L": "1", "R": "2"}
POLE_DISTANCE = 0.45
# A change smaller than this, in the scene's metres or in a quaternion, needs no keys.
NO_CHANGE = 1e-5


@dataclass
class Bone:
    name: str
    parent: str
    shape: str = ""  # Only a control has one, and the other bones are hidden.
    size: float = 0.1
    moves: bool = False  # Otherwise the animator only turns it.
    points: tuple[str, ...] = ()


@dataclass
class Limb:
    upper: str
    lower: str
    tip: str
    target: str
    pole: str
    joints: tuple[str, str, str]
    usual_bend: int  # Along the chest's forward axis, for a limb that is straight.


def limbs() -> list[Limb]:
    found = []
    for s, n in SIDES.items():
        found.append(Limb(f"upper_arm.{s}", f"forearm.{s}", f"palm.{s}", f"hand.{s}", f"elbow.{s}", (f"NShoulder_{n}", f"NElbow_{n}", f"NWrist_{n}"), -1))
        found.append(Limb(f"thigh.{s}", f"shin.{s}", f"sole.{s}", f"foot.{s}", f"knee.{s}", (f"NHip_{n}", f"NKnee_{n}", f"NAnkle_{n}"), 1))
    return found


def bones() -> list[Bone]:
    """Parents come before children."""
    found = [
        Bone("root", "", "ring", 0.7, True),
        Bone("hips", "root", "ring", 0.3, True, ("NPivot", "NStomach", "NPelvisF", "NHip_1", "NHip_2")),
        Bone("chest", "hips", "ring", 0.28, True),
        Bone("spine", "hips"),
        Bone("waist", "spine", "ring", 0.2, False, ("NChest", "NStomachF", "NStomachS_1", "NStomachS_2")),
        Bone("ribs", "waist", points=("NNeck", "NChestF", "NChestS_1", "NChestS_2")),
        Bone("head", "ribs", "box", 0.15, True),
        Bone("neck", "ribs"),
        Bone("skull", "neck", points=("NHead", "NTop", "NHeadF", "NHeadS_1", "NHeadS_2")),
    ]
    for s, n in SIDES.items():
        found += [
            Bone(f"hand.{s}", "root", "box", 0.09, True),
            Bone(f"elbow.{s}", "root", "diamond", 0.05, True),
            Bone(f"shoulder.{s}", "ribs", "lever", 0.2, False, (f"NShoulder_{n}",)),
            Bone(f"upper_arm.{s}", f"shoulder.{s}"),
            Bone(f"forearm.{s}", f"upper_arm.{s}", points=(f"NElbow_{n}",)),
            Bone(f"palm.{s}", f"forearm.{s}", points=(f"NWrist_{n}", f"NKnuckles_{n}", f"NKnucklesS_{n}")),
            Bone(f"fingers.{s}", f"palm.{s}", "lever", 0.1, False, (f"NFingertips_{n}", f"NFingertipsS_{n}", f"NFingertipsSS_{n}")),
            Bone(f"weapon.{s}", f"palm.{s}", "lever", 0.25, True, tuple(f"Weapon-Node{i}_{n}" for i in range(1, 5))),
            Bone(f"foot.{s}", "root", "box", 0.11, True),
            Bone(f"knee.{s}", "root", "diamond", 0.05, True),
            Bone(f"thigh.{s}", "hips"),
            Bone(f"shin.{s}", f"thigh.{s}", points=(f"NKnee_{n}",)),
            Bone(f"sole.{s}", f"shin.{s}", points=(f"NAnkle_{n}", f"NHeel_{n}", f"NToe_{n}", f"NToeS_{n}")),
            Bone(f"toes.{s}", f"sole.{s}", "lever", 0.12, False, (f"NToeTip_{n}",)),
        ]
    return found


def frame(origin: Any, along: Any, toward: Any) -> Any:
    """A bone's axes: Y along it, and X toward the other direction."""
    y = along.normalized() if along.length > NO_CHANGE else Vector((0, 0, 1))
    z = toward.cross(y)
    z = (z if z.length > NO_CHANGE**2 else y.orthogonal()).normalized()
    return Matrix.Translation(origin) @ Matrix((y.cross(z), y, z)).transposed().to_4x4()


def moved_to(matrix: Any, origin: Any) -> Any:
    return Matrix.Translation(origin) @ matrix.to_3x3().to_4x4()


def bone_frames(pose: Pose, lengths: dict[str, float]) -> dict[str, Any]:
    """Where each bone has to be for the points to be as they are."""

    def between(start: str, end: str, toward: str, origin: str = "") -> Any:
        return frame(pose[origin or start], pose[end] - pose[start], pose[toward] - pose[start])

    at = {"root": frame(Vector(), Vector((0, 0, 1)), Vector((1, 0, 0))), "hips": between("NPivot", "NStomach", "NPelvisF")}
    at["spine"], at["waist"] = between("NStomach", "NNeck", "NStomachF"), between("NStomach", "NChest", "NStomachF")
    at["ribs"], at["chest"] = between("NChest", "NNeck", "NChestF"), between("NChest", "NNeck", "NChestF", "NNeck")
    forward = at["ribs"].col[0].xyz
    at["neck"] = frame(pose["NNeck"], pose["NHead"] - pose["NNeck"], forward)
    at["skull"] = at["head"] = between("NHead", "NTop", "NHeadF")
    for s, n in SIDES.items():
        at[f"shoulder.{s}"] = frame(pose["NNeck"], pose[f"NShoulder_{n}"] - pose["NNeck"], forward)
        at[f"palm.{s}"] = between(f"NWrist_{n}", f"NKnuckles_{n}", f"NKnucklesS_{n}")
        at[f"fingers.{s}"] = between(f"NKnuckles_{n}", f"NFingertips_{n}", f"NKnucklesS_{n}")
        at[f"weapon.{s}"] = between(f"Weapon-Node2_{n}", f"Weapon-Node1_{n}", f"Weapon-Node3_{n}", f"NKnuckles_{n}")
        at[f"sole.{s}"] = between(f"NHeel_{n}", f"NToe_{n}", f"NAnkle_{n}", f"NAnkle_{n}")
        at[f"toes.{s}"] = between(f"NToe_{n}", f"NToeTip_{n}", f"NToeS_{n}")
    for limb in limbs():
        root, middle, end = (pose[name] for name in limb.joints)
        off_line = (middle - root) - (middle - root).project(end - root)
        plane = frame(root, end - root, off_line if off_line.length > 10 * NO_CHANGE else forward * limb.usual_bend)
        bend, hinge = plane.col[0].xyz, plane.col[2].xyz
        at[limb.upper] = frame(root, middle - root, (middle - root).cross(hinge))
        at[limb.lower] = frame(middle, end - middle, (end - middle).cross(hinge))
        at[limb.target] = moved_to(at[limb.tip], at[limb.lower] @ Vector((0, lengths[limb.lower], 0)))
        at[limb.pole] = Matrix.Translation(middle + bend * POLE_DISTANCE)
    return at


def key(owner: Any, path: str, group: str, frames: range, values: list[Any]) -> None:
    """One linear key on every frame, for each component of the values."""
    data = owner.animation_data or owner.animation_data_create()
    data.action = data.action or bpy.data.actions.new(owner.name)
    for index in range(len(values[0])):
        # Blender 4.4 put an action's curves in layers.
        if hasattr(data.action, "fcurve_ensure_for_datablock"):
            curve = data.action.fcurve_ensure_for_datablock(owner, path, index=index)
        else:
            curve = data.action.fcurves.new(path, index=index, action_group=group)
        curve.keyframe_points.add(len(frames))
        curve.keyframe_points.foreach_set("co", [number for at, value in zip(frames, values) for number in (at, value[index])])
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"
        curve.update()


def pose_bone(rig: Any, name: str, channel: str, frames: range, values: list[Any], always_keyed: bool) -> None:
    setattr(rig.pose.bones[name], channel, values[0])
    changes = any(abs(a - b) > NO_CHANGE for value in values for a, b in zip(value, values[0]))
    if changes or (always_keyed and len(frames) > 1):
        key(rig, f'pose.bones["{name}"].{channel}', name, frames, values)


def shape_object(kind: str) -> Any:
    """A wire outline of size 1. It is in no collection, so it never becomes part of a skin."""
    name = f"SF2_{kind}"
    if name not in bpy.data.objects:
        corners: list[tuple[float, float, float]]
        if kind == "ring":
            corners = [(math.cos(i * math.pi / 12), 0, math.sin(i * math.pi / 12)) for i in range(24)]
            edges = [(i, (i + 1) % 24) for i in range(24)]
        elif kind == "box":
            corners = [(x, y, z) for x in (-1, 1) for y in (-0.6, 1.4) for z in (-1, 1)]
            edges = [(i, i | bit) for i in range(8) for bit in (1, 2, 4) if not i & bit]
        elif kind == "diamond":
            corners = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
            edges = [(i, k) for i in range(6) for k in range(i) if i // 2 != k // 2]
        else:
            corners = [(0, 0, 0), (0, 0.8, 0), (0.2, 1, 0), (0, 1.2, 0), (-0.2, 1, 0)]
            edges = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 1)]
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(corners, edges, [])
        bpy.data.objects.new(name, mesh)
    return bpy.data.objects[name]


def steadiest_bone(name: str, poses: list[Pose], wanted: list[dict[str, Any]]) -> str:
    """For a point that no bone lists: the one that it keeps its place on best, and of those the nearest."""

    def misfit(bone: str) -> float:
        places = [at[bone].inverted() @ pose[name] for pose, at in zip(poses, wanted)]
        return float(10 * max((place - places[0]).length for place in places) + places[0].length)

    return min((bone.name for bone in bones() if bone.points), key=misfit)


def build_bones(rig: Any, rest: dict[str, Any], lengths: dict[str, float], carriers: dict[str, str], pose: Pose) -> None:
    riders = [(f"at_{name}", carrier, moved_to(rest[carrier], pose[name])) for name, carrier in carriers.items()]
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, matrix in [*((bone.name, bone.parent, rest[bone.name]) for bone in bones()), *riders]:
        made = rig.data.edit_bones.new(name)
        made.tail = (0, lengths.get(name, 0.1), 0)
        made.matrix = matrix
        made.parent = rig.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    controls = {bone.name: bone for bone in bones() if bone.shape}
    for posed in rig.pose.bones:
        control = controls.get(posed.name)
        posed.lock_scale = (True,) * 3
        posed.lock_location = (not (control and control.moves),) * 3
        # Blender 5 moved this switch from the bone to its pose.
        (posed if hasattr(posed, "hide") else posed.bone).hide = control is None
        if control:
            posed.custom_shape, posed.use_custom_shape_bone_size = shape_object(control.shape), False
            posed.custom_shape_scale_xyz = (control.size,) * 3


def key_bones(rig: Any, frames: range, wanted: list[dict[str, Any]]) -> None:
    for bone in bones():
        made = rig.data.bones[bone.name]
        from_rest = made.matrix_local.inverted() @ (made.parent.matrix_local if bone.parent else Matrix())
        local = [from_rest @ (at[bone.parent].inverted() if bone.parent else Matrix()) @ at[bone.name] for at in wanted]
        turns = [matrix.to_quaternion() for matrix in local]
        for before, turn in zip(turns, turns[1:]):
            if before.dot(turn) < 0:
                turn.negate()
        is_keyed = bool(bone.shape and bone.parent)
        pose_bone(rig, bone.name, "location", frames, [matrix.translation for matrix in local], is_keyed and bone.moves)
        pose_bone(rig, bone.name, "rotation_quaternion", frames, turns, is_keyed and bone.shape != "diamond")


def constrain_bones(rig: Any, rest: dict[str, Any]) -> None:
    def constrain(name: str, kind: str, target: str) -> Any:
        constraint = rig.pose.bones[name].constraints.new(kind)
        constraint.target, constraint.subtarget = rig, target
        return constraint

    for aimed, turned, control in (("spine", "ribs", "chest"), ("neck", "skull", "head")):
        constrain(aimed, "DAMPED_TRACK", control)
        constrain(turned, "COPY_ROTATION", control)
    constrain("ribs", "DAMPED_TRACK", "chest")
    for limb in limbs():
        solver = constrain(limb.lower, "IK", limb.target)
        solver.chain_count, solver.use_stretch = 2, False
        solver.pole_target, solver.pole_subtarget = rig, limb.pole
        constrain(limb.tip, "COPY_ROTATION", limb.target)
        # An elbow or knee is a hinge. It keeps a slight bend, from which the solver can tell which way it folds.
        hinge, bent = rig.pose.bones[limb.lower], rest[limb.upper].col[1].xyz.angle(rest[limb.lower].col[1].xyz)
        hinge.lock_ik_x = hinge.lock_ik_y = hinge.use_ik_limit_z = True
        hinge.ik_min_z, hinge.ik_max_z = -bent, math.pi - bent


def attach_points(rig: Any, frames: range, points: dict[str, Any], poses: list[Pose]) -> None:
    """A rider is keyed only where the clip is not rigid, as the game's own clips are not quite."""
    offsets: dict[str, list[Any]] = {name: [] for name in points}
    for number, pose in zip(frames, poses):
        bpy.context.scene.frame_set(number)
        for name in points:
            offsets[name].append(rig.pose.bones[f"at_{name}"].matrix.inverted() @ pose[name])
    for name, point in points.items():
        pose_bone(rig, f"at_{name}", "location", frames, offsets[name], False)
        point.delta_location = -poses[0][name]
        if len(frames) > 1:
            key(point, "delta_location", "Cancels the clip, which SF2_Rig plays", frames, [-pose[name] for pose in poses])
        follow = point.constraints.new("COPY_LOCATION")
        follow.name, follow.target, follow.subtarget, follow.use_offset = "Follow SF2_Rig", rig, f"at_{name}", True
        follow.owner_space = follow.target_space = "CUSTOM"
        follow.space_object = point.parent


def add_armature(points: dict[str, Any], frames: range) -> None:
    """Does nothing for a rig that lacks a point of the standard body."""
    carriers = {name: bone.name for bone in bones() for name in bone.points}
    if not carriers.keys() <= points.keys():
        return
    scene, poses = bpy.context.scene, []
    for number in frames:
        scene.frame_set(number)
        poses.append({name: point.location.copy() for name, point in points.items()})
    lengths = {}
    for limb in limbs():
        root, middle, end = (poses[0][name] for name in limb.joints)
        lengths[limb.upper], lengths[limb.lower] = max((middle - root).length, 0.01), max((end - middle).length, 0.01)
    wanted = [bone_frames(pose, lengths) for pose in poses]
    carriers.update({name: steadiest_bone(name, poses, wanted) for name in points if name not in carriers})

    rig = bpy.data.objects.new("SF2_Rig", bpy.data.armatures.new("SF2_Rig"))
    scene.collection.objects.link(rig)
    rig.parent, rig.show_in_front = points["NPivot"].parent, True
    for item in scene.objects:
        item.select_set(item == rig)
    bpy.context.view_layer.objects.active = rig
    build_bones(rig, wanted[0], lengths, carriers, poses[0])
    key_bones(rig, frames, wanted)
    constrain_bones(rig, wanted[0])
    attach_points(rig, frames, points, poses)
