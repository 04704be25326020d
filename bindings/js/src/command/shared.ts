/** What the command's two threads share. */

/** Indices of `Start.flags`. The thread sets the first while it must not be ended. */
export const HOLDING = 0;
export const INTERRUPTED = 1;

export interface Start {
  words: string[];
  flags: Int32Array;
}
