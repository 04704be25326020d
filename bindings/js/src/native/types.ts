/**
 * The vocabulary of generated.ts: how C types are described at run time, and how pointers are typed.
 * tools/generate.ts writes these descriptions, and values.ts and call.ts interpret them.
 */

export type Scalar = 'i8' | 'u8' | 'i16' | 'u16' | 'i32' | 'u32' | 'f32' | 'f64';

export type CType =
  | { kind: Scalar }
  /** A C `bool`. */
  | { kind: 'bool' }
  /** An `int` that is a boolean. If `orAuto` is set, it may also be GAIT_AUTO. */
  | { kind: 'flag'; orAuto: boolean }
  /** A `const char *`. */
  | { kind: 'text' }
  /** A `char` array that holds a string. */
  | { kind: 'chars'; length: number }
  | { kind: 'enum'; name: string }
  | { kind: 'struct'; name: string }
  /** With `keys`, JavaScript sees it as an object that has a property for each element. */
  | { kind: 'array'; of: CType; length: number; keys?: string[] }
  /** `to` is absent if JavaScript cannot read or write the target, such as an opaque struct. */
  | { kind: 'pointer'; name: string; isConst: boolean; to?: CType };

export interface FieldLayout {
  offset: number;
  type: CType;
  /** If set, this field is filled with the length of the array in the field of that name. */
  lengthOf?: string;
}

export interface StructLayout {
  size: number;
  /** The function that sets the defaults. Structs that begin with their size have one. */
  init?: string;
  fields: Record<string, FieldLayout>;
}

export interface Signature {
  /** The gait_allocator and the gait_error are supplied by the binding, not by the caller. */
  parameters: (CType | { kind: 'allocator' | 'error' })[];
  /** Absent for `void`, and for a status that is thrown as an error. */
  result?: CType;
}

/** An address in WebAssembly memory, branded with the C type that is there. 0 is NULL. */
export type Pointer<Target extends string = string> = number & { readonly target: Target };

/** Untyped memory, which may be passed as any pointer. */
export type Memory = Pointer<never>;

/** An object that stands for a C object. */
export interface Handle<Target extends string = string> {
  readonly pointer: Pointer<Target>;
}

/** What a pointer parameter accepts. `undefined` is NULL. */
export type Reference<Target extends string = string> =
  Handle<Target> | Pointer<Target> | undefined;
