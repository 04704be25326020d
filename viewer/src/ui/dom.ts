/**
 * Helpers that build elements. Strings only ever become text, so a name from a file cannot inject
 * markup.
 */
export type Content = Node | string | undefined | false;

type Attributes = Record<string, string | number>;

function filled<E extends Element>(element: E, attributes: Attributes, content: Content[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...content.filter((each) => each !== undefined && each !== false));
  return element;
}

export const html = <K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...content: Content[]
) => filled(document.createElement(tag), attributes, content);

export const svg = (tag: string, attributes: Attributes, ...content: Content[]) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);

export const div = (classes: string, ...content: Content[]) =>
  html('div', { class: classes }, ...content);

export const note = (text = '') => html('p', { class: 'note' }, text);

export const warning = (text = '') => html('p', { class: 'warning', role: 'status' }, text);

export const section = (title: string, ...content: Content[]) =>
  html('section', {}, html('h2', {}, title), ...content);

/** A section that opens and closes, with a count of what is in it. */
export function disclosure(title: string, count: number | undefined, ...content: Content[]) {
  const amount = count !== undefined && html('span', { class: 'note' }, ` ${count}`);
  return html('details', { 'data-title': title }, html('summary', {}, title, amount), ...content);
}

/** A modal dialog, with a title and a button that closes it. */
export function dialog(title: string, ...content: Content[]): HTMLDialogElement {
  const close = html('button', {}, 'Close');
  const head = html('form', { method: 'dialog' }, html('h2', {}, title), close);
  return html('dialog', { 'aria-label': title }, head, ...content);
}

/** Text of any length, cut to one line. */
export const clipped = (text: string) => html('span', { class: 'clipped', title: text }, text);

/** A line of an indented outline. Where it wraps, it stays to the right of its own indent. */
export function hangingLine(line: string): HTMLElement {
  const text = line.trimStart();
  return html('span', { class: 'hanging', style: `--indent: ${line.length - text.length}` }, text);
}

/** A label and its value. */
export const row = (label: string, ...values: Content[]) => div('row', clipped(label), ...values);

/** An output that changes in every frame, which a screen reader should not keep announcing. */
export const readout = (label: string) =>
  html('output', { 'aria-label': label, 'aria-live': 'off' });

/** Sets an element's text only if it differs, so that calling this in every frame is cheap. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** `colour` is the name of a CSS variable. The `detail` is left out on a narrow screen. */
export function legendItem(colour: string, text: string, detail = ''): HTMLElement {
  const swatch = html('i', { style: `background: var(--${colour})` });
  return html('span', {}, swatch, text, html('span', { class: 'detail' }, detail));
}

export const keyHints = (hints: Record<string, string>) =>
  div(
    'keys note',
    ...Object.entries(hints).map(([keys, does]) =>
      html('span', {}, ...keys.split(' ').map((key) => html('kbd', {}, key)), does),
    ),
  );
