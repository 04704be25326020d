/** A transform for each joint of a skeleton. See gait/pose.h. */
import type { Clip, Skeleton } from './clip.ts';
import { MATRIX_FLOATS, TRANSFORM_FLOATS } from './math.ts';
import { ask, call, make, MALLOC } from './native/call.ts';
import { floatsAt, scoped, scratch } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import { expectLength } from './scene.ts';

const MATRIX_BYTES = MATRIX_FLOATS * Float32Array.BYTES_PER_ELEMENT;

/** Nothing in a pose carries over between ticks, so one can serve many characters. */
export class Pose extends Owned {
  readonly #count: number;

  /** Makes a rest pose. */
  constructor(skeleton: Skeleton) {
    super(make('gait_pose_create', skeleton, MALLOC), 'gait_pose_destroy', skeleton);
    this.#count = skeleton.jointCount;
  }

  /** Becomes a clip's pose, in place, at a time that is clamped to the clip. */
  sample(clip: Clip, time: number): void {
    call('gait_pose_sample', this, clip, time);
  }

  /** Copies out 16 floats for each joint, which lead from its space to the character's. */
  matrices(into: Float32Array = new Float32Array(this.#count * MATRIX_FLOATS)): Float32Array {
    return this.#copyOut(into, MATRIX_FLOATS, (at) => {
      call('gait_pose_matrices', this, undefined, at, MATRIX_BYTES);
    });
  }

  /** Copies out 10 floats for each joint, relative to its parent: translation, rotation, scale. */
  joints(into: Float32Array = new Float32Array(this.#count * TRANSFORM_FLOATS)): Float32Array {
    return this.#copyOut(into, TRANSFORM_FLOATS, (at) => {
      ask('web_pose_read', this, at, this.#count);
    });
  }

  /** The reverse of `joints`. */
  setJoints(joints: Float32Array): void {
    expectLength('the array', joints, this.#count * TRANSFORM_FLOATS);
    call('web_pose_write', this, joints, this.#count);
  }

  #copyOut(into: Float32Array, perJoint: number, fill: (at: number) => void): Float32Array {
    expectLength('the array', into, this.#count * perJoint);
    scoped(() => {
      const at = scratch(into.length * Float32Array.BYTES_PER_ELEMENT);
      fill(at);
      into.set(floatsAt(at, into.length));
    });
    return into;
  }
}
