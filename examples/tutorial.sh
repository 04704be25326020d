#!/bin/sh
# The commands of docs/tutorial.md. The tests run them in the build folder, before its two programs.
set -eu
PATH=$PWD:$PATH

mkdir -p tutorial/clips
cd tutorial
cp ../dwarf.glb .
for clip in idle start stop plant jump; do
    gait bake ../hero.glb --clip $clip -o clips/$clip.bvh
done
for clip in walk run; do
    gait bake ../hero.glb --clip ${clip}_in_place --source root -o clips/$clip.bvh
done

gait inspect clips/walk.bvh
gait pack dwarf.glb clips --cast -o dwarf.gait
gait bake dwarf.glb clips --merge -o dwarf-animated.glb
gait bake dwarf.glb clips --merge --root-bone --loop-suffix -o dwarf-godot.glb
