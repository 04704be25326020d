// Plays a clip from `gait extract` in Babylon.js. Call `update` once a frame.
import '@babylonjs/core/Animations/animatable.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { GLTFLoaderAnimationStartMode as Start } from '@babylonjs/loaders/glTF/glTFFileLoader.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { steps } from './motion.ts';
import type { Motion } from './motion.ts';

interface Json {
  animations: { name?: string; extras?: { gaitRootMotion?: Motion } }[];
}

const FRAMES_PER_SECOND = 60; // as the loader counts them

export async function play(
  scene: Scene,
  glb: Uint8Array,
  name: string,
): Promise<{ actor: TransformNode; update: (dt: number) => void }> {
  scene.useRightHandedSystem = true;
  let json: Json = { animations: [] };
  const { meshes, animationGroups } = await ImportMeshAsync(glb, scene, {
    pluginExtension: '.glb',
    pluginOptions: {
      gltf: { animationStartMode: Start.NONE, onParsed: (data) => (json = data.json as Json) },
    },
  });
  const motion = json.animations.find((clip) => clip.name === name)?.extras?.gaitRootMotion;
  const group = animationGroups.find((clip) => clip.name === name);
  const actor = meshes[0];
  if (!motion || !group || !actor) throw new Error(`"${name}" has no root motion`);
  group.start(true).pause();
  let time = 0;
  const update = (dt: number): void => {
    for (const step of steps(motion, time, dt)) {
      actor.locallyTranslate(new Vector3(step.x, step.y, step.z)).rotate(Vector3.Up(), step.yaw);
    }
    time = (time + dt) % (group.to / FRAMES_PER_SECOND);
    group.goToFrame(time * FRAMES_PER_SECOND);
  };
  return { actor, update };
}
