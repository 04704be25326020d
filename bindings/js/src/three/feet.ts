/** Applies foot locking to a model that three.js's mixer has just posed. */
import { Quaternion, Vector3, type Object3D } from 'three';
import { FootLocks, Pose, TRANSFORM_FLOATS } from '../index.ts';
import type { Ground, Legs, Mix, Skeleton } from '../index.ts';
import { ROTATION_OFFSET, SCALE_OFFSET } from '../math.ts';

const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();

export class Feet {
  readonly #locks: FootLocks;
  readonly #pose: Pose;
  readonly #animated: Float32Array;
  readonly #normalised: Float32Array;
  readonly #locked: Float32Array;
  /** The objects that the last update changed, with their transforms before and after. */
  readonly #corrected = new Map<Object3D, { before: number[]; after: number[] }>();

  constructor(
    private readonly model: Object3D,
    private readonly objects: readonly Object3D[],
    skeleton: Skeleton,
    legs: Legs,
  ) {
    this.#locks = new FootLocks(legs);
    this.#pose = new Pose(skeleton);
    this.#animated = this.#pose.joints();
    this.#normalised = this.#pose.joints();
    this.#locked = this.#pose.joints();
  }

  /**
   * Undoes the last update. The mixer writes only values that have changed, so a bone may still
   * hold our correction.
   */
  restore(): void {
    for (const [object, { before, after }] of this.#corrected) {
      const now = transformOf(object);
      const holds = (from: number, to: number) =>
        now.slice(from, to).every((value, i) => value === after[from + i]);
      if (holds(0, ROTATION_OFFSET)) object.position.fromArray(before);
      if (holds(ROTATION_OFFSET, SCALE_OFFSET))
        object.quaternion.fromArray(before, ROTATION_OFFSET);
    }
    this.#corrected.clear();
  }

  lock(mix: Mix, dt: number, ground?: Ground): void {
    this.objects.forEach((object, node) => {
      this.#animated.set(transformOf(object), node * TRANSFORM_FLOATS);
    });
    this.#pose.setJoints(this.#animated);
    this.#pose.joints(this.#normalised);

    this.model.updateWorldMatrix(true, false);
    this.model.matrixWorld.decompose(position, rotation, scale);
    const { x, y, z } = position;
    const actor = { x, y, z, yaw: 2 * Math.atan2(rotation.y, rotation.w) };
    const planted = this.#locks.legs.planted(mix);
    this.#locks.apply(this.#pose, { actor, scale: scale.y, dt, planted, ground });

    this.#pose.joints(this.#locked);
    this.objects.forEach((object, node) => {
      this.#correct(object, node * TRANSFORM_FLOATS);
    });
  }

  free(): void {
    this.restore();
    for (const each of [this.#locks, this.#locks.legs, this.#pose]) each.free();
  }

  #correct(object: Object3D, start: number): void {
    const locked = this.#locked.subarray(start, start + SCALE_OFFSET);
    if (locked.every((value, i) => value === this.#normalised[start + i])) return;
    const before = transformOf(object);
    object.position.fromArray(locked);
    object.quaternion.fromArray(locked, ROTATION_OFFSET);
    this.#corrected.set(object, { before, after: transformOf(object) });
  }
}

const transformOf = ({ position: p, quaternion: q, scale: s }: Object3D) =>
  [p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z] as number[];
