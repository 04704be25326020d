/** Finds the morph targets that three.js's tracks and a pack's curves stand for. */
import { PropertyBinding } from 'three';
import type { AnimationClip, Mesh, Object3D } from 'three';
import type { MorphCurves } from '../morph-curves.ts';
import type { SkeletonCurve } from '../pack.ts';
import { keysOf } from './scene.ts';

/** Adds a clip's tracks of morph weights to its animation. A track has one target, or all of a mesh's. */
export function addMorphTracks(
  curves: MorphCurves,
  model: Object3D,
  clip: AnimationClip,
  animation: number,
): void {
  for (const track of clip.tracks) {
    const { nodeName, propertyName, propertyIndex } = PropertyBinding.parseTrackName(track.name);
    const mesh = PropertyBinding.findNode(model, nodeName) as Mesh | null;
    const weights = mesh?.morphTargetInfluences;
    if (propertyName !== 'morphTargetInfluences' || !mesh || !weights) continue;
    const only = mesh.morphTargetDictionary?.[propertyIndex] ?? Number(propertyIndex);
    const targets = propertyIndex ? [only] : [...weights.keys()];
    const { times, values } = keysOf(track);
    targets.forEach((target, column) => {
      const morph = {
        name: `${mesh.id}/${target}`,
        get weight() {
          return weights[target] ?? 0;
        },
        set weight(weight) {
          weights[target] = weight;
        },
      };
      const keys = Array.from(times, (_, key) => values[key * targets.length + column] ?? 0);
      curves.add(animation, morph, times, keys);
    });
  }
}

/** For a pack's curve. The loader makes a mesh of several primitives a group, with a child for each. */
export function morphSetter(
  objects: readonly (Object3D | undefined)[],
  { joint, target }: SkeletonCurve,
): ((weight: number) => void) | undefined {
  const object = objects[joint];
  if (!object) return undefined;
  const primitives = object.children.filter((child) => !objects.includes(child));
  const meshes: (Object3D & { morphTargetInfluences?: number[] })[] = [object, ...primitives];
  return (weight) => {
    for (const { morphTargetInfluences } of meshes)
      if (morphTargetInfluences) morphTargetInfluences[target] = weight;
  };
}
