/** One clip as it is being shown, with what is measured along one lap of it. */
import { Vector3 } from 'three';
import { Mix, Pose, type Axes, type Clip, type Delta } from '../../../bindings/js/src/index.ts';
import type { Footfall } from '../../../bindings/js/src/index.ts';
import { probePosition, type Anatomy } from '../anatomy.ts';
import { flat, headingOf, jointPosition, matrixOf } from '../space.ts';
import { clamp } from '../ui/format.ts';

const SAMPLE_RATE = 60; // a second
const MOST_SAMPLES = 3000;
const SHORTEST_FOOT = 0.03; // heights from ankle to toe; a shorter foot shows no direction

export interface Sample {
  time: number;
  /** Of the actor, from where the lap starts. */
  place: Delta;
  speed: number;
  turnRate: number;
  /** Along the ground, since the first frame. */
  distance: number;
}

export interface Footprint extends Footfall {
  position: Vector3;
  yaw: number;
  /** The mean speed of the stillest point of the foot, in heights a second. */
  slide: number;
}

/** The character at one time. */
export interface Moment {
  place: Delta;
  matrices: Float32Array;
  /** Where the root joint is. */
  root: Vector3;
}

export class Take {
  readonly samples: Sample[];
  readonly footprints: Footprint[];
  readonly #mix = new Mix(1);
  readonly #pose: Pose;

  constructor(
    readonly clip: Clip,
    private readonly axes: Axes,
    private readonly anatomy: Anatomy,
  ) {
    this.#pose = new Pose(anatomy.skeleton);
    this.samples = this.#survey();
    this.footprints = clip.footfalls().map((footfall) => this.#print(footfall));
  }

  /** From where the lap starts. */
  at(time: number, axes = this.axes): Moment {
    const place = this.#play(time, 'once', axes).root();
    this.#mix.pose(this.#pose);
    const matrices = this.#pose.matrices();
    const root = this.clip.root < 0 ? new Vector3() : jointPosition(matrices, this.clip.root);
    return { place, matrices, root: root.applyMatrix4(matrixOf(place)) };
  }

  /** Where a lap starts. */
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

  #survey(): Sample[] {
    const times = spread(this.clip.from, this.clip.to);
    const places = times.map((time) => this.#play(time, 'once').root());
    const dt = this.clip.duration / (times.length - 1) || 1;
    let distance = 0;
    return times.map((time, i) => {
      const [a, b] = places.slice(Math.max(i - 1, 0)) as [Delta, Delta];
      const way = flat({ x: b.x - a.x, z: b.z - a.z });
      if (i > 0) distance += way;
      const place = places[i] as Delta;
      return { time, place, distance, speed: way / dt, turnRate: (b.yaw - a.yaw) / dt };
    });
  }

  #print(footfall: Footfall): Footprint {
    const { anatomy } = this;
    const sole = anatomy.soleOf(this.clip, footfall);
    const probes = [...sole, ...sole.map(({ joint }) => ({ joint, offset: new Vector3() }))];
    const pointsAt = (time: number) => {
      const { place, matrices } = this.at(time);
      return probes.map((probe) => probePosition(matrices, probe).applyMatrix4(matrixOf(place)));
    };

    // A foot that rolls from heel to toe always has one point that stands still.
    let slid = 0;
    spread(footfall.plant, footfall.lift)
      .map(pointsAt)
      .reduce((before, now) => {
        slid += Math.min(...now.map((point, i) => flat(point.clone().sub(before[i] ?? point))));
        return now;
      });
    const slide = slid / (footfall.lift - footfall.plant || 1) / anatomy.height;

    const middle = (footfall.plant + footfall.lift) / 2;
    const points = pointsAt(middle);
    const [heel, toe] = [points[0], points[sole.length - 1]] as [Vector3, Vector3];
    const way = toe.clone().sub(heel);
    const isLong = flat(way) > SHORTEST_FOOT * anatomy.height;
    const yaw = isLong ? headingOf(way) : this.sampleAt(middle).place.yaw + anatomy.forward;
    return { ...footfall, slide, yaw, position: heel.clone().lerp(toe, 0.4) };
  }
}

/** At least two times, from the first to the last. */
function spread(from: number, to: number): number[] {
  const spans = clamp(Math.round((to - from) * SAMPLE_RATE), 1, MOST_SAMPLES);
  return Array.from({ length: spans + 1 }, (_, i) => from + ((to - from) * i) / spans);
}
