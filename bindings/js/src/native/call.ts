/**
 * Calls libgait's functions by their generated signatures. Arguments are converted and copied in,
 * the default allocator is supplied, and a failure is thrown as a GaitError.
 *
 * The build exports each function whose name appears in single quotes under src/.
 */
import { SIGNATURES, type Functions, type Stored } from './generated.ts';
import { GaitError, rawFunction, scoped, scratch, type ErrorCode } from './memory.ts';
import { isInCallback } from './owned.ts';
import type { CType, Signature } from './types.ts';
import { codecOf, readStruct, structCodec, type Codec } from './values.ts';

type WithoutLast<List> = List extends [...infer Rest, unknown] ? Rest : never;

/** A function that is ready to be called. */
interface Bound {
  /** Takes the arguments that the caller supplies. It must run inside `scoped`. */
  invoke: (values: readonly unknown[]) => unknown;
  /** The codec of what the last of those arguments points to. */
  stored?: Codec;
}

function bind(name: string): Bound {
  const { parameters, result } = SIGNATURES[name] as Signature;
  const supplied = parameters.filter(({ kind }) => kind !== 'allocator' && kind !== 'error');
  // An allocator has no codec, and is passed as NULL. The error always comes last.
  const codecs = parameters
    .filter(({ kind }) => kind !== 'error')
    .map((type) => (supplied.includes(type) ? codecOf(type as CType) : undefined));
  const errorSize = parameters.at(-1)?.kind === 'error' ? structCodec('gait_error').size : 0;
  const resultCodec = result && codecOf(result);
  // A struct is returned through a hidden first argument.
  const returnedSize = result?.kind === 'struct' ? (resultCodec?.size ?? 0) : 0;
  // The functions that can fail are those that change things.
  const isSafeInCallback = errorSize === 0 || name.startsWith('gait_mover_');

  function invoke(values: readonly unknown[]): unknown {
    if (!isSafeInCallback && isInCallback())
      throw new Error('a callback can only read from gait, and set a mode or a velocity');
    const returned = returnedSize && scratch(returnedSize);
    const error = errorSize && scratch(errorSize);
    const numbers: number[] = returned ? [returned] : [];
    let next = 0;
    for (const codec of codecs) numbers.push(codec ? codec.toArgument(values[next++]) : 0);
    if (error) numbers.push(error);

    const number = rawFunction(name)(...numbers);
    if (resultCodec) return resultCodec.fromResult(returned || number);
    if (!error || number === 0) return undefined;
    const { status, message } = readStruct('gait_error', error);
    throw new GaitError(status as ErrorCode, message);
  }

  const last = supplied.at(-1);
  return { invoke, stored: last?.kind === 'pointer' && last.to ? codecOf(last.to) : undefined };
}

const boundFunctions = new Map<string, Bound>();

function bound(name: string): Bound {
  let found = boundFunctions.get(name);
  if (!found) {
    found = bind(name);
    boundFunctions.set(name, found);
  }
  return found;
}

/** Calls a function and returns its result. */
export function call<Name extends keyof Functions>(
  name: Name,
  ...values: Parameters<Functions[Name]>
): ReturnType<Functions[Name]> {
  return scoped(() => bound(name).invoke(values)) as ReturnType<Functions[Name]>;
}

/** Calls a function that stores its result through its last parameter, and returns that result. */
export function callFor<Name extends keyof Stored>(
  name: Name,
  ...values: WithoutLast<Parameters<Functions[Name]>>
): Stored[Name] {
  const { invoke, stored } = bound(name) as Required<Bound>;
  return scoped(() => {
    const result = stored.reserve();
    invoke([...(values as unknown[]), result]);
    return stored.read(result) as Stored[Name];
  });
}

/** Makes an array of `item(0)` to `item(count - 1)`. */
export const times = <T>(count: number, item: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => item(index));
