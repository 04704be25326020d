/** Distance matching. See gait/curve.h, gait/distance.h, gait/movement.h and gait/tracker.h. */
import type { Clip } from './clip.ts';
import { VECTOR, type Vector } from './math.ts';
import { AXES } from './mix.ts';
import { ask, call, make, MALLOC } from './native/call.ts';
import { choice, f64, flag, hidden, int, Struct } from './native/fields.ts';
import type { Options, Result } from './native/fields.ts';
import { scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';

export const DISTANCE_OPTIONS = new Struct('gait_distance_options', {
  size: hidden(int),
  /** Limits on the rate of play. */
  minRate: f64,
  maxRate: f64,
  /** The seconds by which its time trails the matched one. */
  smoothing: f64,
  /** This near the marker, it plays on by time. */
  arrival: f64,
  /** Further than this from the marker, it plays by time. */
  limit: f64,
  axes: AXES,
  /** Which part of its curve it follows: a stop's, a start's, a plant's or a cycle's. */
  approach: choice('towards', 'away', 'both', 'loop'),
  /** It adds to the character's root motion. */
  rootMotion: flag,
});

export const MOVEMENT = new Struct('gait_movement', {
  size: hidden(int),
  step: hidden(int),
  context: hidden(int),
  up: VECTOR,
  maxSpeed: f64,
  braking: f64,
  /** The deceleration for each unit of speed. */
  friction: f64,
  gravity: f64,
  stepSeconds: hidden(f64),
});

export const BODY = new Struct('gait_body', {
  size: hidden(int),
  position: VECTOR,
  velocity: VECTOR,
  /** What the input asks for. */
  acceleration: VECTOR,
  facing: VECTOR,
  /** The facing that gameplay is turning it to. */
  aim: VECTOR,
  /** The height that it would land at. */
  ground: f64,
  grounded: flag,
  unused: hidden(int),
});

export const SITUATION = new Struct('gait_situation', {
  size: hidden(int),
  /** In the world. */
  marker: VECTOR,
  direction: VECTOR,
  landing: VECTOR,
  /** Positive before the marker, negative after it, and infinite if there is none. */
  distance: f64,
  covered: f64,
  angle: f64,
  seconds: f64,
  landingSeconds: f64,
  action: choice('none', 'start', 'stop', 'plant', 'pivot', 'turn', 'jump'),
  /** In this update. */
  began: flag,
  arrived: flag,
  cancelled: flag,
});

export type DistanceOptions = Options<typeof DISTANCE_OPTIONS>;
export type Movement = Options<typeof MOVEMENT>;
export type Body = Options<typeof BODY>;
export type Situation = Result<typeof SITUATION>;

const BASIS = choice('position', 'rotation', 'height');

/** For each time of a clip, how far the character still has to go to a marker. */
export class Curve extends Owned {
  /**
   * `marker` is one of the clip's own, or "start", "stop", "plant" or "apex", which gait can find.
   * Without one it measures from the first frame, which suits a loop.
   */
  constructor(clip: Clip, marker?: string, basis: 'position' | 'rotation' | 'height' = 'position') {
    super(
      make('gait_curve_of_clip', clip, marker, BASIS.encode(basis), MALLOC),
      'gait_curve_destroy',
    );
  }

  /** The time of the marker. */
  get marker(): number {
    return ask('gait_curve_marker', this);
  }

  distance(time: number): number {
    return ask('gait_curve_distance', this, time);
  }

  /** The first time at which the curve is at a distance. */
  time(distance: number): number {
    return ask('gait_curve_time', this, distance);
  }
}

/** Where gait's own movement model takes a body in `dt`. */
export function stepBody(
  movement: Movement,
  body: Body,
  dt: number,
): { position: Vector; velocity: Vector; grounded: boolean } {
  return scoped(() => {
    const moved = BODY.put(body);
    call('gait_movement_step', MOVEMENT.put(movement), moved, dt);
    const { position, velocity, grounded } = BODY.read(moved);
    return { position, velocity, grounded };
  });
}

/** Watches an actor that gameplay moves, and keeps a marker for what it is about to do. */
export class Tracker extends Owned {
  constructor() {
    super(make('gait_tracker_create', undefined, MALLOC), 'gait_tracker_destroy');
  }

  /** Call it once a tick, after the actor has moved. */
  update(movement: Movement, body: Body): Situation {
    return scoped(() => {
      const situation = SITUATION.put();
      call('gait_tracker_update', this, MOVEMENT.put(movement), BODY.put(body), situation);
      return SITUATION.read(situation);
    });
  }
}
