/** The dialog that saves the clips for an engine, and shows the command that does the same. */
import { configText, isEmptyConfig } from '../project/config.ts';
import { commandLine, configName, outputName, TARGETS } from '../project/jobs.ts';
import type { Session } from '../project/session.ts';
import { button, segments } from '../ui/controls.ts';
import { dialog, div, html, note, section, setText } from '../ui/dom.ts';
import { picker } from './intake.ts';
import { Status } from './status.ts';

type TargetName = keyof typeof TARGETS;

const DOWNLOAD_MILLISECONDS = 60_000; // How long the browser may take to fetch a saved file.

function download(name: string, content: Uint8Array | string): void {
  const url = URL.createObjectURL(new Blob([content as BlobPart]));
  html('a', { href: url, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(url);
  }, DOWNLOAD_MILLISECONDS);
}

export class SaveDialog {
  readonly element: HTMLDialogElement;
  #target: TargetName = 'Godot';
  readonly #description = note();
  readonly #command = html('code', { 'aria-label': 'Command line', tabindex: 0 });
  readonly #howToRun = note();
  readonly #save = button('', () => void this.#saveFile());
  readonly #copy = button('Copy', () => void this.#copyCommand());
  readonly #saveConfig = button('Save the config', () => {
    const { project } = this.session;
    download(configName(project), configText(project.config));
    this.session.markSaved();
  });
  readonly #status: Status;

  constructor(private readonly session: Session) {
    const names = Object.keys(TARGETS) as TargetName[];
    const targets = segments('Save for', names, this.#target, (name) => {
      this.#target = name;
      this.refresh();
    });
    this.#status = new Status(session);
    this.#save.className = 'primary';
    const load = picker(session, 'Load a config', { accept: '.json' });
    this.element = dialog(
      'Save',
      html('section', {}, targets, this.#description, this.#save, this.#status.element),
      section(
        'The same from a terminal',
        this.#command,
        this.#howToRun,
        div('buttons', this.#copy, this.#saveConfig, load),
      ),
    );
  }

  refresh(): void {
    const { project, progress } = this.session;
    const target = TARGETS[this.#target];
    this.#status.refresh();
    setText(this.#description, target.description);
    setText(this.#save, `Save ${outputName(project, target)}`);
    setText(this.#copy, 'Copy');
    this.#save.disabled = progress !== undefined;
    this.#saveConfig.disabled = progress !== undefined;
    // Each word gets a span, or a line could break after the dash of a flag.
    const words = commandLine(project, target).split(' ');
    this.#command.replaceChildren(
      ...words.flatMap((word, i) => [i > 0 ? ' ' : '', html('span', {}, word)]),
    );
    const config = isEmptyConfig(project.config)
      ? ''
      : ` Your choices are in ${configName(project)}, so save the config there too.`;
    const withNode = ' If gait is not installed, write “npx gait-motion” for “gait”.';
    setText(this.#howToRun, `Run it in the folder that holds these files.${config}${withNode}`);
  }

  async #saveFile(): Promise<void> {
    const file = await this.session.convertFor(TARGETS[this.#target]);
    if (!file) return;
    download(file.name, file.bytes);
    this.session.markSaved();
  }

  async #copyCommand(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.#command.textContent);
      setText(this.#copy, 'Copied');
    } catch {
      getSelection()?.selectAllChildren(this.#command);
      setText(this.#copy, 'Selected: copy it by hand');
    }
  }
}
