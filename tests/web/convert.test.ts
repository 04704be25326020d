// gait-motion/convert, against the native command.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { ConversionError, convert, describeOption } from '../../bindings/js/src/convert/index.ts';
import type { Job, NamedBytes } from '../../bindings/js/src/convert/index.ts';
import { init, Pack } from '../../bindings/js/src/index.ts';
import { gait } from './browser.ts';
import { HERO } from './models.ts';
import { assertNear, scratch } from './support.ts';

const file = (path: string, name: string): NamedBytes => ({ name, bytes: readFileSync(path) });
const inputs = [file(HERO, 'hero.glb')];

type JobWithRecord = Omit<Job, 'options'> & {
  options?: Exclude<Job['options'], readonly unknown[]>;
};

async function assertSameBytes(job: JobWithRecord, name: string, ...words: string[]) {
  gait(job.kind, ...words, '-o', scratch(name));
  const { outputs } = await convert({ ...job, options: { ...job.options, output: name } });
  assert.deepEqual(
    outputs.map((output) => output.name),
    [name],
  );
  assert.ok(readFileSync(scratch(name)).equals(outputs[0]?.bytes ?? assert.fail()), name);
}

test('jobs give the bytes that the command writes', async () => {
  await assertSameBytes({ kind: 'extract', inputs }, 'still.glb', HERO);
  await assertSameBytes({ kind: 'pack', inputs }, 'hero.gait', HERO);
  const options = { clip: ['walk', 'run'], lockFeet: true, rootBone: true };
  const flags = '--clip walk --clip run --lock-feet --root-bone'.split(' ');
  await assertSameBytes({ kind: 'bake', inputs, options }, 'baked.glb', HERO, ...flags);
});

test('each model finds the buffer in its own folder', async () => {
  const paths = ['a/clip.gltf', 'b/clip.gltf'];
  for (const [i, clip] of ['walk', 'run'].entries()) {
    mkdirSync(scratch('ab'.charAt(i)));
    gait('bake', HERO, '--clip', clip, '-o', scratch(paths[i] ?? ''));
  }
  const named = (name: string) => file(scratch(name), name);
  const job: JobWithRecord = { kind: 'pack', inputs: paths.map(named) };
  const assets = ['a/clip.bin', 'b/clip.bin'].map(named);
  await assertSameBytes({ ...job, assets }, 'both.gait', ...paths.map(scratch));
  await assert.rejects(convert(job), /a\/clip\.gltf.*clip\.bin/);
});

test('meshopt data and UTF-16 text are decoded', async () => {
  const packed = 'tests/io/data/meshopt.gltf';
  await assertSameBytes({ kind: 'bake', inputs: [file(packed, 'm.gltf')] }, 'm.glb', packed);
  gait('bake', HERO, '--clip', 'walk', '-o', scratch('walk.bvh'));
  writeFileSync(
    scratch('walk.bvh'),
    `\uFEFF${readFileSync(scratch('walk.bvh'), 'utf8')}`,
    'utf16le',
  );
  const wide = [file(scratch('walk.bvh'), 'walk.bvh')];
  await assertSameBytes({ kind: 'pack', inputs: wide }, 'walk.gait', scratch('walk.bvh'));
});

// The demo character is made to walk 1.4 m in a second.
test('figures and notices come back as data', async () => {
  const config = { version: 1, clips: [{ clip: 'walk', name: 'stroll' }, { clip: 'wlak' }] };
  const { figures, messages } = await convert({ kind: 'pack', inputs, config });
  const walk = figures.clips.find(({ name }) => name === 'stroll') ?? assert.fail();
  assertNear(walk.summary.pathLength / walk.summary.duration, 1.4, 0.01);
  assert.equal(walk.feet.length, 2);
  assert.ok(walk.feet.every(({ contacts }) => contacts.some(({ plant, lift }) => lift > plant)));
  assert.ok(messages.some(({ kind, text }) => kind === 'notice' && text.includes('wlak')));
});

test('wrong options and files are errors that name them', async () => {
  await assert.rejects(convert({ kind: 'pack', inputs, options: { lockFeat: true } }), /lockFeat/);
  await assert.rejects(convert({ kind: 'pack', inputs, output: 'a.gait' } as Job), /"output"/);
  const error: unknown = await convert({ kind: 'pack', inputs, options: { samples: 0 } }).catch(
    (thrown: unknown) => thrown,
  );
  assert.ok(error instanceof ConversionError);
  assert.deepEqual([error.messages[0]?.kind, error.messages[0]?.options], ['misuse', ['samples']]);
  const empty = [{ name: 'none.glb', bytes: new Uint8Array() }];
  await assert.rejects(convert({ kind: 'pack', inputs: empty }), /none\.glb: .*empty/);
  assert.equal((await describeOption('bake', 'source'))?.choices, 'auto|root|contacts');
  assert.equal(await describeOption('pack', 'lockFeat'), undefined);
});

test('progress can use the runtime, and can cancel', async () => {
  await init();
  const cancel = new AbortController();
  const stages = new Set<string>();
  const { outputs } = await convert({ kind: 'pack', inputs, options: { clip: 'walk' } });
  const job = convert(
    { kind: 'pack', inputs },
    {
      signal: cancel.signal,
      onProgress({ stage }) {
        stages.add(stage);
        assert.equal(Pack.load(outputs[0]?.bytes ?? assert.fail()).clips[0]?.name, 'walk');
        if (stage === 'analyze') cancel.abort();
      },
    },
  );
  await assert.rejects(job, { name: 'AbortError' });
  assert.deepEqual([...stages], ['load', 'analyze']);
});
