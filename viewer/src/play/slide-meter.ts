/** Measures the foot slide of a playing character. */
import type { Matrix4, Vector3 } from 'three';
import type { Clip } from '../../../bindings/js/src/index.ts';
import { contactPosition, type Anatomy, type ContactPoint } from '../anatomy.ts';
import { groundLength } from '../space.ts';
import { easing } from '../ui/format.ts';
import type { Course } from './course.ts';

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
