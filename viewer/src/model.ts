/** Loads the character's GLB with three.js, from nothing but what the page holds. */
import { Box3, Group, LoadingManager, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { requiredPart } from './project/parts.ts';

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
  ['basis/basis_transcoder.js', 'basis-script'],
  ['basis/basis_transcoder.wasm', 'basis-wasm'],
]);

function localUrl(url: string): string {
  const id = DECODER_PARTS.get(url);
  if (id) return URL.createObjectURL(new Blob([requiredPart(id)]));
  return /^(blob|data):/.test(url) ? url : BLANK;
}

/** With no compressed format on offer, Basis textures become plain RGBA, which every GPU draws. */
function basisLoader(manager: LoadingManager): KTX2Loader {
  const loader = new KTX2Loader(manager).setTranscoderPath('basis/').setWorkerLimit(1);
  loader.workerConfig = {} as KTX2Loader['workerConfig'];
  return loader;
}

export async function loadModel(bytes: Uint8Array): Promise<Model> {
  const manager = new LoadingManager().setURLModifier(localUrl);
  const draco = new DRACOLoader(manager).setDecoderPath('draco/').setWorkerLimit(1);
  const basis = basisLoader(manager);
  const loader = new GLTFLoader(manager)
    .setDRACOLoader(draco)
    .setMeshoptDecoder(MeshoptDecoder)
    .setKTX2Loader(basis);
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
    basis.dispose();
  }
}
