// What gait writes passes the Khronos glTF validator.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { HERO, written } from '../engines/files.ts';

interface Validator {
  validateBytes(bytes: Uint8Array): Promise<{ issues: { messages: { severity: number }[] } }>;
}

const validator = createRequire(import.meta.url)('gltf-validator') as Validator;
const ERROR = 0;
const FIXTURES = ['walker.gltf', 'meshopt.gltf', 'flutter3d.gltf', 'walker.fbx'];

for (const input of [HERO, ...FIXTURES.map((name) => `tests/io/data/${name}`)]) {
  test(`the outputs of ${input} are valid`, async () => {
    const inPlace = written('extract', input);
    const forFlutter = written('extract', input, '--format', 'flutter3d');
    for (const output of [inPlace, written('bake', inPlace), forFlutter]) {
      const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(output)));
      assert.deepEqual(
        issues.messages.filter(({ severity }) => severity === ERROR),
        [],
      );
    }
  });
}
