/** Distance matching: distance curves, and the movement prediction that supplies the distances. */
import { expectLength, refuseOthers, type Vector } from './math.ts';
import { Motion, type Basis } from './motion.ts';
import { call, callFor } from './native/call.ts';
import type { Enums, Outputs } from './native/generated.ts';
import { doublesAt, scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Pointer } from './native/types.ts';
import { copyOfBlock, intVariable, structVariable, type Options } from './native/values.ts';
import { Clip, type Pack } from './pack.ts';

export type DistanceOptions = Options<'gait_distance_options'>;
export type Movement = Options<'gait_movement'>;
export type Body = Options<'gait_body'>;
export type Situation = Outputs['gait_situation'];

export type Forecast = Outputs['gait_forecast'];

/** The keys of a distance curve. Distances must reach zero and never increase; with `negate`, never decrease. */
export interface CurveKeys {
  /** In seconds. They must increase. */
  times: readonly number[];
  /** The distance to the marker at each time. */
  distances: readonly number[];
  /** Whether distances are negative before the marker. Default: false. */
  negate?: boolean;
}

function makeCurve(source: Clip | Motion | CurveKeys, marker: unknown, basis: Basis) {
  if (source instanceof Clip)
    return callFor('gait_curve_of_clip', source, marker as string | undefined, basis);
  if (source instanceof Motion)
    return callFor('gait_curve_of_motion', source, Number(marker), basis);
  const { times, distances, negate = false, ...others } = source;
  refuseOthers(others);
  expectLength('distances', distances, times.length);
  return callFor('gait_curve_create', times, distances, times.length, basis, negate);
}

/** A distance curve: for each time of a clip, the distance that remains to a marker. */
export class Curve extends Owned<'gait_curve'> {
  /**
   * `marker` names one of the clip's own, or is "start", "stop", "plant" or "apex", which gait can
   * detect. Without one the curve measures from the first frame, which suits a loop.
   */
  constructor(clip: Clip, marker?: string, basis?: Basis);
  /** The curve of a motion, whose marker is at a time. */
  constructor(motion: Motion, marker: number, basis?: Basis);
  /** A curve of your own keys. Its marker is where they reach zero. */
  constructor(keys: CurveKeys, marker?: undefined, basis?: Basis);
  /** @internal A curve that belongs to a pack. */
  constructor(curve: Pointer<'gait_curve'>, pack: Pack);
  constructor(
    source: Clip | Motion | CurveKeys | Pointer<'gait_curve'>,
    marker?: string | number | Pack,
    basis: Basis = 'position',
  ) {
    if (typeof source === 'number') super(source, undefined, marker as Pack);
    else super(makeCurve(source, marker, basis), 'gait_curve_destroy');
  }

  /** A curve that a pack stores for a clip, such as "stop". The error lists the clip's curves. */
  static stored(pack: Pack, clip: Clip, name: string): Curve {
    return new Curve(callFor('gait_pack_find_curve', pack, clip, name), pack);
  }

  /** What it measures. */
  get basis(): Basis {
    return call('gait_curve_basis', this);
  }

  /** A copy of its keys. */
  keys(): CurveKeys {
    return scoped(() => {
      const times = intVariable();
      const distances = intVariable();
      const count = call('gait_curve_keys', this, times, distances);
      return {
        times: doublesAt(times.read(), count),
        distances: doublesAt(distances.read(), count),
      };
    });
  }

  /** The time of the marker. */
  get marker(): number {
    return call('gait_curve_marker', this);
  }

  /** The distance to the marker at a time. */
  distance(time: number): number {
    return call('gait_curve_distance', this, time);
  }

  /** The first time at which the curve has that distance. */
  time(distance: number): number {
    return call('gait_curve_time', this, distance);
  }

  /** For a loop: the unwrapped time at which it has moved `travelled` further than at `time`. */
  advance(time: number, travelled: number): number {
    return call('gait_curve_advance', this, time, travelled);
  }

  /** The time to start from, so that playing at `rate` reaches the marker in `seconds`. */
  startTime(seconds: number, rate = 1): number {
    return call('gait_curve_start_time', this, seconds, rate);
  }
}

/** Advances a body by `dt` seconds with gait's built-in movement model. */
export function stepBody(
  movement: Movement,
  body: Body,
  dt: number,
): Pick<Outputs['gait_body'], 'position' | 'velocity' | 'grounded'> {
  return scoped(() => {
    const moved = structVariable('gait_body', body);
    call('gait_movement_step', movement, moved, dt);
    const { position, velocity, grounded } = moved.read();
    return { position, velocity, grounded };
  });
}

const PREDICTIONS = {
  start: 'gait_predict_start',
  stop: 'gait_predict_stop',
  plant: 'gait_predict_plant',
  apex: 'gait_predict_apex',
  landing: 'gait_predict_landing',
} as const;

/** Predicts where and when a body stops, reverses (`plant`), peaks or lands, or where it started. */
export function predict(what: keyof typeof PREDICTIONS, movement: Movement, body: Body): Forecast {
  if (!Object.hasOwn(PREDICTIONS, what))
    throw new TypeError(`"${what}" is none of: ${Object.keys(PREDICTIONS).join(', ')}`);
  return callFor(PREDICTIONS[what], movement, body);
}

/** Watches an actor that gameplay moves, and predicts where it will start, stop, pivot or land. */
export class Tracker extends Owned<'gait_tracker'> {
  constructor() {
    super(callFor('gait_tracker_create', undefined), 'gait_tracker_destroy');
  }

  /** Call this once a tick, after the actor has moved. */
  update(movement: Movement, body: Body): Situation {
    return callFor('gait_tracker_update', this, movement, body);
  }

  /** Makes the next update begin an action, or cancel one with `none`. A turn goes towards `direction`. */
  trigger(action: Enums['gait_action'], direction: Vector = { x: 0, y: 0, z: 0 }): void {
    call('gait_tracker_trigger', this, action, direction);
  }

  /** A copy of its state, for rollback. */
  snapshot(): Uint8Array {
    return copyOfBlock((size) => call('gait_tracker_block', this, size));
  }

  /** Goes back to a snapshot. Other bytes are refused. */
  restore(snapshot: Uint8Array): void {
    call('gait_tracker_restore', this, snapshot, snapshot.length);
  }
}
