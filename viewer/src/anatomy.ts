/**
 * What drawing needs to know about a character's body. The floor, the facing, the legs and which
 * joints are bones all come from libgait's rig; only the measures that frame the picture are added.
 */
import { Box3, Vector3 } from 'three';
import type { Clip, Footfall, Legs, Skeleton } from '../../bindings/js/src/index.ts';
import { Pose, Rig } from '../../bindings/js/src/index.ts';
import { jointMatrix, jointPosition } from './space.ts';
import { clamp } from './ui/format.ts';

/** In skeleton heights. A mesh that reaches higher than this is scenery. */
const TALLEST_MESH = 2.5;
/** In skeleton heights. A stick figure that is further above the floor seems to walk on air. */
const WIDEST_GAP = 0.06;

/** In statures. That is about a fox from its nose to its tail. */
const LONGEST_BODY = 2;

/** A point that is fixed in a joint's space. */
export interface ContactPoint {
  joint: number;
  offset: Vector3;
}

export class Anatomy {
  readonly height: number;
  /** Absent if no clip has a foot on the ground. */
  readonly legs: Legs | undefined;
  /** The height of the ground in the character's space. */
  readonly floor: number;
  /** The yaw that the character faces in its own space. */
  readonly forward: number;
  /** The segments of a stick figure: a parent joint, its child, and the distance between them. */
  readonly bones: { from: number; to: number; length: number }[];
  /** The height as drawn, which is more than the skeleton's if the head is large. */
  readonly stature: number;
  /** Half of the body's length or width, whichever is greater. */
  readonly reach: number;
  /** The largest dimension of the character as drawn. */
  readonly size: number;
  /** What marks on the floor are sized by: the size, but for long tails and wide wings. */
  readonly bulk: number;

  readonly #pose: Pose;
  readonly #rig: Rig;

  constructor(
    readonly skeleton: Skeleton,
    clips: readonly Clip[],
    /** The bounds of the mesh in the rest pose. Without one, it is drawn as a stick figure. */
    mesh?: Box3,
  ) {
    const rig = new Rig(skeleton, clips);
    this.#rig = rig;
    this.legs = rig.legs;
    this.forward = rig.facing;
    this.#pose = new Pose(skeleton);

    const first = clips.find((clip) => clip.moves) ?? clips[0];
    const matrices = first ? this.#sample(first, first.from) : this.#pose.matrices();
    const at = (joint: number) => jointPosition(matrices, joint);
    this.bones = skeleton.parents
      .map((from, to) => ({ from, to }))
      .filter(({ from, to }) => rig.isBody(from) && rig.isBody(to))
      .map((bone) => ({ ...bone, length: at(bone.from).distanceTo(at(bone.to)) }))
      .filter((bone) => bone.length > 0);
    const bounds = new Box3().setFromPoints(this.bones.map((bone) => at(bone.to)));
    const { x, z } = bounds.getSize(new Vector3());
    this.reach = Math.max(x, z) / 2;
    this.height = skeleton.height || 1;
    this.floor = mesh || !first ? rig.floor : this.#floorOfSticks(first);
    // A rest pose may be folded up or lie flat, so the posed body counts too.
    const top = Math.max(mesh?.max.y ?? -Infinity, bounds.max.y) - this.floor;
    this.stature = clamp(top, this.height, TALLEST_MESH * this.height);
    const prop = mesh && !this.legs ? mesh.getSize(new Vector3()).length() : 0;
    this.size = Math.max(this.stature, rig.size, prop);
    this.bulk = this.legs ? Math.min(this.size, LONGEST_BODY * this.stature) : this.size;
  }

  free(): void {
    this.#pose.free();
    this.#rig.free();
  }

  /** How far a pose reaches above the standing character, as in a jump. */
  riseOf(matrices: Float32Array): number {
    const top = Math.max(...this.bones.map(({ to }) => jointPosition(matrices, to).y));
    return Math.max(top - this.floor - this.height, 0);
  }

  /** The joints of the foot that includes a joint, parents first. */
  footOf(contact: number): number[] {
    const leg = this.legs?.find(contact) ?? -1;
    if (leg < 0) return [contact];
    return this.skeleton.parents
      .map((_, joint) => joint)
      .filter((joint) => this.legs?.find(joint) === leg)
      .sort((a, b) => this.#depth(a) - this.#depth(b));
  }

  /** The points on the floor under a foot's joints, halfway through a footfall. */
  soleOf(clip: Clip, { joint: contact, plant, lift }: Footfall): ContactPoint[] {
    const matrices = this.#sample(clip, (plant + lift) / 2);
    return this.footOf(contact).map((joint) => {
      const under = jointPosition(matrices, joint).setY(this.floor);
      return { joint, offset: under.applyMatrix4(jointMatrix(matrices, joint).invert()) };
    });
  }

  /** The rig allows for soles below the last joints, but a stick figure has none to stand on. */
  #floorOfSticks(clip: Clip): number {
    const lows = clip.footfalls().map(({ joint, plant, lift }) => {
      const matrices = this.#sample(clip, (plant + lift) / 2);
      return Math.min(...this.footOf(joint).map((each) => jointPosition(matrices, each).y));
    });
    const lowest = lows.length > 0 ? Math.min(...lows) : this.#rig.floor;
    return lowest - this.#rig.floor > WIDEST_GAP * this.height ? lowest : this.#rig.floor;
  }

  #sample(clip: Clip, time: number): Float32Array {
    this.#pose.sample(clip, time);
    return this.#pose.matrices();
  }

  #depth(joint: number): number {
    const parent = this.skeleton.parents[joint] ?? -1;
    return parent < 0 ? 0 : 1 + this.#depth(parent);
  }
}

/** The position of a contact point in the character's space. */
export const contactPosition = (matrices: Float32Array, { joint, offset }: ContactPoint) =>
  offset.clone().applyMatrix4(jointMatrix(matrices, joint));
