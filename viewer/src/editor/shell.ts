/** What surrounds the tabs: the header with its buttons, the welcome, the status and the dialogs. */
import { baseName, EMPTY_PROJECT } from '../project/project.ts';
import type { Session } from '../project/session.ts';
import { button } from '../ui/controls.ts';
import { div, html, note, setText } from '../ui/dom.ts';
import { acceptDrops, filePickers } from './intake.ts';
import { PairsDialog } from './pairs.ts';
import { SaveDialog } from './saving.ts';
import { Status } from './status.ts';

function welcome(session: Session): HTMLElement {
  return div(
    'welcome',
    html('h2', {}, 'Drop a character, clips or a folder here'),
    html(
      'p',
      {},
      'gait fits the clips to the character and finds their root motion. Tune them, steer the ' +
        'result, and save it for your engine.',
    ),
    div('buttons', ...filePickers(session, 'Choose')),
    note('glTF, GLB, VRM, FBX, BVH or a .gait pack. Your files never leave this computer.'),
  );
}

export class Shell {
  readonly header: HTMLElement;
  readonly elements: HTMLElement[];
  readonly pairs: PairsDialog;
  readonly #title = html('span', { class: 'file clipped' });
  readonly #undo: HTMLButtonElement;
  readonly #save: HTMLButtonElement;
  readonly #status: Status;
  readonly #saving: SaveDialog;

  /** `beforeSaving` is called as the dialog opens, to end any preview that would not be saved. */
  constructor(
    private readonly session: Session,
    tabs: HTMLElement,
    beforeSaving: () => void,
  ) {
    this.pairs = new PairsDialog(session);
    this.#status = new Status(session);
    this.#saving = new SaveDialog(session);
    this.#undo = button('Undo', session.undo.bind(session));
    this.#save = button('Save…', () => {
      beforeSaving();
      this.#saving.element.showModal();
      this.#saving.refresh();
    });
    this.#save.className = 'primary';
    const close = button('Close', () => void session.change(() => EMPTY_PROJECT));
    close.title = 'Close these files. Undo brings them back.';
    const actions = div('buttons', ...filePickers(session, 'Add'), close, this.#undo, this.#save);
    this.header = html('header', {}, html('h1', {}, 'gait'), tabs, this.#title, actions);
    this.elements = [
      welcome(session),
      this.#status.element,
      this.#saving.element,
      this.pairs.element,
    ];
    close.className = 'needs-files';
    tabs.classList.add('needs-files');

    acceptDrops(session);
    addEventListener('beforeunload', (event) => {
      if (session.hasUnsavedWork) event.preventDefault();
    });
  }

  refresh(): void {
    const { project, subject, progress, canUndo, readOnlyBecause } = this.session;
    const [first, ...others] = project.inputs;
    const files = baseName(first ?? '') + (others.length > 0 ? ` and ${others.length} more` : '');
    setText(this.#title, files);
    document.title = files ? `${files} · gait` : 'gait';
    document.body.classList.toggle('empty', !subject);
    document.body.ariaBusy = String(progress !== undefined);
    this.#undo.disabled = !canUndo;
    this.#save.disabled = !subject || readOnlyBecause !== '';
    this.#save.title = readOnlyBecause;
    this.#status.refresh();
    this.#status.element.hidden = this.#saving.element.open && progress !== undefined;
    if (this.#saving.element.open) this.#saving.refresh();
  }
}
