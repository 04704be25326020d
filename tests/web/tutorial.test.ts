// The tutorial's JavaScript program, run on the npm package and on what the tutorial's commands make.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { scratch } from './support.ts';

test("the tutorial's character stops 6 m along, after 3 s at 2 m/s", () => {
  const build = scratch('build');
  const app = join(build, 'tutorial');
  mkdirSync(join(app, 'node_modules'), { recursive: true });
  for (const name of ['gait', 'hero.glb', 'dwarf.glb'])
    symlinkSync(resolve('build', name), join(build, name));
  execFileSync(resolve('examples/tutorial.sh'), { cwd: build, stdio: 'pipe' });

  symlinkSync(resolve('build/package'), join(app, 'node_modules/gait-motion'));
  symlinkSync(resolve('node_modules/three'), join(app, 'node_modules/three'));
  writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
  copyFileSync('examples/tutorial.js', join(app, 'tutorial.js'));
  const words = ['--preserve-symlinks', 'tutorial.js'];
  const printed = execFileSync('node', words, { cwd: app, encoding: 'utf8' });
  assert.match(printed, /4 s: x = 6 m\n5 s: x = 6 m\n$/);
});
