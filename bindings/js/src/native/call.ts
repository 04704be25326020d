/** Calls into libgait, with arguments copied in and failures thrown. */
import { int, type Field } from './fields.ts';
import type { FunctionName } from './functions.ts';
import { copyIn, failure, functions, scoped, scratch, textAt, textIn } from './memory.ts';
import { isCallingBack, Native } from './owned.ts';

/** A function is run inside the call's scope, and gives a pointer to scratch memory. */
type Argument = number | boolean | string | undefined | Native | ArrayBufferView | (() => number);

const ERROR_BYTES = 1024; // of a gait_error
const MESSAGE_OFFSET = 4;

function lower(argument: Argument): number {
  if (typeof argument === 'number') return argument;
  if (typeof argument === 'function') return argument();
  if (typeof argument === 'string') return textIn(argument);
  if (argument instanceof Native) return argument.pointer;
  return ArrayBuffer.isView(argument) ? copyIn(argument) : Number(argument === true);
}

/** Calls a function that cannot fail. */
export function ask(name: FunctionName, ...values: Argument[]): number {
  return scoped(() => functions()[name](...values.map(lower)));
}

/** Calls a function that returns a struct. */
export function askFor<T>(result: Field<T>, name: FunctionName, ...values: Argument[]): T {
  return scoped(() => {
    const at = scratch(result.size);
    functions()[name](at, ...values.map(lower));
    return result.read(at);
  });
}

/** Calls a function that takes a gait_error last. */
export function call(name: FunctionName, ...values: Argument[]): void {
  if (isCallingBack() && !name.startsWith('gait_mover_'))
    throw new Error('a callback can only read from gait, and set a mode or a velocity');
  scoped(() => {
    const error = scratch(ERROR_BYTES);
    const status = functions()[name](...values.map(lower), error);
    if (status !== 0) throw failure(status, textAt(error + MESSAGE_OFFSET));
  });
}

/** Calls a function that takes a place for an index or a pointer, and then a gait_error. */
export function make(name: FunctionName, ...values: Argument[]): number {
  return scoped(() => {
    const result = scratch(int.size);
    call(name, ...values, result);
    return int.read(result);
  });
}

/** In the place of an allocator. */
export const MALLOC = 0;

/** A pointer to an array of pointers. */
export const pointers = (objects: readonly Native[]) =>
  Int32Array.from(objects, (each) => each.pointer);

/** What `item` gives for each index below `count`. */
export const times = <T>(count: number, item: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => item(index));
