// The Windows command, under Wine. .ci/windows builds it and runs this.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { after, test } from 'node:test';
import { scratch } from '../web/support.ts';
import { runPort, testPort } from './port.ts';

const env = {
  LC_ALL: 'C.UTF-8', // Wine reads the names of files in this encoding.
  WINEPREFIX: resolve('build-windows/wine'),
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml=', // or else it offers to download Mono and Gecko
};
const port = { command: ['wine', resolve('build-windows/gait.exe')], env, isWindows: true };

// Wine's server and services are started apart, because they would keep a test's pipes open.
const wine = (program: string, ...words: string[]) =>
  spawnSync(program, words, { env: { ...process.env, ...env }, stdio: 'ignore' });
wine('mkdir', '-p', env.WINEPREFIX);
wine('wineserver', '--persistent');
wine('wineboot');
after(() => wine('wineserver', '--kill'));

testPort(port);

test('it takes drive letters and wildcards', () => {
  const run = runPort(port, '.', ['inspect', `Z:${scratch('inputs')}/*.fbx`]);
  assert.equal(run.status, 0, run.stderr);
  assert.match(run.stdout, /^Z:\/.*walker\.fbx: /);
});

test('it says that it lacks meshoptimizer', () => {
  const run = runPort(port, '.', ['inspect', 'tests/io/data/meshopt.gltf']);
  assert.equal(run.status, 1);
  assert.match(run.stderr, /built without meshoptimizer/);
});
