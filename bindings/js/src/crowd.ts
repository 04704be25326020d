/** Many characters in one call. See gait/crowd.h. */
import type { Character } from './character.ts';
import { withCallbacks, type Ground } from './host.ts';
import { expectLength, MATRIX_FLOATS, refuseOthers } from './math.ts';
import { call, callFor } from './native/call.ts';
import { GAIT_NONE, type Inputs } from './native/generated.ts';
import { allocate, copyIn, floatsAt, GaitError, heap } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Memory } from './native/types.ts';
import type { Skeleton } from './pack.ts';

/** Which matrices a crowd computes, and in which space and layout. */
export interface CrowdOptions {
  /** The skin whose skinning matrices are computed. Default: none, which gives joint matrices. */
  skin?: number;
  /** Whether the matrices are in world space and not in each character's. Default: true. */
  inWorld?: boolean;
  /** '3x4' gives 12 floats for each matrix: its first three rows. Default: '4x4', column-major. */
  layout?: '4x4' | '3x4';
}

/** What may change from one frame of a crowd to the next. */
export interface CrowdFrame {
  /** How many joints of each character to animate: see `Pose.setDetail`. Default: all. */
  detail?: ArrayLike<number>;
  /** Fits the feet of every character to slopes and steps. Default: level ground. */
  ground?: Ground;
}

/** Ticks and poses many characters in one call. They share a skeleton, and may have any graphs. */
export class Crowd extends Owned<'gait_worker'> {
  /** The number of matrices of each character. */
  readonly matrixCount: number;
  readonly #count: number;
  readonly #floats: number;
  readonly #matrices: Memory;
  readonly #crowd: Inputs['gait_crowd'];

  constructor(
    skeleton: Skeleton,
    /** Its characters, in the order of their matrices. */
    readonly characters: readonly Character[],
    { skin = GAIT_NONE, inWorld = true, layout = '4x4', ...others }: CrowdOptions = {},
  ) {
    refuseOthers(others);
    if (new Set(characters).size < characters.length)
      throw new GaitError('argument', 'a character is in the crowd twice');
    const pointers = Int32Array.from(characters, (character) => character.pointer);
    super(callFor('gait_worker_create', skeleton), 'gait_worker_destroy', skeleton);
    for (const character of characters) this.retain(character);
    this.#count = characters.length;
    this.matrixCount =
      skin < 0 ? skeleton.jointCount : call('gait_skeleton_skin_joints', skeleton, skin, undefined);
    this.#floats = this.#count * this.matrixCount * (layout === '3x4' ? 12 : MATRIX_FLOATS);
    const size = this.#floats * Float32Array.BYTES_PER_ELEMENT;
    this.#matrices = this.adopt(allocate(size));
    heap().fill(0, this.#matrices, this.#matrices + size);
    const output = { pointer: this.#matrices };
    this.#crowd = {
      characters: { pointer: this.adopt(copyIn(pointers, allocate)) },
      ...(layout === '3x4' ? { matrices3x4: output } : { matrices: output }),
      count: this.#count,
      skin,
      inWorld,
    };
  }

  /**
   * Ticks and poses every character, and returns their matrices, one character after another. The
   * array is a view of WebAssembly's memory: upload or copy it before the next call to gait, which
   * may detach it.
   */
  update(dt: number, { detail, ground, ...others }: CrowdFrame = {}): Float32Array {
    refuseOthers(others);
    if (detail) expectLength('detail', detail, this.#count);
    withCallbacks({ ground }, ({ ground: pointer }) => {
      const crowd = { ...this.#crowd, dt, detail, ground: pointer && { pointer } };
      call('gait_crowd_update', crowd, 0, this.#count, this);
    });
    return floatsAt(this.#matrices, this.#floats);
  }
}
