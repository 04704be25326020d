/** The character that the user steers: its driver, its graph, its pose and its live foot slide. */
import type { Matrix4, Vector3 } from 'three';
import type { Clip } from '../../../bindings/js/src/index.ts';
import { Character, Graph, Pose, type Delta, type Mode } from '../../../bindings/js/src/index.ts';
import { contactPosition, type Anatomy, type ContactPoint } from '../anatomy.ts';
import { deltaOf, groundLength, matrixOf, placeOf } from '../space.ts';
import type { Subject } from '../subject.ts';
import { easing } from '../ui/format.ts';
import type { Cast } from './cast.ts';
import type { Course } from './course.ts';
import type { Driver, DriverClass, Wish } from './driver.ts';

const CONTACT_HEIGHT = 0.008; // In character heights. A point this near the ground touches it.
const AVERAGE_SECONDS = 1;

/**
 * Measures live foot slide: the speed of the slowest sole point that touches the ground, smoothed
 * over time. libgait measures the slide of clips, but has no call for a playing character.
 */
export class SlideMeter {
  /** In character heights per second, or undefined if there are no feet. */
  slide: number | undefined;
  readonly #contacts: ContactPoint[];
  #before: (Vector3 | undefined)[] = [];

  constructor(
    private readonly anatomy: Anatomy,
    private readonly course: Course,
    clips: readonly Clip[],
  ) {
    // A foot is flattest in the middle of its longest contact.
    const footfalls = clips
      .flatMap((clip) => clip.footfalls().map((fall) => ({ clip, fall })))
      .sort((a, b) => a.fall.lift - a.fall.plant - (b.fall.lift - b.fall.plant));
    const longest = new Map(footfalls.map((each) => [anatomy.footOf(each.fall.joint)[0], each]));
    this.#contacts = [...longest.values()].flatMap(({ clip, fall }) => anatomy.soleOf(clip, fall));
    if (this.#contacts.length > 0) this.slide = 0;
  }

  update(matrices: Float32Array, place: Matrix4, dt: number): void {
    const { height, floor } = this.anatomy;
    const now = this.#contacts.map((contact) => {
      const point = contactPosition(matrices, contact).applyMatrix4(place);
      const ground = floor + this.course.heightAt(point.x, point.z);
      return point.y - ground < CONTACT_HEIGHT * height ? point : undefined;
    });
    const distances = now.flatMap((point, i) => {
      const before = this.#before[i];
      return point && before ? groundLength(before.sub(point)) : [];
    });
    this.#before = now;
    if (this.slide === undefined || distances.length === 0) return;
    this.slide += (Math.min(...distances) / dt / height - this.slide) * easing(dt, AVERAGE_SECONDS);
  }
}

export interface AvatarOptions {
  Driver: DriverClass;
  cast: Cast;
  locksFeet: boolean;
  /** The starting transform. Its yaw is the direction that the character faces. */
  start: Delta;
}

export class Avatar {
  readonly driver: Driver;
  readonly character: Character;
  readonly meter: SlideMeter;
  readonly matrices: Float32Array;
  readonly #pose: Pose;
  readonly #forward: number;

  /** Throws an error that says what is missing if the clips cannot support the driver. */
  constructor(
    subject: Subject,
    private readonly course: Course,
    { Driver, cast, locksFeet, start }: AvatarOptions,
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

  /** The `start` for an avatar that replaces this one. */
  get transform(): Delta {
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
    this.meter.update(this.#pose.matrices(this.matrices), matrixOf(this.actor), dt);
  }

  free(): void {
    this.driver.free?.();
    this.character.free();
    this.#pose.free();
  }
}
