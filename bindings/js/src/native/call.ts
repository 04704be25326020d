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
import { fromNumber, read, readStruct, reserve, sizeOf, toNumber } from './values.ts';

type WithoutLast<List> = List extends [...infer Rest, unknown] ? Rest : never;

const ERROR: CType = { kind: 'struct', name: 'gait_error' };

function invoke(name: string, values: readonly unknown[]): unknown {
  const { parameters, result } = SIGNATURES[name] as Signature;
  const run = rawFunction(name);
  // A struct is returned through a hidden first argument.
  const returned = result?.kind === 'struct' ? scratch(sizeOf(result)) : 0;
  const numbers: number[] = returned ? [returned] : [];
  let error = 0;
  let next = 0;
  for (const type of parameters) {
    if (type.kind === 'error') {
      // The functions that can fail are those that change things.
      if (isInCallback() && !name.startsWith('gait_mover_'))
        throw new Error('a callback can only read from gait, and set a mode or a velocity');
      error = scratch(sizeOf(ERROR));
      numbers.push(error);
    } else numbers.push(type.kind === 'allocator' ? 0 : toNumber(type as CType, values[next++]));
  }

  const number = run(...numbers);
  if (result) return returned ? read(result, returned) : fromNumber(result, number);
  if (!error || number === 0) return undefined;
  const { status, message } = readStruct('gait_error', error);
  throw new GaitError(status as ErrorCode, message);
}

/** Calls a function and returns its result. */
export function call<Name extends keyof Functions>(
  name: Name,
  ...values: Parameters<Functions[Name]>
): ReturnType<Functions[Name]> {
  return scoped(() => invoke(name, values)) as ReturnType<Functions[Name]>;
}

/** Calls a function that stores its result through its last parameter, and returns that result. */
export function callFor<Name extends keyof Stored>(
  name: Name,
  ...values: WithoutLast<Parameters<Functions[Name]>>
): Stored[Name] {
  return scoped(() => {
    const last = SIGNATURES[name]?.parameters.findLast(({ kind }) => kind === 'pointer');
    const { to: type } = last as { to: CType };
    const result = reserve(type);
    invoke(name, [...(values as unknown[]), result]);
    return read(type, result) as Stored[Name];
  });
}

/** Makes an array of `item(0)` to `item(count - 1)`. */
export const times = <T>(count: number, item: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => item(index));
