/** The page's GLB, as three.js loads it. It gives meshes to draw, and keys to extract from. */
import { Box3, Group, LoadingManager, Texture, type AnimationClip, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { requiredPart } from './facts.ts';

export interface Model {
  root: Object3D;
  /** By their index in the file, which is their joint's. */
  nodes: Object3D[];
  animations: AnimationClip[];
  hasMesh: boolean;
  /** The height of its highest vertex, at rest. */
  top: number;
}

/** One white pixel, for an image that the command could not reach. */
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
  // Basis textures need half a megabyte of decoder, and say nothing about motion.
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
