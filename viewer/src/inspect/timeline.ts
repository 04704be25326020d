/** Contacts and curves along one lap, under a playhead that scrubs. */
import type { Anatomy } from '../anatomy.ts';
import { div, html, readout, row, setText, svg } from '../ui/dom.ts';
import { degrees, DEGREE, length, slideGrade } from '../ui/format.ts';
import type { Sample, Take } from './take.ts';

const MOST_FEET = 8; // lanes; a centipede's others are left out
const MOST_TICKS = 8;
const HEADROOM = 0.12; // of a lane's height, above and below its curve

interface Curve {
  name: string;
  of: (sample: Sample) => number;
  show: (value: number) => string;
  /** A lane spans at least this, so that rounding does not look like movement. */
  least: number;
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
      { name: 'Speed', of: (at) => at.speed, show: (v) => `${units(v)}/s`, least: height / 5 },
      { name: 'Turn', of: (at) => at.turnRate, show: (v) => `${degrees(v)}/s`, least: 20 * DEGREE },
      { name: 'Distance', of: (at) => at.distance, show: units, least: height / 10 },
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
    const share = (time: number) => (time - from) / duration || 0;
    const ruler = (label: string, marks: readonly { name: string; time: number }[]) => {
      const mark = (name: string, time: number) =>
        html('span', { style: `left: ${100 * share(time)}%` }, name);
      return div('lane', row(label), div('ruler', ...marks.map((m) => mark(m.name, m.time))));
    };
    this.#lanes.replaceChildren(
      ruler('Seconds', ticks(from, to)),
      ...(markers.length > 0 ? [ruler('Markers', markers)] : []),
      ...this.#contactLanes(take, share),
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

  #contactLanes({ footprints }: Take, share: (time: number) => number): HTMLElement[] {
    const feet = [...new Set(footprints.map((print) => print.joint))].sort((a, b) => a - b);
    return feet.slice(0, MOST_FEET).map((foot) => {
      const bars = footprints
        .filter((print) => print.joint === foot)
        .map(({ plant, lift, slide }) => {
          const [x, width] = [share(plant), share(lift) - share(plant)];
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

function plot(samples: readonly Sample[], { of, least }: Curve): SVGElement {
  const values = samples.map(of);
  const low = Math.min(0, ...values);
  const span = Math.max(Math.max(0, ...values) - low, least);
  const y = (value: number) => 1 - HEADROOM - ((1 - 2 * HEADROOM) * (value - low)) / span;
  const points = values.map((value, i) => `${i / (values.length - 1)},${y(value)}`).join(' ');
  return lane(svg('line', { x2: 1, y1: y(0), y2: y(0) }), svg('polyline', { points }));
}

/** Round times, short of the end, where a label would not fit. */
function ticks(from: number, to: number): { name: string; time: number }[] {
  if (!(to > from)) return [];
  const rough = (to - from) / MOST_TICKS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => power * times >= rough) ?? 10);
  return Array.from({ length: MOST_TICKS + 1 }, (_, i) => (Math.ceil(from / step) + i) * step)
    .filter((time) => time < to - rough / 3)
    .map((time) => ({ name: String(Number(time.toPrecision(6))), time }));
}
