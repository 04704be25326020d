/** Conversions from gait's coordinates, which are glTF's, to a host's. See gait/space.h. */
import { refuseOthers, type Quaternion, type Transform, type Vector } from './math.ts';
import { call, callFor } from './native/call.ts';
import type { Outputs } from './native/generated.ts';

/** A host's coordinates: a character's axes in them, and their units in one of the clips'. */
export interface Space {
  /** The character's up axis. */
  up: Vector;
  /** The axis that the character faces. */
  forward: Vector;
  /** Default: false. */
  leftHanded?: boolean;
  /** The host's units in one unit of the clips. Default: 1. */
  unit?: number;
}

/** @internal */
export function spaceStruct({ up, forward, leftHanded = false, unit = 1, ...others }: Space) {
  refuseOthers(others);
  return callFor('gait_space_make', up, forward, leftHanded, unit);
}

/** Converts between glTF's space and a host's axes, handedness and unit. */
export class SpaceConverter {
  readonly #space: Outputs['gait_space'];

  constructor(space: Space, direction: 'to host' | 'from host' = 'to host') {
    const toHost = spaceStruct(space);
    this.#space = direction === 'to host' ? toHost : call('gait_space_inverse', toHost);
  }

  /** Converts a point, an offset or a velocity. */
  point(point: Vector): Vector {
    return call('gait_space_point', this.#space, point);
  }

  /** Converts a rotation. */
  rotation(rotation: Quaternion): Quaternion {
    return call('gait_space_rotation', this.#space, rotation);
  }

  /** Converts a joint's transform. */
  transform(transform: Transform): Transform {
    return call('gait_space_transform', this.#space, transform);
  }

  /** Converts a model or skinning matrix, so that both its input and its output are converted. */
  matrix(matrix: ArrayLike<number>): readonly number[] {
    return call('gait_space_matrix', this.#space, { m: Array.from(matrix) }).m;
  }
}
