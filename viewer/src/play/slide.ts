/** How fast the feet slide, measured from the poses that are drawn. */
import type { Matrix4, Vector3 } from 'three';
import type { Clip } from '../../../bindings/js/src/index.ts';
import { probePosition, type Anatomy, type Probe } from '../anatomy.ts';
import { flat } from '../space.ts';
import { easing } from '../ui/format.ts';
import type { Course } from './course.ts';

const TOUCHING = 0.008; // heights: a point of a sole that is this near the ground is on it
const AVERAGE_SECONDS = 1;

/** In each tick it takes the stillest point of any sole that is on the ground. */
export class SlideMeter {
  /** In heights a second; undefined if there are no feet to watch. */
  slide: number | undefined;
  readonly #probes: Probe[];
  #before: (Vector3 | undefined)[] = [];

  constructor(
    private readonly anatomy: Anatomy,
    private readonly course: Course,
    clips: readonly Clip[],
  ) {
    // A foot is flattest in the middle of its longest stay.
    const stays = clips
      .flatMap((clip) => clip.footfalls().map((fall) => ({ clip, fall })))
      .sort((a, b) => a.fall.lift - a.fall.plant - (b.fall.lift - b.fall.plant));
    const longest = new Map(stays.map((stay) => [anatomy.footOf(stay.fall.joint)[0], stay]));
    this.#probes = [...longest.values()].flatMap(({ clip, fall }) => anatomy.soleOf(clip, fall));
    if (this.#probes.length > 0) this.slide = 0;
  }

  watch(matrices: Float32Array, place: Matrix4, dt: number): void {
    const { height, floor } = this.anatomy;
    const now = this.#probes.map((probe) => {
      const point = probePosition(matrices, probe).applyMatrix4(place);
      const ground = floor + this.course.heightAt(point.x, point.z);
      return point.y - ground < TOUCHING * height ? point : undefined;
    });
    const ways = now.flatMap((point, i) => {
      const before = this.#before[i];
      return point && before ? flat(before.sub(point)) : [];
    });
    this.#before = now;
    if (this.slide === undefined || ways.length === 0) return;
    this.slide += (Math.min(...ways) / dt / height - this.slide) * easing(dt, AVERAGE_SECONDS);
  }
}
