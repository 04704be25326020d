/** The chosen clip's findings, and the controls that change them. */
import type { AxisMode } from '../../../bindings/js/src/index.ts';
import { button, labelled, menu, numberField } from '../ui/controls.ts';
import { div, html, note, row, section, warning } from '../ui/dom.ts';
import { fixed, length, messageOf, sentence } from '../ui/format.ts';
import type { SwitchState, Variant } from './variant.ts';

const AXES = { x: 'X', y: 'Y', z: 'Z', yaw: 'Yaw' } as const;
const AXIS_MODES: AxisMode[] = ['extracted', 'keep', 'discard', 'forward'];
const MENUS = {
  source: ['Travel from', 'auto', 'root', 'contacts'],
  rotation: ['Turn from', 'auto', 'off', 'root', 'contacts'],
} as const;
const SWITCHES = { lateral: 'Lateral', vertical: 'Vertical', center: 'Centre' };
const NUMBERS = {
  smoothing: { label: 'Smoothing', min: 0, max: 1, step: 0.1, placeholder: 'auto' },
  snap: { label: 'Snap, degrees', min: 0, max: 90, step: 1, placeholder: 'auto' },
  'min-travel': {
    label: 'Least travel, heights',
    min: 0,
    max: 1e6,
    step: 0.05,
    placeholder: '0.1',
  },
  'min-turn': { label: 'Least turn, degrees', min: 0, max: 3600, step: 1, placeholder: '10' },
};

export class Settings {
  readonly element = div('');
  readonly #findings = html('section');
  readonly #command = html('code', { 'aria-label': 'Command line', tabindex: 0 });
  readonly #failure = warning();
  #reset = button('', () => undefined);

  /** `changed` is called once the variant has changed. */
  constructor(
    private readonly height: number,
    private readonly changed: () => void,
  ) {}

  show(variant: Variant): void {
    this.#reset = button('Undo changes', () => {
      variant.reset();
      this.changed();
      this.show(variant);
    });
    this.#failure.textContent = '';
    this.element.replaceChildren(
      this.#findings,
      section('Extraction', note(variant.fixedBecause), this.#extraction(variant), this.#failure),
      section('Per axis', div('pairs', ...this.#axes(variant))),
      section('The same from a terminal', this.#command, html('p', {}, this.#reset)),
    );
    this.#describe(variant);
  }

  #describe(variant: Variant): void {
    const { entry, clip, findings } = variant;
    const seam = findings.seam === undefined ? '' : `, seam ${fixed(findings.seam, 3)}`;
    this.#findings.replaceChildren(
      html('h2', {}, entry.name),
      note(sentence(findings.reason)),
      warning(sentence(findings.notice)),
      row(
        'Length',
        `${fixed(clip.duration, 2)} s, ${length(findings.pathLength, this.height)} units`,
      ),
      row('Loops', (clip.loops ? 'yes' : 'no') + seam),
    );
    // A line would otherwise break after the dash of a flag.
    const words = variant.commandLine().split(' ');
    this.#command.replaceChildren(
      ...words.flatMap((word, i) => [i > 0 ? ' ' : '', html('span', {}, word)]),
    );
    this.#reset.disabled = !variant.isChanged;
  }

  #change(variant: Variant, edit: () => void): void {
    try {
      edit();
      this.#failure.textContent = '';
    } catch (error) {
      this.#failure.textContent = sentence(messageOf(error));
    }
    this.#describe(variant);
    this.changed();
  }

  #extraction(variant: Variant): HTMLElement | false {
    if (variant.fixedBecause) return false;
    const set = (name: string, value: string | undefined) => {
      this.#change(variant, () => {
        variant.setFlag(name, value);
      });
    };
    const menus = Object.entries(MENUS).map(([name, [label, ...choices]]) =>
      labelled(
        label,
        menu<string>(label, choices, variant.flag(name) ?? 'auto', (value) => {
          set(name, value === 'auto' ? undefined : value);
        }),
      ),
    );
    const numbers = Object.entries(NUMBERS).map(([name, field]) =>
      numberField(field.label, field, variant.flag(name) ?? '', (value) => {
        set(name, value || undefined);
      }),
    );
    const switches = Object.entries(SWITCHES).map(([name, label]) =>
      labelled(
        label,
        menu<SwitchState>(label, ['auto', 'on', 'off'], variant.switchState(name), (state) => {
          this.#change(variant, () => {
            variant.setSwitch(name, state);
          });
        }),
      ),
    );
    return div('', ...menus, ...switches, ...numbers);
  }

  #axes(variant: Variant): HTMLElement[] {
    return (Object.keys(AXES) as (keyof typeof AXES)[]).map((axis) =>
      labelled(
        AXES[axis],
        menu(`Axis ${AXES[axis]}`, AXIS_MODES, variant.axes[axis] ?? 'extracted', (mode) => {
          this.#change(variant, () => (variant.axes = { ...variant.axes, [axis]: mode }));
        }),
      ),
    );
  }
}
