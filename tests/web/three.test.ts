// The three.js adapter, on the demo character: its walk goes 1.4 m a second, and its run 4.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AnimationMixer, LoopOnce, LoopPingPong, Vector3 } from 'three';
import { RootMotion, type RootMotionOptions } from '../../bindings/js/src/three/index.ts';
import { editedHero, loadGlb } from './models.ts';
import { assertNear } from './support.ts';

const DT = 1 / 60;

async function hero(options?: RootMotionOptions, file?: Uint8Array) {
  const { scene: model, animations } = await loadGlb(file);
  const wanted = /^(idle|walk|run|arc_left|stop|walk_in_place)$/;
  const clips = animations.filter(({ name }) => wanted.test(name));
  const motion = await RootMotion.create(model, clips, options);
  const mixer = new AnimationMixer(model);
  const action = (name: string) => mixer.clipAction(motion.clip(name));
  const run = (seconds: number, each?: () => void) => {
    for (let i = Math.round(seconds / DT); i > 0; i--) {
      mixer.update(DT);
      motion.update(mixer, DT);
      each?.();
    }
    return model.position.z;
  };
  const where = (name: string) => model.getObjectByName(name)?.getWorldPosition(new Vector3());
  return { model, clips, motion, mixer, action, run, where };
}

test('the bones go where the original clip takes them', async () => {
  const { action, run, where } = await hero();
  const original = await hero();
  action('arc_left').play();
  original.mixer.clipAction(original.clips.find(({ name }) => name === 'arc_left') ?? '')?.play();
  run(0.9, () => {
    original.mixer.update(DT);
    assertNear(where('LeftToe')?.distanceTo(original.where('LeftToe') ?? new Vector3()), 0, 0.002);
  });
});

test('it follows fades from idle to walk to run and back', async () => {
  const { action, run } = await hero();
  const fade = (from: string, to: string) =>
    action(to).reset().play().crossFadeFrom(action(from), 0.5);
  action('idle').play();
  assert.equal(run(1), 0);
  fade('idle', 'walk');
  const walked = run(1.5);
  assertNear(walked, 1.4 * 0.25 + 1.4, 0.02);
  fade('walk', 'run');
  const ran = run(1.5);
  assertNear(ran - walked, 2.7 * 0.5 + 4, 0.04);
  fade('run', 'idle');
  const stopped = run(0.6);
  assertNear(stopped - ran, 4 * 0.25, 0.04);
  assert.equal(run(1), stopped);
});

test('it follows weights, time scales, pauses and seeks', async () => {
  const { model, mixer, action, run } = await hero();
  const walk = action('walk').play();
  mixer.timeScale = 2;
  assertNear(run(1), 2.8, 0.01);
  walk.timeScale = -0.5;
  assertNear(run(2), 0, 0.01);
  walk.setEffectiveTimeScale(0.5).setEffectiveWeight(0.5);
  assertNear(run(1), 0.7, 0.01);
  walk.paused = true;
  walk.time = 0.3;
  assertNear(run(1), 0.7, 0.01);
  walk.stop().setEffectiveWeight(1).play();
  model.scale.setScalar(2);
  model.rotation.y = Math.PI;
  assertNear(run(1), 0.7 - 2.8, 0.02);
});

test('a clip that plays once ends, and a ping-pong comes back', async () => {
  const { action, run } = await hero();
  action('walk').setLoop(LoopOnce, 1).setEffectiveTimeScale(7).play();
  assertNear(run(1), 1.4, 1e-3);
  action('run').setLoop(LoopPingPong, Infinity).play();
  assertNear(run(0.7), 1.4 + 2.8, 0.01);
  assertNear(run(0.7), 1.4, 0.01);
});

test('a clip that was made in place travels by its feet, at any speed', async () => {
  const { mixer, motion, action, run } = await hero();
  assert.equal(motion.summary('walk_in_place').source, 'contacts');
  action('walk_in_place').play();
  const start = run(2);
  assertNear(start, 2.8, 0.06);
  assertNear(run(2, () => motion.matchSpeed(mixer, 2.1)) - start, 4.2, 0.03);
});

test('nodes are found by names that three.js has altered', async () => {
  const file = editedHero(({ nodes }) => {
    for (const node of nodes) node.name = /Hand/.test(node.name) ? 'twin' : `rig:${node.name}.0 1`;
  });
  const contacts = ['rig:LeftToe.0 1', 'rigRightToe0_1'];
  const { motion, action, run } = await hero({ extract: { root: 'rig:Hips.0 1', contacts } }, file);
  action('walk').play();
  assertNear(run(2), 2.8, 0.01);
  assert.throws(() => motion.clip('jog'), /no clip "jog" among "idle"/);
  motion.dispose();
  assert.throws(() => run(DT), /freed/);
});

test('locked feet stand still through fades', async () => {
  async function slide(lockFeet: boolean): Promise<number> {
    const { action, run, where } = await hero({ lockFeet });
    const soles = () => ['LeftFoot', 'LeftToe', 'RightFoot', 'RightToe'].map(where) as Vector3[];
    let [before, total] = [soles(), 0];
    const watch = () => {
      const now = soles();
      total += Math.min(
        ...now.map((at, i) =>
          at
            .clone()
            .sub(before[i] ?? at)
            .setY(0)
            .length(),
        ),
      );
      before = now;
    };
    action('idle').play();
    run(0.5, () => (before = soles()));
    action('walk').play().crossFadeFrom(action('idle'), 0.5);
    run(1.2, watch);
    action('idle').reset().play().crossFadeFrom(action('walk'), 0.5);
    run(1, watch);
    return total;
  }
  const free = await slide(false);
  const locked = await slide(true);
  assert.ok(locked < free / 2, `they slide ${locked} m, and ${free} m without locks`);
});
