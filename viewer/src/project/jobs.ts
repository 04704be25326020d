/**
 * Turns a project into a job, and into the command line for that same job. Both come from one
 * description, so the file that the page saves is the one that the command writes.
 */
import type { Job, JobKind } from '../../../bindings/js/src/convert/job.ts';
import type { Message } from '../../../bindings/js/src/convert/results.ts';
import { configText, EMPTY_CONFIG, isEmptyConfig, withDefaults } from './config.ts';
import { baseName, spelled, type Project } from './project.ts';

export interface Target {
  kind: JobKind;
  options: Record<string, true>;
  /** What follows the character's name in the name of the saved file. */
  ending: string;
  description: string;
}

export const TARGETS = {
  Godot: {
    kind: 'bake',
    options: { rootBone: true, loopSuffix: true },
    ending: '-godot.glb',
    description:
      'The travel is on a root bone: make that the AnimationTree’s root motion track. ' +
      'The names of cycles end in “-loop”, so that they loop.',
  },
  Unreal: {
    kind: 'bake',
    options: { rootBone: true },
    ending: '-unreal.glb',
    description:
      'The travel is on a root bone: enable root motion on each sequence. This also suits O3DE.',
  },
  'three.js': {
    kind: 'extract',
    options: {},
    ending: '-in-place.glb',
    description: 'Clips play in place, with their motion beside them. This also suits Babylon.js.',
  },
  Pack: {
    kind: 'pack',
    options: {},
    ending: '.gait',
    description: 'The skeleton and compiled clips, for libgait or the npm package. It has no mesh.',
  },
} satisfies Record<string, Target>;

/** The options of a project that only a pack has a use for. */
const PACK_OPTIONS = ['match', 'graph'];

const stemOf = ({ inputs }: Project): string =>
  baseName(inputs[0] ?? 'clips').replace(/^-+|\.[^.]*$/g, '');

export const configName = (project: Project): string => `${stemOf(project)}.gait.json`;

/** It is never the name of an input, which the command would overwrite. */
export function outputName(project: Project, { ending }: Target): string {
  let stem = stemOf(project);
  while (project.files.has(stem + ending)) stem += '-new';
  return stem + ending;
}

function optionsFor(project: Project, kind: JobKind): Project['options'] {
  const compiles = kind === 'pack' || kind === 'preview';
  return Object.fromEntries(
    Object.entries(project.options).filter(([name]) => compiles || !PACK_OPTIONS.includes(name)),
  );
}

export function jobFor(
  project: Project,
  kind: JobKind,
  options: Project['options'] = {},
  paths = project.inputs,
): Job {
  const { files, config } = project;
  const fileAt = (path: string) => ({
    name: spelled(project, path),
    bytes: files.get(path) as Uint8Array,
  });
  const inputs = paths.map(fileAt);
  const assets = [...files]
    .filter(([name]) => !paths.includes(name))
    .map(([name, bytes]) => ({ name, bytes }));
  const { graph, ...flags } = optionsFor(project, kind);
  return {
    kind,
    graph: typeof graph === 'string' ? fileAt(graph) : undefined,
    inputs,
    assets,
    options: { ...flags, ...options },
    config: { name: configName(project), bytes: new TextEncoder().encode(configText(config)) },
  };
}

/** A preview of one input without its clips, which is quick. */
export const bareModelJob = (project: Project, path: string): Job => {
  const config = withDefaults(EMPTY_CONFIG, { remove: true });
  return jobFor({ ...project, config, options: {} }, 'preview', {}, [path]);
};

export const savingJob = (project: Project, target: Target): Job =>
  jobFor(project, target.kind, { ...target.options, output: outputName(project, target) });

/** The inputs in order, with a folder's name wherever the command would find just those in it. */
function inputWords(project: Project): string[] {
  const { inputs, folders } = project;
  const words: string[] = [];
  for (let at = 0; at < inputs.length;) {
    const path = inputs[at] as string;
    const folder = path.slice(0, Math.max(path.indexOf('/'), 0));
    const rest = (folders.get(folder) ?? []).filter((each) => !inputs.slice(0, at).includes(each));
    const fits =
      rest.length > 1 &&
      rest.every((each, i) => each === inputs[at + i] && each === spelled(project, each));
    words.push(fits ? folder : spelled(project, path));
    at += fits ? rest.length : 1;
  }
  return words;
}

const flagOf = (option: string): string =>
  `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Double quotes work in every shell, unless the word has a character that one of them expands. */
function quoted(word: string): string {
  if (/^[\w+=:./-]+$/.test(word)) return word;
  return /["$`\\!%]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : `"${word}"`;
}

export function commandLine(project: Project, target: Target): string {
  const options = Object.entries({ ...target.options, ...optionsFor(project, target.kind) });
  const words = [
    ...inputWords(project),
    ...(project.inputs.length > 1 && target.kind !== 'pack' ? ['--merge'] : []),
    ...options.flatMap(([name, value]) => [flagOf(name), ...(value === true ? [] : [`${value}`])]),
    ...(isEmptyConfig(project.config) ? [] : ['--config', configName(project)]),
    ...['-o', outputName(project, target)],
  ];
  return `gait ${target.kind} ${words.map(quoted).join(' ')}`;
}

/** A message as the command prints it. */
export const worded = ({ text, options }: Message): string =>
  options.reduce((done, option) => done.replace(`\`${option}\``, flagOf(option)), text);
