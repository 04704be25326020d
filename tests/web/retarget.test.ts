// Retargeting through the JavaScript API, between two stick figures that share no names.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init, Retargeter, Scene, type SceneNode } from '../../bindings/js/src/index.ts';
import { assertNear } from './support.ts';

await init();

const [HIPS, LEFT_SHIN] = [0, 3];

/** Hips, a head, and two legs that are `leg` long from hip to ankle. */
function figure(prefix: string, leg: number): Scene {
  const side = (x: number, first: number): SceneNode[] => [
    { parent: HIPS, translation: [x, 0, 0] },
    { parent: first, translation: [0, -leg / 2, 0] },
    { parent: first + 1, translation: [0, -leg / 2, 0] },
    { parent: first + 2, translation: [0, -0.05, 0.12] },
  ];
  const trunk = [{ translation: [0, leg + 0.05, 0] }, { parent: HIPS, translation: [0, 0.7, 0] }];
  const nodes = [...trunk, ...side(0.1, 2), ...side(-0.1, 6)];
  return new Scene(nodes.map((node, index) => ({ ...node, name: `${prefix}${index * leg}` })));
}

function glide(): Scene {
  const clips = figure('a', 1);
  const values = [0, 1.05, 0, 0, 1.05, 4];
  clips.addAnimation('glide', [{ node: HIPS, property: 'translation', times: [0, 1], values }]);
  return clips;
}

test('travel scales with the legs', () => {
  const character = figure('b', 0.6);
  const retargeter = new Retargeter(character, glide());
  assert.equal(retargeter.source(LEFT_SHIN), LEFT_SHIN);
  const report = retargeter.apply(0);
  assert.equal(report.copied, false);
  const values = Array.from(character.track(report.animation, HIPS, 'translation')?.values ?? []);
  assertNear(values.at(-1), 4 * 0.6, 1e-4);
  assertNear(values.at(-2), 0.65, 1e-4);
});

test('a given pair overrules what is found', () => {
  const retargeter = new Retargeter(figure('b', 0.6), glide(), [{ joint: LEFT_SHIN }]);
  assert.equal(retargeter.source(LEFT_SHIN), -1);
});
