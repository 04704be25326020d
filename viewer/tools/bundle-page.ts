/** bundle-page WASM OUT.c: writes the viewer's page as C strings. The command appends the data. */
import { build } from 'esbuild';
import { readFileSync, writeFileSync } from 'node:fs';
import { inlineWasm } from '../../bindings/js/tools/bundle.ts';

const PIECE_BYTES = 4000; // C11 guarantees string literals of up to 4,095 bytes.

const [wasm = '', output = ''] = process.argv.slice(2);

async function bundled(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format: 'iife',
    target: 'es2022',
    plugins: [inlineWasm(wasm)],
    // three.js's loaders name their decoders by URLs, which we replace with those of blobs.
    define: { 'import.meta.url': 'location.href' },
    logLevel: 'warning',
  });
  return outputFiles.map((file) => file.text).join('');
}

/** Embeds a file as base64, as the command does with the page's data. */
const part = (id: string, bytes: Buffer) =>
  `<script type="application/octet-stream" id="${id}">${bytes.toString('base64')}</script>\n`;

const draco = 'node_modules/three/examples/jsm/libs/draco/gltf';
const basis = 'node_modules/three/examples/jsm/libs/basis';
const [style, script, worker] = await Promise.all(
  ['viewer/src/style.css', 'viewer/src/main.ts', 'viewer/src/project/worker.ts'].map(bundled),
);
if (script?.includes('<!--')) throw new Error('the script would open an HTML comment');

const page = Buffer.from(
  readFileSync('viewer/src/index.html', 'utf8').replace('/* style */', () => style ?? '') +
    part('draco-script', readFileSync(`${draco}/draco_wasm_wrapper.js`)) +
    part('draco-wasm', readFileSync(`${draco}/draco_decoder.wasm`)) +
    part('basis-script', readFileSync(`${basis}/basis_transcoder.js`)) +
    part('basis-wasm', readFileSync(`${basis}/basis_transcoder.wasm`)) +
    part('worker', Buffer.from(worker ?? '')) +
    `<script>${script ?? ''}</script>\n`,
).toString('latin1');

// A question mark could start a trigraph.
const escaped = (text: string) =>
  text.replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);

const pieces = [];
for (let at = 0; at < page.length; at += PIECE_BYTES)
  pieces.push(`"${escaped(page.slice(at, at + PIECE_BYTES))}",\n`);
writeFileSync(
  output,
  `const char *const viewer_page[] = {\n${pieces.join('')}0};\nconst char viewer_lacks[] = "";\n`,
);
