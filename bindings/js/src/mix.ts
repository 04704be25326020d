/** What plays during one tick, for a host with a state machine of its own. See gait/mix.h. */
import type { Clip } from './clip.ts';
import { DELTA, type Delta } from './math.ts';
import { ask, askFor, call, make, MALLOC } from './native/call.ts';
import { choice, f64, flag, hidden, int, object, Struct } from './native/fields.ts';
import type { Field, Options } from './native/fields.ts';
import { Owned } from './native/owned.ts';
import type { Pose } from './pose.ts';

/**
 * What becomes of one part of the root's path. By default what was `extracted` goes to the actor;
 * or all of it stays in the pose (`keep`), is locked (`discard`), or goes to the actor (`forward`).
 */
export type AxisMode = 'extracted' | 'keep' | 'discard' | 'forward';
export type Axes = Partial<Record<'x' | 'y' | 'z' | 'yaw', AxisMode>>;

const AXIS = choice('extracted', 'keep', 'discard', 'forward');
export const AXES: Field<Axes> = new Struct('', { x: AXIS, y: AXIS, z: AXIS, yaw: AXIS });
export const JOIN = choice('blend', 'over', 'add');
export const WRAP = choice('loop', 'once', 'ping-pong');

export const STEP = new Struct('gait_step', {
  size: hidden(int),
  clip: object<Clip>(),
  pose: hidden(int),
  motion: hidden(int),
  mask: hidden(int),
  /** The playhead at the tick's start. It is unwrapped: it runs on past the clip's ends. */
  timeBefore: f64,
  /** And at the tick's end. */
  time: f64,
  /** The start of the range that is played. */
  from: f64,
  to: f64,
  /** At the tick's start; by default, `weight`. */
  weightBefore: f64,
  weight: f64,
  fadeStart: f64,
  fadeEnd: f64,
  /** Multiplies the weight for root motion alone. */
  rootWeight: f64,
  axes: AXES,
  join: JOIN,
  wrap: WRAP,
  /** In the pose, the root joint is turned as it is at rest. */
  zeroRootRotation: flag,
  unused: hidden(int),
});

export type Step = Options<typeof STEP> & { clip: Clip };

/** Weights that add up to more than 1 are normalised; below 1, the remainder stands still. */
export class Mix extends Owned {
  /** Makes an empty mix with room for so many steps. */
  constructor(capacity: number) {
    super(make('gait_mix_create', capacity, MALLOC), 'gait_mix_destroy');
  }

  /** Replaces all the steps. */
  set(steps: readonly Step[]): this {
    ask('gait_mix_clear', this);
    this.needNothing();
    for (const step of steps) {
      this.need(step.clip);
      call('gait_mix_add', this, () => STEP.put(step));
    }
    return this;
  }

  /** How far the mix carries the character during the tick. */
  root(): Delta {
    return askFor(DELTA, 'gait_mix_root', this);
  }

  /** Sets a pose to the mix's at the tick's end. */
  pose(pose: Pose): void {
    call('gait_mix_pose', this, pose);
  }
}
