/** A crowd that walks past the course, to show what a character costs. */
import { Vector3 } from 'three';
import { Character, Crowd, Graph, MATRIX_FLOATS } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { deltaOf, jointPosition, placeOf } from '../space.ts';
import { Marks } from '../stage/marks.ts';
import { colour } from '../stage/theme.ts';
import { easing } from '../ui/format.ts';
import type { Cycle } from './cast.ts';

/** In character heights, or its sizes where it is longer than tall. */
const [FIRST_LANE, LANE_GAP, LANE_LENGTH] = [6.4, 0.45, 24];
const [LIMB_RADIUS, SHORTEST_LIMB] = [0.02, 0.035];
const PER_LANE = 25;
const GOLDEN = (Math.sqrt(5) - 1) / 2; // its multiples spread evenly, with no pattern to see
const CHECKED_A_FRAME = 50; // for having left their lanes

const [from, to] = [new Vector3(), new Vector3()];

export class Throng extends Marks {
  /** Of ticking and posing one character, in microseconds. */
  cost: number | undefined;
  #crowd: Crowd | undefined;
  #checked = 0;

  constructor(private readonly anatomy: Anatomy) {
    super('solid', 5);
  }

  /** Each blends the walk and the run for a speed of its own. */
  populate(count: number, walk: Cycle | undefined, run: Cycle | undefined): void {
    this.#crowd?.free();
    for (const character of this.#crowd?.characters ?? []) character.free();
    this.#crowd = this.cost = undefined;
    this.erase();
    if (count === 0 || !walk || !run) return;

    const graph = new Graph();
    const sync = graph.sync();
    const players = [walk, run].map(({ clip }) => graph.player(clip, { sync }));
    graph.finish(graph.blend(players));
    const { size, forward, skeleton } = this.anatomy;
    const characters = Array.from({ length: count }, (_, index) => {
      const character = new Character(graph);
      const [lane, spread] = [Math.floor(index / PER_LANE), (index * GOLDEN) % 1];
      const running = 0.05 + 0.3 * ((lane * GOLDEN) % 1);
      players.forEach((node, i) => {
        character.setWeight(node, i === 0 ? 1 - running : running);
      });
      character.seek(
        players[0] ?? 0,
        walk.clip.from + ((index * Math.SQRT2) % 1) * walk.clip.duration,
      );
      const [x, z] = [(spread - 0.5) * LANE_LENGTH * size, (FIRST_LANE + lane * LANE_GAP) * size];
      character.place = placeOf({ x, y: 0, z, yaw: Math.PI * ((lane % 2) - 0.5) - forward });
      return character;
    });
    graph.free();
    this.#crowd = new Crowd(skeleton, characters);
  }

  update(dt: number): void {
    const crowd = this.#crowd;
    if (!crowd) return;
    this.#bringBackStrays(crowd.characters);
    const start = performance.now();
    const matrices = crowd.update(dt);
    const cost = ((performance.now() - start) * 1000) / crowd.characters.length;
    this.cost = (this.cost ?? cost) + (cost - (this.cost ?? cost)) * easing(dt, 0.5);

    const { height, bones } = this.anatomy;
    const limbs = bones.filter((bone) => bone.length > SHORTEST_LIMB * height);
    const tint = colour('figure');
    this.erase();
    for (let first = 0; first < matrices.length / MATRIX_FLOATS; first += crowd.matrixCount)
      for (const limb of limbs) {
        jointPosition(matrices, first + limb.from, from);
        this.line(from, jointPosition(matrices, first + limb.to, to), LIMB_RADIUS * height, tint);
      }
  }

  #bringBackStrays(characters: readonly Character[]): void {
    const length = LANE_LENGTH * this.anatomy.size;
    for (let i = 0; i < CHECKED_A_FRAME; i++) {
      const character = characters[this.#checked++ % characters.length] as Character;
      const actor = deltaOf(character.place);
      const laps = Math.round(actor.x / length);
      if (laps !== 0) character.place = placeOf({ ...actor, x: actor.x - laps * length });
    }
  }
}
