/**
 * Loads what the page shows: the pack, what the command found out about its clips, and the GLB
 * model, which supplies meshes to draw and keys to extract from again.
 */
import { Box3, Group, LoadingManager, Texture, type AnimationClip, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { Pack, type Clip, type Skeleton } from '../../bindings/js/src/index.ts';
import { Anatomy } from './anatomy.ts';
import { part, readFacts, requiredPart, type ClipFacts, type Facts } from './facts.ts';
import { messageOf } from './ui/format.ts';

export interface Model {
  root: Object3D;
  /** Indexed as in the glTF file, which is also how the skeleton's joints are indexed. */
  nodes: Object3D[];
  animations: AnimationClip[];
  hasMesh: boolean;
  /** The height of the highest vertex in the rest pose. */
  top: number;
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

export async function loadModel(glb: ArrayBuffer): Promise<Model> {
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
    const { parser, animations, scene } = await loader.parseAsync(glb, '');
    const nodes = (await parser.getDependencies('node')) as Object3D[];
    // A file need not have a scene, nor put every node in it.
    const root = (scene as Group | undefined) ?? new Group();
    for (const node of nodes) if (!node.parent && root.children.length === 0) root.add(node);
    const hasMesh = root.getObjectsByProperty('isMesh', true).length > 0;
    root.updateMatrixWorld();
    return { root, nodes, animations, hasMesh, top: new Box3().setFromObject(root).max.y };
  } finally {
    draco.dispose();
  }
}

export interface Entry {
  name: string;
  clip: Clip;
  facts: ClipFacts;
}

export interface Subject extends Omit<Facts, 'clips'> {
  pack: Pack;
  skeleton: Skeleton;
  entries: Entry[];
  anatomy: Anatomy;
  model?: Model;
  /** Why the model cannot be shown, if it cannot. */
  problem?: string;
}

export async function loadSubject(): Promise<Subject> {
  const { clips, ...facts } = readFacts();
  const pack = Pack.load(requiredPart('pack'));
  const entries = clips.map((each) => {
    const clip = pack.clips[each.clip] as Clip;
    return { name: clip.name || `#${each.animation}`, clip, facts: each };
  });
  const { model, problem } = await modelIfAny();
  // Locomotion clips come first, because they show best how the character stands.
  const locomotionFirst = entries
    .toSorted((a, b) => Number(b.facts.steers) - Number(a.facts.steers))
    .map((entry) => entry.clip)
    .filter((clip) => !clip.additive);
  const anatomy = new Anatomy(pack.skeleton, locomotionFirst, model?.top);
  return { ...facts, pack, skeleton: pack.skeleton, entries, anatomy, model, problem };
}

async function modelIfAny(): Promise<Pick<Subject, 'model' | 'problem'>> {
  const glb = part('model');
  try {
    return { model: glb && (await loadModel(glb.buffer)) };
  } catch (error) {
    return { problem: `The model cannot be shown: ${messageOf(error)}` };
  }
}
