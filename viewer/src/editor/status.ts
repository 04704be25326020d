/** Shows a running job's progress, with a button that cancels it, and what went wrong. */
import type { Session } from '../project/session.ts';
import { button } from '../ui/controls.ts';
import { div, html, setText } from '../ui/dom.ts';

const STAGES: Record<string, string | undefined> = {
  load: 'Reading',
  analyze: 'Analysing',
  compile: 'Compiling',
  extract: 'Extracting',
  bake: 'Baking',
};

export class Status {
  readonly element: HTMLElement;
  readonly #stage = html('span');
  readonly #bar = html('progress', { 'aria-label': 'Progress' });
  readonly #working: HTMLElement;
  readonly #leftOut = html('p', { class: 'left-out' });
  readonly #list = div('');
  readonly #problems: HTMLElement;

  constructor(private readonly session: Session) {
    const cancel = button('Cancel', session.cancel.bind(session));
    const dismiss = button('Dismiss', () => {
      session.report();
    });
    this.#working = div('card working', this.#stage, this.#bar, cancel);
    this.#list.role = 'alert';
    this.#problems = div('card problems', div('', this.#leftOut, this.#list), dismiss);
    this.element = div('status', this.#working, this.#problems);
    this.refresh();
  }

  refresh(): void {
    const { progress, problems, leftOut } = this.session;
    this.#working.hidden = !progress;
    if (progress) {
      const { stage, done, total } = progress;
      const count = total > 1 ? ` ${Math.min(done + 1, total)} of ${total}` : '…';
      setText(this.#stage, (STAGES[stage] ?? 'Working') + count);
      this.#bar.value = total > 0 ? done / total : 0;
    }
    const files = leftOut === 1 ? 'One file is' : `${leftOut} files are`;
    setText(this.#leftOut, leftOut > 0 ? `${files} left out` : '');
    this.#problems.hidden = problems.length === 0;
    if (this.#list.textContent !== problems.join(''))
      this.#list.replaceChildren(...problems.map((text) => html('p', {}, text)));
  }
}
