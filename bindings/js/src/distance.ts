/** Distance matching: distance curves, and the movement prediction that supplies the distances. */
import { call, callFor } from './native/call.ts';
import type { Enums, Outputs } from './native/generated.ts';
import { scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import { structVariable, type Options } from './native/values.ts';
import type { Clip } from './pack.ts';

export type DistanceOptions = Options<'gait_distance_options'>;
export type Movement = Options<'gait_movement'>;
export type Body = Options<'gait_body'>;
export type Situation = Outputs['gait_situation'];

/** A distance curve: for each time of a clip, the distance that remains to a marker. */
export class Curve extends Owned<'gait_curve'> {
  /**
   * `marker` names one of the clip's own, or is "start", "stop", "plant" or "apex", which gait can
   * detect. Without one the curve measures from the first frame, which suits a loop.
   */
  constructor(clip: Clip, marker?: string, basis: Enums['gait_basis'] = 'position') {
    super(callFor('gait_curve_of_clip', clip, marker, basis), 'gait_curve_destroy');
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

/** Watches an actor that gameplay moves, and predicts where it will start, stop, pivot or land. */
export class Tracker extends Owned<'gait_tracker'> {
  constructor() {
    super(callFor('gait_tracker_create', undefined), 'gait_tracker_destroy');
  }

  /** Call this once a tick, after the actor has moved. */
  update(movement: Movement, body: Body): Situation {
    return callFor('gait_tracker_update', this, movement, body);
  }
}
