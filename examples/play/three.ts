// A playable character in three.js. `make play` builds it into build/play/three.html.
import { control } from 'gait-motion/three';
import {
  Color,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
} from 'three';
import { PerspectiveCamera, Scene, Timer, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { readKeys } from './keys.ts';

export async function play(canvas: HTMLCanvasElement, glb: Uint8Array<ArrayBuffer>) {
  const { scene: model, animations } = await new GLTFLoader().parseAsync(glb.buffer, '');
  const hero = await control(model, animations);

  const renderer = new WebGLRenderer({ canvas, antialias: true });
  renderer.setSize(innerWidth, innerHeight);
  const camera = new PerspectiveCamera(45, innerWidth / innerHeight);
  const scene = new Scene();
  scene.background = new Color('#dde3ea');
  const floor = new PlaneGeometry(200, 200, 200, 200).rotateX(-Math.PI / 2);
  scene.add(model, new Mesh(floor, new MeshBasicMaterial({ wireframe: true })));
  scene.add(new HemisphereLight('white', 'gray', 2), new DirectionalLight());

  const timer = new Timer();
  renderer.setAnimationLoop((now) => {
    const keys = readKeys();
    const speed = keys.runs ? hero.runSpeed : hero.walkSpeed;
    hero.steer({ x: keys.right * speed, y: 0, z: -keys.ahead * speed });
    if (keys.jumps) hero.jump();
    // A tab that was hidden has one very long frame.
    hero.update(Math.min(Math.max(timer.update(now).getDelta(), 0), 0.1));

    const { x, z } = model.position;
    camera.position.set(x, 2, z + 4.5);
    camera.lookAt(x, 1, z);
    renderer.render(scene, camera);
  });
  return hero;
}
