/** Per-joint weights, which confine a layer, a shot or a step of a mix to part of the body. */
import { call, callFor } from './native/call.ts';
import { Owned } from './native/owned.ts';
import type { Skeleton } from './pack.ts';

export class Mask extends Owned<'gait_mask'> {
  readonly #skeleton: Skeleton;

  /** Every joint starts with weight 0. */
  constructor(skeleton: Skeleton) {
    super(callFor('gait_mask_create', skeleton), 'gait_mask_destroy', skeleton);
    this.#skeleton = skeleton;
  }

  /** Sets the weight of one joint, given by its index or its name. */
  setJoint(joint: number | string, weight = 1): this {
    call('gait_mask_set_joint', this, this.#skeleton.joint(joint), weight);
    return this;
  }

  /** Sets the weight of a joint and of all its descendants. */
  setBranch(joint: number | string, weight = 1): this {
    call('gait_mask_set_branch', this, this.#skeleton.joint(joint), weight);
    return this;
  }
}
