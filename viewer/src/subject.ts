/** Loads what the page shows, from the outputs of the job `preview`: a pack, figures and a model. */
import { Box3, Group, LoadingManager, Texture, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import type { Conversion } from '../../bindings/js/src/convert/job.ts';
import { Pack, type Clip, type Skeleton, type Summary } from '../../bindings/js/src/index.ts';
import { Anatomy } from './anatomy.ts';
import type { Patterns, Settings } from './project/config.ts';
import { worded } from './project/jobs.ts';
import { parseJson, requiredPart } from './project/parts.ts';
import { disposeTree } from './stage/dispose.ts';
import { messageOf } from './ui/format.ts';

export interface Model {
  root: Object3D;
  /** Indexed as in the glTF file, which is also how the skeleton's joints are indexed. */
  nodes: Object3D[];
  /** The GLB file. */
  bytes: Uint8Array;
  hasMesh: boolean;
  /** In the rest pose. */
  bounds: Box3;
}

/** One white pixel, which stands in for an image that the command could not embed. */
const BLANK = 'data:image/gif;base64,R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs=';

const DECODER_PARTS = new Map([
  ['draco/draco_wasm_wrapper.js', 'draco-script'],
  ['draco/draco_decoder.wasm', 'draco-wasm'],
]);

function localUrl(url: string): string {
  const id = DECODER_PARTS.get(url);
  if (id) return URL.createObjectURL(new Blob([requiredPart(id)]));
  return /^(blob|data):/.test(url) ? url : BLANK;
}

async function loadModel(bytes: Uint8Array): Promise<Model> {
  const manager = new LoadingManager().setURLModifier(localUrl);
  const draco = new DRACOLoader(manager).setDecoderPath('draco/').setWorkerLimit(1);
  // Basis textures need half a megabyte of decoder, so they are drawn white.
  const blankTextures = {
    load(_url: string, done: (texture: Texture) => void) {
      done(new Texture(new ImageData(new Uint8ClampedArray(4).fill(255), 1)));
    },
  };
  const loader = new GLTFLoader(manager)
    .setDRACOLoader(draco)
    .setMeshoptDecoder(MeshoptDecoder)
    .setKTX2Loader(blankTextures as unknown as KTX2Loader);
  try {
    const { parser, scene } = await loader.parseAsync(bytes.slice().buffer, '');
    const nodes = (await parser.getDependencies('node')) as Object3D[];
    // A file need not have a scene, nor put every node in it.
    const root = (scene as Group | undefined) ?? new Group();
    for (const node of nodes) if (!node.parent && root.children.length === 0) root.add(node);
    const hasMesh = root.getObjectsByProperty('isMesh', true).length > 0;
    root.updateMatrixWorld();
    return { root, nodes, bytes, hasMesh, bounds: new Box3().setFromObject(root) };
  } finally {
    draco.dispose();
  }
}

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
    return { name: clip.name || source.clip, clip, summary, source };
  });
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
