/** A blend space of every straight cycle, which delivers the velocity that the stick asks for. */
import { Vector3 } from 'three';
import type { Character, Graph, Physics } from '../../../bindings/js/src/index.ts';
import { deltaOf, directionOf, headingOf, UP } from '../space.ts';
import type { Subject } from '../subject.ts';
import { easing, fixed } from '../ui/format.ts';
import type { Cast } from './cast.ts';
import { addIdle, lackOfIdle, requireCycles, turn, type Driver, type Wish } from './driver.ts';

const RESPONSE_SECONDS = 0.15;
const MAX_RATE = 1.5; // of play, beyond the space's points
const MOST_CYCLES = 63; // a space holds 64 nodes

export class BySpace implements Driver {
  readonly root: number;
  readonly lacks: string | undefined;
  readonly noStrafing: string | undefined;
  readonly #children: { node: number; name: string }[];
  readonly #speeds: { walk: number; run: number };
  /** In the character's frame. */
  readonly #point = new Vector3();

  constructor(
    graph: Graph,
    cast: Cast,
    private readonly subject: Subject,
  ) {
    const { walk, run } = requireCycles(cast);
    const sync = graph.sync();
    const cycles = cast.cycles.slice(0, MOST_CYCLES);
    this.#children = [
      { node: addIdle(graph, cast), name: cast.idle?.name ?? 'nothing' },
      ...cycles.map(({ clip }) => ({ node: graph.player(clip, { sync }), name: clip.name })),
    ];
    const nodes = this.#children.map(({ node }) => node);
    this.root = graph.blendSpace(2, nodes, { maxRate: MAX_RATE });
    this.#speeds = { walk: walk.speed, run: run.speed };
    this.lacks = lackOfIdle(cast);
    if (!cast.strafes) this.noStrafing = 'Strafing needs cycles that go sideways or backwards.';
  }

  tick(character: Character, wish: Wish, dt: number, physics: Physics): void {
    const { stick, runs, pace, facing } = wish;
    const { anatomy } = this.subject;
    if (facing !== undefined || stick.lengthSq() > 0)
      turn(character, anatomy, facing ?? headingOf(stick), dt);
    const { yaw } = deltaOf(character.place);
    const speed = stick.length() * pace * this.#speeds[runs ? 'run' : 'walk'];
    const heading = facing === undefined ? anatomy.forward : headingOf(stick) - yaw;
    this.#point.lerp(directionOf(heading, speed), easing(dt, RESPONSE_SECONDS));
    character.setPoint(this.root, this.#point.x, this.#point.z);
    character.setVelocity(this.#point.clone().applyAxisAngle(UP, yaw));
    character.tick(dt, physics);
  }

  show(character: Character): string {
    return this.#children
      .map(({ node, name }) => ({ name, percent: 100 * character.weight(node) }))
      .filter(({ percent }) => percent >= 1)
      .sort((a, b) => b.percent - a.percent)
      .map(({ name, percent }) => `${name} ${fixed(percent, 0)}%`)
      .join(', ');
  }
}
