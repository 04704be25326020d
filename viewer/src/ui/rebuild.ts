/** Lets panels be rebuilt from scratch without the user losing their place in them. */
const nameOf = (element: Element): string =>
  element.getAttribute('aria-label') ?? element.closest('label, button')?.textContent ?? '';

const SCROLLED = '.left, .right, .scrolls';
const FOCUSABLE = 'input, select, button, [tabindex="0"]';

/** Runs `rebuild`, and restores scrolling, open sections, the focus and any half-typed text. */
export function keepingPlace(root: HTMLElement, rebuild: () => void): void {
  const all = <E extends HTMLElement>(selector: string) => [...root.querySelectorAll<E>(selector)];
  const scrolls = all(SCROLLED).map((panel) => panel.scrollTop);
  const opened = all<HTMLDetailsElement>('details[open]').map((each) => each.dataset.title);
  const focused = document.activeElement;
  const pageScroll = scrollY;
  // Removing a field that has been typed in would commit its text.
  const isTyped =
    focused instanceof HTMLInputElement &&
    focused.matches('[type=text], [type=number]') &&
    focused.value !== focused.defaultValue;
  const onchange = isTyped ? focused.onchange : null;
  if (isTyped) focused.onchange = null;

  rebuild();

  for (const each of all<HTMLDetailsElement>('details'))
    each.open = opened.includes(each.dataset.title);
  all(SCROLLED).forEach((panel, i) => (panel.scrollTop = scrolls[i] ?? 0));
  scrollTo({ top: pageScroll });
  if (isTyped) focused.onchange = onchange;
  if (!focused || focused.isConnected) return;
  const twin = all(FOCUSABLE).find(
    (each) => each.tagName === focused.tagName && nameOf(each) === nameOf(focused),
  );
  twin?.focus({ preventScroll: true });
  if (isTyped && twin instanceof HTMLInputElement) twin.value = focused.value;
}
