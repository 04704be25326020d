/** The player's character: a driver, its graph, and the pose that they make. */
import { Character, Graph, Pose, type Delta, type Mode } from '../../../bindings/js/src/index.ts';
import { deltaOf, matrixOf, placeOf } from '../space.ts';
import type { Subject } from '../subject.ts';
import type { Cast } from './cast.ts';
import type { Course } from './course.ts';
import type { Driver, DriverClass, Wish } from './driver.ts';
import { SlideMeter } from './slide.ts';

export interface RigOptions {
  Driver: DriverClass;
  cast: Cast;
  locksFeet: boolean;
  /** Its yaw is the way that the character faces. */
  start: Delta;
}

export class Rig {
  readonly driver: Driver;
  readonly character: Character;
  readonly meter: SlideMeter;
  readonly matrices: Float32Array;
  readonly #pose: Pose;
  readonly #forward: number;

  /** Throws what the clips lack. */
  constructor(
    subject: Subject,
    private readonly course: Course,
    { Driver, cast, locksFeet, start }: RigOptions,
  ) {
    const { skeleton, anatomy } = subject;
    const graph = new Graph();
    try {
      this.driver = new Driver(graph, cast, subject);
      if (locksFeet && anatomy.legs) graph.footLock(anatomy.legs);
      this.character = new Character(graph.finish(this.driver.root));
    } finally {
      graph.free();
    }
    this.#forward = this.driver.forward ?? anatomy.forward;
    this.character.place = placeOf({ ...start, yaw: start.yaw - this.#forward });
    this.meter = new SlideMeter(anatomy, course, cast.clips);
    this.#pose = new Pose(skeleton);
    this.matrices = this.#pose.matrices();
  }

  get actor(): Delta {
    return deltaOf(this.character.place);
  }

  /** The `start` for a rig that takes over. */
  get stance(): Delta {
    const { actor } = this;
    return { ...actor, yaw: actor.yaw + this.#forward };
  }

  tick(wish: Wish, mode: Mode, dt: number): void {
    const { character, driver, course } = this;
    character.mode = driver.ignoresRootMotion ? 'ignore' : mode;
    driver.tick(
      character,
      driver.noStrafing ? { ...wish, facing: undefined } : wish,
      dt,
      course.physics,
    );
    character.pose(this.#pose, course.ground);
    this.meter.watch(this.#pose.matrices(this.matrices), matrixOf(this.actor), dt);
  }

  free(): void {
    this.driver.free?.();
    this.character.free();
    this.#pose.free();
  }
}
