/** Loads libgait, and forwards its callbacks to the host's physics and ground. */
import type { Vector } from './math.ts';
import { binary } from './native/binary.ts';
import { call } from './native/call.ts';
import type { Outputs } from './native/generated.ts';
import { load } from './native/memory.ts';
import { runCallback } from './native/owned.ts';
import type { Pointer } from './native/types.ts';
import { fillStruct, readStruct } from './native/values.ts';

export type MoveRequest = Outputs['gait_move_request'];

/** Moves the actor with collisions, steps and gravity, and returns its actual displacement. */
export type Physics = (request: MoveRequest) => Vector;

/** Casts a ray in world space, and returns where it hits the ground, if it does. */
export type Ground = (from: Vector, to: Vector) => { point: Vector; normal: Vector } | undefined;

interface Callbacks {
  physics?: Physics;
  ground?: Ground;
}

/** The callbacks of the call into libgait that is in progress, and what they have thrown. */
let current: Callbacks & { thrown?: { error: unknown } } = {};

/** Catches an exception, because unwinding through C would leave a tick half done. */
function guarded(work: () => boolean): boolean {
  try {
    return !current.thrown && runCallback(work);
  } catch (error) {
    current.thrown = { error };
    return false;
  }
}

function move(result: number, _context: number, request: number): void {
  fillStruct('gait_dvec3', result, { x: 0, y: 0, z: 0 });
  guarded(() => {
    const moved = current.physics?.(readStruct('gait_move_request', request));
    if (!moved) throw new TypeError('physics must return how far the actor went');
    fillStruct('gait_dvec3', result, moved);
    return true;
  });
}

function findGround(_context: number, from: number, to: number, point: number, normal: number) {
  return guarded(() => {
    const hit = current.ground?.(readStruct('gait_dvec3', from), readStruct('gait_dvec3', to));
    if (!hit) return false;
    fillStruct('gait_dvec3', point, hit.point);
    fillStruct('gait_dvec3', normal, hit.normal);
    return true;
  });
}

/** @internal Runs `work` with C's pointers to the callbacks, and then rethrows what those threw. */
export function withCallbacks(
  { physics, ground }: Callbacks,
  work: (pointers: { physics?: Pointer<'gait_physics'>; ground?: Pointer<'gait_ground'> }) => void,
): void {
  const outer = current;
  const own: typeof current = { physics, ground };
  current = own;
  try {
    work({ physics: physics && call('gait_js_physics'), ground: ground && call('gait_js_ground') });
  } finally {
    current = outer;
  }
  if (own.thrown) throw own.thrown.error;
}

/** Loads libgait, which is embedded in this package. Await it once before anything else. */
export const init = (): Promise<void> => load(binary, { move, find_ground: findGround });

/** The version of libgait. */
export const version = (): string => call('gait_version');
