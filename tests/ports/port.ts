/**
 * The tests that every port of the command passes. Each runs the native command and the port in
 * folders with the same contents, and expects the same exit code, the same text and the same files.
 */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync } from 'node:fs';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { gait } from '../web/browser.ts';
import { scratch } from '../web/support.ts';

export interface Port {
  /** The program, and the words that come before gait's own. */
  command: string[];
  /** Its paths are typed with backslashes. */
  isWindows?: boolean;
}

const NATIVE: Port = { command: [resolve('build/gait')] };
const CLIPS = 'pas à pas/歩く';

function makeInputs(folder: string): void {
  const at = (name: string) => join(folder, name);
  mkdirSync(at(CLIPS), { recursive: true });
  const bake = (clips: string[], name: string) =>
    gait('bake', 'build/hero.glb', ...clips.flatMap((clip) => ['--clip', clip]), '-o', at(name));
  copyFileSync('build/hero.glb', at('hero.glb'));
  bake(['walk'], `${CLIPS}/marché.bvh`);
  bake(['run'], `${CLIPS}/бег.gltf`);
  copyFileSync('tests/io/data/walker.fbx', at('walker.fbx'));
  const text = readFileSync(at(`${CLIPS}/marché.bvh`), 'utf8').replace('Head', 'Tête');
  writeFileSync(at(`${CLIPS}/wide.bvh`), `\uFEFF${text}`, 'utf16le');
  writeFileSync(at(`${CLIPS}/latin.bvh`), text, 'latin1');
  writeFileSync(at(`${CLIPS}/bad.glb`), 'not a model');
  writeFileSync(at('route.csv'), 'time,x,z\n0,0,0\n1,0,1.2\n2,0.8,2\n');
  const clips = [{ file: 'marché', name: 'amble' }];
  writeFileSync(at('config.json'), JSON.stringify({ version: 1, clips }));
  writeFileSync(at('locked.glb'), 'old');
  chmodSync(at('locked.glb'), 0o444);
}

/** The hash of each file, hidden ones too, so that a stray temporary file shows. */
const contentsOf = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => {
      // A ledger's lines are in the order in which workers ended.
      const bytes = readFileSync(join(folder, name));
      const kept = name.endsWith('.gait-outputs') ? String(bytes).split('\n').sort().join() : bytes;
      return `${name} ${createHash('sha1').update(kept).digest('hex')}`;
    });

export function runPort({ command, isWindows }: Port, cwd: string, words: string[]) {
  const typed = isWindows ? words.map((word) => word.replaceAll('/', '\\')) : words;
  const [program = '', ...first] = command;
  const options = { cwd, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(program, [...first, ...typed], options);
  // The memory that a database takes depends on the size of a pointer.
  return { status, stdout: stdout.replace(/values in [\d.]+ KiB/, 'values'), stderr };
}

/** A command line, after the exit code that it should have. */
type Run = [status: number, ...words: string[]];

const some = ['hero.glb', '--clip', 'idle', '--clip', 'walk', '--clip', 'arc_left'];

const SCENARIOS: Record<string, Run[]> = {
  'each subcommand': [
    [0, 'inspect', ...some, '--json'],
    [0, 'bake', ...some, '--lock-feet', '--root-bone', '-o', 'baked.glb'],
    [0, 'extract', 'walker.fbx', '-o', 'walker.glb'],
    [0, 'pack', ...some, '--match', '-o', 'hero.gait'],
    [0, 'trace', 'hero.gait', '--clip', 'arc_left', '--seconds', '3', '-o', 'path.svg'],
    [0, 'curve', 'hero.glb', '--clip', 'stop', '--marker', 'stop', '--rates'],
    [0, 'drive', ...some, '--path', 'route.csv', '-o', 'driven.glb'],
  ],
  'a batch in non-ASCII folders, twice over': [
    [1, 'extract', 'pas à pas', '--config', 'config.json', '-o', 'pas à pas/výstup/nový'],
    [1, 'extract', 'pas à pas', '-o', 'pas à pas/výstup/nový'],
    [1, 'bake', 'hero.glb', `${CLIPS}/marché.bvh`, '--name', 'only', '-o', 'named/'],
  ],
  'replacing files whole, or not at all': [
    [0, 'extract', `${CLIPS}/marché.bvh`, '-o', 'é.gltf', '--sidecar', 'é.json'],
    [0, 'extract', `${CLIPS}/бег.gltf`, '-o', 'é.gltf', '--sidecar', 'é.json'],
    [0, 'bake', 'é.gltf', '-o', 'é.gltf'],
    [1, 'bake', `${CLIPS}/bad.glb`, '-o', 'é.gltf'],
    [1, 'bake', `${CLIPS}/marché.bvh`, '-o', 'locked.glb'],
    [1, 'extract', `${CLIPS}/marché.bvh`, '-o', `${CLIPS}/../歩く/marché.bvh`],
  ],
  'usage and missing files': [
    [2, 'bake', 'hero.glb', '--lock-feat'],
    [1, 'inspect', `${CLIPS}/none.glb`],
  ],
};

export function testPort(port: Port): void {
  const inputs = scratch('inputs');
  makeInputs(inputs);
  for (const [name, runs] of Object.entries(SCENARIOS))
    test(`the port equals the native command: ${name}`, () => {
      const expected = scratch(`native ${name}`);
      const actual = scratch(`port ${name}`);
      for (const folder of [expected, actual]) cpSync(inputs, folder, { recursive: true });
      for (const [status, ...words] of runs) {
        const native = runPort(NATIVE, expected, words);
        assert.equal(native.status, status, `${words.join(' ')}: ${native.stderr}`);
        assert.deepEqual(runPort(port, actual, words), native);
        assert.deepEqual(contentsOf(actual), contentsOf(expected));
      }
    });
}
