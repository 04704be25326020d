/** Finds the morph targets that Babylon.js's animations and a pack's curves stand for. */
import type { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import type { MorphCurves } from '../morph-curves.ts';
import type { SkeletonCurve } from '../pack.ts';
import { keysOf } from './scene.ts';

/** Adds a group's animations of morph weights to gait's animation of that group. */
export function addMorphAnimations(
  curves: MorphCurves,
  group: AnimationGroup,
  index: number,
): void {
  for (const each of group.targetedAnimations) {
    if (each.animation.targetProperty !== 'influence') continue;
    const target = each.target as MorphTarget;
    const morph = {
      name: String(target.uniqueId),
      get weight() {
        return target.influence;
      },
      set weight(weight) {
        target.influence = weight;
      },
    };
    const { times, values } = keysOf(each.animation);
    curves.add(index, morph, times, values);
  }
}

/** For a pack's curve. The loader gives a mesh of several primitives a child for each. */
export function morphSetter(
  nodes: readonly (TransformNode | undefined)[],
  { joint, target }: SkeletonCurve,
): ((weight: number) => void) | undefined {
  const node = nodes[joint];
  if (!node) return undefined;
  const primitives = node.getChildMeshes(true).filter((child) => !nodes.includes(child));
  const managers = [node, ...primitives].flatMap((each) => (each as Mesh).morphTargetManager ?? []);
  const targets = managers.map((manager) => manager.getTarget(target));
  return (weight) => {
    for (const each of targets) each.influence = weight;
  };
}
