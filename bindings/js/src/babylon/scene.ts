/** Converts Babylon.js nodes and animation groups into a gait scene. It imports only types. */
import type { Animation } from '@babylonjs/core/Animations/animation.js';
import type { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';
import type { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Scene, type Property, type Track } from '../index.ts';

const PROPERTIES = new Map<string, Property>([
  ['position', 'translation'],
  ['rotationQuaternion', 'rotation'],
  ['scaling', 'scale'],
]);

/** Keys per second, for animations that are not linear. */
const RESAMPLE_RATE = 120;

/** A node that has Euler angles gets the same rotation as a quaternion, which then overrules them. */
export const quaternionOf = (node: TransformNode) =>
  (node.rotationQuaternion ??= node.rotation.toQuaternion());

export const descendants = (root: TransformNode): TransformNode[] =>
  root.getChildTransformNodes(false);

/** Stepped and cubic animations are sampled by Babylon.js itself, so that both agree. */
export function keysOf(animation: Animation): Pick<Track, 'times' | 'values'> {
  const numbersOf = (value: unknown) =>
    typeof value === 'number' ? [value] : (value as { asArray(): number[] }).asArray();
  const keys = animation.getKeys();
  const rate = animation.framePerSecond;
  if (!keys.some((key) => key.outTangent !== undefined || key.interpolation))
    return {
      times: keys.map(({ frame }) => frame / rate),
      values: keys.flatMap(({ value }) => numbersOf(value)),
    };
  const from = (keys[0]?.frame ?? 0) / rate;
  const to = (keys.at(-1)?.frame ?? 0) / rate;
  const spans = Math.ceil((to - from) * RESAMPLE_RATE);
  const times = Array.from(
    { length: spans + 1 },
    (_, i) => from + ((to - from) * i) / (spans || 1),
  );
  return { times, values: times.flatMap((time) => numbersOf(animation.evaluate(time * rate))) };
}

/** A gait scene whose nodes mirror those under a root. Their current transforms are the rest pose. */
export class ModelScene extends Scene {
  readonly #indices: Map<unknown, number>;
  readonly #skins = new Map<Skeleton, number | undefined>();

  constructor(readonly nodes: readonly TransformNode[]) {
    const indices = new Map<unknown, number>(nodes.map((node, index) => [node, index]));
    super(
      nodes.map((node) => ({
        name: node.name,
        parent: indices.get(node.parent),
        translation: node.position.asArray(),
        rotation: quaternionOf(node).asArray(),
        scale: node.scaling.asArray(),
      })),
    );
    this.#indices = indices;
    nodes.forEach((node, index) => {
      if ('getVerticesData' in node) this.#addMesh(node as AbstractMesh, index);
    });
  }

  /** Adds a group as an animation, and returns the animation's index. */
  addGroup({ name, targetedAnimations }: AnimationGroup): number {
    const tracks = targetedAnimations.flatMap(({ target, animation }) => {
      const node = this.#indices.get(target);
      const property = PROPERTIES.get(animation.targetProperty);
      return node === undefined || !property ? [] : [{ node, property, ...keysOf(animation) }];
    });
    return this.addAnimation(name, tracks);
  }

  #addMesh(mesh: AbstractMesh, node: number): void {
    const positions = mesh.getVerticesData('position');
    const joints = mesh.getVerticesData('matricesIndices');
    const weights = mesh.getVerticesData('matricesWeights');
    if (!positions) return;
    if (!mesh.skeleton || !joints || !weights) {
      this.addMesh({ positions, node });
      return;
    }
    if (!this.#skins.has(mesh.skeleton))
      this.#skins.set(mesh.skeleton, this.#addSkin(mesh.skeleton));
    const skin = this.#skins.get(mesh.skeleton);
    if (skin !== undefined) this.addMesh({ positions, skin, joints, weights });
  }

  /** The loader also makes bones of the joints' ancestors. Those have no index. */
  #addSkin({ bones }: Skeleton): number | undefined {
    const used = bones.filter((bone) => bone.getIndex() >= 0);
    used.sort((a, b) => a.getIndex() - b.getIndex());
    const joints = used.map((bone) => this.#indices.get(bone.getTransformNode()) ?? -1);
    if (joints.includes(-1)) return undefined;
    const binds = used.flatMap((bone) => Array.from(bone.getAbsoluteInverseBindMatrix().m));
    return this.addSkin(joints, binds);
  }
}
