/** Lifetimes. No order of calls to `free` can leave libgait with a pointer to freed memory. */
import type { FunctionName } from './functions.ts';
import { functions } from './memory.ts';

/** A block of libgait's, which is destroyed when its last user lets go. */
interface Block {
  readonly pointer: number;
  readonly destroy: FunctionName;
  users: number;
  needs: Set<Block>;
}

function release(block: Block): void {
  if (--block.users > 0) return;
  functions()[block.destroy](block.pointer);
  block.needs.forEach(release);
}

const forgotten = new FinalizationRegistry(release);

let callingBack = false;

/** @internal Runs the host's code in the middle of a call into libgait, where nothing may be freed. */
export function callBack<T>(work: () => T): T {
  const before = callingBack;
  callingBack = true;
  try {
    return work();
  } finally {
    callingBack = before;
  }
}

/** @internal */
export const isCallingBack = () => callingBack;

/** Anything that stands for an object of libgait's. */
export abstract class Native {
  /** @internal Throws once it is freed. */
  abstract get pointer(): number;
  /** @internal */
  abstract get owner(): Owned;
}

/**
 * An object that holds WebAssembly memory. `free` it when you are done, or the garbage collector
 * will, some time. Objects that were made from it go on working.
 */
export abstract class Owned extends Native {
  #block: Block | undefined;

  /** @internal */
  constructor(pointer: number, destroy: FunctionName, ...needs: Native[]) {
    super();
    this.#block = { pointer, destroy, users: 1, needs: new Set() };
    forgotten.register(this, this.#block, this);
    for (const other of needs) this.need(other);
  }

  #living(): Block {
    if (!this.#block) throw new Error(`this ${this.constructor.name} has been freed`);
    return this.#block;
  }

  /** @internal */
  get pointer(): number {
    return this.#living().pointer;
  }

  /** @internal */
  get owner(): this {
    return this;
  }

  /** @internal Keeps another's memory for as long as this one's. */
  protected need(other: Native): void {
    const block = other.owner.#living();
    const { needs } = this.#living();
    if (!needs.has(block)) block.users++;
    needs.add(block);
  }

  /** @internal The same for a block from `allocate`. */
  protected adopt(pointer: number): number {
    this.#living().needs.add({ pointer, destroy: 'free', users: 1, needs: new Set() });
    return pointer;
  }

  /** @internal */
  protected needNothing(): void {
    const { needs } = this.#living();
    needs.forEach(release);
    needs.clear();
  }

  /** Any later use throws. Freeing twice is harmless. */
  free(): void {
    if (!this.#block) return;
    if (callingBack) throw new Error('nothing can be freed from inside a callback');
    forgotten.unregister(this);
    release(this.#block);
    this.#block = undefined;
  }
}

/** A part of an owned object. It cannot be used once that is freed. */
export abstract class Part extends Native {
  readonly #pointer: number;
  readonly #owner: Owned;

  /** @internal */
  constructor(pointer: number, owner: Owned) {
    super();
    this.#pointer = pointer;
    this.#owner = owner;
  }

  /** @internal */
  get pointer(): number {
    return this.#owner.pointer && this.#pointer;
  }

  /** @internal */
  get owner(): Owned {
    return this.#owner;
  }
}
