// The generators of the reference, on small sources whose right pages and faults are plain to see.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { cReference } from '../../scripts/reference/c.ts';
import { javascriptReference } from '../../scripts/reference/javascript.ts';
import { scratch } from '../web/support.ts';

const withoutFiles = (faults: string[]) => faults.map((fault) => fault.replace(/^.*?: /, ''));

const TAIL_H = `/* Tails.
 *
 *     gait_tail_wag(GAIT_WAG_SLOW);
 */
#define GAIT_MOST_TAILS 9

/* How fast to wag: a < b | c. */
typedef enum gait_wag {
    GAIT_WAG_SLOW = 0, /* Once a second. */
    GAIT_WAG_FAST = 1
} gait_wag;

/* A tail. */
typedef struct gait_tail_options {
    int size;
    double from, to; /* In metres, as in café. Default: 0. */
    int bare;
    /* Its speed. */
    gait_wag wag;
} gait_tail_options;

/* The rest is for dogs. */

/* Wags, as with GAIT_WAG_SLOW. */
void gait_tail_wag(gait_wag wag);
void gait_tail_stop(void);
`;

function tailReference() {
  writeFileSync(scratch('tail.h'), TAIL_H);
  writeFileSync(scratch('gait.h'), '/* 1. Start: begin here. */\n#include "tail.h" /* tails */\n');
  return cReference(dirname(scratch('gait.h')));
}

test('a header becomes a page, and each missing comment or default is a fault', () => {
  const { pages, faults } = tailReference();
  assert.deepEqual(withoutFiles(faults), [
    'GAIT_MOST_TAILS has no comment',
    'GAIT_WAG_FAST of gait_wag has no comment',
    'bare of gait_tail_options has no comment',
    'wag of gait_tail_options does not say "Default: ..."',
    'gait_tail_stop has no comment',
  ]);
  const page = pages['docs/reference/start.md'] ?? '';
  for (const expected of [
    '```c\ngait_tail_wag(GAIT_WAG_SLOW);\n```',
    'How fast to wag: a \\< b | c.',
    '| `double from, to` | In metres, as in café. Default: 0. |',
    '```c\nvoid gait_tail_wag(gait_wag wag);\n```\n\nWags, as with [`GAIT_WAG_SLOW`](#gait_wag).',
  ])
    assert.ok(page.includes(expected), expected);
  assert.match(pages['docs/reference/README.md'] ?? '', /start\.md#tailh\) \| Tails \| 2 \|/);
});

test('a module becomes a page of what is public, and each missing comment is a fault', () => {
  const source = `/** A tail. */
    export class Tail {
      #secret = 0;
      /** @internal */
      hidden = 0;
      /** Wags it. */
      wag(speed: 'slow' | 'fast', times = 1): void {}
      bare = 0;
    }
    export const stop = (): void => {};`;
  writeFileSync(scratch('tail.ts'), source);
  const { pages, faults } = javascriptReference({ tails: scratch('tail.ts') }, new Map());
  assert.deepEqual(withoutFiles(faults), ['stop has no comment', 'Tail.bare has no comment']);
  const page = pages['bindings/js/REFERENCE.md'] ?? '';
  assert.ok(page.includes("| `wag(speed: 'slow' \\| 'fast', times = 1): void` | Wags it. |"));
  assert.doesNotMatch(page, /secret|hidden/);
});

test("a type with no comment takes its C type's, and never a header's note", () => {
  const source = `type Options<Name> = { name?: Name }[];
    export type TailOptions = Options<'gait_tail_options'>;
    export type Wags = number[];`;
  writeFileSync(scratch('types.ts'), source);
  const { pages, faults } = javascriptReference(
    { tails: scratch('types.ts') },
    tailReference().comments,
  );
  assert.deepEqual(withoutFiles(faults), ['Wags has no comment']);
  const page = pages['bindings/js/REFERENCE.md'] ?? '';
  assert.ok(page.includes('### TailOptions\n\nA tail.'));
  assert.doesNotMatch(page, /dogs/);
});
