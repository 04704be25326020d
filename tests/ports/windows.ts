// The Windows command against the native one. .ci/windows builds it, prepares Wine and runs this.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { runPort, testPort } from './port.ts';

const port = { command: [resolve('tests/ports/wine-gait')], isWindows: true };

testPort(port);

test('it says that it lacks meshoptimizer', () => {
  const run = runPort(port, '.', ['inspect', 'tests/io/data/meshopt.gltf']);
  assert.equal(run.status, 1);
  assert.match(run.stderr, /built without meshoptimizer/);
});
