/**
 * A variant is a clip with the user's changes. It extracts the clip again after each change, and
 * writes the command line that gives the same result.
 */
import { Pack, type Axes, type Clip, type ExtractOptions } from '../../../bindings/js/src/index.ts';
import { ModelScene } from '../../../bindings/js/src/three/scene.ts';
import type { Findings, Flag } from '../facts.ts';
import type { Entry, Model } from '../subject.ts';
import { DEGREE } from '../ui/format.ts';

const scenes = new WeakMap<Model, ModelScene>();

export type SwitchState = 'auto' | 'on' | 'off';

export class Variant {
  clip: Clip;
  findings: Findings;
  axes: Axes = {};
  #flags: Flag[];
  #pack: Pack | undefined;
  #animation: number | undefined;

  constructor(
    readonly entry: Entry,
    private readonly model: Model | undefined,
  ) {
    this.clip = entry.clip;
    this.findings = entry.facts.summary;
    this.#flags = entry.facts.flags;
  }

  /** Why the extraction options cannot be changed, or "" if they can. */
  get fixedBecause(): string {
    if (!this.entry.facts.options) return 'A pack is compiled already.';
    if (this.entry.facts.summary.stored) return 'This clip is in place, with its motion stored.';
    return this.model ? '' : 'The keys could not be read.';
  }

  get isChanged(): boolean {
    return this.#pack !== undefined || this.#axisFlags().length > 0;
  }

  /** The foot slide that libgait measured. It does not hold once a per-axis setting is changed. */
  get slide(): number | undefined {
    return this.#axisFlags().length > 0 ? undefined : this.findings.slide;
  }

  flag(name: string): string | undefined {
    return this.#flags.findLast(([each]) => each === name)?.[1];
  }

  /** Sets or removes a flag, and extracts again. If that throws, nothing has changed. */
  setFlag(name: string, value: string | undefined): void {
    this.#replaceFlags([name], value === undefined ? [] : [[name, value]]);
  }

  /** The state of a switch that has an opposite, such as --center and --no-center. */
  switchState(name: string): SwitchState {
    const last = this.#flags.findLast(([each]) => each === name || each === `no-${name}`);
    if (!last) return 'auto';
    return last[0] === name ? 'on' : 'off';
  }

  setSwitch(name: string, state: SwitchState): void {
    const chosen = state === 'on' ? name : `no-${name}`;
    this.#replaceFlags([name, `no-${name}`], state === 'auto' ? [] : [[chosen, '']]);
  }

  #isOn(name: string): boolean | 'auto' {
    const state = this.switchState(name);
    return state === 'auto' ? state : state === 'on';
  }

  #replaceFlags(names: string[], added: Flag[]): void {
    const before = this.#flags;
    this.#flags = [...before.filter(([each]) => !names.includes(each)), ...added];
    try {
      this.#extract(this.model as Model);
    } catch (error) {
      this.#flags = before;
      throw error;
    }
  }

  reset(): void {
    this.#pack?.free();
    this.#pack = undefined;
    this.clip = this.entry.clip;
    this.findings = this.entry.facts.summary;
    this.#flags = this.entry.facts.flags;
    this.axes = {};
  }

  /**
   * The command that repeats this variant. Per-axis settings apply only at playback, so they need
   * `gait trace` and not `gait extract`.
   */
  commandLine(): string {
    const { file, nameInFile, animation, options } = this.entry.facts;
    const axes = this.#axisFlags();
    const traces = axes.length > 0 || !options;
    const stem = file.replace(/\.[^.]*$/, '');
    const flags: Flag[] = [['clip', nameInFile || `#${animation}`], ...this.#flags, ...axes];
    const output = traces ? `${stem}-path.svg` : `${stem}-in-place.glb`;
    const path = (name: string) => (name.startsWith('-') ? `./${name}` : name);
    const words = [path(file), ...flags.flatMap(wordsOf), '-o', path(output)];
    return `gait ${traces ? 'trace' : 'extract'} ${words.map(quoted).join(' ')}`;
  }

  #axisFlags(): Flag[] {
    return Object.entries(this.axes)
      .filter(([, mode]) => mode !== 'extracted')
      .map(([axis, mode]) => [`axis-${axis}`, mode]);
  }

  #options(): ExtractOptions {
    const number = (name: string, unit = 1) => {
      const value = this.flag(name);
      return value === undefined ? undefined : Number(value) * unit;
    };
    return {
      ...this.entry.facts.options,
      source: this.flag('source') as ExtractOptions['source'],
      rotation: this.flag('rotation') as ExtractOptions['rotation'],
      lateral: this.#isOn('lateral'),
      vertical: this.#isOn('vertical'),
      center: this.#isOn('center'),
      smoothing: number('smoothing'),
      snap: number('snap', DEGREE),
      minTravel: number('min-travel'),
      minTurn: number('min-turn', DEGREE),
    };
  }

  #extract(model: Model): void {
    const scene = scenes.get(model) ?? new ModelScene(model.root, model.nodes);
    scenes.set(model, scene);
    const keys = model.animations[this.entry.facts.animation];
    if (!keys) throw new Error('the model does not hold this clip');
    const loops = this.flag('loop') === undefined ? undefined : this.entry.clip.loops;
    this.#animation ??= scene.addClip(keys, loops);

    const extract = this.#options();
    const findings = scene.analyze(this.#animation, extract);
    const pack = Pack.of(scene, { extract });
    this.clip = pack.addClip(scene, this.#animation, { extract });
    this.findings = findings;
    this.#pack?.free();
    this.#pack = pack;
  }
}

function wordsOf([name, value]: Flag): string[] {
  if (value === '') return [`--${name}`];
  // The value of --loop is optional, and one with a dash would look like a flag.
  return name === 'loop' || value.startsWith('-') ? [`--${name}=${value}`] : [`--${name}`, value];
}

/** Quotes a word for a POSIX shell. */
const quoted = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
