// The npm package, packed and installed outside the checkout, runs its command and its README.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { testPort } from '../ports/port.ts';
import { gait } from './browser.ts';
import { HERO } from './models.ts';
import { scratch } from './support.ts';

const app = scratch('app');
const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd: app, encoding: 'utf8', stdio: 'pipe' }).trim();

mkdirSync(app);
writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
const tarball = run('npm', 'pack', '--silent', resolve('build/package'));
run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
for (const name of ['three', '@types'])
  symlinkSync(resolve('node_modules', name), join(app, 'node_modules', name));
copyFileSync(HERO, join(app, 'hero.glb'));
run('npx', '--offline', 'gait-motion', 'pack', 'hero.glb', '-o', 'hero.gait');

testPort({ command: [join(app, 'node_modules/.bin/gait')] });

test('its command writes the same page', () => {
  const words = ['view', join(app, 'hero.glb'), '--clip', 'walk', '-o'];
  gait(...words, join(app, 'native.html'));
  run('node_modules/.bin/gait', ...words, 'port.html');
  assert.ok(readFileSync(join(app, 'port.html')).equals(readFileSync(join(app, 'native.html'))));
});

const readme = readFileSync(join(app, 'node_modules/gait-motion/README.md'), 'utf8');
const examples = [...readme.matchAll(/```js\n(import .*?)```/gs)].map(([, code = ''], index) => {
  writeFileSync(join(app, `example${index}.js`), code);
  return { file: `example${index}.js`, prints: /\/\/ prints (.*)/.exec(code)?.[1] };
});

test('each example prints what it says', () => {
  assert.equal(examples.length, 4);
  for (const { file, prints } of examples) assert.equal(run('node', file), prints);
});

test('the types fit the examples, and refuse a wrong option', () => {
  const wrong = [
    "import { Graph } from 'gait-motion';",
    '// @ts-expect-error',
    "new Graph({ keepSpeed: 'yes' });",
  ];
  writeFileSync(join(app, 'wrong.ts'), wrong.join('\n'));
  const flags = '--noEmit --strict --checkJs --skipLibCheck --module nodenext --types node';
  const files = ['wrong.ts', ...examples.map(({ file }) => file)];
  run('node', resolve('node_modules/typescript/bin/tsc'), ...flags.split(' '), ...files);
});
