/** Many characters in one call. See gait/crowd.h. */
import type { Character } from './character.ts';
import type { Skeleton } from './clip.ts';
import { MATRIX_FLOATS } from './math.ts';
import { ask, call, make, MALLOC, pointers } from './native/call.ts';
import { f64, flag, hidden, int, Struct } from './native/fields.ts';
import { allocate, copyIn, floatsAt, GaitError, heap } from './native/memory.ts';
import { Owned } from './native/owned.ts';

const CROWD = new Struct('gait_crowd', {
  size: hidden(int),
  characters: int,
  matrices: int,
  stride: hidden(int),
  physics: hidden(int),
  ground: hidden(int),
  detail: hidden(int),
  intervals: hidden(int),
  frame: hidden(f64),
  dt: f64,
  count: int,
  skin: int,
  others: hidden(int),
  inWorld: flag,
});

export interface CrowdOptions {
  /** Whose skinning matrices to make; by default, those of the skeleton's joints. */
  skin?: number;
  /** The matrices lead to the world, as by default, and not to each character's space. */
  inWorld?: boolean;
}

/** Characters of one skeleton and any graphs. */
export class Crowd extends Owned {
  /** For each character. */
  readonly matrixCount: number;
  readonly #frame: Required<CrowdOptions> & Record<'characters' | 'matrices' | 'count', number>;

  constructor(
    skeleton: Skeleton,
    readonly characters: readonly Character[],
    { skin = -1, inWorld = true }: CrowdOptions = {},
  ) {
    if (new Set(characters).size < characters.length)
      throw new GaitError('argument', 'a character is in the crowd twice');
    const list = pointers(characters);
    super(make('gait_worker_create', skeleton, MALLOC), 'gait_worker_destroy', skeleton);
    for (const character of characters) this.need(character);
    this.matrixCount =
      skin < 0 ? skeleton.jointCount : ask('gait_skeleton_skin_joints', skeleton, skin, undefined);
    const size = list.length * this.matrixCount * MATRIX_FLOATS * Float32Array.BYTES_PER_ELEMENT;
    const matrices = this.adopt(allocate(size));
    heap().fill(0, matrices, matrices + size);
    const listed = this.adopt(copyIn(list, allocate));
    this.#frame = { characters: listed, matrices, count: list.length, skin, inWorld };
  }

  /**
   * Ticks and poses them all, and returns the matrices of each in turn. That array is a view of
   * WebAssembly's memory: upload or copy it before the next call to gait, which may empty it.
   */
  update(dt: number): Float32Array {
    const { count, matrices } = this.#frame;
    call('gait_crowd_update', () => CROWD.put({ ...this.#frame, dt }), 0, count, this);
    return floatsAt(matrices, count * this.matrixCount * MATRIX_FLOATS);
  }
}
