/** The Play tab's controls and readouts. */
import type { Clip, Mode } from '../../../bindings/js/src/index.ts';
import type { Subject } from '../subject.ts';
import { button, check, segments, slider } from '../ui/controls.ts';
import {
  div,
  html,
  keyHints,
  legendItem,
  note,
  readout,
  row,
  section,
  warning,
} from '../ui/dom.ts';
import { fixed } from '../ui/format.ts';
import { ByClips } from './by-clips.ts';
import { ByDistance } from './by-distance.ts';
import { ByMatching } from './by-matching.ts';
import { BySpace } from './by-space.ts';
import type { Driver } from './driver.ts';

export const DRIVERS = {
  Crossfades: ByClips,
  'Blend space': BySpace,
  'Distance matching': ByDistance,
  'Motion matching': ByMatching,
};
export type DriverName = keyof typeof DRIVERS;

const MODES: Record<Mode, string> = {
  ignore: 'Gameplay moves the actor, and root motion is dropped.',
  translate: 'Root motion moves the actor by itself, even through walls.',
  velocity: 'Gameplay moves the actor, but no faster than the animation goes.',
  accel: 'Root motion is a request to physics, so walls stop it.',
};

const HINTS = {
  'W A S D': 'or stick: steer',
  Shift: 'or button A: run',
  'Q E + −': 'camera',
};

export interface Choices {
  driver: DriverName;
  mode: Mode;
  locksFeet: boolean;
  strafes: boolean;
  pace: number;
  crowd: number;
  clips: Set<Clip>;
}

export interface Actions {
  rebuild: () => void;
  populate: () => void;
  restart: () => void;
}

export class Panels {
  readonly elements: HTMLElement[];
  readonly readouts = {
    slide: readout('Slide'),
    speed: readout('Speed'),
    position: readout('Position'),
    playing: readout('Playing'),
    cost: readout('Cost of a character'),
  };

  readonly #missing = warning();
  readonly #modes = html('fieldset');
  readonly #modeNote = note();
  readonly #strafing = html('fieldset');
  readonly #strafeNote = note();
  readonly #legend = div('legend');
  readonly #details = div('');
  #driver: Driver | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly choices: Choices,
    private readonly actions: Actions,
  ) {
    const { slide, speed, position, playing, cost } = this.readouts;
    const crowd = slider('Characters', { min: 0, max: 1000, step: 25 }, 0, String, (count) => {
      choices.crowd = count;
      actions.populate();
    });
    this.elements = [
      div('overlay', this.#legend),
      div('left', this.#animation(), this.#movement(), this.#clips()),
      div('bottom', keyHints(HINTS)),
      div(
        'right',
        section('Foot slide', slide, html('span', { class: 'note' }, ' heights/s')),
        section(
          'Actor',
          row('Speed', speed),
          row('Position x, y, z', position),
          html('p', {}, button('Back to the start', actions.restart)),
        ),
        section('Playing', html('p', { style: 'min-height: 2lh' }, playing)),
        section('Crowd', crowd, row('Each costs', cost)),
        this.#details,
      ),
    ];
  }

  /**
   * Updates the controls for a driver, or for none if the clips cannot support the choice.
   * `missing` says what they lack.
   */
  describe(driver: Driver | undefined, missing = ''): void {
    this.#driver = driver;
    this.#missing.textContent = missing;
    this.#modes.disabled = driver?.ignoresRootMotion ?? !driver;
    this.#strafing.disabled = !driver || driver.noStrafing !== undefined;
    this.#strafeNote.textContent = driver?.noStrafing ?? '';
    const legend = Object.entries(driver?.legend ?? {});
    this.#legend.replaceChildren(...legend.map(([tint, text]) => legendItem(tint, text)));
    this.#legend.hidden = legend.length === 0;
    this.#details.replaceChildren(driver?.panel ?? '');
    this.#explainMode();
  }

  #explainMode(): void {
    this.#modeNote.textContent = this.#driver?.ignoresRootMotion
      ? 'In distance matching, gameplay always moves the actor.'
      : MODES[this.choices.mode];
  }

  #animation(): HTMLElement {
    const { choices, actions } = this;
    const names = Object.keys(DRIVERS) as DriverName[];
    const drivers = segments('Animation', names, choices.driver, (name) => {
      choices.driver = name;
      actions.rebuild();
    });
    drivers.classList.add('stacked');
    return section('Animation', drivers, this.#missing);
  }

  #movement(): HTMLElement {
    const { choices, actions } = this;
    const modes = segments(
      'Root motion mode',
      Object.keys(MODES) as Mode[],
      choices.mode,
      (mode) => {
        choices.mode = mode;
        this.#explainMode();
      },
    );
    this.#modes.append(modes);
    this.#strafing.append(check('Strafe', choices.strafes, (on) => (choices.strafes = on)));
    const locking = check('Lock feet', choices.locksFeet, (on) => {
      choices.locksFeet = on;
      actions.rebuild();
    });
    const hasLegs = this.subject.anatomy.legs !== undefined;
    const times = (pace: number) => `${fixed(pace, 1)}×`;
    return section(
      'Root motion',
      this.#modes,
      this.#modeNote,
      slider(
        'Gameplay’s speed',
        { min: 0.5, max: 2, step: 0.1 },
        1,
        times,
        (pace) => (choices.pace = pace),
      ),
      html('fieldset', hasLegs ? {} : { disabled: '' }, locking),
      !hasLegs && note('Foot locking needs a clip with feet on the ground.'),
      this.#strafing,
      this.#strafeNote,
    );
  }

  #clips(): HTMLElement {
    const { clips } = this.choices;
    const usable = this.subject.entries.filter(({ clip }) => !clip.additive);
    const boxes = usable
      .sort((a, b) => Number(clips.has(b.clip)) - Number(clips.has(a.clip)))
      .map(({ name, clip }) =>
        check(name, clips.has(clip), (on) => {
          clips[on ? 'add' : 'delete'](clip);
          this.actions.rebuild();
          this.actions.populate();
        }),
      );
    return section('Clips in use', ...boxes);
  }
}
