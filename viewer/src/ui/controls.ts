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
  const options = choices.map((choice) => html('option', { value: choice }, choice));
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

/** A text or number field, which reports when it is left or Enter is pressed. */
export function field(
  label: string,
  attributes: Record<string, string | number>,
  value: string,
  change: Change<string>,
) {
  const input = html('input', { ...attributes, value, 'aria-label': label });
  input.onchange = () => {
    if (input.validity.badInput) input.value = input.defaultValue;
    if (input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    change(input.value);
  };
  input.onblur = () => input.dispatchEvent(new Event('change'));
  input.onkeydown = ({ key }) => {
    if (key === 'Escape') input.value = input.defaultValue;
    if (key === 'Enter' || key === 'Escape') input.blur();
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

export function toggle(text: string, on: boolean, change?: Change<boolean>): HTMLButtonElement {
  const element = button(text, () => {
    on = !on;
    element.ariaPressed = String(on);
    change?.(on);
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
  if (target.matches('[type=number], [type=text]')) return true;
  if (key === ' ') return target.matches('button, select, [type=checkbox], summary');
  if (target.matches('select')) return key === 'ArrowUp' || key === 'ArrowDown';
  return key.startsWith('Arrow') && target.matches('[type=radio], [type=range]');
}
