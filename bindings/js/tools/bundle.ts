/** The esbuild plugin that the viewer's bundle and the package's share. */
import type { Plugin } from 'esbuild';
import { resolve } from 'node:path';

/**
 * Embeds the modules that a bundle uses, because a page that is opened from a file can fetch nothing.
 * `runtime` is the path of gait.wasm. gait-convert.wasm lies beside it.
 */
export const inlineWasm = (runtime: string): Plugin => ({
  name: 'inline-wasm',
  setup(build) {
    build.initialOptions.loader = { ...build.initialOptions.loader, '.wasm': 'binary' };
    const modules = { native: resolve(runtime), convert: resolve(runtime, '../gait-convert.wasm') };
    for (const [folder, path] of Object.entries(modules))
      build.onLoad({ filter: new RegExp(`src.${folder}.binary\\.ts$`) }, () => ({
        contents: `import bytes from ${JSON.stringify(path)}; export const binary = () => bytes;`,
      }));
  },
});
