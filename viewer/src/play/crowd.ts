/** A crowd that walks past the course, to show the CPU cost of a character. */
import { Vector3 } from 'three';
import { Character, Crowd, Graph, MATRIX_FLOATS } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { deltaOf, jointPosition, placeOf } from '../space.ts';
import { colour, Marks } from '../stage/marks.ts';
import { easing } from '../ui/format.ts';
import type { Cycle } from './cast.ts';

/** Lanes are in multiples of the character's size, and limbs in character heights. */
const FIRST_LANE = 6.4;
const LANE_GAP = 0.45;
const LANE_LENGTH = 24;
const LIMB_RADIUS = 0.02;
const SHORTEST_LIMB = 0.035;
const PER_LANE = 25;
// Its multiples spread evenly, with no visible pattern.
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const CHECKS_PER_FRAME = 50; // This many characters are checked for having left their lanes.

const from = new Vector3();
const to = new Vector3();

export class WalkingCrowd extends Marks {
  /** The time to tick and pose one character, in microseconds. */
  cost: number | undefined;
  #crowd: Crowd | undefined;
  #checked = 0;

  constructor(private readonly anatomy: Anatomy) {
    super('solid', 5);
  }

  /** Replaces the crowd. Each lane blends the walk and the run with different weights. */
  populate(count: number, walk: Cycle | undefined, run: Cycle | undefined): void {
    this.#crowd?.free();
    for (const character of this.#crowd?.characters ?? []) character.free();
    this.#crowd = undefined;
    this.cost = undefined;
    this.erase();
    if (count === 0 || !walk || !run) return;

    const graph = new Graph();
    const sync = graph.sync();
    const players = [walk, run].map(({ clip }) => graph.player(clip, { sync }));
    graph.finish(graph.blend(players));
    const { size, forward, skeleton } = this.anatomy;
    const characters = Array.from({ length: count }, (_, index) => {
      const character = new Character(graph);
      const lane = Math.floor(index / PER_LANE);
      const spread = (index * GOLDEN_RATIO) % 1;
      const running = 0.05 + 0.3 * ((lane * GOLDEN_RATIO) % 1);
      players.forEach((node, i) => {
        character.setWeight(node, i === 0 ? 1 - running : running);
      });
      character.seek(
        players[0] ?? 0,
        walk.clip.from + ((index * Math.SQRT2) % 1) * walk.clip.duration,
      );
      const x = (spread - 0.5) * LANE_LENGTH * size;
      const z = (FIRST_LANE + lane * LANE_GAP) * size;
      character.place = placeOf({ x, y: 0, z, yaw: Math.PI * ((lane % 2) - 0.5) - forward });
      return character;
    });
    graph.free();
    this.#crowd = new Crowd(skeleton, characters);
  }

  update(dt: number): void {
    const crowd = this.#crowd;
    if (!crowd) return;
    this.#wrapAround(crowd.characters);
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

  #wrapAround(characters: readonly Character[]): void {
    const length = LANE_LENGTH * this.anatomy.size;
    for (let i = 0; i < CHECKS_PER_FRAME; i++) {
      const character = characters[this.#checked++ % characters.length] as Character;
      const actor = deltaOf(character.place);
      const laps = Math.round(actor.x / length);
      if (laps !== 0) character.place = placeOf({ ...actor, x: actor.x - laps * length });
    }
  }
}
