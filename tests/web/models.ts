/** The demo character, as three.js loads it. */
import { readFileSync } from 'node:fs';
import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js';

export const HERO = 'build/hero.glb';

export const loadGlb = (bytes: Uint8Array = readFileSync(HERO)): Promise<GLTF> =>
  new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, '');

export interface Json {
  nodes: { name: string; mesh?: number; skin?: number }[];
  animations: { name: string; samplers: { input: number; output: number }[]; channels: object[] }[];
  meshes: {
    primitives: { attributes: Record<string, number>; targets?: object[] }[];
    weights?: number[];
  }[];
}

const JSON_START = 20; // after the headers of the file and of its first chunk

/** The demo character's GLB, with its JSON edited. */
export function editedHero(edit: (json: Json) => void): Buffer {
  const file = readFileSync(HERO);
  const end = JSON_START + file.readUInt32LE(12);
  const json = JSON.parse(file.toString('utf8', JSON_START, end)) as Json;
  edit(json);
  const text = Buffer.from(JSON.stringify(json));
  const chunk = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const edited = Buffer.concat([file.subarray(0, JSON_START), chunk, file.subarray(end)]);
  edited.writeUInt32LE(edited.length, 8);
  edited.writeUInt32LE(chunk.length, 12);
  return edited;
}
