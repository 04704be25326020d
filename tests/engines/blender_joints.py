"""Prints where Blender puts each bone of a glTF file's first clip: ... -- FILE SECONDS..."""

import json
import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's importer still uses the old name

path, *times = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
scene = bpy.context.scene
poses = []
for seconds in times:
    scene.frame_set(round(float(seconds) * scene.render.fps))
    places = {
        bone.name: armature.matrix_world @ bone.head
        for armature in scene.objects
        if armature.type == "ARMATURE"
        for bone in armature.pose.bones
    }
    poses.append({name: [p.x, p.z, -p.y] for name, p in places.items()})  # Blender's up is Z
print("JOINTS", json.dumps(poses))
