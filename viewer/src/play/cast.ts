/** Which clips can play which part in Play. Parts go by measured motion. */
import { Vector3 } from 'three';
import type { Clip } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { groundLength, headingOf, turnBetween } from '../space.ts';
import { DEGREE } from '../ui/format.ts';

const SLOWEST = 0.1; // heights a second: a slower clip is not going anywhere
const STRAIGHT = 15 * DEGREE; // a second: a cycle that turns faster is an arc
const AHEAD = 25 * DEGREE; // from the character's front
const ALIKE = 0.12; // of its speed: cycles whose velocities are closer are the same to a blend
const SPAN = 0.25; // seconds over which a speed is measured
const STEP = 0.5; // seconds over which a gait's surges even out
const STEADY = 0.6; // of its speed: a loop that slows to less for a whole step has a halt in it
const REVERSAL = 135 * DEGREE;

export interface Cycle {
  clip: Clip;
  velocity: Vector3;
  speed: number;
}

export interface Cast {
  clips: readonly Clip[];
  idle?: Clip;
  /** Straight ones in any direction, no two alike. */
  cycles: Cycle[];
  /** The slowest and the fastest of those that go ahead, which may be the same. */
  walk?: Cycle;
  run?: Cycle;
  start?: Clip;
  stop?: Clip;
  plant?: Clip;
  /** Whether any clip goes sideways or backwards. */
  strafes: boolean;
}

const plainestFirst = (clips: readonly Clip[]) =>
  clips.toSorted((a, b) => a.name.length - b.name.length);

function cycleOf(clip: Clip): Cycle {
  const velocity = new Vector3().copy(clip.delta()).setY(0).divideScalar(clip.duration);
  return { clip, velocity, speed: velocity.length() };
}

function isSteady({ clip, speed }: Cycle): boolean {
  for (let time = clip.from; time < clip.to; time += SPAN / 2)
    if (groundLength(clip.delta(time, time + STEP)) < STEADY * speed * STEP) return false;
  return true;
}

export function castOf(clips: readonly Clip[], { height, forward }: Anatomy): Cast {
  const slowest = SLOWEST * height;
  const moving = plainestFirst(clips.filter((clip) => clip.moves && clip.duration > 0));
  const straight = moving
    .filter((clip) => Math.abs(clip.delta().yaw) < STRAIGHT * clip.duration)
    .map(cycleOf)
    .filter(({ speed }) => speed > slowest);
  const goesAhead = ({ velocity }: Cycle) =>
    Math.abs(turnBetween(forward, headingOf(velocity))) < AHEAD;

  const cycles: Cycle[] = [];
  for (const cycle of straight.filter((each) => each.clip.loops && isSteady(each)))
    if (cycles.every((other) => other.velocity.distanceTo(cycle.velocity) > ALIKE * cycle.speed))
      cycles.push(cycle);
  const ahead = cycles.filter(goesAhead).sort((a, b) => a.speed - b.speed);

  const movesAt = (clip: Clip, time: number) =>
    groundLength(clip.delta(time, time + SPAN)) > 2 * slowest * SPAN;
  const find = (first: boolean, last: boolean, reverses: boolean) =>
    moving.find(
      (clip) =>
        movesAt(clip, clip.from) === first &&
        movesAt(clip, clip.to - SPAN) === last &&
        (reverses ? Math.abs(clip.delta().yaw) > REVERSAL : straight.some((s) => s.clip === clip)),
    );
  return {
    clips,
    idle: clips.findLast((clip) => !clip.moves),
    cycles,
    walk: ahead[0],
    run: ahead.at(-1),
    start: find(false, true, false),
    stop: find(true, false, false),
    plant: find(true, true, true),
    strafes: !straight.every(goesAhead),
  };
}
