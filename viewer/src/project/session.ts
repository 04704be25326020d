/**
 * Holds the project that is on screen, and makes every change to it. A change takes effect only once
 * the worker has converted the changed project, so what is shown and what is saved never differ. One
 * that fails or is cancelled leaves everything as it was.
 */
import type { Conversion, Job, Progress } from '../../../bindings/js/src/convert/job.ts';
import type { NamedBytes } from '../../../bindings/js/src/convert/memory-files.ts';
import type { Message } from '../../../bindings/js/src/convert/results.ts';
import { Converter } from '../../../bindings/js/src/convert/worker.ts';
import { loadSubject, type Subject } from '../subject.ts';
import { messageOf } from '../ui/format.ts';
import { configText, type Config } from './config.ts';
import { bareModelJob, jobFor, savingJob, worded, type Target } from './jobs.ts';
import { jsonOfGlb, parseJson, requiredPart } from './parts.ts';
import { EMPTY_PROJECT, isPack, likelyCharacters, spelled, type Project } from './project.ts';
import { withCharacter, withFiles, withGraph } from './project.ts';

/** It leaves out the dropped files that are `refused`, because they could not be converted. */
type Edit = (project: Project, refused: ReadonlySet<string>) => Project;

/** A config that was saved by the page, or any JSON file that is dropped by itself. */
const CONFIG_FILE = /\.gait\.json$|^[^/]*\.json$/i;

/** A graph file has the key "root" at its top, and a config does not. */
function isGraphFile({ name, bytes }: NamedBytes): boolean {
  try {
    return CONFIG_FILE.test(name) && 'root' in (parseJson(bytes) as object);
  } catch {
    return false; // Reading it as a config says where the mistake is.
  }
}

function errorsOf(error: unknown): string[] {
  const { messages = [] } = error as { messages?: Message[] };
  const texts = messages.filter(({ kind }) => kind !== 'notice').map(worded);
  return texts.length > 0 ? texts : [messageOf(error)];
}

export class Session {
  project = EMPTY_PROJECT;
  /** Absent while the project has no inputs. */
  subject: Subject | undefined;
  /** What went wrong since the user last did something. */
  problems: string[] = [];
  /** How many of the files that were just dropped are left out, for those problems. */
  leftOut = 0;
  /** Absent unless a job is running. */
  progress: Progress | undefined;
  /** Called when a change has been made or refused, so that the controls show what holds. */
  onSettled: () => void = () => undefined;
  onProgress: () => void = () => undefined;

  readonly #converter: Converter;
  readonly #history: Project[] = [];
  /** The edits that are being converted, and the dropped files that they add. */
  #edits: Edit[] = [];
  #dropped = new Set<string>();
  #running = new AbortController();
  #savedConfig = configText(EMPTY_PROJECT.config);

  constructor() {
    const script = URL.createObjectURL(new Blob([requiredPart('worker')]));
    this.#converter = new Converter(() => new Worker(script));
  }

  get canUndo(): boolean {
    return this.#history.length > 0;
  }

  get hasUnsavedWork(): boolean {
    // The choices for files that have been closed last as long as "Undo" can bring them back.
    const { config } = (!this.subject && this.#history.at(-1)) || this.project;
    return this.#edits.length > 0 || configText(config) !== this.#savedConfig;
  }

  /** Why clips cannot be edited or saved, or "" if they can. */
  get readOnlyBecause(): string {
    return isPack(this.project)
      ? 'A pack is compiled already. To change it, drop the files that it was made from.'
      : '';
  }

  markSaved(): void {
    this.#savedConfig = configText(this.project.config);
  }

  /** Shows the project that the page came with. */
  async open(project: Project): Promise<void> {
    await this.change(() => project);
    this.#history.length = 0;
    this.markSaved();
    this.onProgress();
  }

  /** Makes a change, after any that are still being converted. */
  change(edit: Edit): Promise<void> {
    this.#edits.push(edit);
    const edits = [...this.#edits];
    return this.#show(
      (project, refused) => edits.reduce((done, each) => each(done, refused), project),
      (before) => this.#history.push(before),
    );
  }

  configure(edit: (config: Config) => Config): void {
    void this.change((project) => ({ ...project, config: edit(project.config) }));
  }

  undo(): void {
    const earlier = this.#history.at(-1);
    this.#edits = [];
    if (earlier)
      void this.#show(
        () => earlier,
        () => this.#history.pop(),
      );
  }

  /** Adds files that were dropped or picked. One that cannot be converted costs only itself. */
  async add(files: readonly NamedBytes[]): Promise<void> {
    const problems: string[] = [];
    const others = files.filter(({ name }) => !CONFIG_FILE.test(name));
    const graph = files.find(isGraphFile);
    let config: Config | undefined;
    for (const file of files.filter((each) => CONFIG_FILE.test(each.name) && each !== graph))
      try {
        // A job with no inputs only checks its config, and says what is wrong as the command does.
        await this.#converter.convert({ kind: 'view', inputs: [], config: file });
        config = parseJson(file.bytes) as Config;
      } catch (error) {
        problems.push(...errorsOf(error));
      }
    for (const { name } of files) this.#dropped.add(name);
    await this.change((project, refused) => {
      const added = withFiles(project, others, refused);
      const takesGraph = graph && !refused.has(graph.name);
      return { ...(takesGraph ? withGraph(added, graph) : added), ...(config && { config }) };
    });
    if (config && config === this.project.config) this.markSaved();
    if (
      !this.subject &&
      !this.progress &&
      !config &&
      !graph &&
      problems.length + this.problems.length === 0
    )
      problems.push('No character or clip was found. gait reads glTF, FBX, BVH and .gait files.');
    this.report(...problems, ...this.problems);
  }

  cancel(): void {
    this.#running.abort();
    this.#settle();
  }

  report(...problems: string[]): void {
    this.problems = problems;
    if (problems.length === 0) this.leftOut = 0;
    this.onProgress();
  }

  /** Converts what is on screen for an engine. Gives nothing if that fails or is cancelled. */
  async convertFor(target: Target): Promise<NamedBytes | undefined> {
    if (this.progress) return undefined;
    const signal = this.#begin();
    try {
      return (await this.#convert(savingJob(this.project, target), signal)).outputs[0];
    } catch (error) {
      if (!signal.aborted) this.problems = errorsOf(error);
      return undefined;
    } finally {
      if (!signal.aborted) this.progress = undefined;
      this.onProgress();
    }
  }

  /** The joint of `source` that each joint of `character` follows, or null. Both are inputs. */
  async jointMap(character: string, source: string): Promise<Record<string, string | null>> {
    const project =
      character === source ? { ...EMPTY_PROJECT, files: this.project.files } : this.project;
    const job = jobFor(project, 'inspect', { mapFor: spelled(project, source) }, [character]);
    const { outputs } = await this.#converter.convert(job);
    return parseJson(outputs[0]?.bytes ?? new Uint8Array()) as Record<string, string | null>;
  }

  #begin(): AbortSignal {
    this.#running.abort();
    this.#running = new AbortController();
    this.progress = { stage: 'load', done: 0, total: 0 };
    this.report();
    return this.#running.signal;
  }

  #convert(job: Job, signal: AbortSignal): Promise<Conversion> {
    const onProgress = (progress: Progress) => {
      this.progress = progress;
      this.onProgress();
    };
    return this.#converter.convert(job, { signal, onProgress });
  }

  async #show(edit: Edit, record: (before: Project) => void): Promise<void> {
    const signal = this.#begin();
    try {
      const { project, subject } = await this.#preview(edit, signal);
      signal.throwIfAborted();
      record(this.project);
      this.project = project;
      this.subject = subject;
    } catch (error) {
      if (signal.aborted) return;
      this.problems.push(...errorsOf(error));
    }
    this.#settle();
  }

  /** Converts the edited project, again and again without the dropped files that errors name. */
  async #preview(edit: Edit, signal: AbortSignal): Promise<Pick<Session, 'project' | 'subject'>> {
    const refused = new Set<string>();
    for (;;) {
      const project = await this.#withMeshFirst(edit(this.project, refused), signal);
      if (project.inputs.length === 0) return { project, subject: undefined };
      try {
        const conversion = await this.#convert(jobFor(project, 'preview'), signal);
        return { project, subject: await loadSubject(conversion, this.subject) };
      } catch (error) {
        const errors = errorsOf(error);
        const blamed = [...project.files.keys()].filter(
          (path) =>
            this.#dropped.has(path) &&
            !refused.has(path) &&
            errors.some((text) => text.startsWith(`${spelled(project, path)}: `)),
        );
        if (signal.aborted || blamed.length === 0) throw error;
        for (const path of blamed) refused.add(path);
        this.problems.push(...errors);
        this.leftOut = refused.size;
      }
    }
  }

  /** Until there is a mesh to show, a dropped file that has one becomes the character. */
  async #withMeshFirst(project: Project, signal: AbortSignal): Promise<Project> {
    if (this.subject?.model?.hasMesh || project.inputs.length < 2) return project;
    const dropped = project.inputs.filter((path) => this.#dropped.has(path));
    const candidates = likelyCharacters(project, dropped);
    if (candidates.length === 1 && candidates[0] === project.inputs[0]) return project;
    for (const path of candidates) {
      // A file that cannot be read is reported when the whole project is converted.
      const model = await this.#converter.convert(bareModelJob(project, path), { signal }).then(
        ({ outputs }) => outputs.find(({ name }) => name === 'model.glb'),
        () => undefined,
      );
      signal.throwIfAborted();
      if (model && 'meshes' in jsonOfGlb(model.bytes)) return withCharacter(project, path);
    }
    return project;
  }

  #settle(): void {
    this.#edits = [];
    this.#dropped = new Set();
    this.progress = undefined;
    this.onSettled();
    this.onProgress();
  }
}
