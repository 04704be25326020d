/**
 * The small value types of the API. Space is that of glTF and three.js: +Y is up, and a positive yaw
 * turns +Z towards +X. Angles are in radians.
 */
import { call } from './native/call.ts';
import type { Outputs } from './native/generated.ts';

/** x, y and z. Any object that has them can be passed, such as a three.js vector. */
export type Vector = Outputs['gait_dvec3'];

/** x, y, z and w. */
export type Quaternion = Outputs['gait_dquat'];

/** A displacement in the character's frame at its start: translate by x, y, z, then rotate by yaw. */
export type Delta = Outputs['gait_delta'];

/** An actor's position and rotation in the world. */
export type Place = Outputs['gait_place'];

/** A joint's translation, rotation and scale. */
export type Transform = Outputs['gait_transform'];

/** The number of floats in a joint's transform: translation xyz, rotation xyzw and scale xyz. */
export const TRANSFORM_FLOATS = 10;

/** @internal Where the rotation and the scale start among those. */
export const ROTATION_OFFSET = 3;
/** @internal */
export const SCALE_OFFSET = 7;

/** The number of floats in a matrix, which is column-major. */
export const MATRIX_FLOATS = 16;

/** The delta `first` followed by the delta `second`: `actor = compose(actor, delta)`. */
export const compose = (first: Delta, second: Delta): Delta =>
  call('gait_delta_then', first, second);

/** The delta that leads from one transform to another. */
export const between = (from: Delta, to: Delta): Delta => call('gait_delta_between', from, to);

/** The local-to-world matrix of an actor whose transform is a delta. */
export const deltaMatrix = (place: Delta): readonly number[] => call('gait_delta_matrix', place).m;

/** @internal Points as C has them, one after another. */
export const packedPoints = (points: readonly Vector[]): Float64Array =>
  new Float64Array(points.flatMap(({ x, y, z }) => [x, y, z]));

/** @internal C cannot check the length of an array, so the binding must. */
export function expectLength(what: string, list: ArrayLike<unknown>, length: number): void {
  if (list.length !== length)
    throw new RangeError(`${what} has ${list.length} numbers, and should have ${length}`);
}

/** @internal For options that no C struct checks. Pass those that are left over. */
export function refuseOthers(others: object): void {
  for (const key of Object.keys(others)) throw new TypeError(`there is no option "${key}"`);
}
