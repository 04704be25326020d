// A crowd in libgait's WebAssembly, against the same crowd in three.js's AnimationMixer:
//     make bench-web FILES="hero.glb walk run"
// Each character blends the clips, and ends with a world matrix for every joint. Only gait also
// moves it by root motion. Nothing is drawn.
import { readFileSync } from 'node:fs';
import { AnimationMixer, Texture, type AnimationClip, type Object3D } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { Character, Crowd, Graph, init, Pack } from '../../bindings/js/src/index.ts';
import { binary } from '../../bindings/js/src/native/binary.ts';
import { ModelScene } from '../../bindings/js/src/three/scene.ts';

const CHARACTERS = 1000;
const ROUNDS = 25;
const DT = 1 / 60;

const [path = 'build/hero.glb', ...given] = process.argv.slice(2);
const names = given.length > 0 ? given : ['idle', 'walk', 'run'];

const phase = (index: number) => (index * Math.SQRT2) % 1;

function mixerCrowd(model: Object3D, clips: AnimationClip[]) {
  const mixers = Array.from({ length: CHARACTERS }, (_, index) => {
    const mixer = new AnimationMixer(clone(model));
    for (const clip of clips) {
      const action = mixer.clipAction(clip).setEffectiveWeight(1 / clips.length);
      action.play().time = phase(index) * clip.duration;
    }
    return mixer;
  });
  return (withMatrices: boolean) => () => {
    for (const mixer of mixers) {
      mixer.update(DT);
      if (withMatrices) (mixer.getRoot() as Object3D).updateMatrixWorld();
    }
  };
}

function gaitCrowd(model: Object3D, clips: AnimationClip[]) {
  const scene = new ModelScene(model);
  const animations = clips.map((clip) => scene.addClip(clip));
  const pack = Pack.of(scene);
  const graph = new Graph();
  const players = animations.map((each) => {
    const clip = pack.addClip(scene, each);
    return { clip, node: graph.player(clip) };
  });
  graph.finish(graph.blend(players.map(({ node }) => node)));
  const characters = Array.from({ length: CHARACTERS }, (_, index) => {
    const character = new Character(graph);
    for (const { clip, node } of players)
      character.seek(node, clip.from + phase(index) * clip.duration);
    return character;
  });
  const crowd = new Crowd(pack.skeleton, characters);
  return { joints: crowd.matrixCount, update: () => crowd.update(DT) };
}

/** CPU nanoseconds per character. The minimum of interleaved rounds leaves out JIT compilation. */
function measure(cases: Record<string, () => unknown>): [string, number][] {
  const best = new Map<string, number>();
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, update] of Object.entries(cases)) {
      const start = process.cpuUsage();
      update();
      const { user, system } = process.cpuUsage(start);
      const each = ((user + system) * 1000) / CHARACTERS;
      best.set(name, Math.min(best.get(name) ?? Infinity, each));
    }
  return [...best];
}

await init();
// Node.js cannot decode images, and nothing here needs them.
const noTextures = () => ({ name: 'none', loadTexture: () => Promise.resolve(new Texture()) });
const file = new Uint8Array(readFileSync(path)).buffer;
const { scene, animations } = await new GLTFLoader().register(noTextures).parseAsync(file, '');
const clips = names.map((name) => {
  const clip = animations.find((each) => each.name === name);
  if (!clip) throw new Error(`${path} has no clip "${name}"`);
  return clip;
});

const ours = gaitCrowd(scene, clips);
const theirs = mixerCrowd(scene, clips);
const results = measure({
  gait: ours.update,
  'AnimationMixer and updateMatrixWorld': theirs(true),
  'AnimationMixer alone, with no matrices': theirs(false),
});
console.log(`${CHARACTERS} characters of ${ours.joints} joints, blending ${names.join(', ')}`);
for (const [name, each] of results) {
  const ratio = (each / (results[0]?.[1] ?? NaN)).toFixed(1);
  console.log(`${name.padEnd(40)}${each.toFixed(0).padStart(8)} ns${ratio.padStart(8)}x`);
}
console.log(`gait.wasm has ${binary().length} bytes`);
