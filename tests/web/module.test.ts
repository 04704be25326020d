// The WebAssembly module, and the wrapper's idea of its structs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import '../../bindings/js/src/index.ts';
import { binary } from '../../bindings/js/src/native/binary.ts';
import { Struct } from '../../bindings/js/src/native/fields.ts';

test('the module is under 300 KB', () => {
  assert.ok(binary().length < 300_000, `it has ${binary().length} bytes`);
});

test('it needs nothing but the wrapper', () => {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(binary()));
  assert.deepEqual([...new Set(imports.map((each) => each.module))], ['host']);
});

test('every field of every struct is where clang puts it', () => {
  const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const checks = Struct.all
    .filter(({ name }) => name !== '')
    .flatMap(({ name, size, members }) => [
      // A struct that begins with its size may have gained fields.
      `sizeof(${name}) ${members.has('size') ? '>=' : '=='} ${size}`,
      ...[...members].flatMap(([key, { offset, field }]) => [
        `offsetof(${name}, ${snake(key)}) == ${offset}`,
        `sizeof((${name} *)0)->${snake(key)} == ${field.size}`,
      ]),
    ]);
  assert.ok(checks.length > 300);
  const input = ['#include <gait/gait.h>', ...checks.map((c) => `_Static_assert(${c}, "${c}");`)];
  const flags = ['--target=wasm32', '-ffreestanding', '-fsyntax-only', '-Iinclude', '-xc', '-'];
  execFileSync('clang', flags, { input: input.join('\n') });
});
