/** Converts three.js objects and clips into a gait scene, and that scene's tracks back. */
import {
  InterpolateDiscrete,
  Matrix4,
  PropertyBinding,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from 'three';
import type { AnimationClip, BufferGeometry, KeyframeTrack, Object3D, SkinnedMesh } from 'three';
import { Scene, type Property, type Track } from '../index.ts';

const PROPERTIES = new Map<string, Property>([
  ['position', 'translation'],
  ['quaternion', 'rotation'],
  ['scale', 'scale'],
]);

/** Keys per second, for tracks whose interpolation gait and three.js do not share. */
const RESAMPLE_RATE = 120;

/**
 * An object's name in its file. three.js strips dots, colons and spaces, but GLTFLoader keeps the
 * original.
 */
export const nameInFile = (object: Object3D): string =>
  typeof object.userData.name === 'string' ? object.userData.name : object.name;

/** Copies a vertex attribute as floats, whatever its type, stride and quantisation. */
function attribute(geometry: BufferGeometry, name: string, size: number): Float32Array {
  const source = geometry.getAttribute(name);
  const values = new Float32Array(source.count * size);
  for (let i = 0; i < values.length; i++)
    values[i] = source.getComponent(Math.floor(i / size), i % size);
  return values;
}

/** Cubic and Bézier tracks are sampled by three.js's own interpolant, so that both agree. */
export function keysOf(track: KeyframeTrack): Pick<Track, 'times' | 'values' | 'interpolation'> {
  const { times, values } = track;
  const source = track as KeyframeTrack & {
    createInterpolant(): { evaluate(time: number): ArrayLike<number> };
  };
  if (source.createInterpolant === (track.InterpolantFactoryMethodDiscrete as unknown))
    return { times, values, interpolation: 'step' };
  if (source.createInterpolant === (track.InterpolantFactoryMethodLinear as unknown))
    return { times, values };
  const [from = 0, to = 0] = [times[0], times.at(-1)];
  const spans = Math.max(1, Math.ceil((to - from) * RESAMPLE_RATE));
  const dense = Array.from({ length: spans + 1 }, (_, i) => from + ((to - from) * i) / spans);
  const curve = source.createInterpolant();
  return { times: dense, values: dense.flatMap((time) => Array.from(curve.evaluate(time))) };
}

/**
 * A gait scene whose nodes mirror a model's objects. Their current transforms are the rest pose.
 */
export class ModelScene extends Scene {
  readonly #indices: Map<Object3D, number>;

  /** By default, every descendant of the model becomes a node. */
  constructor(
    readonly model: Object3D,
    readonly objects: readonly Object3D[] = descendants(model),
  ) {
    const indices = new Map(objects.map((object, index) => [object, index]));
    super(
      objects.map((object) => ({
        name: nameInFile(object),
        parent: object.parent ? indices.get(object.parent) : undefined,
        translation: object.position.toArray(),
        rotation: object.quaternion.toArray(),
        scale: object.scale.toArray(),
      })),
    );
    this.#indices = indices;
    const skins = new Map<string, number>();
    for (const object of descendants(model)) this.#addMesh(object, skins);
  }

  /** Finds a node by its name in the file or in three.js, or by the object itself. */
  node(wanted: string | Object3D): number {
    const tests = [
      (object: Object3D) => object === wanted || nameInFile(object) === wanted,
      (object: Object3D) =>
        typeof wanted === 'string' && object.name === PropertyBinding.sanitizeNodeName(wanted),
    ];
    const found = tests.map((test) => this.objects.findIndex(test)).find((index) => index >= 0);
    if (found !== undefined) return found;
    throw new Error(`the model has no "${typeof wanted === 'string' ? wanted : wanted.name}"`);
  }

  /**
   * The node and property that a track animates, if it animates a transform. It binds as the mixer
   * does.
   */
  targetOf(track: KeyframeTrack): Pick<Track, 'node' | 'property'> | undefined {
    const path = PropertyBinding.parseTrackName(track.name);
    const name = path.objectName === 'bones' ? path.objectIndex : path.nodeName;
    const object = PropertyBinding.findNode(this.model, name) as Object3D | null;
    const node = object ? this.#indices.get(object) : undefined;
    const property = path.propertyIndex ? undefined : PROPERTIES.get(path.propertyName);
    return node === undefined || !property ? undefined : { node, property };
  }

  /** Adds a clip as an animation, and returns the animation's index. */
  addClip(clip: AnimationClip, loops?: boolean): number {
    const tracks = clip.tracks.flatMap((track) => {
      const target = this.targetOf(track);
      return target ? [{ ...target, ...keysOf(track) }] : [];
    });
    return this.addAnimation(clip.name, tracks, loops);
  }

  /** An animation's keys as three.js tracks, which bind by name where that is unambiguous. */
  tracksOf(animation: number): KeyframeTrack[] {
    return this.objects.flatMap((object, node) => {
      const isPlain = object.name === PropertyBinding.sanitizeNodeName(object.name);
      const isFound = isPlain && PropertyBinding.findNode(this.model, object.name) === object;
      return [...PROPERTIES].flatMap(([key, property]) => {
        const found = this.track(animation, node, property);
        if (!found) return [];
        const Kind = property === 'rotation' ? QuaternionKeyframeTrack : VectorKeyframeTrack;
        const name = `${isFound ? object.name : object.uuid}.${key}`;
        const track = new Kind(name, found.times, found.values);
        return found.interpolation === 'step' ? track.setInterpolation(InterpolateDiscrete) : track;
      });
    });
  }

  #addMesh(object: Object3D, skins: Map<string, number>): void {
    if (!('isMesh' in object)) return;
    const mesh = object as unknown as SkinnedMesh;
    if (!mesh.geometry.hasAttribute('position')) return;
    const positions = attribute(mesh.geometry, 'position', 3);
    if (!('isSkinnedMesh' in object) || !mesh.geometry.hasAttribute('skinWeight')) {
      // A glTF mesh with several materials loads as a group, whose children are not nodes of the
      // file.
      const node = this.#indices.get(mesh) ?? this.#indices.get(mesh.parent ?? mesh);
      if (node !== undefined) this.addMesh({ positions, node });
      return;
    }
    const joints = mesh.skeleton.bones.map((bone) => this.#indices.get(bone) ?? -1);
    if (joints.includes(-1)) return;
    const binds = mesh.skeleton.boneInverses.flatMap(
      (inverse) => new Matrix4().multiplyMatrices(inverse, mesh.bindMatrix).elements,
    );
    const key = [joints, binds].join();
    const skin = skins.get(key) ?? this.addSkin(joints, binds);
    skins.set(key, skin);
    const weights = attribute(mesh.geometry, 'skinWeight', 4);
    this.addMesh({ positions, skin, joints: attribute(mesh.geometry, 'skinIndex', 4), weights });
  }
}

export function descendants(model: Object3D): Object3D[] {
  return model.children.flatMap((child) => [child, ...descendants(child)]);
}
