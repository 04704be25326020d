// Loads a character with three.js, and steers it along +X: node tutorial.js
import { readFile } from 'node:fs/promises';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { control } from 'gait-motion/three';

// In a browser: await new GLTFLoader().loadAsync('dwarf-animated.glb')
const file = new Uint8Array(await readFile('dwarf-animated.glb'));
const { scene: model, animations } = await new GLTFLoader().parseAsync(file.buffer, '');
const hero = await control(model, animations);

for (let frame = 1; frame <= 300; frame++) {
  // The player holds the stick for three seconds, and then lets go.
  hero.steer({ x: frame <= 180 ? 2 : 0, y: 0, z: 0 });
  hero.update(1 / 60);
  // A game would call renderer.render(scene, camera) here.

  if (frame % 60 === 0) console.log(`${frame / 60} s: x = ${model.position.x.toFixed(0)} m`);
}
hero.dispose();
