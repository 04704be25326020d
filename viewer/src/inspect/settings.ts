/** The chosen clip's findings, and the controls that edit its entry in the config. */
import type { Axes, AxisMode } from '../../../bindings/js/src/index.ts';
import type { PairsDialog } from '../editor/pairs.ts';
import { entryFor, withDefaults, withoutEntries, withSettings } from '../project/config.ts';
import type { Settings } from '../project/config.ts';
import { spelled } from '../project/project.ts';
import type { Session } from '../project/session.ts';
import type { Entry } from '../subject.ts';
import { button, field, labelled, menu, segments } from '../ui/controls.ts';
import { disclosure, div, html, note, row, section, warning } from '../ui/dom.ts';
import { fixed, length, sentence } from '../ui/format.ts';

export type Scope = 'This clip' | 'All clips';

/** Each menu's words, and the config's values for them. The first leaves the choice to gait. */
type Choices = Record<string, string | boolean | undefined>;

const SWITCH: Choices = { auto: undefined, on: true, off: false };
const MENUS: [key: string, label: string, choices: Choices][] = [
  [
    'loop',
    'Loop',
    { auto: undefined, yes: 'yes', no: 'no', 'close it': 'close', 'find a cycle': 'find' },
  ],
  ['source', 'Travel from', { auto: undefined, root: 'root', feet: 'contacts' }],
  ['rotation', 'Turn from', { auto: undefined, off: 'off', root: 'root', feet: 'contacts' }],
  ['lateral', 'Lateral', SWITCH],
  ['vertical', 'Vertical', SWITCH],
  ['center', 'Centre', SWITCH],
];
const NUMBERS = {
  smoothing: { label: 'Smoothing, 0 to 1', step: 0.1 },
  snapDegrees: { label: 'Snap, degrees', step: 1 },
  minTravel: { label: 'Least travel, heights', step: 0.05 },
  minTurnDegrees: { label: 'Least turn, degrees', step: 1 },
};

const HELP: Record<string, string | undefined> = {
  loop: 'Whether it is a cycle. “close it” mends ends that nearly meet, and “find a cycle” cuts the best one out of a take.',
  source:
    'Where the travel is read: from the root joint, or from planted feet if the clip plays in place.',
  rotation: 'Where the turn is read. With “off” it stays in the pose.',
  lateral:
    '“on” gives side-to-side sway to the actor too. “off” keeps a clip that does not turn to a straight line.',
  vertical: '“on” gives jumps and crouches to the actor too. “off” leaves even climbs in the pose.',
  center: '“on” starts the clip at the origin, facing +Z. “off” keeps its position and facing.',
  smoothing: 'For travel from the feet: 0 follows them exactly, and 1 is a constant speed.',
  snapDegrees: 'Straight travel that is this near to an axis follows that axis.',
  minTravel: 'Less travel than this, in character heights, is sway and stays in the pose.',
  minTurnDegrees: 'A smaller turn than this is twist, and stays in the pose.',
};
const GENERAL_HELP = '“auto” leaves a choice to gait. Point at an option to read what it does.';

const AXES = { x: 'X', y: 'Y', z: 'Z', yaw: 'Yaw' } as const;
const AXIS_MODES: AxisMode[] = ['extracted', 'keep', 'discard', 'forward'];

export class ClipSettings {
  readonly element = div('');
  readonly #body = div('');
  readonly #axes = div('pairs');

  /** `preview` is called with the per-axis modes to play the clip with. */
  constructor(
    private readonly session: Session,
    private readonly pairs: PairsDialog,
    public scope: Scope,
    private readonly preview: (axes: Axes) => void,
  ) {
    const explanation = note('A game chooses these as it plays, so they are not saved.');
    this.element.append(
      this.#body,
      disclosure('Preview per axis', undefined, explanation, this.#axes),
    );
  }

  show(entry: Entry): void {
    const because = this.session.readOnlyBecause;
    this.#body.replaceChildren(
      this.#findings(entry),
      ...(because ? [html('section', {}, note(because))] : this.#editors(entry)),
    );
    let axes: Axes = {};
    const menus = (Object.keys(AXES) as (keyof typeof AXES)[]).map((axis) =>
      labelled(
        AXES[axis],
        menu(`Axis ${AXES[axis]}`, AXIS_MODES, 'extracted', (mode) => {
          axes = { ...axes, [axis]: mode };
          this.preview(axes);
        }),
      ),
    );
    this.#axes.replaceChildren(...menus);
  }

  #findings({ name, clip, summary }: Entry): HTMLElement {
    const seam = Number.isFinite(summary.seam) ? `, seam ${fixed(summary.seam, 3)}` : '';
    const distance = length(summary.pathLength, summary.characterHeight);
    return section(
      name,
      note(sentence(summary.reason)),
      warning(sentence(summary.notice)),
      row('Length', `${fixed(clip.duration, 2)} s, ${distance} units`),
      row('Loops', (clip.loops ? 'yes' : 'no') + seam),
    );
  }

  #editors(entry: Entry): HTMLElement[] {
    const { session } = this;
    const { source } = entry;
    const setOwn = (changes: Settings) => {
      session.configure((config) => withSettings(config, source, changes));
    };
    const name = field('Name', { type: 'text', class: 'wide' }, entry.clip.name, (text) => {
      setOwn({ name: text.trim() || undefined });
    });
    const remove = button('Remove', setOwn.bind(null, { remove: true }), 'Remove this clip');
    const reset = button('Reset', () => {
      session.configure((config) => {
        const { remove } = entryFor(config, source) ?? {};
        return withSettings(withoutEntries(config, source), source, { remove });
      });
    });
    reset.disabled = !entryFor(session.project.config, source);
    reset.title = reset.disabled ? 'This clip has no settings of its own.' : '';
    const path = session.project.inputs
      .slice(1)
      .find((each) => spelled(session.project, each) === source.file);
    const pairs = path !== undefined && button('Bone pairs…', () => void this.pairs.open(path));
    const buttons = div('buttons', remove, reset, pairs);
    return [
      html('section', {}, name, this.#range(entry, setOwn), buttons),
      this.#tuning(entry, setOwn),
    ];
  }

  /** The config's text for a range is "FROM:TO", and either end may be left out. */
  #range({ source }: Entry, set: (changes: Settings) => void): HTMLElement {
    const { range = ':' } = source.settings as { range?: string };
    const ends = range.split(':').map((text) => (text === '' ? null : Number(text)));
    const fields = ['From, seconds', 'To, seconds'].map((label, index) => {
      const attributes = { type: 'number', step: 'any', placeholder: index ? 'end' : 'start' };
      return field(label, attributes, String(ends[index] ?? ''), (text) => {
        ends[index] = text === '' ? null : Number(text);
        set({ range: ends.every((end) => end === null) ? undefined : [...ends] });
      });
    });
    return div('', ...fields);
  }

  #tuning({ source, summary }: Entry, setOwn: (changes: Settings) => void): HTMLElement {
    if (summary.stored)
      return section('Root motion', note('This clip is in place already, with its motion stored.'));
    const set = (changes: Settings) => {
      if (this.scope === 'This clip') setOwn(changes);
      else this.session.configure((config) => withDefaults(config, changes));
    };
    const scopes = segments<Scope>('Scope', ['This clip', 'All clips'], this.scope, (scope) => {
      this.scope = scope;
    });
    const help = html('p', { class: 'note help' }, GENERAL_HELP);
    const explained = (key: string, control: HTMLElement) => {
      const text = HELP[key] ?? GENERAL_HELP;
      for (const event of ['pointerenter', 'focusin'])
        control.addEventListener(event, () => (help.textContent = text));
      control.lastElementChild?.setAttribute('aria-description', text);
      return control;
    };
    const menus = MENUS.map(([key, label, choices]) => {
      const words = Object.keys(choices);
      const chosen = words.find((word) => choices[word] === source.settings[key]) ?? 'auto';
      const change = (word: string) => {
        set({ [key]: choices[word] });
      };
      return explained(key, labelled(label, menu(label, words, chosen, change)));
    });
    const numbers = Object.entries(NUMBERS).map(([key, { label, step }]) => {
      const value = source.settings[key] as number | undefined;
      const attributes = { type: 'number', min: 0, step, placeholder: 'auto' };
      const change = (text: string) => {
        set({ [key]: text === '' ? undefined : Number(text) });
      };
      return explained(key, field(label, attributes, String(value ?? ''), change));
    });
    return section('Root motion', scopes, ...menus, ...numbers, help);
  }
}
