/** Loads what the page shows, from the outputs of the job `preview`: a pack, figures and a model. */
import type { Conversion } from '../../bindings/js/src/convert/job.ts';
import { Pack, type Clip, type Skeleton, type Summary } from '../../bindings/js/src/index.ts';
import { Anatomy } from './anatomy.ts';
import { loadModel, type Model } from './model.ts';
import type { Patterns, Settings } from './project/config.ts';
import { worded } from './project/jobs.ts';
import { parseJson } from './project/parts.ts';
import { disposeTree } from './stage/dispose.ts';
import { messageOf } from './ui/format.ts';

/** Where a clip came from. Its patterns fit it alone. See src/convert/preview.c. */
export interface ClipSource extends Required<Patterns> {
  /** Its index in the pack. */
  index: number;
  /** Frames are numbered from 0 to this. */
  lastFrame: number;
  /** The config's keys that hold for it. */
  settings: Settings;
}

export interface Entry {
  name: string;
  /** For narrow lists. */
  shortName: string;
  clip: Clip;
  /** What its analysis found. A pack does not record slide or seam, so those are NaN. */
  summary: Summary;
  source: ClipSource;
}

export interface Subject {
  pack: Pack;
  skeleton: Skeleton;
  entries: Entry[];
  anatomy: Anatomy;
  model?: Model;
  notices: string[];
}

const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

/** Blender writes "Armature|Run". The last part is enough, unless another clip has it too. */
function shortenNames(entries: Entry[]): void {
  const ends = entries.map(({ name }) => name.replace(/^.*\|(?=.)/, ''));
  entries.forEach((entry, index) => {
    const end = ends[index] as string;
    if (ends.indexOf(end) === ends.lastIndexOf(end)) entry.shortName = end;
  });
}

/** The model of the subject `before` is used again if it has not changed. */
export async function loadSubject(conversion: Conversion, before?: Subject): Promise<Subject> {
  const output = (name: string) => conversion.outputs.find((each) => each.name === name)?.bytes;
  const notices = conversion.messages.map(worded);
  const glb = output('model.glb');
  let model = glb && before?.model && sameBytes(glb, before.model.bytes) ? before.model : undefined;
  try {
    model ??= glb && (await loadModel(glb));
  } catch (error) {
    notices.unshift(`The model cannot be shown: ${messageOf(error)}`);
  }

  const pack = Pack.load(output('clips.gait') as Uint8Array);
  const sources = parseJson(output('clips.json') as Uint8Array) as ClipSource[];
  const entries = sources.map((source, i) => {
    const clip = pack.clips[source.index] as Clip;
    const summary = conversion.figures.clips[i]?.summary as Summary;
    const name = clip.name || source.clip;
    return { name, shortName: name, clip, summary, source };
  });
  shortenNames(entries);
  // Cycles that travel come first, because they show best how the character stands.
  const rank = (clip: Clip) => Number(clip.moves) * (1 + Number(clip.loops));
  const clips = entries
    .map((entry) => entry.clip)
    .filter((clip) => !clip.additive)
    .sort((a, b) => rank(b) - rank(a));
  const anatomy = new Anatomy(pack.skeleton, clips, model?.hasMesh ? model.bounds : undefined);
  return { pack, skeleton: pack.skeleton, entries, anatomy, model, notices };
}

/** Frees what a subject does not share with the one that replaces it. */
export function freeSubject({ pack, model, anatomy }: Subject, next?: Subject): void {
  anatomy.free();
  pack.free();
  if (model && model !== next?.model) disposeTree(model.root);
}
