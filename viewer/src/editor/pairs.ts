/** The dialog that shows which joint of a clip's file each joint follows, and lets that be changed. */
import { pairsOf, withSettings, type Pair } from '../project/config.ts';
import { spelled } from '../project/project.ts';
import type { Session } from '../project/session.ts';
import { button, check, menu } from '../ui/controls.ts';
import { dialog, div, html, note, row, warning } from '../ui/dom.ts';
import { messageOf } from '../ui/format.ts';

const AT_REST = '(stays at rest)';

const folderAndKind = (path: string): string => path.replace(/[^/]*(\.[^./]*)$/, '$1');

export class PairsDialog {
  readonly element: HTMLDialogElement;
  readonly #body = div('');
  /** The corrections, which are converted together when they are applied. */
  #pairs = new Map<string, Pair['source']>();
  #includesSiblings = false;

  constructor(private readonly session: Session) {
    this.element = dialog('Bone pairs', this.#body);
  }

  async open(path: string): Promise<void> {
    const { session } = this;
    const file = spelled(session.project, path);
    const corrected = pairsOf(session.project.config, file);
    this.#pairs = new Map(corrected.map(({ joint, source }) => [joint, source]));
    this.#includesSiblings = false;
    this.#body.replaceChildren(html('section', {}, note(`Reading ${path}…`)));
    this.element.showModal();
    try {
      const map = await session.jointMap(session.project.inputs[0] as string, path);
      const sources = Object.keys(await session.jointMap(path, path));
      this.#body.replaceChildren(...this.#describe(path, map, sources));
    } catch (error) {
      this.#body.replaceChildren(html('section', {}, warning(messageOf(error))));
    }
  }

  #describe(path: string, map: Record<string, string | null>, sources: string[]): HTMLElement[] {
    const rows = Object.entries(map).map(([joint, source]) => {
      const choices = [...new Set([AT_REST, ...sources, source ?? AT_REST])];
      const chooser = menu(`Source of ${joint}`, choices, source ?? AT_REST, (chosen) => {
        this.#pairs.set(joint, chosen === AT_REST ? null : chosen);
        element.classList.add('corrected');
      });
      const element = row(joint, chooser);
      element.classList.toggle('corrected', this.#pairs.has(joint));
      return element;
    });
    const siblings = this.session.project.inputs
      .slice(1)
      .filter((other) => folderAndKind(other) === folderAndKind(path));
    const label = `Use them for all ${siblings.length} files of this kind in its folder`;
    const apply = button('Apply', () => {
      this.#apply(this.#includesSiblings ? siblings : [path]);
    });
    apply.className = 'primary';
    const reset = button('Pair automatically', () => {
      this.#pairs.clear();
      apply.click();
    });
    return [
      html(
        'section',
        {},
        note(`Each joint of the character, and the joint of ${path} that it follows.`),
        div('joint-pairs', ...rows),
      ),
      html(
        'section',
        {},
        siblings.length > 1 && check(label, false, (on) => (this.#includesSiblings = on)),
        div('buttons', apply, reset),
      ),
    ];
  }

  #apply(paths: readonly string[]): void {
    const list = [...this.#pairs].map(([joint, source]) => ({ joint, source }));
    const pairs = list.length > 0 ? list : undefined;
    const files = paths.map((path) => spelled(this.session.project, path));
    this.session.configure((config) =>
      files.reduce((done, file) => withSettings(done, { file }, { pairs }), config),
    );
    this.element.close();
  }
}
