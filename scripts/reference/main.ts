/**
 * main [--check]: writes the reference pages or, with --check, only compares them. Either way it
 * fails if a public name has no comment. Run it from the top of the repository, after building
 * build/gait; `make reference` does both.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { cReference } from './c.ts';
import { commandReference } from './command.ts';
import { javascriptReference } from './javascript.ts';

/** Each key of the package's `exports`, such as "./three", is a folder of its source. */
function entryPoints(): Record<string, string> {
  const manifest = readFileSync('bindings/js/package.json', 'utf8');
  const { name, exports } = JSON.parse(manifest) as { name: string; exports: object };
  const folders = Object.keys(exports).map((key) => key.slice('.'.length));
  return Object.fromEntries(
    folders.map((folder) => [name + folder, `bindings/js/src${folder}/index.ts`]),
  );
}

const c = cReference('include/gait');
const references = [
  c,
  commandReference('build/gait'),
  javascriptReference(entryPoints(), c.comments),
];
const faults = references.flatMap((reference) => reference.faults);
for (const [path, text] of references.flatMap(({ pages }) => Object.entries(pages))) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    faults.push(`${path} is out of date: run \`make reference\`, and commit the result`);
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
