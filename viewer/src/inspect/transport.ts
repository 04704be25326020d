/** The playhead, and the buttons that move it. */
import type { Clip } from '../../../bindings/js/src/index.ts';
import { button, icon, menu, toggle } from '../ui/controls.ts';
import { readout, setText } from '../ui/dom.ts';
import { clamp, fixed } from '../ui/format.ts';

const STEP = 1 / 30; // seconds
const PAUSE_AT_END = 0.6; // seconds before a clip that is no cycle starts again
const SPEEDS = ['0.1×', '0.25×', '0.5×', '1×', '2×', '4×'];
const ICONS = {
  play: 'M3 1l10 6-10 6z',
  pause: 'M2 1h3.5v12H2zM8.5 1H12v12H8.5z',
  back: 'M2 2h2v10H2zM12 2v10L5 7z',
  on: 'M10 2h2v10h-2zM2 2v10l7-5z',
};

export class Transport {
  /** On the clip's clock, and within it. */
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
    this.#play.ariaLabel = this.#play.title = on ? 'Pause' : 'Play';
  }

  /** Keeps the time, if the clip has it. */
  load(clip: Clip, time = clip.from): void {
    this.#clip = clip;
    this.lap = 0;
    this.time = clamp(time, clip.from, clip.to);
  }

  scrub(time: number): void {
    this.playing = false;
    this.time = time;
  }

  step(steps: number): void {
    this.playing = false;
    this.#move(steps * STEP);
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
    setText(this.#clock, `${fixed(this.time, 2)} / ${fixed(to, 2)} s${lap}`);
  }

  #move(seconds: number): void {
    const { from, to, duration, loops } = this.#clip;
    const laps = loops && duration > 0 ? Math.floor((this.time + seconds - from) / duration) : 0;
    this.lap += laps;
    this.time = clamp(this.time + seconds - laps * duration, from, to);
  }
}
