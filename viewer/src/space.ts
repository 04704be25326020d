/** Between gait's values and three.js's. */
import { Matrix4, Vector3 } from 'three';
import { MATRIX_FLOATS, type Delta, type Place, type Vector } from '../../bindings/js/src/index.ts';

export const ORIGIN: Delta = { x: 0, y: 0, z: 0, yaw: 0 };
export const UP = new Vector3(0, 1, 0);

const TRANSLATION = 12; // in a matrix

export const matrixOf = ({ x, y, z, yaw }: Delta) =>
  new Matrix4().makeRotationY(yaw).setPosition(x, y, z);

export const jointMatrix = (matrices: Float32Array, joint: number, into = new Matrix4()) =>
  into.fromArray(matrices, joint * MATRIX_FLOATS);

export const jointPosition = (matrices: Float32Array, joint: number, into = new Vector3()) =>
  into.fromArray(matrices, joint * MATRIX_FLOATS + TRANSLATION);

/** For an actor that stands upright. */
export const deltaOf = ({ position, rotation }: Place): Delta => ({
  ...position,
  yaw: 2 * Math.atan2(rotation.y, rotation.w),
});

export const placeOf = ({ x, y, z, yaw }: Delta): Place => ({
  position: { x, y, z },
  rotation: { x: 0, y: Math.sin(yaw / 2), z: 0, w: Math.cos(yaw / 2) },
});

/** The yaw of a direction. */
export const headingOf = ({ x, z }: Pick<Vector, 'x' | 'z'>) => Math.atan2(x, z);

export const along = (yaw: number, length = 1) =>
  new Vector3(Math.sin(yaw) * length, 0, Math.cos(yaw) * length);

/** The length along the ground. */
export const flat = ({ x, z }: Pick<Vector, 'x' | 'z'>) => Math.hypot(x, z);

/** The shorter way round. */
export const turnBetween = (from: number, to: number) =>
  Math.atan2(Math.sin(to - from), Math.cos(to - from));
