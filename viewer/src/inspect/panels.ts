/**
 * The side panels of the Inspect tab: the table of clips, the chosen clip's findings and settings,
 * and the match database's features for the pose at the playhead.
 */
import type { AxisMode, Clip, Database, Delta } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import type { Findings } from '../facts.ts';
import type { Marks } from '../stage/marks.ts';
import { drawTrajectory, trajectoryOf } from '../trajectory.ts';
import { button, labelled, menu, numberField } from '../ui/controls.ts';
import { div, html, note, row, section, warning } from '../ui/dom.ts';
import { degrees, fixed, length, messageOf, sentence, slideGrade } from '../ui/format.ts';
import type { SwitchState, Variant } from './variant.ts';

const COLUMNS = { Clip: '', Source: '', Speed: 'units/s', Turn: 'a lap', Slide: 'heights/s' };

function sourceName({ source, stored }: Findings): string {
  if (source === 'none') return 'none';
  if (stored) return 'stored';
  return source === 'root' ? 'root' : 'feet';
}

export class ClipList {
  readonly element: HTMLElement;
  readonly #rows: HTMLTableRowElement[];

  constructor(
    private readonly variants: readonly Variant[],
    private readonly height: number,
    choose: (index: number) => void,
  ) {
    this.#rows = variants.map((variant, index) => {
      const row = html('tr', { tabindex: -1 }, ...this.#cells(variant));
      row.onclick = () => {
        choose(index);
      };
      return row;
    });
    const heads = Object.entries(COLUMNS).map(([name, unit]) =>
      html('th', { scope: 'col' }, name, html('small', {}, unit)),
    );
    this.element = html(
      'table',
      { class: 'clips', role: 'grid', 'aria-label': 'Clips' },
      html('thead', {}, html('tr', {}, ...heads)),
      html('tbody', {}, ...this.#rows),
    );
  }

  /** Selects a row, and refreshes its figures. */
  show(chosen: number): void {
    const hadFocus = this.element.contains(document.activeElement);
    this.#rows.forEach((row, index) => {
      row.ariaSelected = String(index === chosen);
      row.tabIndex = index === chosen ? 0 : -1;
    });
    const row = this.#rows[chosen];
    const variant = this.variants[chosen];
    if (variant) row?.replaceChildren(...this.#cells(variant));
    if (hadFocus) row?.focus();
  }

  reveal(index: number, block: ScrollLogicalPosition = 'nearest'): void {
    this.#rows[index]?.scrollIntoView({ block });
  }

  #cells({ entry, clip, findings, slide }: Variant): HTMLElement[] {
    const { pathLength, cycleRotation } = findings;
    const still = { class: clip.moves ? '' : 'note' };
    return [
      html('td', { title: entry.name }, html('span', { class: 'name' }, entry.name)),
      html('td', still, sourceName(findings)),
      html('td', still, clip.moves ? length(pathLength / clip.duration, this.height) : '–'),
      html('td', still, cycleRotation === 0 ? '–' : degrees(cycleRotation)),
      html('td', { class: slideGrade(slide) }, fixed(slide, 3)),
    ];
  }
}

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

  /** `changed` is called after each change to the variant. */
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
    // Each word gets a span, or a line could break after the dash of a flag.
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

export class PoseCard {
  readonly element: HTMLElement;
  readonly #body = div('');
  readonly #poses = new Map<Clip, { pose: number; time: number }[]>();
  #shown: number | undefined = -1;

  constructor(
    private readonly database: Database,
    private readonly anatomy: Anatomy,
  ) {
    this.element = section('Match database', this.#body);
    const { poses } = database.report();
    for (let pose = 0; pose < poses; pose++) {
      const source = database.source(pose);
      if (!source || source.mirrored) continue;
      if (!this.#poses.has(source.clip)) this.#poses.set(source.clip, []);
      this.#poses.get(source.clip)?.push({ pose, time: source.time });
    }
  }

  show(clip: Clip, time: number, actor: Delta, marks: Marks): void {
    const pose = this.#poses
      .get(clip)
      ?.reduce((a, b) => (Math.abs(b.time - time) < Math.abs(a.time - time) ? b : a)).pose;
    if (pose !== undefined)
      drawTrajectory(marks, this.anatomy, actor, trajectoryOf(this.database, pose), 'bone');
    if (pose === this.#shown) return;
    this.#shown = pose;
    this.#body.replaceChildren(
      ...(pose === undefined ? [note('This clip is not in it.')] : this.#describe(pose)),
    );
  }

  #describe(pose: number): HTMLElement[] {
    const { database, anatomy } = this;
    const features = database.features().flatMap(({ name }, feature) => {
      const values = database.values(pose, feature).map((value) => length(value, anatomy.height));
      return [row(name), html('code', { class: 'values' }, values.join(' '))];
    });
    const tags = database.tags(pose).join(', ') || 'none';
    return [row('Pose', String(pose)), row('Tags', tags), ...features];
  }
}
