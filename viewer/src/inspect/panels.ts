/** The Inspect tab's table of clips, and its card of the match database's features for a pose. */
import type { Clip, Database, Delta, Summary } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import type { Marks } from '../stage/marks.ts';
import type { Entry } from '../subject.ts';
import { div, html, note, row, section, type Content } from '../ui/dom.ts';
import { degrees, fixed, length, slideGrade } from '../ui/format.ts';
import { drawTrajectory, trajectoryOf } from './trajectory.ts';

const COLUMNS = { Clip: '', Source: '', Speed: 'units/s', Turn: 'a lap', Slide: 'heights/s' };

function sourceName({ source, stored }: Summary): string {
  if (source === 'none') return 'none';
  if (stored) return 'stored';
  return source === 'root' ? 'root' : 'feet';
}

/** Lets a line break after an underscore, and not in the middle of a word. */
const breakable = (name: string): Content[] =>
  name.split(/(?<=[_@|])/).flatMap((part) => [part, html('wbr')]);

export class ClipList {
  readonly element: HTMLElement;
  readonly #rows: HTMLTableRowElement[];
  #chosen = 0;

  constructor(
    private readonly entries: readonly Entry[],
    private readonly height: number,
    choose: (index: number) => void,
  ) {
    this.#rows = entries.map((entry, index) => {
      const row = html('tr', { tabindex: -1 }, ...this.#cells(entry));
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

  /** Selects a row. `previewed` replaces its figures, for as long as it is selected. */
  show(chosen: number, previewed?: Partial<Summary>): void {
    const hadFocus = this.element.contains(document.activeElement);
    this.#rows.forEach((row, index) => {
      row.ariaSelected = String(index === chosen);
      row.tabIndex = index === chosen ? 0 : -1;
    });
    for (const index of [this.#chosen, chosen]) {
      const entry = this.entries[index];
      const changes = index === chosen ? previewed : undefined;
      if (entry) this.#rows[index]?.replaceChildren(...this.#cells(entry, changes));
    }
    this.#chosen = chosen;
    if (hadFocus) this.#rows[chosen]?.focus();
  }

  reveal(index: number, block: ScrollLogicalPosition = 'nearest'): void {
    this.#rows[index]?.scrollIntoView({ block });
  }

  #cells({ name, shortName, clip, summary }: Entry, previewed?: Partial<Summary>): HTMLElement[] {
    const { pathLength, cycleRotation, slide } = { ...summary, ...previewed };
    const still = { class: clip.moves ? '' : 'note' };
    return [
      html('td', { title: name }, html('span', { class: 'name' }, ...breakable(shortName))),
      html('td', still, previewed ? 'preview' : sourceName(summary)),
      html(
        'td',
        still,
        clip.moves || previewed ? length(pathLength / clip.duration, this.height) : '–',
      ),
      html('td', still, cycleRotation === 0 ? '–' : degrees(cycleRotation)),
      html('td', { class: slideGrade(slide) }, fixed(slide, 3)),
    ];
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
