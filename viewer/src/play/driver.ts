/** What the ways of steering share. */
import type { Vector3 } from 'three';
import type { Character, Graph, Physics } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { deltaOf, placeOf, turnBetween } from '../space.ts';
import type { Marks } from '../stage/marks.ts';
import type { Subject } from '../subject.ts';
import { clamp } from '../ui/format.ts';
import type { Cast, Cycle } from './cast.ts';

const TURN_RATE = 7; // radians a second

/** What the player wants. */
export interface Wish {
  /** In the world; at most 1 long. */
  stick: Vector3;
  runs: boolean;
  /** Multiplies the clips' speed, as a game whose tuning is not the animator's does. */
  pace: number;
  /** When strafing, the yaw to face. */
  facing?: number;
}

/** Steers one character. The constructor adds nodes to a graph, and throws what is missing. */
export interface Driver {
  readonly root: number;
  /** The yaw that its clips face, if that is not the character's own. */
  readonly forward?: number;
  /** What it has to do without. */
  readonly lacks?: string;
  /** Why it cannot strafe; or nothing, if it can. */
  readonly noStrafing?: string;
  /** Gameplay moves the actor, so there is no mode to choose. */
  readonly ignoresRootMotion?: boolean;
  /** For the legend, by colour. */
  readonly legend?: Record<string, string>;
  readonly panel?: HTMLElement;
  tick(character: Character, wish: Wish, dt: number, physics: Physics): void;
  /** Draws its markers, and returns what it is playing. */
  show(character: Character, marks: Marks): string;
  free?(): void;
}

export type DriverClass = new (graph: Graph, cast: Cast, subject: Subject) => Driver;

/** The slowest and the fastest cycle. */
export function requireCycles({ walk, run, clips }: Cast): { walk: Cycle; run: Cycle } {
  if (walk && run) return { walk, run };
  const advice = clips.some((clip) => clip.moves && !clip.loops)
    ? ' `gait view --loop=find` cuts cycles out of captures.'
    : '';
  throw new Error(`It needs a clip that loops and travels straight ahead.${advice}`);
}

/** Without an idle, a frame of the walk is held. */
export const addIdle = (graph: Graph, cast: Cast) =>
  cast.idle
    ? graph.player(cast.idle)
    : graph.player(requireCycles(cast).walk.clip, { speed: 0, wrap: 'once' });

export const lackOfIdle = (cast: Cast) =>
  cast.idle ? undefined : 'There is no idle, so it freezes when it stands.';

/** Turns the character's front towards a yaw. */
export function turn(character: Character, { forward }: Anatomy, yaw: number, dt: number): void {
  const actor = deltaOf(character.place);
  const angle = turnBetween(actor.yaw + forward, yaw);
  actor.yaw += clamp(angle, -TURN_RATE * dt, TURN_RATE * dt);
  character.place = placeOf(actor);
}
