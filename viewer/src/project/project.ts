/**
 * A project is all that the command would be given: files, their order, a config and options. It is
 * never changed in place, so undoing is going back to an earlier one.
 */
import type { NamedBytes } from '../../../bindings/js/src/convert/memory-files.ts';
import {
  EMPTY_CONFIG,
  withDefaults,
  withSettings,
  type Config,
  type Patterns,
  type Settings,
} from './config.ts';
import { parseJson, part, requiredPart } from './parts.ts';

export interface Project {
  /** By path: the inputs, and the buffers and textures that they may refer to. */
  files: ReadonlyMap<string, Uint8Array>;
  /** The first gives the character, and all give clips. */
  inputs: readonly string[];
  /** The folders that were dropped whole. Each has the inputs that the command would find in it. */
  folders: ReadonlyMap<string, readonly string[]>;
  config: Config;
  /** The job's options that a config has no key for. */
  options: Readonly<Record<string, string | boolean>>;
}

export const EMPTY_PROJECT: Project = {
  files: new Map(),
  inputs: [],
  folders: new Map(),
  config: EMPTY_CONFIG,
  options: {},
};

/** What the command searches a folder for. */
export const SCENE_FILE = /\.(glb|gltf|vrm|vrma|bvh|fbx)$/i;
export const PACK_FILE = /\.gait$/i;
export const ASSET_FILE = /\.(bin|glbin|glbuf|png|jpe?g|webp|avif|ktx2|dds|tga|bmp|gif|tiff?)$/i;
const MESHLESS_FILE = /\.(bvh|vrma)$/i;

export const isPack = ({ inputs }: Project): boolean => PACK_FILE.test(inputs[0] ?? '');

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * An input's path as jobs and commands get it. It starts with "./" where a config's pattern for it
 * would also fit a file in a deeper folder, or where it would look like a flag.
 */
export const spelled = ({ inputs }: Project, path: string): string =>
  path.startsWith('-') || inputs.some((other) => other.endsWith(`/${path}`)) ? `./${path}` : path;

function compareBytes(a: string, b: string): number {
  const [first, second] = [a, b].map((text) => new TextEncoder().encode(text).join(' ')) as [
    string,
    string,
  ];
  return first.localeCompare(second, 'en', { numeric: true });
}

/** The order in which the command lists a folder: breadth first, and names by their bytes. */
function compareInFolder(a: string, b: string): number {
  const [first, second] = [a.split('/'), b.split('/')];
  const orders = first.map((name, i) => compareBytes(name, second[i] ?? ''));
  return first.length - second.length || (orders.find((order) => order !== 0) ?? 0);
}

/** A file that is not in a folder is an input whatever its name, as it is on a command line. */
function inputsAmong(paths: readonly string[]): string[] {
  const isInput = (path: string) =>
    SCENE_FILE.test(path) || (!path.includes('/') && !ASSET_FILE.test(path));
  const scenes = paths.filter((path) => isInput(path) && !PACK_FILE.test(path));
  const packs = paths.filter((path) => PACK_FILE.test(path));
  const isOnlyPacks = !scenes.some((path) => SCENE_FILE.test(path)) && packs.length > 0;
  return (isOnlyPacks ? packs.slice(0, 1) : paths.filter(isInput)).sort(compareInFolder);
}

/**
 * The files that may have a character's mesh, the likeliest first. A drop has no order, so this
 * offers one: a loose file before those in folders, and then the largest.
 */
export function likelyCharacters({ files }: Project, paths: readonly string[]): string[] {
  const depth = (path: string) => path.split('/').length;
  const size = (path: string) => files.get(path)?.length ?? 0;
  return paths
    .filter((path) => !MESHLESS_FILE.test(path))
    .sort((a, b) => depth(a) - depth(b) || size(b) - size(a));
}

export const withCharacter = (project: Project, path: string): Project => ({
  ...project,
  inputs: [path, ...project.inputs.filter((other) => other !== path)],
});

export const withoutInput = (project: Project, path: string): Project => ({
  ...project,
  inputs: project.inputs.filter((other) => other !== path),
});

/**
 * Adds dropped files, but for the `refused` ones. A file replaces an earlier one of its path. A pack
 * cannot be merged, so it starts a new project, as does anything that is dropped on one.
 */
export function withFiles(
  before: Project,
  dropped: readonly NamedBytes[],
  refused: ReadonlySet<string>,
): Project {
  const listed = inputsAmong(dropped.map(({ name }) => name));
  const added = listed.filter((path) => !refused.has(path));
  const startsAnew =
    added.length > 0 && (isPack(before) || added.every((path) => PACK_FILE.test(path)));
  const base = startsAnew ? EMPTY_PROJECT : before;

  const files = new Map(base.files);
  for (const { name, bytes } of dropped) if (!refused.has(name)) files.set(name, bytes);
  const folders = new Map(base.folders);
  for (const folder of new Set(listed.flatMap((path) => /^[^/]+(?=\/)/.exec(path) ?? [])))
    folders.set(
      folder,
      listed.filter((path) => path.startsWith(`${folder}/`)),
    );
  const project = { ...base, files, folders, inputs: [...new Set([...base.inputs, ...added])] };
  const hasCharacter = base.inputs.length > 0 && !MESHLESS_FILE.test(base.inputs[0] ?? '');
  const character = hasCharacter ? undefined : likelyCharacters(project, added)[0];
  return character === undefined ? project : withCharacter(project, character);
}

/** Sets the graph file that is compiled into the pack, or removes it. */
export function withGraph(project: Project, file?: NamedBytes): Project {
  const options = Object.fromEntries(
    Object.entries(project.options).filter(([name]) => name !== 'graph'),
  );
  if (!file) return { ...project, options };
  const files = new Map(project.files).set(file.name, file.bytes);
  return { ...project, files, options: { ...options, graph: file.name } };
}

/** What `gait view` was given. See src/convert/view.c. */
interface Manifest {
  /** The inputs come first. */
  files: string[];
  inputCount: number;
  options: Project['options'];
  /** The flags, as a config's keys. */
  settings: Settings;
  /** The clips that --clip named, if it was used. */
  chosen?: Patterns[];
}

export function embeddedProject(): Project {
  const manifest = parseJson(requiredPart('manifest')) as Manifest;
  const inputs = manifest.files.slice(0, manifest.inputCount);
  const given = part('config');
  let config = withDefaults(given ? (parseJson(given) as Config) : EMPTY_CONFIG, manifest.settings);
  if (manifest.chosen) {
    for (const file of inputs) config = withSettings(config, { file }, { remove: true });
    for (const clip of manifest.chosen) config = withSettings(config, clip, { remove: false });
  }
  const files = new Map(manifest.files.map((path, i) => [path, requiredPart(`file-${i}`)]));
  return { ...EMPTY_PROJECT, files, inputs, config, options: manifest.options };
}
