/** Distance matching: gameplay moves the actor, and clips play by the distance to their markers. */
import { Vector3 } from 'three';
import type { Character, Clip, Graph, Physics, Situation } from '../../../bindings/js/src/index.ts';
import { Curve, GaitError, stepBody, Tracker } from '../../../bindings/js/src/index.ts';
import { deltaOf, groundLength, headingOf, placeOf } from '../space.ts';
import type { Marks } from '../stage/marks.ts';
import { colour } from '../stage/marks.ts';
import type { Subject } from '../subject.ts';
import { length } from '../ui/format.ts';
import type { Cast } from './cast.ts';
import { addIdle, requireCycles, turn, type Driver, type Wish } from './driver.ts';

const ACTIONS = {
  start: { approach: 'away', tint: 'good' },
  stop: { approach: 'towards', tint: 'poor' },
  plant: { approach: 'both', tint: 'offset' },
} as const;
type Action = keyof typeof ACTIONS;

const SECONDS_TO_SPEED = 0.8; // from rest to a walk, and back
const STILL = 0.02; // of the walk's speed
const [RING, LINE, POLE] = [0.12, 0.006, 0.35]; // of a marker, in character heights

interface Part {
  node: number;
  clip: Clip;
  curve: Curve;
}

export class ByDistance implements Driver {
  readonly root: number;
  readonly lacks: string | undefined;
  readonly noStrafing = 'Strafing needs the blend space or motion matching.';
  readonly ignoresRootMotion = true;
  readonly legend = { good: 'start marker', poor: 'stop marker', offset: 'plant marker' };

  readonly #tracker: Tracker;
  readonly #idle: number;
  readonly #parts: Record<'walk' | 'run', Part> & Partial<Record<Action, Part>>;
  readonly #speeds: { walk: number; run: number };
  readonly #velocity = new Vector3();
  #playing: Part | undefined;
  #situation: Situation | undefined;

  constructor(
    graph: Graph,
    private readonly cast: Cast,
    private readonly subject: Subject,
  ) {
    const { walk, run } = requireCycles(cast);
    const cycle = (clip: Clip) => {
      const curve = new Curve(clip);
      return { clip, curve, node: graph.distance(clip, curve, { approach: 'loop' }) };
    };
    this.#speeds = { walk: walk.speed, run: run.speed };
    this.#idle = addIdle(graph, cast);
    this.#parts = { walk: cycle(walk.clip), run: cycle(run.clip) };
    const actions = Object.keys(ACTIONS) as Action[];
    for (const action of actions) {
      const part = actionPart(graph, action, cast[action]);
      if (part) this.#parts[action] = part;
    }
    this.root = graph.switch([this.#idle, ...Object.values(this.#parts).map(({ node }) => node)]);
    this.#tracker = new Tracker();
    const missing = actions.filter((action) => !this.#parts[action]);
    if (missing.length > 0)
      this.lacks = `There is no ${missing.join(' or ')} clip, so the cycle is matched in its place.`;
  }

  tick(character: Character, { stick, runs, pace }: Wish, dt: number, physics: Physics): void {
    const gait = runs ? 'run' : 'walk';
    const braking = (pace * this.#speeds[gait]) / SECONDS_TO_SPEED;
    const movement = { maxSpeed: pace * this.#speeds[gait], braking };
    const acceleration = stick.clone().setLength(braking);

    // The model keeps to a level plane; the course then decides where the actor really goes.
    const { place } = character;
    const position = new Vector3().copy(place.position).setY(0);
    const next = stepBody(movement, { position, velocity: this.#velocity, acceleration }, dt);
    const offset = new Vector3().copy(next.position).sub(position);
    const moved = physics({ place, offset, dt });
    this.#velocity.copy(next.velocity);
    for (const axis of ['x', 'z'] as const) if (moved[axis] === 0) this.#velocity[axis] = 0;
    position.add(moved).setY(0);
    const body = { position, velocity: this.#velocity, acceleration };
    const situation = (this.#situation = this.#tracker.update(movement, body));

    const isStill =
      groundLength(this.#velocity) < STILL * this.#speeds.walk && groundLength(moved) === 0;
    const part = (this.#playing = this.#choose(situation, gait, isStill));
    character.play(part?.node ?? this.#idle);
    for (const cycle of [this.#parts.walk, this.#parts.run])
      character.setDistance(cycle.node, groundLength(moved));
    if (part === this.#parts[situation.action as Action] && part)
      character.setDistance(part.node, situation.distance);
    character.tick(dt);

    // A plant brings its own turn; gameplay does the rest.
    const yaw = deltaOf(place).yaw + (part === this.#parts.plant ? character.delta.yaw : 0);
    character.place = placeOf({ x: position.x, y: place.position.y + moved.y, z: position.z, yaw });
    if ((!part || part !== this.#parts.plant) && groundLength(this.#velocity) > 0)
      turn(character, this.subject.anatomy, headingOf(this.#velocity), dt);
  }

  show(character: Character, marks: Marks): string {
    const name = (this.#playing?.clip ?? this.cast.idle)?.name ?? 'nothing';
    const situation = this.#situation;
    if (!situation || !(situation.action in ACTIONS)) return name;
    const { height, floor } = this.subject.anatomy;
    const tint = colour(ACTIONS[situation.action as Action].tint);
    const actor = new Vector3().copy(character.place.position);
    const marker = new Vector3().copy(situation.marker).setY((actor.y += floor));
    const top = marker.clone().setY(marker.y + POLE * height);
    marks.ring(marker, RING * height, LINE * height, tint);
    marks.path([actor, marker, top], (LINE / 2) * height, tint);
    marks.dot(top, 3 * LINE * height, tint);
    const side = situation.distance < 0 ? 'past' : 'to';
    return `${name}, ${length(Math.abs(situation.distance), height)} ${side} the ${situation.action}`;
  }

  free(): void {
    this.#tracker.free();
    for (const { curve } of Object.values(this.#parts)) curve.free();
  }

  /** An action's clip plays while the distance is within its curve; before and after, the cycle. */
  #choose({ action, distance }: Situation, gait: 'walk' | 'run', isStill: boolean) {
    const { stop } = this.#parts;
    if (isStill) return this.#playing === stop && !this.cast.idle ? stop : undefined;
    const part = this.#parts[action as Action];
    const isWithin =
      part &&
      distance <= part.curve.distance(-Infinity) &&
      distance >= part.curve.distance(Infinity);
    return isWithin ? part : this.#parts[gait];
  }
}

function actionPart(graph: Graph, action: Action, clip: Clip | undefined): Part | undefined {
  if (!clip) return undefined;
  try {
    const curve = new Curve(clip, action);
    const options = { approach: ACTIONS[action].approach, rootMotion: action === 'plant' };
    return { clip, curve, node: graph.distance(clip, curve, options) };
  } catch (error) {
    if (error instanceof GaitError && error.code === 'not found') return undefined;
    throw error;
  }
}
