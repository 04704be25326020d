/** The read-only parts of a pack. See gait/skeleton.h and gait/clip.h. */
import { DELTA, type Delta } from './math.ts';
import { ask, askFor, times } from './native/call.ts';
import { f64 } from './native/fields.ts';
import { scoped, scratch, textAt } from './native/memory.ts';
import { Part } from './native/owned.ts';

/** A joint for every node of the scene that it was built from, under the same index. */
export class Skeleton extends Part {
  readonly jointCount: number = ask('gait_skeleton_joint_count', this);
  /** Of the character. Thresholds are shares of it. */
  readonly height: number = ask('gait_skeleton_height', this);
  readonly names: readonly string[] = times(this.jointCount, (joint) =>
    textAt(ask('gait_skeleton_joint_name', this, joint)),
  );
  /** -1 for a joint that has none. */
  readonly parents: readonly number[] = times(this.jointCount, (joint) =>
    ask('gait_skeleton_joint_parent', this, joint),
  );
}

export interface Marker {
  name: string;
  time: number;
}

/** One stay of a foot on the ground. */
export interface Footfall {
  joint: number;
  plant: number;
  lift: number;
}

/** A pose that stays in place, and the motion that carries it. Its clock need not start at 0. */
export class Clip extends Part {
  readonly name: string = textAt(ask('gait_clip_name', this));
  readonly from: number = ask('gait_clip_from', this);
  readonly to: number = ask('gait_clip_to', this);
  readonly duration: number = this.to - this.from;
  readonly loops: boolean = ask('gait_clip_loops', this) !== 0;
  readonly additive: boolean = ask('gait_clip_additive', this) !== 0;
  /** Whether any travel or turn was found. */
  readonly moves: boolean = ask('gait_clip_motion', this) !== 0;
  /** The joint that carries the travel, or -1. */
  readonly root: number = ask('gait_clip_root', this);

  /** The step between two times. Outside the clip it goes on lap after lap. */
  delta(from: number = this.from, to: number = this.to): Delta {
    return askFor(DELTA, 'gait_motion_delta', ask('gait_clip_motion', this), from, to);
  }

  /** In order of time. */
  markers(): Marker[] {
    return scoped(() => {
      const time = scratch(f64.size);
      return times(ask('gait_clip_marker_count', this), (index) => ({
        name: textAt(ask('gait_clip_marker', this, index, time)),
        time: f64.read(time),
      }));
    });
  }

  /** In order of their plants. */
  footfalls(): Footfall[] {
    return scoped(() => {
      const [plant, lift] = [scratch(f64.size), scratch(f64.size)];
      return times(ask('gait_clip_footfall_count', this), (index) => ({
        joint: ask('gait_clip_footfall', this, index, plant, lift),
        plant: f64.read(plant),
        lift: f64.read(lift),
      }));
    });
  }
}
