/** A crowd that walks past the course, to show the CPU cost of a character. */
import { Vector3 } from 'three';
import {
  Character,
  Crowd,
  MATRIX_FLOATS,
  type Controller,
} from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { deltaOf, directionOf, jointPosition, placeOf } from '../space.ts';
import { colour, Marks } from '../stage/marks.ts';
import { easing } from '../ui/format.ts';

/** Lanes are in multiples of the character's size, and limbs in character heights. */
const FIRST_LANE = 6.4;
const LANE_GAP = 0.45;
const LANE_LENGTH = 24;
const LIMB_RADIUS = 0.02;
const SHORTEST_LIMB = 0.035;
const PER_LANE = 25;
// Its multiples spread evenly, with no visible pattern.
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const LONGEST_HEAD_START = 1.5; // In seconds. It puts the characters out of step.
const HEAD_START_TICKS = 6;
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

  /** Replaces the crowd. Each lane has its own speed, from a slow walk to a brisk one. */
  populate(controller: Controller | undefined, count: number): void {
    this.#crowd?.free();
    for (const character of this.#crowd?.characters ?? []) character.free();
    this.#crowd = undefined;
    this.cost = undefined;
    this.erase();
    if (count === 0 || !controller) return;

    const { size, forward, skeleton } = this.anatomy;
    const characters = Array.from({ length: count }, (_, index) => {
      const character = new Character(controller);
      const lane = Math.floor(index / PER_LANE);
      const x = (((index * GOLDEN_RATIO) % 1) - 0.5) * LANE_LENGTH * size;
      const z = (FIRST_LANE + lane * LANE_GAP) * size;
      const heading = Math.PI * ((lane % 2) - 0.5);
      const speed = controller.walkSpeed * (0.9 + 0.4 * ((lane * GOLDEN_RATIO) % 1));
      character.place = placeOf({ x, y: 0, z, yaw: heading - forward });
      character.setStyle('blend');
      character.lockFeet(false);
      character.steer(directionOf(heading, speed));
      const headStart = ((index * Math.SQRT2) % 1) * LONGEST_HEAD_START;
      for (let i = 0; i < HEAD_START_TICKS; i++) character.tick(headStart / HEAD_START_TICKS);
      return character;
    });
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
