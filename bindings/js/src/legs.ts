/** Legs, and the locks that hold their planted feet in place. See gait/legs.h and gait/lock.h. */
import type { Clip, Skeleton } from './clip.ts';
import { withHost, type Ground } from './host.ts';
import { DELTA, type Delta } from './math.ts';
import type { Mix } from './mix.ts';
import { ask, call, make, MALLOC, pointers } from './native/call.ts';
import { choice, countOf, f64, hidden, int, ints, Struct, type Options } from './native/fields.ts';
import { allocate, heap } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Pose } from './pose.ts';

export const LEGS_OPTIONS = new Struct('gait_legs_options', {
  size: hidden(int),
  /** A joint of each foot; by default, those that the clips stand on. */
  feet: ints,
  hips: hidden(int),
  shins: hidden(int),
  /** The last share of a leg's length, which it enters ever more slowly. */
  softness: f64,
  /** How far the pelvis may sink so that a foot is reached, in character heights. */
  maxDrop: f64,
  /** A locked foot is dragged along once it is this many heights from the pose's. */
  maxSlip: f64,
  maxTwist: f64,
  maxStep: f64,
  /** The seconds in which a lifted foot returns to the pose. */
  release: f64,
  /** An actor that moves more heights than this between two poses loses its locks. */
  teleport: f64,
  source: choice('footfalls', 'markers'),
  footCount: countOf('feet'),
});

export type LegsOptions = Options<typeof LEGS_OPTIONS>;

const FOOTING = new Struct('gait_footing', {
  size: hidden(int),
  ground: int,
  actor: DELTA,
  scale: f64,
  dt: f64,
  planted: int,
  unused: hidden(int),
});

/** The chains of a skeleton that end in feet. They are found from the clips, with no names. */
export class Legs extends Owned {
  constructor(skeleton: Skeleton, clips: readonly Clip[], options?: LegsOptions) {
    const given = () => LEGS_OPTIONS.put(options);
    const legs = make('gait_legs_create', skeleton, pointers(clips), clips.length, given, MALLOC);
    super(legs, 'gait_legs_destroy', skeleton);
  }

  get count(): number {
    return ask('gait_legs_count', this);
  }

  /** The leg whose foot a joint is part of, or -1. */
  find(joint: number): number {
    return ask('gait_legs_find', this, joint);
  }

  /** The legs that are planted at the end of a mix's tick, a bit for each. */
  planted(mix: Mix): number {
    return ask('gait_legs_planted', this, mix);
  }
}

/** Where a character stands as one pose is made. */
export interface Footing {
  /** Its place in the world. */
  actor: Delta;
  scale?: number;
  /** Since the last pose. */
  dt: number;
  /** From `Legs.planted`. */
  planted: number;
  /** For slopes and steps. */
  ground?: Ground;
}

/** What one character's feet remember. */
export class FootLocks extends Owned {
  /** Works for as long as the legs are not freed. */
  constructor(readonly legs: Legs) {
    const size = ask('gait_locks_size', legs);
    super(allocate(size), 'free');
    heap().fill(0, this.pointer, this.pointer + size);
  }

  /** Bends the legs of a pose so that planted feet stay where they came down. */
  apply(pose: Pose, footing: Footing): void {
    withHost(footing, (_, ground) => {
      call('gait_lock_feet', this.legs, this, () => FOOTING.put({ ...footing, ground }), pose);
    });
  }
}
