/** Draws a character as its model or as a stick figure, in the pose that libgait has computed. */
import { Group, Matrix4, Vector3, type Mesh, type Object3D } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type { Pose } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import type { Model } from '../model.ts';
import { jointMatrix, jointPosition } from '../space.ts';
import type { Subject } from '../subject.ts';
import { colour, Marks } from './marks.ts';

/** Radii in character heights. A short bone, such as a finger's, is drawn thinner. */
const LIMB_RADIUS = 0.016;
const BONE_RADIUS = 0.0035;
const MAX_RADIUS_PER_LENGTH = 0.22; // This keeps short bones slender.

const from = new Vector3();
const to = new Vector3();

export class Figure extends Group {
  readonly #anatomy: Anatomy;
  readonly #nodes: (Object3D | undefined)[];
  readonly #sticks: Marks;
  readonly #hasMesh: boolean;
  /** For each of the skeleton's curves, a morph target and the weights of the meshes that have it. */
  readonly #morphs: { target: number; weights: number[][] }[];
  /** Whether the skeleton is drawn over the model. */
  showsBones = false;

  constructor({ anatomy, model, skeleton }: Subject) {
    super();
    this.#anatomy = anatomy;
    this.#hasMesh = model?.hasMesh ?? false;
    this.#nodes = model?.hasMesh ? this.#addCopy(model) : [];
    this.#morphs = skeleton.curves().map(({ joint, target }) => ({
      target,
      weights: this.#morphWeightsOf(this.#nodes[joint]),
    }));
    this.#sticks = new Marks(this.#hasMesh ? 'on top' : 'solid');
    this.add(this.#sticks);
  }

  /** Poses the figure. `matrices` are in the character's space, and `transform` is the actor's. */
  show(matrices: Float32Array, transform: Matrix4): void {
    this.#nodes.forEach((node, joint) => {
      if (node) jointMatrix(matrices, joint, node.matrixWorld).premultiply(transform);
    });
    this.#sticks.erase();
    if (this.#hasMesh && !this.showsBones) return;
    const thickest = this.#anatomy.height * (this.#hasMesh ? BONE_RADIUS : LIMB_RADIUS);
    const tint = colour(this.#hasMesh ? 'bone' : 'figure');
    const jointTint = this.showsBones ? colour('bone') : tint;
    for (const bone of this.#anatomy.bones) {
      const radius = Math.min(thickest, bone.length * MAX_RADIUS_PER_LENGTH);
      jointPosition(matrices, bone.from, from).applyMatrix4(transform);
      jointPosition(matrices, bone.to, to).applyMatrix4(transform);
      this.#sticks.line(from, to, radius, tint);
      this.#sticks.dot(to, radius * (this.#hasMesh ? 1.9 : 1.25), jointTint);
    }
  }

  /** Sets the morph targets from a pose's curves. */
  morph(pose: Pose): void {
    this.#morphs.forEach(({ target, weights }, curve) => {
      for (const each of weights) each[target] = pose.curve(curve);
    });
  }

  /** three.js makes a mesh of several primitives into a group, with a child for each. */
  #morphWeightsOf(node: Object3D | undefined): number[][] {
    const primitives = node?.children.filter((child) => !this.#nodes.includes(child)) ?? [];
    return [node, ...primitives]
      .map((object) => (object as Mesh | undefined)?.morphTargetInfluences)
      .filter((weights) => weights !== undefined);
  }

  /** Adds a clone of the model, and returns the clone's nodes. */
  #addCopy({ root, nodes }: Model): (Object3D | undefined)[] {
    const copy = clone(root);
    const [originals, copies] = [root, copy].map(subtree) as [Object3D[], Object3D[]];
    const twins = new Map(originals.map((object, index) => [object, copies[index]]));
    for (const object of copies) {
      object.castShadow = true;
      object.userData.isCopy = true;
      object.frustumCulled = false; // three.js would cull by the bounds of the rest pose.
      if ('isLight' in object) object.layers.disableAll();
    }
    this.add(copy);
    return nodes.map((node) => {
      const twin = twins.get(node);
      if (!twin) return undefined;
      twin.matrixAutoUpdate = false;
      twin.matrixWorldAutoUpdate = false;
      return twin;
    });
  }
}

const subtree = (object: Object3D): Object3D[] => [object, ...object.children.flatMap(subtree)];
