/**
 * The lifetimes of C objects. They are reference counted, so no order of calls to `free` can leave
 * libgait with a pointer to freed memory.
 */
import type { Functions } from './generated.ts';
import { rawFunction } from './memory.ts';
import type { Memory, Pointer } from './types.ts';

/** A C object, which is destroyed when its last reference is released. */
interface Block {
  readonly pointer: number;
  /** Absent if one of its dependencies owns it. */
  readonly destroy?: keyof Functions;
  references: number;
  /** The blocks that it points to, and so keeps alive. */
  dependencies: Set<Block>;
}

/** The names of the functions that can destroy an object of that C type. */
type Destructor<Type extends string> = {
  [Name in keyof Functions]: Functions[Name] extends (object: Pointer<Type>) => void ? Name : never;
}[keyof Functions];

function release(block: Block): void {
  block.references--;
  if (block.references > 0) return;
  if (block.destroy) rawFunction(block.destroy)(block.pointer);
  block.dependencies.forEach(release);
}

const finalizer = new FinalizationRegistry(release);

let inCallback = false;

/** @internal Runs the host's code in the middle of a call into libgait, where nothing may be freed. */
export function runCallback<T>(work: () => T): T {
  const before = inCallback;
  inCallback = true;
  try {
    return work();
  } finally {
    inCallback = before;
  }
}

/** @internal */
export const isInCallback = () => inCallback;

/**
 * An object that holds WebAssembly memory. Call `free` when you are done with it; otherwise the
 * garbage collector frees it eventually. Objects that were made from it keep working.
 */
export abstract class Owned<Type extends string = string> {
  #block: Block | undefined;

  /** @internal */
  constructor(pointer: Pointer<Type>, destroy?: Destructor<Type>, ...dependencies: Dependency[]) {
    this.#block = { pointer, destroy, references: 1, dependencies: new Set() };
    finalizer.register(this, this.#block, this);
    for (const other of dependencies) this.retain(other);
  }

  #liveBlock(): Block {
    if (!this.#block) throw new Error(`this ${this.constructor.name} has been freed`);
    return this.#block;
  }

  /** @internal Throws once the object is freed. */
  get pointer(): Pointer<Type> {
    return this.#liveBlock().pointer as Pointer<Type>;
  }

  /** @internal Keeps another object's memory for as long as this one's. */
  protected retain(other: Dependency): void {
    const block = (other instanceof Part ? other.owner : other).#liveBlock();
    const { dependencies } = this.#liveBlock();
    if (!dependencies.has(block)) block.references++;
    dependencies.add(block);
  }

  /** @internal Takes ownership of a block from `allocate`. */
  protected adopt(pointer: Memory): Memory {
    const block: Block = {
      pointer,
      destroy: 'gait_js_free',
      references: 1,
      dependencies: new Set(),
    };
    this.#liveBlock().dependencies.add(block);
    return pointer;
  }

  /** @internal Undoes every `retain` and `adopt`. */
  protected releaseAll(): void {
    const { dependencies } = this.#liveBlock();
    dependencies.forEach(release);
    dependencies.clear();
  }

  /** Any later use of the object throws. Freeing it twice is harmless. */
  free(): void {
    if (!this.#block) return;
    if (inCallback) throw new Error('nothing can be freed from inside a callback');
    finalizer.unregister(this);
    release(this.#block);
    this.#block = undefined;
  }
}

/** A part of an owned object, such as a clip of a pack. It cannot be used once that is freed. */
export abstract class Part<Type extends string = string> {
  /** @internal */
  readonly owner: Owned;
  /** @internal Identifies the part, even once the owner is freed. */
  readonly address: Pointer<Type>;

  /** @internal */
  constructor(pointer: Pointer<Type>, owner: Owned) {
    this.address = pointer;
    this.owner = owner;
  }

  /** @internal Throws once the owner is freed. */
  get pointer(): Pointer<Type> {
    return this.owner.pointer && this.address;
  }
}

type Dependency = Owned | Part;
