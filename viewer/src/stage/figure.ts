/** A character on the stage: its model, or a stick figure. three.js only draws; gait poses. */
import { Group, Matrix4, Vector3, type Object3D } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type { Anatomy } from '../anatomy.ts';
import type { Model } from '../model.ts';
import { jointMatrix, jointPosition } from '../space.ts';
import type { Subject } from '../subject.ts';
import { Marks } from './marks.ts';
import { colour } from './theme.ts';

/** In character heights. A short bone, such as a finger's, is thinner. */
const [LIMB_RADIUS, BONE_RADIUS] = [0.016, 0.0035];
const SLENDERNESS = 0.22; // the most that a bone's radius may be of its length

const [from, to] = [new Vector3(), new Vector3()];

export class Figure extends Group {
  readonly #anatomy: Anatomy;
  readonly #nodes: (Object3D | undefined)[];
  readonly #sticks: Marks;
  readonly #hasMesh: boolean;
  /** Over the model. */
  showsBones = false;

  constructor({ anatomy, model }: Subject) {
    super();
    this.#anatomy = anatomy;
    this.#hasMesh = model?.hasMesh ?? false;
    this.#nodes = model?.hasMesh ? this.#addCopy(model) : [];
    this.#sticks = new Marks(this.#hasMesh ? 'on top' : 'solid');
    this.add(this.#sticks);
  }

  /** `matrices` are a pose's, and `place` is the actor's. */
  show(matrices: Float32Array, place: Matrix4): void {
    this.#nodes.forEach((node, joint) => {
      if (node) jointMatrix(matrices, joint, node.matrixWorld).premultiply(place);
    });
    this.#sticks.erase();
    if (this.#hasMesh && !this.showsBones) return;
    const thickest = this.#anatomy.height * (this.#hasMesh ? BONE_RADIUS : LIMB_RADIUS);
    const tint = colour(this.#hasMesh ? 'bone' : 'figure');
    const jointTint = this.showsBones ? colour('bone') : tint;
    for (const bone of this.#anatomy.bones) {
      const radius = Math.min(thickest, bone.length * SLENDERNESS);
      jointPosition(matrices, bone.from, from).applyMatrix4(place);
      jointPosition(matrices, bone.to, to).applyMatrix4(place);
      this.#sticks.line(from, to, radius, tint);
      this.#sticks.dot(to, radius * (this.#hasMesh ? 1.9 : 1.25), jointTint);
    }
  }

  /** Returns the copy's nodes. */
  #addCopy({ root, nodes }: Model): (Object3D | undefined)[] {
    const copy = clone(root);
    const [originals, copies] = [root, copy].map(everything) as [Object3D[], Object3D[]];
    const twins = new Map(originals.map((object, index) => [object, copies[index]]));
    for (const object of copies) {
      object.castShadow = true;
      object.frustumCulled = false; // three.js's bounds are those of the rest pose
      if ('isLight' in object) object.layers.disableAll();
    }
    this.add(copy);
    return nodes.map((node) => {
      const twin = twins.get(node);
      if (twin) twin.matrixAutoUpdate = twin.matrixWorldAutoUpdate = false;
      return twin;
    });
  }
}

const everything = (object: Object3D): Object3D[] => [
  object,
  ...object.children.flatMap(everything),
];
