/** Poses, and the mix that blends clips into one without a graph. See gait/pose.h and gait/mix.h. */
import type { Mask } from './mask.ts';
import { expectLength, MATRIX_FLOATS, TRANSFORM_FLOATS, type Delta, type Vector } from './math.ts';
import type { Motion } from './motion.ts';
import { call, callFor } from './native/call.ts';
import type { Enums } from './native/generated.ts';
import { floatsAt, scoped, scratch } from './native/memory.ts';
import { Owned, Part } from './native/owned.ts';
import type { Memory, Pointer } from './native/types.ts';
import type { Options } from './native/values.ts';
import type { Clip, Skeleton } from './pack.ts';

export type ReachOptions = Options<'gait_reach_options'> & { hand: number };
export type LookOptions = Options<'gait_look_options'> & { head: number };

const MATRIX_BYTES = MATRIX_FLOATS * Float32Array.BYTES_PER_ELEMENT;

/** A transform for each joint. It keeps no state between ticks, so characters can share one. */
export class Pose extends Owned<'gait_pose'> {
  readonly #skeleton: Pointer<'gait_skeleton'>;
  readonly #jointCount: number;

  /** Makes a rest pose. */
  constructor(skeleton: Skeleton) {
    super(callFor('gait_pose_create', skeleton), 'gait_pose_destroy', skeleton);
    this.#skeleton = skeleton.pointer;
    this.#jointCount = skeleton.jointCount;
  }

  /** Returns every joint and curve to rest. */
  reset(): void {
    call('gait_pose_reset', this);
  }

  /** Copies the joints and curves of another pose of the same skeleton. */
  copy(source: Pose): void {
    call('gait_pose_copy', this, source);
  }

  /** Samples a clip's in-place pose. The time is clamped to the clip. */
  sample(clip: Clip, time: number): void {
    call('gait_pose_sample', this, clip, time);
  }

  /** The value of one of `Skeleton.curves`, such as a morph target's weight. */
  curve(curve: number): number {
    return call('gait_pose_curve', this, curve);
  }

  /** Sets the value of one of `Skeleton.curves`. */
  setCurve(curve: number, value: number): void {
    call('gait_pose_set_curve', this, curve, value);
  }

  /** Two-bone IK: puts a hand at a point of the character's space, or as near as it gets. */
  reach(options: ReachOptions, target: Vector, weight = 1): void {
    call('gait_pose_reach', this, options, target, weight);
  }

  /** Turns the neck and the head to a point of the character's space, within their limits. */
  lookAt(options: LookOptions, target: Vector, weight = 1): void {
    call('gait_pose_look_at', this, options, target, weight);
  }

  /** Animates only the `count` joints that move the most of the body. The others stay at rest. */
  setDetail(count: number): void {
    call('gait_pose_set_detail', this, count, 'rest');
  }

  /** Copies out each joint's matrix in the character's space, as 16 floats. */
  matrices(into: Float32Array = new Float32Array(this.#jointCount * MATRIX_FLOATS)): Float32Array {
    return this.#copyOut(into, MATRIX_FLOATS, (at) => {
      call('gait_pose_matrices', this, undefined, at, MATRIX_BYTES);
    });
  }

  /** The skinning matrices of a skin, in its order of joints, as 16 floats each. */
  skinning(skin = 0): Float32Array {
    return scoped(() => {
      const count = call('gait_skeleton_skin_joints', this.#skeleton, skin, undefined);
      const skinning = scratch(count * MATRIX_BYTES);
      call('gait_pose_skinning', this, skin, this.matrices(), MATRIX_BYTES, skinning, MATRIX_BYTES);
      return floatsAt(skinning, count * MATRIX_FLOATS).slice();
    });
  }

  /** Copies out each joint's local transform, as 10 floats: translation, rotation and scale. */
  joints(into: Float32Array = new Float32Array(this.#jointCount * TRANSFORM_FLOATS)): Float32Array {
    return this.#copyOut(into, TRANSFORM_FLOATS, (at) => {
      call('gait_js_pose_read', this, at, this.#jointCount);
    });
  }

  /** Sets every joint's local transform, from an array such as `joints` returns. */
  setJoints(joints: Float32Array): void {
    expectLength('the array', joints, this.#jointCount * TRANSFORM_FLOATS);
    call('gait_js_pose_write', this, joints, this.#jointCount);
  }

  #copyOut(into: Float32Array, floatsPerJoint: number, fill: (at: Memory) => void): Float32Array {
    expectLength('the array', into, this.#jointCount * floatsPerJoint);
    scoped(() => {
      const at = scratch(into.length * Float32Array.BYTES_PER_ELEMENT);
      fill(at);
      into.set(floatsAt(at, into.length));
    });
    return into;
  }
}

/**
 * What happens to the root's motion along one axis. By default, what was `extracted` moves the actor.
 * Otherwise all of it stays in the pose (`keep`), is dropped (`discard`) or moves the actor
 * (`forward`).
 */
export type AxisMode = Enums['gait_axis_mode'];
/** The mode of each axis of a clip's root motion. */
export type Axes = Partial<Record<Enums['gait_axis'], AxisMode>>;

/**
 * What plays during one tick, and its weight: a part of a `clip`, or a `pose` and a `motion` of your
 * own, or a nested mix of `steps`.
 */
export type Step = Options<'gait_step'> & { mask?: Mask } & (
    { clip: Clip } | { pose?: Pose; motion?: Motion } | { steps: readonly Step[] }
  );

/**
 * The clips that play during one tick, for a host that has its own state machine. Weights that add
 * up to more than 1 are normalised. If they add up to less, the remainder has no motion.
 */
export class Mix extends Owned<'gait_mix'> {
  /** Makes an empty mix with room for `capacity` steps. */
  constructor(capacity: number) {
    super(callFor('gait_mix_create', capacity), 'gait_mix_destroy');
  }

  /** Replaces all the steps. */
  set(steps: readonly Step[]): this {
    call('gait_mix_clear', this);
    this.releaseAll();
    this.#add(steps);
    return this;
  }

  /** Sets whether a blend of different directions keeps their speed. By default it slows down. */
  keepSpeed(keep: boolean): void {
    call('gait_mix_keep_speed', this, keep);
  }

  /** Sets whether every clip's root is held at the pose's origin with no rotation. */
  pinRoot(pin: boolean): void {
    call('gait_mix_pin_root', this, pin);
  }

  /** The blended root motion of the tick. */
  root(): Delta {
    return call('gait_mix_root', this);
  }

  /** Evaluates the blended pose at the end of the tick into `pose`. */
  pose(pose: Pose): void {
    call('gait_mix_pose', this, pose);
  }

  #add(steps: readonly Step[]): void {
    for (const step of steps) {
      for (const value of Object.values(step))
        if (value instanceof Owned || value instanceof Part) this.retain(value as Owned);
      if (!('steps' in step)) {
        call('gait_mix_add', this, step);
        continue;
      }
      const { steps: nested, ...own } = step;
      call('gait_mix_begin', this, own);
      this.#add(nested);
      call('gait_mix_end', this);
    }
  }
}
