/** Root motion with no pose: its curve, a playhead on it, and warps. See gait/motion.h and warp.h. */
import type { Delta } from './math.ts';
import { call, callFor } from './native/call.ts';
import type { Enums, Outputs } from './native/generated.ts';
import { allocate, doublesAt, scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Pointer } from './native/types.ts';
import { addressesOf, fillStruct, intVariable, readStruct } from './native/values.ts';
import { structCodec, type Options } from './native/values.ts';

/** What a distance is measured in: ground `position`, `rotation` or `height`. */
export type Basis = Enums['gait_basis'];
export type MotionWarpOptions = Options<'gait_warp_options'>;
export type PlayerOptions = Pick<Options<'gait_player'>, 'from' | 'to' | 'speed' | 'wrap'>;

/** The offset and the unwrapped yaw that have been reached by a time. */
export type MotionKey = Delta & {
  /** In seconds. */
  time: number;
};

/** @internal The keys of a motion that belongs to a clip or an analysis. */
export function keysOfMotion(motion: Pointer<'gait_motion'>): MotionKey[] {
  return scoped(() => {
    const times = intVariable();
    const keys = intVariable();
    const count = call('gait_motion_keys', motion, times, keys);
    const seconds = doublesAt(times.read(), count);
    return addressesOf('gait_delta', keys.read(), count).map((at, key) => ({
      time: seconds[key] ?? NaN,
      ...readStruct('gait_delta', at),
    }));
  });
}

/** A curve of translation and yaw. `Clip.motion` and `Clip.path` give those of a clip. */
export class Motion extends Owned<'gait_motion'> {
  /** The time of its first key. */
  readonly from: number = call('gait_motion_from', this);
  /** The time of its last key. */
  readonly to: number = call('gait_motion_to', this);

  /** The keys are joined by lines. Their times must increase. */
  constructor(keys: readonly MotionKey[]) {
    const times = keys.map(({ time }) => time);
    const deltas = new Float64Array(keys.flatMap(({ x, y, z, yaw }) => [x, y, z, yaw]));
    super(callFor('gait_motion_create', times, deltas, keys.length), 'gait_motion_destroy');
  }

  /** A copy of its keys. */
  keys(): MotionKey[] {
    return keysOfMotion(this.pointer);
  }

  /** The offset and yaw that have been reached by a time, which is clamped to the keys. */
  at(time: number): Delta {
    return call('gait_motion_at', this, time);
  }

  /** The root motion between two times. Beyond its ends it continues, lap after lap. */
  delta(from: number = this.from, to: number = this.to): Delta {
    return call('gait_motion_delta', this, from, to);
  }

  /** The velocity and yaw rate at a time, per second and in the character's frame. */
  velocity(time: number): Delta {
    return call('gait_motion_velocity', this, time);
  }

  /** Detects the time of its "start", "stop", "plant" or "apex". `height` is the character's. */
  findMarker(name: string, height: number, basis: Basis = 'position'): number {
    return callFor('gait_motion_find_marker', this, name, basis, height);
  }
}

/** A playhead on a motion, for a host that samples its own poses. */
export class Player extends Owned<never> {
  constructor(motion: Motion, options: PlayerOptions = {}) {
    const { size } = structCodec('gait_player');
    super(allocate(size), 'gait_js_free', motion);
    call('gait_player_init', this, size, motion);
    fillStruct('gait_player', this.pointer, { ...options, time: options.from });
  }

  /** Its time, its laps and whether it has ended, with its options. */
  get state(): Outputs['gait_player'] {
    return readStruct('gait_player', this.pointer);
  }

  /** Whether time runs backwards, from a negative speed or on a ping-pong's return. */
  get reversing(): boolean {
    return call('gait_player_reversing', this);
  }

  /** Changes the options that are given. */
  configure(options: PlayerOptions): void {
    fillStruct('gait_player', this.pointer, options);
  }

  /** Advances by `dt` times its speed, and returns the root motion. */
  advance(dt: number): Delta {
    return callFor('gait_player_advance', this, dt);
  }

  /** Jumps to a time. Apply the returned delta to move the character when scrubbing. */
  seek(time: number): Delta {
    return callFor('gait_player_seek', this, time);
  }
}

/** Motion warping without a graph. Actors can share one. */
export class Warp extends Owned<'gait_warp'> {
  constructor(motion: Motion, options?: MotionWarpOptions) {
    super(callFor('gait_warp_create', motion, options), 'gait_warp_destroy');
  }

  /**
   * Corrects `step`, the root motion from `time` to `next`, so that the window ends on `target`.
   * That is `between(actor, goal)` at the start of the tick.
   */
  delta(time: number, next: number, step: Delta, target: Delta): Delta {
    return call('gait_warp_delta', this, time, next, step, target);
  }
}

/** The smallest change to `step` that ends it within a distance and an angle of `between(actor, capsule)`. */
export const leash = (step: Delta, capsule: Delta, distance: number, angle: number): Delta =>
  call('gait_leash_delta', step, capsule, distance, angle);
