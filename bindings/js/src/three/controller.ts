/** Puts the locomotion controller on a three.js model. */
import type { AnimationClip, Object3D } from 'three';
import { init, Pack } from '../index.ts';
import { compileAll, ModelController, nodesOfPack } from '../model-controller.ts';
import type { ModelControllerOptions, Puppet } from '../model-controller.ts';
import { ROTATION_OFFSET, SCALE_OFFSET } from '../math.ts';
import { MorphCurves } from '../morph-curves.ts';
import { addMorphTracks, morphSetter } from './morphs.ts';
import { descendants, ModelScene, nameInFile } from './scene.ts';

const puppetOf = (
  model: Object3D,
  objects: readonly (Object3D | undefined)[],
  morphs?: MorphCurves,
): Puppet => ({
  scale: model.scale,
  curveSetter: (curve) => morphs?.setter(curve) ?? morphSetter(objects, curve),
  get place() {
    return { position: model.position, rotation: model.quaternion };
  },
  set place({ position, rotation: { x, y, z, w } }) {
    model.position.copy(position);
    model.quaternion.set(x, y, z, w);
  },
  setJoint(joint, floats, offset) {
    const object = objects[joint];
    object?.position.fromArray(floats, offset);
    object?.quaternion.fromArray(floats, offset + ROTATION_OFFSET);
    object?.scale.fromArray(floats, offset + SCALE_OFFSET);
  },
});

/**
 * Makes a model obey a stick, with no AnimationMixer. Give it the model's clips, before the model is
 * first animated, or a pack that `gait pack` made from the same model, which loads faster.
 * If the pack has a graph, that plays.
 */
export async function control(
  model: Object3D,
  clips: readonly AnimationClip[] | Pack,
  options?: ModelControllerOptions,
): Promise<ModelController> {
  await init();
  if (clips instanceof Pack) {
    const objects = nodesOfPack(clips, descendants(model), nameInFile);
    return new ModelController(clips, puppetOf(model, objects), options);
  }
  const scene = new ModelScene(model);
  const morphs = new MorphCurves(scene);
  const animations = clips.map((clip) => {
    const animation = scene.addClip(clip);
    addMorphTracks(morphs, model, clip, animation);
    return animation;
  });
  const pack = compileAll(scene, animations);
  try {
    return new ModelController(pack, puppetOf(model, scene.objects, morphs), options);
  } finally {
    pack.free();
  }
}
