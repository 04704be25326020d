// A playable character in Babylon.js. `make play` builds it into build/play/babylon.html.
import '@babylonjs/core/Animations/animatable.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { control } from 'gait-motion/babylon';
import { readKeys } from './keys.ts';

export async function play(canvas: HTMLCanvasElement, glb: Uint8Array) {
  const engine = new Engine(canvas, true);
  const scene = new Scene(engine);
  const loaded = await ImportMeshAsync(glb, scene, { pluginExtension: '.glb' });
  const [model] = loaded.meshes;
  if (!model) throw new Error('the file has no model');
  const hero = await control(model, loaded.animationGroups);

  const camera = new TargetCamera('camera', Vector3.Zero(), scene);
  new HemisphericLight('sky', new Vector3(0, 1, -1), scene).intensity = 1.2;
  scene.clearColor = Color4.FromHexString('#dde3eaff');
  const floor = CreateGround('floor', { width: 200, height: 200, subdivisions: 200 }, scene);
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- it extends Material through a mixin
  floor.material = new StandardMaterial('lines', scene);
  floor.material.wireframe = true;
  await scene.whenReadyAsync();

  engine.runRenderLoop(() => {
    const keys = readKeys();
    const speed = keys.runs ? hero.runSpeed : hero.walkSpeed;
    hero.steer({ x: keys.right * speed, y: 0, z: keys.ahead * speed });
    if (keys.jumps) hero.jump();
    // A tab that was hidden has one very long frame.
    hero.update(Math.min(engine.getDeltaTime() / 1000, 0.1));

    const { x, z } = model.position;
    camera.position.set(x, 2, z - 4.5);
    camera.setTarget(new Vector3(x, 1, z));
    scene.render();
  });
  return hero;
}
