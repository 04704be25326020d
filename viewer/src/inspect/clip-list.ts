/** The table of clips. */
import type { Findings } from '../facts.ts';
import { html } from '../ui/dom.ts';
import { degrees, fixed, length, slideGrade } from '../ui/format.ts';
import type { Variant } from './variant.ts';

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

  /** Marks a row as the chosen one, and brings its figures up to date. */
  show(chosen: number): void {
    const hadFocus = this.element.contains(document.activeElement);
    this.#rows.forEach((row, index) => {
      row.ariaSelected = String(index === chosen);
      row.tabIndex = index === chosen ? 0 : -1;
    });
    const [row, variant] = [this.#rows[chosen], this.variants[chosen]];
    if (variant) row?.replaceChildren(...this.#cells(variant));
    if (hadFocus) row?.focus();
  }

  reveal(index: number, block: ScrollLogicalPosition = 'nearest'): void {
    this.#rows[index]?.scrollIntoView({ block });
  }

  #cells({ entry, clip, findings }: Variant): HTMLElement[] {
    const { slide, pathLength, cycleRotation } = findings;
    const still = { class: clip.moves ? '' : 'note' };
    return [
      html('td', { title: entry.name }, html('span', { class: 'name' }, entry.name)),
      html('td', still, sourceName(findings)),
      html('td', still, clip.moves ? length(pathLength / clip.duration, this.height) : '–'),
      html('td', still, cycleRotation === 0 ? '–' : degrees(cycleRotation)),
      html('td', { class: slide === undefined ? 'note' : slideGrade(slide) }, fixed(slide, 3)),
    ];
  }
}
