/**
 * A take is a clip with its per-axis settings, sampled over one lap for the timeline and the trail.
 */
import { Vector3 } from 'three';
import type { Footfall } from '../../../bindings/js/src/index.ts';
import { Mix, Pose, type Axes, type Clip, type Delta } from '../../../bindings/js/src/index.ts';
import { contactPosition, type Anatomy } from '../anatomy.ts';
import { groundLength, headingOf, jointPosition, matrixOf } from '../space.ts';
import { clamp } from '../ui/format.ts';

const SAMPLE_RATE = 60; // Samples per second.
const MAX_SAMPLES = 3000;
const MAX_PATH_POINTS = 300;
// From ankle to toe, in character heights. A shorter foot shows no direction.
const SHORTEST_FOOT = 0.03;

export interface Sample {
  time: number;
  /** The actor's transform, relative to the start of the lap. */
  place: Delta;
  speed: number;
  yawRate: number;
  /** The horizontal distance travelled since the first frame. */
  distance: number;
}

export interface Footprint extends Footfall {
  position: Vector3;
  yaw: number;
}

/** The character's transform and pose at one time. */
export interface Moment {
  place: Delta;
  matrices: Float32Array;
  /** It holds until the take is evaluated again. */
  pose: Pose;
  /** The position of the root joint. */
  root: Vector3;
}

export class Take {
  readonly samples: Sample[];
  readonly footprints: Footprint[];
  /** The actor's path and the root joint's own, on the floor and relative to the start of the lap. */
  readonly paths: { actor: Vector3[]; root: Vector3[] };
  readonly #mix = new Mix(1);
  readonly #pose: Pose;

  constructor(
    readonly clip: Clip,
    private readonly axes: Axes,
    private readonly anatomy: Anatomy,
    /** The clip's foot slide as libgait measured it, if that is known. */
    readonly slide: number | undefined,
  ) {
    this.#pose = new Pose(anatomy.skeleton);
    this.samples = this.#sampleLap();
    this.footprints = clip.footfalls().map((footfall) => this.#footprint(footfall));
    this.paths = this.#tracePaths();
  }

  /** Evaluates the clip at a time, relative to the start of the lap. */
  at(time: number, axes = this.axes): Moment {
    const place = this.#play(time, 'once', axes).root();
    this.#mix.pose(this.#pose);
    const matrices = this.#pose.matrices();
    const root = this.clip.root < 0 ? new Vector3() : jointPosition(matrices, this.clip.root);
    return {
      place,
      matrices,
      pose: this.#pose,
      root: root.applyMatrix4(matrixOf(place)),
    };
  }

  /** The actor's transform at the start of a lap. */
  lapStart(lap: number): Delta {
    return this.#play(this.clip.from + lap * this.clip.duration, 'loop').root();
  }

  sampleAt(time: number): Sample {
    const { from, duration } = this.clip;
    const last = this.samples.length - 1;
    return this.samples[Math.round(clamp((time - from) / duration || 0, 0, 1) * last)] as Sample;
  }

  free(): void {
    this.#mix.free();
    this.#pose.free();
  }

  #play(time: number, wrap: 'once' | 'loop', axes = this.axes): Mix {
    const { clip } = this;
    const join = clip.additive ? 'add' : 'blend';
    return this.#mix.set([{ clip, timeBefore: clip.from, time, wrap, axes, join }]);
  }

  #sampleLap(): Sample[] {
    const times = evenTimes(this.clip.from, this.clip.to);
    const places = times.map((time) => this.#play(time, 'once').root());
    const dt = this.clip.duration / (times.length - 1) || 1;
    let distance = 0;
    return times.map((time, i) => {
      const [a, b] = places.slice(Math.max(i - 1, 0)) as [Delta, Delta];
      const step = groundLength({ x: b.x - a.x, z: b.z - a.z });
      if (i > 0) distance += step;
      const place = places[i] as Delta;
      return { time, place, distance, speed: step / dt, yawRate: (b.yaw - a.yaw) / dt };
    });
  }

  #tracePaths(): Take['paths'] {
    const stride = Math.ceil(this.samples.length / MAX_PATH_POINTS);
    const kept = this.samples.filter((_, i, all) => i % stride === 0 || i === all.length - 1);
    const { floor } = this.anatomy;
    return {
      actor: kept.map(({ place }) => new Vector3(place.x, place.y + floor, place.z)),
      root: kept.map(({ time, place }) => this.at(time).root.setY(place.y + floor)),
    };
  }

  #footprint(footfall: Footfall): Footprint {
    const { anatomy } = this;
    const { place, matrices } = this.at((footfall.plant + footfall.lift) / 2);
    const sole = anatomy
      .soleOf(this.clip, footfall)
      .map((point) => contactPosition(matrices, point).applyMatrix4(matrixOf(place)));
    const heel = sole[0] as Vector3;
    const toe = sole.at(-1) as Vector3;
    const direction = toe.clone().sub(heel);
    const isLong = groundLength(direction) > SHORTEST_FOOT * anatomy.height;
    const yaw = isLong ? headingOf(direction) : place.yaw + anatomy.forward;
    return { ...footfall, yaw, position: heel.clone().lerp(toe, 0.4) };
  }
}

/** Evenly spaced times that include both ends. */
function evenTimes(from: number, to: number): number[] {
  const spans = clamp(Math.round((to - from) * SAMPLE_RATE), 1, MAX_SAMPLES);
  return Array.from({ length: spans + 1 }, (_, i) => from + ((to - from) * i) / spans);
}
