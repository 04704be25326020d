/** Runs a whole conversion, as a subcommand of `gait` does, on files in memory. See gait/convert.h. */
import { call, callFor } from '../native/call.ts';
import type { Enums, Outputs } from '../native/generated.ts';
import { GaitError, scoped, textAt, within, type ErrorCode } from '../native/memory.ts';
import type { Pointer } from '../native/types.ts';
import { pointerField, readStruct } from '../native/values.ts';
import { memoryFiles, type NamedBytes } from './memory-files.ts';
import { instantiate } from './module.ts';
import { figuresOf, messagesOf, outputsOf, type Figures, type Message } from './results.ts';

/** The subcommand whose work is done. */
export type JobKind = Enums['gait_job_kind'];

/** `true` turns a switch on, or gives an option its implied value. A list repeats the option. */
export type OptionValue = string | number | boolean | readonly (string | number)[] | undefined;

/** One run of a subcommand, on files in memory. */
export interface Job {
  /** The subcommand whose work is done. */
  kind: JobKind;
  /** The first gives the character, and all give clips. */
  inputs: readonly NamedBytes[];
  /** The buffers and textures that the inputs refer to, named by their paths beside them. */
  assets?: readonly NamedBytes[];
  /**
   * The command's flags, in camel case: `{ output: 'hero.glb', lockFeet: true }`. Where their order
   * matters, as with `clip` and `weight`, give a list of pairs.
   */
  options?: Record<string, OptionValue> | readonly (readonly [string, OptionValue])[];
  /** Options for each clip: a config file, or its JSON as an object. */
  config?: NamedBytes | object;
  /** For `pack`, `view`, `trace` and `drive`: a graph file, or its JSON as an object. */
  graph?: NamedBytes | object;
  /** For `drive`, as CSV: a route. */
  route?: NamedBytes;
  /** For `drive`, as CSV: the stick's velocities. */
  stick?: NamedBytes;
  /** For `trace` and `drive`: a graph's parameters over time, as CSV. */
  parameters?: NamedBytes;
}

/** How far a job has got. */
export interface Progress {
  /** Such as "load", "analyze" or "compile". */
  stage: string;
  /** How many of the stage's files or clips are done. */
  done: number;
  /** How many it has. */
  total: number;
}

/** Follows a running job, and can cancel it. */
export interface Monitor {
  /** Called as the job goes from one file or clip to the next. */
  onProgress?: (progress: Progress) => void;
  /** Cancels the job. The promise then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** The result of a job that succeeded. */
export interface Conversion {
  /** The files that the job made. */
  outputs: NamedBytes[];
  /** What it found out about each clip. */
  figures: Figures;
  /** The notices. */
  messages: Message[];
}

/** A job failed. It has all of the job's messages, and any figures that it had by then. */
export class ConversionError extends GaitError {
  /** The name of its class. */
  override name = 'ConversionError';

  constructor(
    code: ErrorCode,
    message: string,
    /** All of the job's errors and notices. */
    readonly messages: Message[],
    /** What the job had found by the time it failed. */
    readonly figures: Figures,
  ) {
    super(code, message);
  }
}

export type OptionDescription = Outputs['gait_option'];

function describe(kind: JobKind, name: string): OptionDescription | undefined {
  const at = call('gait_job_option', kind, name);
  return at ? readStruct('gait_option', at) : undefined;
}

/** An option's kind, range and choices, for making a control; undefined if the job has no such. */
export async function describeOption(
  kind: JobKind,
  name: string,
): Promise<OptionDescription | undefined> {
  return within(await instantiate(memoryFiles([])), () => describe(kind, name));
}

function setOptions(job: Pointer<'gait_job'>, { kind, options = {} }: Job): void {
  const pairs = Symbol.iterator in options ? options : Object.entries(options);
  for (const [name, given] of pairs)
    for (const value of [given ?? []].flat()) {
      const takes = describe(kind, name)?.kind;
      if (value === false && (takes === 'text' || takes === 'path')) continue;
      call('gait_job_set', job, name, value === true ? undefined : String(value));
    }
}

const TEXT_FILES = ['config', 'graph', 'route', 'stick', 'parameters'] as const;

function addFiles(job: Pointer<'gait_job'>, request: Job): void {
  for (const role of TEXT_FILES) {
    const given = request[role];
    if (!given) continue;
    const { name, bytes } =
      'bytes' in given
        ? given
        : { name: role, bytes: new TextEncoder().encode(JSON.stringify(given)) };
    call('gait_job_add_file', job, role, name, bytes, bytes.length);
  }
  for (const { name } of request.inputs)
    call('gait_job_add_file', job, 'input', name, undefined, 0);
}

function run(request: Job): Conversion {
  const job = callFor('gait_js_job_create', request.kind);
  try {
    setOptions(job, request);
    addFiles(job, request);
    call('gait_job_run', job);
    const outputs = scoped(() => outputsOf(job));
    const figures = call('gait_job_get_figures', job);
    const used = pointerField('gait_job_figures', figures, 'configEntriesUsed');
    call('gait_job_report_unused_config', job, used as Pointer<never>);
    return { outputs, figures: figuresOf(job), messages: messagesOf(job) };
  } catch (error) {
    if (!(error instanceof GaitError)) throw error;
    throw new ConversionError(error.code, error.message, messagesOf(job), figuresOf(job));
  }
}

const JOB_KEYS = ['kind', 'inputs', 'assets', 'options', ...TEXT_FILES];

/**
 * Does a job on this thread, which is busy until it ends. To keep a page responsive, use a
 * `Converter`. It throws a `ConversionError` if the files or the options are wrong.
 */
export async function convert(job: Job, { onProgress, signal }: Monitor = {}): Promise<Conversion> {
  for (const key of Object.keys(job))
    if (!JOB_KEYS.includes(key)) throw new TypeError(`a job has no "${key}"; is it an option?`);
  // Throwing through C is safe here, because the instance is dropped afterwards.
  function progress(_context: number, stage: number, done: number, total: number): boolean {
    const step = { stage: textAt(stage), done, total };
    within(undefined, () => onProgress?.(step));
    signal?.throwIfAborted();
    return true;
  }
  const instance = await instantiate(memoryFiles([...job.inputs, ...(job.assets ?? [])]), {
    progress,
  });
  signal?.throwIfAborted();
  return within(instance, () => run(job));
}
