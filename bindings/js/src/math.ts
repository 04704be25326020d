/** Space is glTF's and three.js's: +Y is up, and positive yaw turns +Z towards +X. */
import { askFor } from './native/call.ts';
import { f64, Struct } from './native/fields.ts';

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Quaternion extends Vector {
  w: number;
}

/** A step in the character's frame at its start: translate, then turn about +Y, in radians. */
export interface Delta extends Vector {
  yaw: number;
}

export interface Place {
  position: Vector;
  rotation: Quaternion;
}

/** The floats of a joint's transform: translation xyz, rotation xyzw, scale xyz. */
export const TRANSFORM_FLOATS = 10;

/** The floats of a column-major matrix. */
export const MATRIX_FLOATS = 16;

export const VECTOR = new Struct('gait_dvec3', { x: f64, y: f64, z: f64 });
export const DELTA = new Struct('gait_delta', { x: f64, y: f64, z: f64, yaw: f64 });
const QUATERNION = new Struct('gait_dquat', { x: f64, y: f64, z: f64, w: f64 });
export const PLACE = new Struct('gait_place', { position: VECTOR, rotation: QUATERNION });

/** The step `first` followed by the step `second`: `actor = compose(actor, delta)`. */
export function compose(first: Delta, second: Delta): Delta {
  const [a, b] = [() => DELTA.put(first), () => DELTA.put(second)];
  return askFor(DELTA, 'gait_delta_then', a, b);
}

/** The step that leads from one place to another. */
export function between(from: Delta, to: Delta): Delta {
  const [a, b] = [() => DELTA.put(from), () => DELTA.put(to)];
  return askFor(DELTA, 'gait_delta_between', a, b);
}
