// build [MODEL.glb [FOLDER]]: bundles each example and a model into one page that needs no server.
import { build } from 'esbuild';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inlineWasm } from '../../bindings/js/tools/bundle.ts';

const [model = 'build/hero.glb', folder = 'build/play'] = process.argv.slice(2);

const page = (script: string): string => `<!doctype html>
<meta charset="utf-8">
<title>gait</title>
<body style="margin: 0; overflow: hidden; font: 16px sans-serif">
<header style="position: fixed; margin: 12px">WASD or the arrows move, Shift runs, Space jumps.</header>
<canvas style="width: 100vw; height: 100vh"></canvas>
<script type="module">${script}</script>
`;

mkdirSync(folder, { recursive: true });
for (const engine of ['three', 'babylon']) {
  const contents = `import { play } from './examples/play/${engine}.ts';
    import glb from ${JSON.stringify(resolve(model))};
    globalThis.hero = await play(document.querySelector('canvas'), glb);`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
    loader: { '.glb': 'binary' },
    plugins: [inlineWasm('build/bindings/js/gait.wasm')],
  });
  const path = join(folder, `${engine}.html`);
  writeFileSync(path, page(outputFiles.map(({ text }) => text).join('')));
  console.log(path);
}
