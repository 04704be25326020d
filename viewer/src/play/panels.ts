/** The Play tab's controls and readouts. A control that would do nothing is disabled, with why. */
import type { CastPart, Controller, Mode, Role, Style } from '../../../bindings/js/src/index.ts';
import { Database } from '../../../bindings/js/src/index.ts';
import { withSettings } from '../project/config.ts';
import type { Session } from '../project/session.ts';
import type { Entry, Subject } from '../subject.ts';
import { button, check, menu, segments, slider } from '../ui/controls.ts';
import { div, html, keyHints, note, readout, row, section, warning } from '../ui/dom.ts';
import type { Content } from '../ui/dom.ts';
import { fixed, length } from '../ui/format.ts';
import { canJumpIn, type Choices } from './avatar.ts';

const STYLES: Record<Style, string> = {
  auto: 'gait chooses the style that suits these clips.',
  blend: 'Blends the idle and the cycles by speed and direction.',
  distance: 'Adds starts, stops, pivots and turns, matched by distance.',
  matching: 'Adds motion matching over every clip that travels.',
};
const TRANSITION_ROLES: Role[] = ['start', 'stop', 'pivot', 'turn'];
/** The roles without which a style plays just as the one before it does. */
const STYLE_NEEDS: { style: Style; roles: Role[]; what: string }[] = [
  { style: 'distance', roles: TRANSITION_ROLES, what: 'starts, stops, pivots and turns' },
  { style: 'matching', roles: ['travel'], what: 'other travel, such as arcs and captures' },
];
const ROLES: Role[] = ['auto', 'none', 'idle', 'cycle', ...TRANSITION_ROLES, 'jump', 'travel'];

const MODES: Record<Mode, string> = {
  ignore: 'Gameplay moves the actor, and root motion is dropped.',
  translate: 'Root motion moves the actor by itself, even through walls.',
  velocity: 'Gameplay moves the actor, but no faster than the animation goes.',
  accel: 'Root motion is a request to physics, so walls stop it.',
};

export interface Actions {
  /** Called when a choice has changed. */
  apply: () => void;
  populate: () => void;
  /** Called when the graph is switched on or off. */
  respawn: () => void;
  restart: () => void;
  jump: () => void;
}

/** Controls that are disabled for a reason, unless that is empty. */
const guarded = (because: string, ...controls: Content[]): HTMLElement =>
  html('fieldset', because ? { disabled: '', title: because } : {}, ...controls);

export class Panels {
  readonly elements: HTMLElement[];
  readonly readouts = {
    slide: readout('Slide'),
    speed: readout('Speed'),
    position: readout('Position'),
    playing: readout('Playing'),
    why: readout('Why it does that'),
    cost: readout('Cost of a character'),
  };

  readonly #cast: CastPart[];
  readonly #styleNote = note();
  readonly #modeNote = note();
  readonly #jumps: HTMLButtonElement[];

  /** `controller` is the reason that there is none, if the clips cannot be steered. */
  constructor(
    private readonly subject: Subject,
    private readonly session: Session,
    private readonly controller: Controller | string,
    private readonly choices: Choices,
    private readonly actions: Actions,
    /** The on-screen stick, and the graph's controls if the pack has a graph. */
    private readonly parts: { stick: HTMLElement; parameters?: HTMLElement },
  ) {
    this.#cast = typeof controller === 'string' ? [] : controller.cast();
    this.#jumps = [button('Jump', actions.jump), button('Jump', actions.jump)];
    this.elements = ['overlay', 'left', 'bottom', 'right'].map((area) => div(area));
    this.#layOut();
  }

  /** The graph's controls, if the graph is what plays. */
  get #parameters(): HTMLElement | undefined {
    return this.choices.playsGraph ? this.parts.parameters : undefined;
  }

  #layOut(): void {
    const parameters = this.#parameters;
    const noController = typeof this.controller === 'string' ? this.controller : '';
    const problem = parameters ? '' : noController;
    const touch = div('touch', this.parts.stick, !parameters && this.#jumps[0]);
    const areas = [
      [warning(problem), !problem && touch],
      [
        this.#chooser(),
        guarded(problem, parameters ?? this.#style(), this.#movement()),
        this.#roles(),
      ],
      [problem ? note('There is nothing to steer.') : this.#hints()],
      [guarded(problem, ...this.#figures()), guarded(noController, this.#crowd())],
    ];
    this.elements.forEach((element, i) => {
      element.replaceChildren(...(areas[i] ?? []).filter((each) => each !== false));
    });
    this.#explain();
  }

  #chooser(): HTMLElement | false {
    if (!this.parts.parameters) return false;
    const names = ['The pack’s graph', 'The controller alone'] as const;
    const choose = (name: string) => {
      this.choices.playsGraph = name === names[0];
      this.actions.respawn();
      this.#layOut();
    };
    return section('Play', segments('Play', names, names[this.choices.playsGraph ? 0 : 1], choose));
  }

  #hints(): HTMLElement {
    const { controller } = this;
    const runs = typeof controller === 'string' || controller.runSpeed > controller.walkSpeed;
    return keyHints({
      'W A S D': 'or stick: steer',
      Shift: runs ? 'or right trigger: run' : 'would run, but there is no faster cycle',
      ...(!this.#parameters && { Space: 'or button A: jump' }),
      'Q E + −': 'camera',
    });
  }

  #figures(): Content[] {
    const { slide, speed, position, playing, why } = this.readouts;
    const isController = !this.#parameters;
    const restart = button('Back to the start', this.actions.restart);
    why.className = 'why';
    return [
      section('Foot slide', slide, html('span', { class: 'note' }, ' heights/s')),
      section(
        'Actor',
        row('Speed', speed),
        row('Position x, y, z', position),
        div('buttons', isController && this.#jumps[1], restart),
      ),
      section('Why it does that', isController && html('p', { class: 'playing' }, playing), why),
    ];
  }

  #crowd(): HTMLElement {
    const crowd = this.#slider('Characters', 'crowd', { min: 0, max: 1000, step: 25 }, String);
    crowd.addEventListener('input', this.actions.populate);
    const lack = typeof this.controller === 'string' && note('A crowd needs a clip that walks.');
    return section('Crowd', crowd, row('Each costs', this.readouts.cost), lack);
  }

  #choose<Key extends keyof Choices>(key: Key, value: Choices[Key]): void {
    this.choices[key] = value;
    this.actions.apply();
    this.#explain();
  }

  #slider(
    label: string,
    key: 'pace' | 'crowd',
    bounds: Parameters<typeof slider>[1],
    show: (value: number) => string,
  ): HTMLElement {
    return slider(label, bounds, this.choices[key], show, (value) => {
      this.#choose(key, value);
    });
  }

  #explain(): void {
    const { style, mode } = this.choices;
    const noJump = canJumpIn(mode) ? '' : ' A jump is root motion, so it cannot jump.';
    this.#styleNote.textContent = STYLES[style];
    this.#modeNote.textContent = MODES[mode] + noJump;
    for (const each of this.#jumps) Object.assign(each, { disabled: !!noJump, title: noJump });
  }

  #style(): HTMLElement {
    const held = this.#cast.map(({ role }) => role);
    // A pack's own database may have blend spaces, which are matched as travel is.
    if (Database.in(this.subject.pack)) held.push('travel');
    const lacking = STYLE_NEEDS.filter(({ roles }) => !roles.some((role) => held.includes(role)));
    if (lacking.some(({ style }) => style === this.choices.style)) this.choices.style = 'auto';
    const names = Object.keys(STYLES) as Style[];
    const styles = segments('Style', names, this.choices.style, (style) => {
      this.#choose('style', style);
    });
    for (const { style } of lacking)
      styles.querySelector(`[value=${style}]`)?.toggleAttribute('disabled', true);
    const reasons = lacking.map(({ style, what }) =>
      note(`“${style}” adds ${what}, and the cast has none.`),
    );
    return section('Style', styles, this.#styleNote, ...reasons);
  }

  #movement(): HTMLElement {
    const { mode, locksFeet, strafes } = this.choices;
    const modes = segments('Root motion mode', Object.keys(MODES) as Mode[], mode, (chosen) => {
      this.#choose('mode', chosen);
    });
    const noLegs = this.subject.anatomy.legs ? '' : 'Locking needs a clip with feet on the ground.';
    const byGraph = this.#parameters ? 'The graph file decides on locking and strafing.' : '';
    const times = (pace: number) => `${fixed(pace, 1)}×`;
    return section(
      'Root motion',
      modes,
      this.#modeNote,
      this.#slider('Gameplay’s speed', 'pace', { min: 0.5, max: 2, step: 0.1 }, times),
      guarded(
        byGraph || noLegs,
        check('Lock feet', locksFeet && !noLegs, this.#choose.bind(this, 'locksFeet')),
      ),
      guarded(byGraph, check('Strafe', strafes, this.#choose.bind(this, 'strafes'))),
      note(byGraph || noLegs),
    );
  }

  /** Lists the clips that are in use first. A role that is chosen here goes into the config. */
  #roles(): HTMLElement {
    const partsOf = (entry: Entry) => this.#cast.filter(({ clip }) => clip === entry.clip);
    const describe = ({ role, speed }: CastPart) =>
      role === 'cycle' ? `cycle ${length(speed, this.subject.anatomy.height)}/s` : role;
    const rows = this.subject.entries
      .filter(({ clip }) => !clip.additive)
      .sort((a, b) => Math.sign(partsOf(b).length) - Math.sign(partsOf(a).length))
      .map((entry) => {
        const { name, shortName, source } = entry;
        const chosen = (source.settings.role ?? 'auto') as Role;
        const chooser = menu(`Role of ${name}`, ROLES, chosen, (role) => {
          const changes = { role: role === 'auto' ? undefined : role };
          this.session.configure((config) => withSettings(config, source, changes));
        });
        const uses = [...new Set(partsOf(entry).map(describe))].slice(0, 2).join(', ') || 'unused';
        return row(shortName, html('span', { class: 'note' }, uses), chooser);
      });
    const because = this.session.readOnlyBecause;
    return section('Cast', note(because), guarded(because, div('cast', ...rows)));
  }
}
