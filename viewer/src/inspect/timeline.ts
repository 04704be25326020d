/**
 * The bottom panel of the Inspect tab: the playback controls, and a timeline of one lap's foot
 * contacts and motion curves.
 */
import type { Clip } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { button, icon, menu, toggle } from '../ui/controls.ts';
import { div, html, readout, row, setText, svg } from '../ui/dom.ts';
import { clamp, DEGREE, degrees, fixed, length, slideGrade } from '../ui/format.ts';
import type { Sample, Take } from './take.ts';

const PAUSE_AT_END = 0.6; // In seconds, before a clip that does not loop restarts.
const SPEEDS = ['0.1×', '0.25×', '0.5×', '1×', '2×', '4×'];
const ICONS = {
  play: 'M3 1l10 6-10 6z',
  pause: 'M2 1h3.5v12H2zM8.5 1H12v12H8.5z',
  back: 'M2 2h2v10H2zM12 2v10L5 7z',
  on: 'M10 2h2v10h-2zM2 2v10l7-5z',
};

export class Transport {
  /** The playhead, as a time within the clip. */
  time = 0;
  lap = 0;
  readonly controls: HTMLElement[];
  readonly reverse = toggle('Reverse', false, (on) => (this.#direction = on ? -1 : 1));

  #clip: Pick<Clip, 'from' | 'to' | 'duration' | 'loops'> = {
    from: 0,
    to: 0,
    duration: 0,
    loops: false,
  };
  #lastFrame = 0;
  #playing = false;
  #speed = 1;
  #direction = 1;
  #waited = 0;
  readonly #clock = readout('Playhead');
  readonly #play = button('', () => {
    this.playing = !this.playing;
  });

  constructor() {
    const stepper = (steps: number) => () => {
      this.step(steps);
    };
    this.controls = [
      button(icon(ICONS.back), stepper(-1), 'Step back'),
      this.#play,
      button(icon(ICONS.on), stepper(1), 'Step on'),
      menu('Speed of play', SPEEDS, '1×', (speed) => (this.#speed = parseFloat(speed))),
      this.reverse,
      this.#clock,
    ];
    this.playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  }

  get playing(): boolean {
    return this.#playing;
  }

  set playing(on: boolean) {
    this.#playing = on;
    this.#play.replaceChildren(icon(on ? ICONS.pause : ICONS.play));
    this.#play.title = on ? 'Pause' : 'Play';
    this.#play.ariaLabel = this.#play.title;
  }

  /** Switches to a clip. The time is clamped to it. */
  load(clip: Clip, lastFrame: number, time = clip.from): void {
    this.#lastFrame = lastFrame;
    this.#clip = clip;
    this.lap = 0;
    this.time = clamp(time, clip.from, clip.to);
  }

  scrub(time: number): void {
    this.playing = false;
    this.time = time;
  }

  /** The number of the clip's frame that is nearest to the playhead. */
  get frame(): number {
    const { from, duration } = this.#clip;
    return Math.round(((this.time - from) / duration) * this.#lastFrame) || 0;
  }

  /** Goes to a neighbouring frame. A loop's last frame is the first of its next lap. */
  step(steps: number): void {
    const { from, duration, loops } = this.#clip;
    const last = this.#lastFrame;
    this.playing = false;
    if (last === 0) return;
    const wanted = this.frame + steps;
    const laps = loops ? Math.floor(wanted / last) : 0;
    this.lap += laps;
    this.time = from + (clamp(wanted - laps * last, 0, last) / last) * duration;
  }

  advance(dt: number): void {
    const { from, to, loops } = this.#clip;
    if (this.playing) {
      this.#move(dt * this.#speed * this.#direction);
      const [start, end] = this.#direction > 0 ? [from, to] : [to, from];
      this.#waited = !loops && this.time === end ? this.#waited + dt : 0;
      if (this.#waited > PAUSE_AT_END) this.time = start;
    }
    const lap = loops ? ` · lap ${fixed(this.lap + 1, 0)}` : '';
    const frame = `frame ${this.frame} / ${this.#lastFrame}`;
    setText(this.#clock, `${fixed(this.time, 2)} s · ${frame}${lap}`);
  }

  #move(seconds: number): void {
    const { from, to, duration, loops } = this.#clip;
    const laps = loops && duration > 0 ? Math.floor((this.time + seconds - from) / duration) : 0;
    this.lap += laps;
    this.time = clamp(this.time + seconds - laps * duration, from, to);
  }
}

const MAX_FEET = 8; // The contacts of any further feet are not shown.
const MAX_TICKS = 8;
const HEADROOM = 0.12; // The margin above and below a curve, as a fraction of its lane.

interface Curve {
  name: string;
  of: (sample: Sample) => number;
  show: (value: number) => string;
  /** The smallest range that a lane spans, so that rounding errors do not look like motion. */
  minSpan: number;
}

export class Timeline {
  readonly element: HTMLElement;
  readonly #lanes = div('');
  readonly #scrubber = html('input', { type: 'range', class: 'scrubber', 'aria-label': 'Time' });
  readonly #curves: (Curve & { value: HTMLElement })[];
  #take: Take | undefined;

  constructor(
    private readonly anatomy: Anatomy,
    scrub: (time: number) => void,
  ) {
    const { height } = anatomy;
    const units = (value: number) => length(value, height);
    const curves: Curve[] = [
      { name: 'Speed', of: (at) => at.speed, show: (v) => `${units(v)}/s`, minSpan: height / 5 },
      {
        name: 'Turn',
        of: (at) => at.yawRate,
        show: (v) => `${degrees(v)}/s`,
        minSpan: 20 * DEGREE,
      },
      { name: 'Distance', of: (at) => at.distance, show: units, minSpan: height / 10 },
    ];
    this.#curves = curves.map((curve) => ({ ...curve, value: readout(curve.name) }));
    this.#scrubber.step = 'any';
    this.#scrubber.oninput = () => {
      scrub(this.#scrubber.valueAsNumber);
    };
    this.element = div('timeline', this.#lanes, this.#scrubber);
  }

  show(take: Take, markers: readonly { name: string; time: number }[]): void {
    this.#take = take;
    const { from, to, duration } = take.clip;
    Object.assign(this.#scrubber, { min: from, max: to });
    const fraction = (time: number) => (time - from) / duration || 0;
    const ruler = (label: string, marks: readonly { name: string; time: number }[]) => {
      const mark = (name: string, time: number) =>
        html('span', { style: `left: ${100 * fraction(time)}%` }, name);
      return div('lane', row(label), div('ruler', ...marks.map((m) => mark(m.name, m.time))));
    };
    this.#lanes.replaceChildren(
      ruler('Seconds', ticks(from, to)),
      ...(markers.length > 0 ? [ruler('Markers', markers)] : []),
      ...this.#contactLanes(take, fraction),
      ...this.#curves.map((curve) =>
        div('lane', row(curve.name, curve.value), plot(take.samples, curve)),
      ),
    );
  }

  moveTo(time: number): void {
    this.#scrubber.valueAsNumber = time;
    const sample = this.#take?.sampleAt(time);
    if (sample) for (const { value, of, show } of this.#curves) setText(value, show(of(sample)));
  }

  #contactLanes({ footprints, slide }: Take, fraction: (time: number) => number): HTMLElement[] {
    const feet = [...new Set(footprints.map((print) => print.joint))].sort((a, b) => a - b);
    return feet.slice(0, MAX_FEET).map((foot) => {
      const bars = footprints
        .filter((print) => print.joint === foot)
        .map(({ plant, lift }) => {
          const x = fraction(plant);
          const width = fraction(lift) - fraction(plant);
          return svg('rect', { x, width, height: 1, class: slideGrade(slide) });
        });
      // The prefix of "mixamorig:LeftFoot" would leave no room for the rest.
      const name = this.anatomy.skeleton.names[foot]?.replace(/^.*:(?=.)/, '') || `#${foot}`;
      return div('lane thin', row(name), lane(...bars));
    });
  }
}

const lane = (...shapes: SVGElement[]) =>
  svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none', 'aria-hidden': 'true' }, ...shapes);

function plot(samples: readonly Sample[], { of, minSpan }: Curve): SVGElement {
  const values = samples.map(of);
  const low = Math.min(0, ...values);
  const span = Math.max(Math.max(0, ...values) - low, minSpan);
  const y = (value: number) => 1 - HEADROOM - ((1 - 2 * HEADROOM) * (value - low)) / span;
  const points = values.map((value, i) => `${i / (values.length - 1)},${y(value)}`).join(' ');
  return lane(svg('line', { x2: 1, y1: y(0), y2: y(0) }), svg('polyline', { points }));
}

/** Tick marks at round times. They stop short of the end, where a label would not fit. */
function ticks(from: number, to: number): { name: string; time: number }[] {
  if (!(to > from)) return [];
  const rough = (to - from) / MAX_TICKS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => power * times >= rough) ?? 10);
  return Array.from({ length: MAX_TICKS + 1 }, (_, i) => (Math.ceil(from / step) + i) * step)
    .filter((time) => time < to - rough / 3)
    .map((time) => ({ name: String(Number(time.toPrecision(6))), time }));
}
