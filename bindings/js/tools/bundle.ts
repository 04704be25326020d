/** The esbuild plugin that the viewer's bundle and the package's share. */
import type { Plugin } from 'esbuild';
import { resolve } from 'node:path';

/** Embeds gait.wasm in a bundle, because a page that is opened from a file can fetch nothing. */
export const inlineWasm = (path: string): Plugin => ({
  name: 'inline-wasm',
  setup(build) {
    build.initialOptions.loader = { ...build.initialOptions.loader, '.wasm': 'binary' };
    build.onLoad({ filter: /native[\\/]binary\.ts$/ }, () => ({
      contents: `import bytes from ${JSON.stringify(resolve(path))}; export const binary = () => bytes;`,
    }));
  },
});
