/** Small geometry helpers, and conversions between gait's value types and those of three.js. */
import { Matrix4, Vector3 } from 'three';
import { MATRIX_FLOATS, type Delta, type Place, type Vector } from '../../bindings/js/src/index.ts';

export const ORIGIN: Delta = { x: 0, y: 0, z: 0, yaw: 0 };
export const UP = new Vector3(0, 1, 0);

const TRANSLATION = 12; // The index of the translation in a column-major matrix.

export const matrixOf = ({ x, y, z, yaw }: Delta) =>
  new Matrix4().makeRotationY(yaw).setPosition(x, y, z);

export const jointMatrix = (matrices: Float32Array, joint: number, into = new Matrix4()) =>
  into.fromArray(matrices, joint * MATRIX_FLOATS);

export const jointPosition = (matrices: Float32Array, joint: number, into = new Vector3()) =>
  into.fromArray(matrices, joint * MATRIX_FLOATS + TRANSLATION);

/** The position and yaw of an actor that stands upright. */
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

export const directionOf = (yaw: number, length = 1) =>
  new Vector3(Math.sin(yaw) * length, 0, Math.cos(yaw) * length);

/** The length of a vector's horizontal part. */
export const groundLength = ({ x, z }: Pick<Vector, 'x' | 'z'>) => Math.hypot(x, z);
