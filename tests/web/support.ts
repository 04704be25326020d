import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

const folder = mkdtempSync(join(tmpdir(), 'gait-'));
after(() => {
  rmSync(folder, { recursive: true });
});

/** A path in a folder outside the checkout, which is removed at the end. */
export const scratch = (name: string) => join(folder, name);

export function assertNear(actual: number | undefined, expected: number, tolerance: number): void {
  const message = `${String(actual)} is not within ${tolerance} of ${expected}`;
  assert.ok(Math.abs((actual ?? NaN) - expected) <= tolerance, message);
}
