/** Labelled controls. All are native HTML controls, so they work with the keyboard. */
import { clipped, div, html, svg, type Content } from './dom.ts';

type Change<T> = (value: T) => void;

export function check(label: string, on: boolean, change: Change<boolean>) {
  const input = html('input', { type: 'checkbox' });
  input.checked = on;
  input.onchange = () => {
    change(input.checked);
  };
  return html('label', { class: 'check' }, input, clipped(label));
}

export function menu<T extends string>(
  label: string,
  choices: readonly T[],
  chosen: T,
  change: Change<T>,
): HTMLSelectElement {
  const options = choices.map((choice) => html('option', {}, choice));
  const select = html('select', { 'aria-label': label }, ...options);
  select.value = chosen;
  select.onchange = () => {
    change(select.value as T);
  };
  return select;
}

export const labelled = (label: string, ...controls: Content[]) =>
  html('label', { class: 'row' }, html('span', {}, label), ...controls);

interface Bounds {
  min: number;
  max: number;
  step: number;
}

/**
 * An empty field means the default, which the placeholder names. A value out of bounds is ignored.
 */
export function numberField(
  label: string,
  { min, max, step, placeholder }: Bounds & { placeholder: string },
  value: string,
  change: Change<string>,
) {
  const input = html('input', { type: 'number', min, max, step, placeholder, value });
  input.oninput = () => {
    const { badInput, rangeOverflow, rangeUnderflow } = input.validity;
    if (!badInput && !rangeOverflow && !rangeUnderflow) change(input.value);
  };
  return labelled(label, input);
}

export function slider(
  label: string,
  bounds: Bounds,
  value: number,
  show: (value: number) => string,
  change: Change<number>,
) {
  const shown = html('span', {}, show(value));
  const input = html('input', { type: 'range', 'aria-label': label, ...bounds, value });
  input.oninput = () => {
    shown.textContent = show(input.valueAsNumber);
    change(input.valueAsNumber);
  };
  return labelled(label, shown, input);
}

/** A group of radio buttons, styled as a segmented control. */
export function segments<T extends string>(
  label: string,
  choices: readonly T[],
  chosen: T,
  change: Change<T>,
): HTMLElement {
  const buttons = choices.map((choice) => {
    const input = html('input', { type: 'radio', name: label, value: choice });
    input.checked = choice === chosen;
    input.onchange = () => {
      change(choice);
    };
    return html('label', {}, input, choice);
  });
  const group = div('segments', ...buttons);
  group.role = 'radiogroup';
  group.ariaLabel = label;
  return group;
}

export function button(content: Content, press: () => void, label?: string): HTMLButtonElement {
  const element = html('button', label ? { 'aria-label': label, title: label } : {}, content);
  element.onclick = press;
  return element;
}

export function toggle(text: string, on: boolean, change: Change<boolean>): HTMLButtonElement {
  const element = button(text, () => {
    on = !on;
    element.ariaPressed = String(on);
    change(on);
  });
  element.ariaPressed = String(on);
  return element;
}

export const icon = (path: string) =>
  svg('svg', { viewBox: '0 0 14 14', 'aria-hidden': 'true' }, svg('path', { d: path }));

/** Whether a key press is for the browser or the focused control, and not a shortcut. */
export function isTaken({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches('[type=number]')) return true;
  if (key === ' ') return target.matches('button, select, [type=checkbox], summary');
  return key.startsWith('Arrow') && target.matches('select, [type=radio], [type=range]');
}
