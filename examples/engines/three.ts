// Plays a clip from `gait extract` in three.js. Call the result once a frame.
import { AnimationMixer } from 'three';
import type { AnimationClip, Object3D } from 'three';
import { steps } from './motion.ts';
import type { Motion } from './motion.ts';

export function play(model: Object3D, clip: AnimationClip): (dt: number) => void {
  const motion = clip.userData.gaitRootMotion as Motion;
  const mixer = new AnimationMixer(model);
  const action = mixer.clipAction(clip).play();
  return (dt) => {
    for (const step of steps(motion, action.time, dt)) {
      model.translateX(step.x).translateY(step.y).translateZ(step.z).rotateY(step.yaw);
    }
    mixer.update(dt);
  };
}
