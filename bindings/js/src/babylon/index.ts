/** The entry point gait-motion/babylon: puts the locomotion controller on a Babylon.js model. */
import type { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { init, Pack } from '../index.ts';
import { ROTATION_OFFSET, SCALE_OFFSET } from '../math.ts';
import { compileAll, ModelController, nodesOfPack } from '../model-controller.ts';
import type { ModelControllerOptions, Puppet } from '../model-controller.ts';
import { MorphCurves } from '../morph-curves.ts';
import { addMorphAnimations, morphSetter } from './morphs.ts';
import { descendants, ModelScene, quaternionOf } from './scene.ts';

export type { ModelController, ModelControllerOptions };

const puppetOf = (
  root: TransformNode,
  nodes: readonly (TransformNode | undefined)[],
  morphs?: MorphCurves,
): Puppet => ({
  scale: root.scaling,
  curveSetter: (curve) => morphs?.setter(curve) ?? morphSetter(nodes, curve),
  get place() {
    return { position: root.position, rotation: quaternionOf(root) };
  },
  set place({ position, rotation }) {
    root.position.set(position.x, position.y, position.z);
    quaternionOf(root).set(rotation.x, rotation.y, rotation.z, rotation.w);
  },
  setJoint(joint, floats, offset) {
    const node = nodes[joint];
    if (!node) return;
    node.position.fromArray(floats, offset);
    quaternionOf(node).fromArray(floats, offset + ROTATION_OFFSET);
    node.scaling.fromArray(floats, offset + SCALE_OFFSET);
  },
});

/**
 * Makes a model obey a stick, in a left- or a right-handed scene. `root` is the glTF loader's first
 * mesh, "__root__". Give it the model's animation groups, which it stops, before the model is first
 * drawn; or a pack that `gait pack` made from the same model, which loads faster.
 * If the pack has a graph, that plays.
 */
export async function control(
  root: TransformNode,
  clips: readonly AnimationGroup[] | Pack,
  options?: ModelControllerOptions,
): Promise<ModelController> {
  // The loader starts the first group, which would disturb the rest pose while gait loads.
  if (!(clips instanceof Pack)) for (const group of clips) group.stop();
  await init();
  if (clips instanceof Pack) {
    const nodes = nodesOfPack(clips, descendants(root), ({ name }) => name);
    return new ModelController(clips, puppetOf(root, nodes), options);
  }
  const scene = new ModelScene(descendants(root));
  const morphs = new MorphCurves(scene);
  const animations = clips.map((group) => {
    const animation = scene.addGroup(group);
    addMorphAnimations(morphs, group, animation);
    return animation;
  });
  const pack = compileAll(scene, animations);
  try {
    return new ModelController(pack, puppetOf(root, scene.nodes, morphs), options);
  } finally {
    pack.free();
  }
}
