/** Converts between JavaScript values and C values in memory, by the generated layouts. */
import { ENUMS, GAIT_AUTO, LAYOUTS, type Inputs, type Outputs } from './generated.ts';
import { copyIn, data, heap, rawFunction, scratch, textAt, textIn } from './memory.ts';
import type { CType, Handle, Pointer, Scalar, StructLayout } from './types.ts';

/** The fields of a struct that a user may set: all but pointers to C objects and callbacks. */
export type Options<Name extends keyof Inputs> = {
  [
    Key in keyof Inputs[Name] as Extract<Inputs[Name][Key], Handle> extends never ? Key : never
  ]: Inputs[Name][Key];
};

const SCALARS = {
  i8: { Array: Int8Array, get: 'getInt8', set: 'setInt8' },
  u8: { Array: Uint8Array, get: 'getUint8', set: 'setUint8' },
  i16: { Array: Int16Array, get: 'getInt16', set: 'setInt16' },
  u16: { Array: Uint16Array, get: 'getUint16', set: 'setUint16' },
  i32: { Array: Int32Array, get: 'getInt32', set: 'setInt32' },
  u32: { Array: Uint32Array, get: 'getUint32', set: 'setUint32' },
  f32: { Array: Float32Array, get: 'getFloat32', set: 'setFloat32' },
  f64: { Array: Float64Array, get: 'getFloat64', set: 'setFloat64' },
} as const;

const isScalar = (kind: string): kind is Scalar => kind in SCALARS;
const layoutOf = (name: string) => LAYOUTS[name] as StructLayout;
const valuesOf = (name: string) => ENUMS[name] as Record<string, number>;

/** How a type other than a struct or an array is stored. Enums and pointers take four bytes. */
function storageOf({ kind }: CType) {
  if (kind === 'bool') return SCALARS.u8;
  return isScalar(kind) ? SCALARS[kind] : SCALARS.i32;
}

/** @internal The size of a type, in bytes. */
export function sizeOf(type: CType): number {
  if (type.kind === 'struct') return layoutOf(type.name).size;
  if (type.kind === 'array') return type.length * sizeOf(type.of);
  return type.kind === 'chars' ? type.length : storageOf(type).Array.BYTES_PER_ELEMENT;
}

/** @internal Converts a number from C to the value that it stands for. */
export function fromNumber(type: CType, number: number): unknown {
  switch (type.kind) {
    case 'bool':
      return number !== 0;
    case 'flag':
      return type.orAuto && number === GAIT_AUTO ? 'auto' : number !== 0;
    case 'text':
      return textAt(number);
    case 'enum': {
      const values = valuesOf(type.name);
      return Object.keys(values).find((name) => values[name] === number);
    }
    case 'u32':
      return number >>> 0;
    default:
      return number;
  }
}

/** @internal Converts a value to a number for C. Strings and structs go to scratch memory. */
export function toNumber(type: CType, value: unknown): number {
  switch (type.kind) {
    case 'flag':
      return type.orAuto && value === 'auto' ? GAIT_AUTO : Number(Boolean(value));
    case 'text':
      return value === undefined ? 0 : textIn(value as string);
    case 'enum': {
      const values = valuesOf(type.name);
      if (Object.hasOwn(values, value as string)) return values[value as string] as number;
      throw new TypeError(`"${value as string}" is none of: ${Object.keys(values).join(', ')}`);
    }
    case 'struct':
      return reserve(type, value);
    case 'pointer':
      return toPointer(type.to, value);
    default:
      return Number(value);
  }
}

function toPointer(target: CType | undefined, value: unknown): number {
  if (value === undefined) return 0;
  if (typeof value === 'number') return value;
  if ('pointer' in (value as object)) return (value as Handle).pointer;
  if (target?.kind === 'struct')
    return ArrayBuffer.isView(value) ? copyIn(value) : reserve(target, value);
  if (!target) throw new TypeError('expected an object that gait made');
  const list = value as ArrayLike<number>;
  const numbers = isScalar(target.kind) ? list : Array.from(list, (item) => toNumber(target, item));
  return copyIn(new (storageOf(target).Array)(numbers));
}

/** @internal Reads a value from memory. The pointers in a struct are left out. */
export function read(type: CType, at: number): unknown {
  if (type.kind === 'chars') return textAt(at);
  if (type.kind === 'array') {
    const element = (i: number) => read(type.of, at + i * sizeOf(type.of));
    if (type.keys) return Object.fromEntries(type.keys.map((key, i) => [key, element(i)]));
    return Array.from({ length: type.length }, (_, i) => element(i));
  }
  if (type.kind !== 'struct') return fromNumber(type, data()[storageOf(type).get](at, true));
  const values: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(layoutOf(type.name).fields))
    if (field.type.kind !== 'pointer') values[key] = read(field.type, at + field.offset);
  return values;
}

/** Writes a value over what is in memory. Whatever is undefined in it keeps its old value. */
function write(type: CType, at: number, value: unknown): void {
  if (value === undefined) return;
  const parts = value as Record<string, unknown>;
  if (type.kind === 'struct') writeStruct(layoutOf(type.name), at, parts);
  else if (type.kind === 'array')
    for (let i = 0; i < type.length; i++)
      write(type.of, at + i * sizeOf(type.of), parts[type.keys?.[i] ?? i]);
  else if (type.kind === 'chars') throw new TypeError('a char array can only be read');
  else {
    const number = toNumber(type, value); // This may grow memory, so it comes before data().
    data()[storageOf(type).set](at, number, true);
  }
}

/** Options must all be known. A plain struct, such as a vector, may come from any object. */
function writeStruct({ fields, init }: StructLayout, at: number, values: Record<string, unknown>) {
  if (init)
    for (const key of Object.keys(values))
      if (!Object.hasOwn(fields, key)) throw new TypeError(`there is no option "${key}"`);
  for (const [key, { type, offset, lengthOf }] of Object.entries(fields)) {
    const value = lengthOf ? (values[lengthOf] as unknown[] | undefined)?.length : values[key];
    // A number here would be taken for an address.
    if (type.kind === 'pointer' && value !== undefined && typeof value !== 'object')
      throw new TypeError(`the option "${key}" must be an object or an array`);
    write(type, at + offset, value);
  }
}

/** @internal Puts a value in scratch memory, over its type's defaults or else over zeros. */
export function reserve(type: CType, value?: unknown): number {
  const size = sizeOf(type);
  const at = scratch(size);
  const init = type.kind === 'struct' ? layoutOf(type.name).init : undefined;
  if (init) rawFunction(init)(at, size);
  else heap().fill(0, at, at + size);
  write(type, at, value);
  return at;
}

/** @internal A C variable in scratch memory, for a function to store a result in. */
export interface Variable<Name extends string, Value> extends Handle<Name> {
  read(): Value;
}

function variable<Name extends string, Value>(type: CType, value?: unknown): Variable<Name, Value> {
  const pointer = reserve(type, value) as Pointer<Name>;
  return { pointer, read: () => read(type, pointer) as Value };
}

/** @internal */
export const doubleVariable = () => variable<'double', number>({ kind: 'f64' });

/** @internal */
export const boolVariable = () => variable<never, boolean>({ kind: 'bool' });

/** @internal */
export const structVariable = <Name extends keyof Outputs>(name: Name, value?: Inputs[Name]) =>
  variable<Name, Outputs[Name]>({ kind: 'struct', name }, value);

/** @internal Reads a struct that C has passed to a callback. */
export const readStruct = <Name extends keyof Outputs>(name: Name, at: number) =>
  read({ kind: 'struct', name }, at) as Outputs[Name];

/** @internal Fills a struct that C has passed to a callback. */
export function fillStruct<Name extends keyof Inputs>(name: Name, at: number, value: Inputs[Name]) {
  write({ kind: 'struct', name }, at, value);
}

/** @internal Reads a pointer field of a struct. */
export function pointerField<Name extends keyof Inputs>(
  name: Name,
  struct: Handle<Name>,
  field: keyof Inputs[Name] & string,
): number {
  return data().getInt32(struct.pointer + (layoutOf(name).fields[field]?.offset ?? NaN), true);
}
