// Files as three.js reads and plays them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { AnimationMixer, Box3, LoopOnce, Texture, Vector3 } from 'three';
import type { AnimationClip, Object3D } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export interface Figure {
  root: Object3D;
  joints: Object3D[]; // depth first
  clip: AnimationClip;
}

// three.js adds position channels to a joint's offset. Their writers mean them to replace it.
function replaceOffsets(text: string, joints: Object3D[], clip: AnimationClip): void {
  const channels = text.match(/CHANNELS.*/g) ?? [];
  const keyed = joints.filter((joint) => joint.name !== 'ENDSITE');
  keyed.forEach((joint, index) => {
    const track = clip.tracks[2 * index];
    assert(track);
    const offset = joint.position.toArray();
    const extra = offset.map((length, axis) =>
      channels[index]?.includes(`${'XYZ'.charAt(axis)}position`) ? length : 0,
    );
    track.values = track.values.map((value, at) => value - (extra[at % 3] ?? 0));
  });
}

export function readBvh(path: string): Figure {
  const text = readFileSync(path, 'utf8');
  const { skeleton, clip } = new BVHLoader().parse(text);
  replaceOffsets(text, skeleton.bones, clip);
  // Tracks are bound by name, and some characters of a name have a meaning there.
  const keyed = skeleton.bones.filter((joint) => joint.name !== 'ENDSITE');
  clip.tracks.forEach((track, index) => {
    track.name = `${keyed[index >> 1]?.uuid ?? ''}.${index % 2 ? 'quaternion' : 'position'}`;
  });
  assert(skeleton.bones[0]);
  return { root: skeleton.bones[0], joints: skeleton.bones, clip };
}

export async function readGlb(path: string, clipName?: string): Promise<Figure> {
  const loader = new GLTFLoader().register(() => ({
    name: 'no textures', // Node.js cannot decode images
    loadTexture: () => Promise.resolve(new Texture()),
  }));
  const { scene, animations } = await loader.parseAsync(
    new Uint8Array(readFileSync(path)).buffer,
    '',
  );
  const clip = animations.find(({ name }) => name === (clipName ?? name));
  assert(clip);
  const joints: Object3D[] = [];
  for (const top of scene.children) top.traverse((node) => joints.push(node));
  return { root: scene, joints, clip };
}

// Where each joint is at each time.
function play({ root, joints, clip }: Figure, times: number[]): Vector3[][] {
  const mixer = new AnimationMixer(root);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  return times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    root.updateMatrixWorld();
    return joints.map((joint) => new Vector3().setFromMatrixPosition(joint.matrixWorld));
  });
}

// The furthest that a joint of a BVH figure is from the other's joint of the same index, in any of
// its frames, as a share of the figure's size.
export function furthestApart(bvh: Figure, other: Figure): number {
  assert.equal(bvh.joints.length, other.joints.length);
  const times = Array.from(bvh.clip.tracks[0]?.times ?? []);
  const start = Math.min(...other.clip.tracks.map((track) => track.times[0] ?? 0));
  const poses = play(bvh, times);
  const others = play(
    other,
    times.map((time) => start + time),
  );
  const size = new Box3()
    .setFromPoints(poses[0] ?? [])
    .getSize(new Vector3())
    .length();
  assert(size > 0);
  let furthest = 0;
  poses.forEach((pose, frame) => {
    pose.forEach((place, joint) => {
      furthest = Math.max(furthest, others[frame]?.[joint]?.distanceTo(place) ?? Infinity);
    });
  });
  return furthest / size;
}
