/** bundle-package WASM FOLDER VERSION: writes the npm package into FOLDER, ready for `npm pack`. */
import { build } from 'esbuild';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { inlineWasm } from './bundle.ts';

const [wasm = '', folder = '', version = ''] = process.argv.slice(2);
const source = 'bindings/js/src';
const entryPoints = ['', 'three/', 'babylon/', 'convert/'].map(
  (folder) => `${source}/${folder}index.ts`,
);

rmSync(folder, { recursive: true, force: true });

// Splitting gives the entry points one copy of each module.
await build({
  entryPoints: [...entryPoints, `${source}/command/index.ts`, `${source}/command/thread.ts`],
  outdir: join(folder, 'dist'),
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2022',
  external: ['three', 'node:*'],
  plugins: [inlineWasm(wasm)],
  logLevel: 'warning',
});

const program = ts.createProgram(entryPoints, {
  declaration: true,
  emitDeclarationOnly: true,
  stripInternal: true,
  strict: true,
  allowImportingTsExtensions: true,
  module: ts.ModuleKind.Preserve,
  target: ts.ScriptTarget.ES2022,
  rootDir: source,
  outDir: join(folder, 'dist'),
});
const { diagnostics } = program.emit(undefined, (path, text) => {
  ts.sys.writeFile(path, text.replaceAll(".ts'", ".js'").replaceAll('.ts"', '.js"'));
});
for (const { messageText } of diagnostics)
  throw new Error(ts.flattenDiagnosticMessageText(messageText, '\n'));

// The converter and the viewer's page hold these packages, so their licences go with it.
const BUNDLED = { fflate: 'LICENSE', meshoptimizer: 'LICENSE.md', three: 'LICENSE' };
const licences = Object.entries(BUNDLED).map(
  ([name, file]) => `\n## ${name}\n\n${readFileSync(join('node_modules', name, file), 'utf8')}`,
);
writeFileSync(join(folder, 'dist/THIRD-PARTY.md'), `# Bundled packages\n${licences.join('')}`);
copyFileSync('LICENSE', join(folder, 'LICENSE'));
copyFileSync('bindings/js/README.md', join(folder, 'README.md'));
const { name, ...manifest } = JSON.parse(readFileSync('bindings/js/package.json', 'utf8')) as {
  name: string;
};
writeFileSync(
  join(folder, 'package.json'),
  JSON.stringify({ name, version, ...manifest }, null, 2),
);
