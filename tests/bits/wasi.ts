// Runs a WebAssembly program that needs no files.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const wasi = new WASI({ version: 'preview1' });
const imports = wasi.getImportObject() as WebAssembly.Imports;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2] ?? ''), imports);
process.exitCode = wasi.start(instance);
