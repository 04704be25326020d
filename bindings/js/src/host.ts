/** The host's physics and ground, which libgait calls back. */
import { PLACE, VECTOR, type Place, type Vector } from './math.ts';
import { f64, Struct } from './native/fields.ts';
import { format } from './native/format.ts';
import { functions, load, textAt } from './native/memory.ts';
import { callBack } from './native/owned.ts';

export interface MoveRequest {
  /** Before the move, but already turned. */
  place: Place;
  /** How far the actor wants to go, in the world. */
  offset: Vector;
  dt: number;
}

/** May climb, slide, fall and bump. Returns how far the actor really went. */
export type Physics = (request: MoveRequest) => Vector;

/** Casts a ray in the world, and returns where it meets the ground, if it does. */
export type Ground = (from: Vector, to: Vector) => { point: Vector; normal: Vector } | undefined;

const REQUEST = new Struct('gait_move_request', { place: PLACE, offset: VECTOR, dt: f64 });

let current: { physics?: Physics; ground?: Ground; thrown?: { error: unknown } } = {};

/** An exception must not unwind through C, which would leave a tick half done. */
function guarded(work: () => boolean): boolean {
  try {
    return !current.thrown && callBack(work);
  } catch (error) {
    current.thrown = { error };
    return false;
  }
}

function move(result: number, _context: number, request: number): void {
  VECTOR.write(result, { x: 0, y: 0, z: 0 });
  guarded(() => {
    const moved = current.physics?.(REQUEST.read(request));
    if (!moved) throw new TypeError('physics must return how far the actor went');
    VECTOR.write(result, moved);
    return true;
  });
}

function findGround(_context: number, from: number, to: number, point: number, normal: number) {
  return guarded(() => {
    const hit = current.ground?.(VECTOR.read(from), VECTOR.read(to));
    if (!hit) return false;
    VECTOR.write(point, hit.point);
    VECTOR.write(normal, hit.normal);
    return true;
  });
}

/** @internal Gives `work` the pointers to pass for the callbacks, and rethrows what those throw. */
export function withHost(
  { physics, ground }: { physics?: Physics; ground?: Ground },
  work: (physics: number, ground: number) => void,
): void {
  const outer = current;
  const own: typeof current = (current = { physics, ground });
  try {
    work(physics ? functions().web_physics() : 0, ground ? functions().web_ground() : 0);
  } finally {
    current = outer;
  }
  if (own.thrown) throw own.thrown.error;
}

/** Loads libgait, which is inside this package. Await it once before anything else. */
export const init = (): Promise<void> => load({ move, find_ground: findGround, format });

/** The version of libgait. */
export const version = (): string => textAt(functions().gait_version());
