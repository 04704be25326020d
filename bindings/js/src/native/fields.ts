/** C's types as JavaScript values. Structs are laid out by C's rules; tests compare with clang. */
import type { FunctionName } from './functions.ts';
import { copyIn, data, functions, heap, scratch, textAt, textIn } from './memory.ts';
import type { Native } from './owned.ts';

export interface Field<T> {
  readonly size: number;
  readonly align: number;
  read(at: number): T;
  write(at: number, value: T): void;
}

export type Fields = Record<string, Field<unknown>>;

/** The value of a struct, without the fields that only C needs. */
export type Values<F> = {
  -readonly [
    K in keyof F as F[K] extends { readonly hidden: true } ? never : K
  ]: F[K] extends Field<infer T> ? T : never;
};

export const f64: Field<number> = {
  size: 8,
  align: 8,
  read: (at) => data().getFloat64(at, true),
  write: (at, value) => {
    data().setFloat64(at, value, true);
  },
};

/** A field of four bytes. */
function word<T>(decode: (number: number) => T, encode: (value: T) => number): Field<T> {
  return {
    size: 4,
    align: 4,
    read: (at) => decode(data().getInt32(at, true)),
    write: (at, value) => {
      const number = encode(value); // may grow memory, so it comes first
      data().setInt32(at, number, true);
    },
  };
}

export const int = word<number>(Number, Number);
export const flag = word<boolean>(Boolean, Number);
/** A flag that gait decides for itself (GAIT_AUTO) unless it is given. */
export const flagOrAuto = word<boolean | 'auto'>(
  (value) => (value === -1 ? 'auto' : value !== 0),
  (value) => (value === 'auto' ? -1 : Number(value)),
);
export const text = word(textAt, textIn);

function unreadable(): never {
  throw new Error('this field is only ever written');
}

/** A pointer to a copy of what `encode` makes of a value. */
export const pointerTo = <T>(encode: (value: T) => number) => word<T>(unreadable, encode);

export const ints = pointerTo((list: ArrayLike<number>) => copyIn(Int32Array.from(list)));
export const floats = pointerTo((list: ArrayLike<number>) => copyIn(Float32Array.from(list)));
export const object = <T extends Native>() => pointerTo((value: T) => value.pointer);

/** Left out of a struct's value: its size, padding, and what the wrapper has no use for. */
export const hidden = <T>(field: Field<T>) => ({ ...field, hidden: true as const });

/** The length of the array in another field, over `per`. */
export const countOf = (array: string, per = 1) => ({ ...hidden(int), counts: { array, per } });

/** An enum, by the names of its values from 0. */
export function choice<const T extends string>(...names: T[]) {
  const encode = (name: T) => {
    if (!names.includes(name)) throw new TypeError(`"${name}" is none of: ${names.join(', ')}`);
    return names.indexOf(name);
  };
  return { ...word((index) => names[index] as T, encode), encode };
}

type Member = Field<unknown> & { hidden?: true; counts?: { array: string; per: number } };

export class Struct<F extends Fields> implements Field<Values<F>> {
  /** @internal For the test of layouts. */
  static readonly all: Struct<Fields>[] = [];

  readonly size: number;
  readonly align: number = 4;
  readonly members = new Map<string, { offset: number; field: Member }>();
  readonly #counts: { offset: number; array: string; per: number }[] = [];

  constructor(
    readonly name: string,
    fields: F,
  ) {
    let end = 0;
    for (const [key, field] of Object.entries<Member>(fields)) {
      const offset = Math.ceil(end / field.align) * field.align;
      this.members.set(key, { offset, field });
      if (field.counts) this.#counts.push({ offset, ...field.counts });
      this.align = Math.max(this.align, field.align);
      end = offset + field.size;
    }
    this.size = Math.ceil(end / this.align) * this.align;
    Struct.all.push(this);
  }

  read(at: number): Values<F> {
    const values: Record<string, unknown> = {};
    for (const [key, { offset, field }] of this.members)
      if (!field.hidden) values[key] = field.read(at + offset);
    return values as Values<F>;
  }

  /** Takes any object that has the fields, such as a three.js vector. */
  write(at: number, values: Values<F>): void {
    this.#fill(at, values);
  }

  #fill(at: number, values: object): void {
    const given = values as Record<string, unknown>;
    for (const [key, { offset, field }] of this.members)
      if (!field.hidden && given[key] !== undefined) field.write(at + offset, given[key]);
    for (const { offset, array, per } of this.#counts)
      int.write(at + offset, ((given[array] as ArrayLike<unknown> | undefined)?.length ?? 0) / per);
  }

  /** A copy in scratch memory. If the struct has an init function, that gives the defaults. */
  put(values: Partial<Values<F>> = {}): number {
    const at = scratch(this.size);
    if (this.members.has('size')) {
      for (const key of Object.keys(values))
        if (!this.members.has(key)) throw new TypeError(`there is no option "${key}"`);
      functions()[`${this.name}_init` as FunctionName](at, this.size);
    } else heap().fill(0, at, at + this.size);
    this.#fill(at, values);
    return at;
  }
}

/** What a struct takes: any of its fields. */
export type Options<S> = S extends Struct<infer F> ? Partial<Values<F>> : never;

/** What a struct gives. */
export type Result<S> = S extends Struct<infer F> ? Values<F> : never;
