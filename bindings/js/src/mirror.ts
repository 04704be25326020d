/** Plays clips with left and right swapped. See gait/mirror.h. */
import { call, callFor } from './native/call.ts';
import type { Inputs } from './native/generated.ts';
import { Owned } from './native/owned.ts';
import type { Vector } from './math.ts';
import { Clip, type Skeleton } from './pack.ts';

/** Overrules how a skeleton's left and right sides are found. */
export interface MirrorOptions {
  /** Joints that mirror each other, whatever their names. */
  pairs?: readonly (readonly [number, number])[];
  /** The normal of the rest pose's plane of symmetry. Default: detected. */
  normal?: Vector;
}

/** @internal */
export const mirrorStruct = ({ pairs, ...rest }: MirrorOptions): Inputs['gait_mirror_options'] => ({
  ...rest,
  pairs: pairs?.flat(),
  pairCount: pairs?.length,
});

/** A skeleton's left and right joints, paired. */
export class Mirror extends Owned<'gait_mirror'> {
  /** Throws if the skeleton is not symmetric. */
  constructor(skeleton: Skeleton, options: MirrorOptions = {}) {
    const pointer = callFor('gait_mirror_create', skeleton, mirrorStruct(options));
    super(pointer, 'gait_mirror_destroy', skeleton);
  }

  /** The matching joint on the other side: itself on the centre line, and -1 if it has none. */
  partner(joint: number): number {
    return call('gait_mirror_partner', this, joint);
  }

  /** The mirror image of a clip. It belongs to the mirror. */
  clip(source: Clip): Clip {
    this.retain(source);
    return new Clip(callFor('gait_mirror_clip', this, source), this);
  }
}
