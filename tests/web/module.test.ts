// The WebAssembly modules, and the generator of their declarations.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { binary as convertBinary } from '../../bindings/js/src/convert/binary.ts';
import { binary } from '../../bindings/js/src/native/binary.ts';
import { SIGNATURES } from '../../bindings/js/src/native/generated.ts';
import { Api } from '../../bindings/js/tools/api.ts';
import { readHeaders } from '../../bindings/js/tools/headers.ts';
import { scratch } from './support.ts';

const exportsOf = (bytes: Uint8Array<ArrayBuffer>) =>
  WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map(({ name }) => name);

test('the modules export every function that has a signature', () => {
  const exported = [...exportsOf(binary()), ...exportsOf(convertBinary())];
  assert.ok('gait_character_tick' in SIGNATURES);
  assert.ok(!exportsOf(binary()).includes('gait_job_set'), 'the runtime carries no converter');
  for (const name of Object.keys(SIGNATURES)) assert.ok(exported.includes(name), name);
});

// The expected offsets follow from the wasm32 ABI: pointers take 4 bytes, and doubles align to 8.
test('the generator maps a new header, and leaves out what it cannot map', () => {
  const header = `#include <stddef.h>
    #define GAIT_MOST_TAILS (9)
    typedef enum gait_wag { GAIT_WAG_SLOW = 2, GAIT_WAG_VERY_FAST } gait_wag;
    typedef union gait_either { int i; float f; } gait_either;
    typedef struct gait_tail {
      size_t size;
      double tip_mass; /* In kilograms. */
      const char *name;
      gait_wag wag;
      short bends[3];
    } gait_tail;
    void gait_tail_init(gait_tail *tail, size_t size);
    gait_wag gait_tail_wag(const gait_tail *tail, float dt);
    void gait_take_union(gait_either either);
    void gait_take_any(int count, ...);`;
  writeFileSync(scratch('tail.h'), header);
  const headers = readHeaders([scratch('tail.h')], ['clang', '--target=wasm32']);
  const api = new Api(headers);

  assert.equal(headers.constants.get('GAIT_MOST_TAILS'), 9);
  assert.deepEqual(api.enums.get('gait_wag'), { slow: 2, 'very fast': 3 });
  const { size, init, fields, comments } = api.structs.get('gait_tail') ?? assert.fail();
  assert.deepEqual([size, init, comments.tipMass], [32, 'gait_tail_init', 'In kilograms.']);
  assert.deepEqual(fields, {
    tipMass: { offset: 8, type: { kind: 'f64' } },
    name: { offset: 16, type: { kind: 'text' } },
    wag: { offset: 20, type: { kind: 'enum', name: 'gait_wag' } },
    bends: { offset: 24, type: { kind: 'array', of: { kind: 'i16' }, length: 3 } },
  });
  assert.deepEqual([...api.functions.keys()], ['gait_tail_init', 'gait_tail_wag']);
  assert.deepEqual(api.functions.get('gait_tail_wag')?.parameters[1], { kind: 'f32' });
});

// The annotations say that this struct's `lock_feet` is a boolean.
test("the generator spells the values in a field's comment as JavaScript does", () => {
  const header = `typedef enum gait_wag { GAIT_WAG_SLOW, GAIT_WAG_VERY_FAST } gait_wag;
    typedef struct gait_controller_options {
      int lock_feet; /* If nonzero, they lock for 0.1 s. Default: 1. */
      gait_wag wag; /* SLOW is calm. Default: GAIT_WAG_VERY_FAST. */
      int count; /* It must be nonzero. Default: 1. */
      const char *name; /* A name. Default: NULL. */
    } gait_controller_options;`;
  writeFileSync(scratch('wag.h'), header);
  const api = new Api(readHeaders([scratch('wag.h')], ['clang', '--target=wasm32']));
  assert.deepEqual(api.structs.get('gait_controller_options')?.comments, {
    lockFeet: 'If `true`, they lock for 0.1 s. Default: `true`.',
    wag: "`'slow'` is calm. Default: `'very fast'`.",
    count: 'It must be nonzero. Default: 1.',
    name: 'A name. Default: `undefined`.',
  });
});
