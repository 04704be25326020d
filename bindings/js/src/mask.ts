/** Per-joint weights, which confine a layer, a shot or a step of a mix to part of the body. */
import { call, callFor } from './native/call.ts';
import { Owned } from './native/owned.ts';
import type { Skeleton } from './pack.ts';

/** A weight for each joint, which limits a layer or a shot to part of the body. */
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

  /** Sets the weight of a curve. Unlike joints, curves start at 1. */
  setCurve(curve: number | string, weight: number): this {
    call('gait_mask_set_curve', this, this.#skeleton.curve(curve), weight);
    return this;
  }

  /** Makes a layer's joints point as they do in the layer, however the pose below turns. */
  setModelSpace(modelSpace = true): this {
    call('gait_mask_set_model_space', this, modelSpace);
    return this;
  }

  /** Sets the weight of a joint and of all its descendants. */
  setBranch(joint: number | string, weight = 1): this {
    call('gait_mask_set_branch', this, this.#skeleton.joint(joint), weight);
    return this;
  }
}
