// What needs a browser: the playable examples, and conversion in a worker. Set SHOTS to a folder to
// keep pictures of the examples.
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import type { ModelController } from '../../bindings/js/src/index.ts';
import { inlineWasm } from '../../bindings/js/tools/bundle.ts';
import { gait, launch, load } from './browser.ts';
import { HERO } from './models.ts';
import { assertNear, scratch } from './support.ts';

declare const hero: ModelController;

const WALK_SPEED = 1.4; // The demo character is made so.

const browser = await launch();
after(() => browser.close());
execFileSync('node', ['--import', 'tsx', 'examples/play/build.ts', HERO, scratch('play')]);

/** Babylon.js times its frames by this clock. */
const FRAME_CLOCK = `{
  const request = requestAnimationFrame;
  let time = 0;
  performance.now = () => time;
  requestAnimationFrame = (callback) => request((now) => callback((time = now)));
}`;

for (const engine of ['three', 'babylon'])
  test(`the ${engine} example walks and jumps by the keys`, async () => {
    const path = scratch(`play/${engine}.html`);
    const { page, problems, pass } = await load(browser, path, { prelude: FRAME_CLOCK });
    await page.waitForFunction('globalThis.hero', undefined, { polling: 100 });
    await page.keyboard.down('KeyD');
    await pass(2.3);
    if (process.env.SHOTS)
      await page.screenshot({ path: join(process.env.SHOTS, `${engine}.png`) });
    assertNear(await page.evaluate(() => hero.character.realVelocity.x), WALK_SPEED, 0.1);
    await page.keyboard.down('Space');
    await pass(0.5);
    assert.ok(await page.evaluate(() => hero.character.locomotion().airborne));
    assert.deepEqual(problems, []);
    await page.close();
  });

async function bundled(contents: string): Promise<string> {
  const plugins = [inlineWasm('build/bindings/js/gait.wasm')];
  const stdin = { contents, resolveDir: '.' };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, plugins });
  return outputFiles.map(({ text }) => text).join('');
}

test('a worker converts, fails and is cancelled, in a page from a file', async () => {
  const worker = await bundled(`import * as gait from 'gait-motion/convert';
    gait.serveConversions();`);
  const script = await bundled(`import { Converter } from 'gait-motion/convert';
    globalThis.run = async (worker, glb) => {
      const converter = new Converter(() => new Worker(URL.createObjectURL(new Blob([worker]))));
      const bytes = Uint8Array.from(atob(glb), (letter) => letter.charCodeAt(0));
      const job = { kind: 'pack', inputs: [{ name: 'hero.glb', bytes }], options: { clip: 'walk' } };
      const stop = new AbortController();
      const [cancelled, failed, done] = await Promise.allSettled([
        converter.convert(job, { signal: stop.signal, onProgress: () => stop.abort() }),
        converter.convert({ ...job, options: { samples: 0 } }),
        converter.convert(job),
      ]);
      return [cancelled.reason.name, failed.reason.messages[0].options, [...done.value.outputs[0].bytes]];
    };`);
  writeFileSync(scratch('worker.html'), `<script>${script}</script>`);
  const { page, problems } = await load(browser, scratch('worker.html'));
  gait('pack', HERO, '--clip', 'walk', '-o', scratch('walk.gait'));
  const values = JSON.stringify([worker, readFileSync(HERO, 'base64')]);
  const expected = ['AbortError', ['samples'], [...readFileSync(scratch('walk.gait'))]];
  assert.deepEqual(await page.evaluate(`run(...${values})`), expected);
  assert.deepEqual(problems, []);
});
