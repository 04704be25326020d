/** What drawing needs to know of a character's build: its floor, its bones, its feet, its front. */
import { Box3, Vector3 } from 'three';
import { GaitError, Legs, Pose } from '../../bindings/js/src/index.ts';
import type { Clip, Footfall, Skeleton } from '../../bindings/js/src/index.ts';
import { flat, headingOf, jointMatrix, jointPosition } from './space.ts';
import { clamp } from './ui/format.ts';

/** In character heights. Planted joints within these heights stand on y = 0. */
const [LOWEST_PLANTED, HIGHEST_PLANTED] = [-0.03, 0.6];
const AT_ORIGIN = 0.02; // heights: a joint this near the actor's origin is no part of the body
const TALLEST = 2.5; // skeleton heights: a mesh that reaches higher is scenery
const CLIPS_SURVEYED = 16;

/** A point that is fixed to a joint. */
export interface Probe {
  joint: number;
  offset: Vector3;
}

export class Anatomy {
  readonly height: number;
  /** None if no clip has a foot on the ground. */
  readonly legs: Legs | undefined;
  /** The height of the ground in the character's space. */
  readonly floor: number;
  /** Each is a parent and its child, with the length between them. */
  readonly bones: { from: number; to: number; length: number }[];
  /** Its height as it is drawn, which a large head makes more than its skeleton's. */
  readonly stature: number;
  /** Half the longer side of the ground that its bones cover. */
  readonly reach: number;
  /** The largest side of a box round it. */
  readonly size: number;
  /** The yaw that it faces, in its own space. */
  readonly forward: number;

  readonly #pose: Pose;

  constructor(
    readonly skeleton: Skeleton,
    clips: readonly Clip[],
    meshTop = 0,
  ) {
    this.height = skeleton.height || 1;
    this.#pose = new Pose(skeleton);
    this.legs = findLegs(skeleton, clips);
    this.floor = this.#findFloor(clips);
    this.forward = findForward(clips);

    const first = clips.find((clip) => clip.moves) ?? clips[0];
    const matrices = first ? this.#sample(first, first.from) : this.#pose.matrices();
    const at = (joint: number) => jointPosition(matrices, joint);
    const origin = new Vector3(0, this.floor, 0);
    const isBody = (joint: number) =>
      joint >= 0 && at(joint).distanceTo(origin) > AT_ORIGIN * this.height;
    // What hangs above the root stays behind when it travels in the pose.
    const isAboveRoot = (joint: number) => first && this.#ancestors(first.root).includes(joint);
    this.bones = skeleton.parents
      .map((from, to) => ({ from, to }))
      .filter(({ from }) => isBody(from) && !isAboveRoot(from))
      .map((bone) => ({ ...bone, length: at(bone.from).distanceTo(at(bone.to)) }))
      .filter((bone) => bone.length > 0);
    const sides = new Box3().setFromPoints(this.bones.map((bone) => at(bone.to)));
    const { x, z } = sides.getSize(new Vector3());
    this.stature = clamp(meshTop - this.floor, this.height, TALLEST * this.height);
    this.reach = Math.max(x, z) / 2;
    this.size = Math.max(this.stature, x, z);
  }

  /** The joints of the foot that a contact is part of, parents first. */
  footOf(contact: number): number[] {
    const leg = this.legs?.find(contact) ?? -1;
    if (leg < 0) return [contact];
    return this.skeleton.parents
      .map((_, joint) => joint)
      .filter((joint) => this.legs?.find(joint) === leg)
      .sort((a, b) => this.#ancestors(a).length - this.#ancestors(b).length);
  }

  /** The points of a sole: those on the floor under the foot's joints, halfway through a stay. */
  soleOf(clip: Clip, { joint: contact, plant, lift }: Footfall): Probe[] {
    const matrices = this.#sample(clip, (plant + lift) / 2);
    return this.footOf(contact).map((joint) => {
      const under = jointPosition(matrices, joint).setY(this.floor);
      return { joint, offset: under.applyMatrix4(jointMatrix(matrices, joint).invert()) };
    });
  }

  #sample(clip: Clip, time: number): Float32Array {
    this.#pose.sample(clip, time);
    return this.#pose.matrices();
  }

  #ancestors(joint: number): number[] {
    const parent = this.skeleton.parents[joint] ?? -1;
    return parent < 0 ? [] : [parent, ...this.#ancestors(parent)];
  }

  /** Some files put the hips at the origin, and the feet below it. */
  #findFloor(clips: readonly Clip[]): number {
    const heights = clips
      .slice(0, CLIPS_SURVEYED)
      .flatMap((clip) =>
        clip.footfalls().map(({ joint, plant, lift }) => {
          const matrices = this.#sample(clip, (plant + lift) / 2);
          return Math.min(...this.footOf(joint).map((each) => jointPosition(matrices, each).y));
        }),
      )
      .sort((a, b) => a - b);
    const median = heights[heights.length >> 1] ?? 0;
    const share = median / this.height;
    return share > LOWEST_PLANTED && share < HIGHEST_PLANTED ? 0 : median;
  }
}

export const probePosition = (matrices: Float32Array, { joint, offset }: Probe) =>
  offset.clone().applyMatrix4(jointMatrix(matrices, joint));

function findLegs(skeleton: Skeleton, clips: readonly Clip[]): Legs | undefined {
  try {
    return new Legs(skeleton, clips);
  } catch (error) {
    if (error instanceof GaitError) return undefined;
    throw error;
  }
}

/** The quarter turn along which the clips go fastest, taken together. */
function findForward(clips: readonly Clip[]): number {
  const sum = new Vector3();
  for (const clip of clips)
    if (clip.duration > 0) sum.addScaledVector(new Vector3().copy(clip.delta()), 1 / clip.duration);
  const quarter = Math.PI / 2;
  return flat(sum) > 0 ? Math.round(headingOf(sum) / quarter) * quarter : 0;
}
