/**
 * generate [FOLDER CLANG FLAGS...]: writes src/native/generated.ts from the C headers.
 *
 * FOLDER, if given, receives for each module the linker flags that export the functions that the
 * binding calls. Run it from the top of the repository.
 */
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api } from './api.ts';
import { declarations } from './declarations.ts';
import { readHeaders } from './headers.ts';

const SOURCES = 'bindings/js/src';
const GENERATED = join(SOURCES, 'native/generated.ts');

const filesIn = (folder: string, ending: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name))
    .sort();

/** An unchanged file keeps its time, so that nothing is rebuilt. */
function update(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

/** The functions that these files name in quotes, and the init functions of the structs they take. */
function calledFunctions(api: Api, sources: string[]): string[] {
  const text = sources.map((path) => readFileSync(path, 'utf8')).join('');
  const called = [...api.functions].filter(([name]) => text.includes(`'${name}'`));
  const inits = new Set<string>();
  function addInits(type: object): void {
    const struct = 'name' in type ? api.structs.get(String(type.name)) : undefined;
    if (!struct?.init || inits.has(struct.init)) return;
    inits.add(struct.init);
    for (const field of Object.values(struct.fields)) addInits(field.type);
  }
  for (const [, { parameters }] of called) parameters.forEach(addInits);
  return [...called.map(([name]) => name), ...inits];
}

const [folder, ...given] = process.argv.slice(2);
const clang = given.length > 0 ? given : ['clang', '--target=wasm32-wasi'];
const paths = [...filesIn('include/gait', '.h'), ...filesIn('bindings/js/wasm', 'glue.h')];
const headers = readHeaders(paths, [...clang, '-Iinclude']);
const api = new Api(headers);

// Each module has its own part of the binding, and both use native/.
const sources = filesIn(SOURCES, '.ts').filter((path) => path !== GENERATED);
const isIn = (part: string, path: string) => path.startsWith(join(SOURCES, part));
const converts = (path: string) => isIn('convert/', path) || isIn('command/', path);
const modules = {
  gait: sources.filter((path) => !converts(path)),
  'gait-convert': sources.filter((path) => converts(path) || isIn('native/', path)),
};

update(GENERATED, declarations(api, headers.constants, calledFunctions(api, sources)));
for (const [module, itsSources] of Object.entries(modules)) {
  const flags = calledFunctions(api, itsSources).map((name) => `-Wl,--export=${name}\n`);
  if (folder) update(join(folder, `${module}.exports`), flags.join(''));
}
