/** Playing one scene's clips on the character of another. See gait/retarget.h. */
import { call, callFor } from './native/call.ts';
import { GAIT_NONE, type Outputs } from './native/generated.ts';
import { Owned } from './native/owned.ts';
import type { Scene } from './scene.ts';

export type RetargetReport = Outputs['gait_retarget_report'];

/** Makes a node of the character follow a node of the clips, or stay at rest if there is no source. */
export interface JointPair {
  /** A joint of the character. */
  joint: number;
  /** The joint of the clips that it follows. */
  source?: number;
}

/** The joints of two scenes, paired from their shapes. It throws if the bodies do not fit. */
export class Retargeter extends Owned<'gait_retargeter'> {
  /** The given pairs overrule what gait finds. */
  constructor(character: Scene, clips: Scene, pairs: readonly JointPair[] = []) {
    const given = Int32Array.from(
      pairs.flatMap(({ joint, source }) => [joint, source ?? GAIT_NONE]),
    );
    const pointer = callFor('gait_retargeter_create', character, clips, given, pairs.length);
    super(pointer, 'gait_retargeter_destroy', character, clips);
  }

  /** The node of the clips that a node of the character follows, or -1. */
  source(joint: number): number {
    return call('gait_retargeter_source', this, joint);
  }

  /** Appends an animation of the clips to the character. It throws if the result fails its check. */
  apply(animation: number): RetargetReport {
    return callFor('gait_retargeter_apply', this, animation);
  }
}
