/** The Play tab's panel for a pack's graph: a control for each parameter, and what the stick sets. */
import type { Vector3 } from 'three';
import type { Character, Graph } from '../../../bindings/js/src/index.ts';
import { button, check, field, labelled, menu, slider } from '../ui/controls.ts';
import { div, html, note, row, section } from '../ui/dom.ts';
import { fixed } from '../ui/format.ts';

type Parameter = ReturnType<Graph['parameters']>[number];

const NOTHING = '(nothing)';
const MOST_KEYS = 9; // Triggers are fired by the keys 1 to 9.

/** The names of the parameters that take the stick's velocity. */
export interface StickParameters {
  x: string;
  z: string;
}

export class GraphPanel {
  readonly element: HTMLElement;
  readonly stick: StickParameters;
  readonly #triggers: string[];
  /** For each parameter that keeps a value, a function that shows one. */
  readonly #displays = new Map<string, (value: number) => void>();
  #wasSteered = false;

  /** `character` gives the one that is playing now. */
  constructor(
    parameters: readonly Parameter[],
    private readonly character: () => Character | undefined,
    before?: StickParameters,
  ) {
    const named = (kind: Parameter['kind']) =>
      parameters.filter((each) => each.kind === kind).map(({ name }) => name);
    const numbers = named('number');
    this.#triggers = named('trigger');
    const offered = (axis: 'x' | 'z') =>
      numbers.find((name) => name === before?.[axis]) ??
      numbers.find((name) => name.toLowerCase().endsWith(axis)) ??
      NOTHING;
    this.stick = { x: offered('x'), z: offered('z') };
    const sticks = (['x', 'z'] as const).map((axis) => {
      const label = `Stick’s ${axis.toUpperCase()} sets`;
      const choose = (name: string) => (this.stick[axis] = name);
      return labelled(label, menu(label, [NOTHING, ...numbers], this.stick[axis], choose));
    });
    this.element = section(
      'Parameters',
      parameters.length === 0 && note('This graph has none.'),
      ...parameters.map(this.#control.bind(this)),
      numbers.length > 0 && div('', ...sticks),
    );
  }

  /** While the stick is at rest, its parameters are left to their own controls. */
  steer(velocity: Vector3): void {
    const isSteered = velocity.lengthSq() > 0;
    if (isSteered || this.#wasSteered)
      for (const axis of ['x', 'z'] as const)
        if (this.stick[axis] !== NOTHING)
          this.character()?.set(this.stick[axis], Number(velocity[axis].toFixed(6)));
    this.#wasSteered = isSteered;
  }

  /** Fires the trigger of a digit's key, and returns whether there is one. */
  press({ code, repeat }: KeyboardEvent): boolean {
    const name = this.#triggers[Number(/^Digit([1-9])$/.exec(code)?.[1]) - 1];
    if (name !== undefined && !repeat) this.character()?.set(name, true);
    return name !== undefined;
  }

  refresh(): void {
    for (const [name, display] of this.#displays) display(this.character()?.get(name) ?? 0);
  }

  #control({ name, kind, initial, least, most }: Parameter): HTMLElement {
    const set = (value: number | boolean | string) => this.character()?.set(name, Number(value));
    if (kind === 'trigger') {
      const key = this.#triggers.indexOf(name) + 1;
      const hint = key <= MOST_KEYS && html('kbd', {}, String(key));
      return row(name, hint, button('Fire', set.bind(null, true), `Fire ${name}`));
    }
    const bounds = { min: least, max: most, step: (most - least) / 200 };
    let element: HTMLElement;
    if (kind === 'boolean') element = check(name, initial !== 0, set);
    else if (Number.isFinite(bounds.step))
      element = slider(name, bounds, initial, (value) => fixed(value, 2), set);
    else element = field(name, { type: 'number', step: 'any' }, String(initial), set);
    this.#displays.set(name, (value) => {
      showValue(element, value);
    });
    return element;
  }
}

/** The graph and the stick change parameters too. A field that is being typed in is left alone. */
function showValue(control: HTMLElement, value: number): void {
  const input = control.querySelector('input') as HTMLInputElement;
  if (input.type === 'checkbox') {
    input.checked = value !== 0;
  } else if (input.type === 'range') {
    input.valueAsNumber = value;
    (input.previousElementSibling as Element).textContent = fixed(value, 2);
  } else if (input !== document.activeElement) {
    input.defaultValue = String(Number(value.toPrecision(4)));
    input.value = input.defaultValue;
  }
}
