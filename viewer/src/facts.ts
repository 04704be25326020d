/** The data that `gait view` writes into the page: see cli/view. */
import type { ExtractOptions, Summary } from '../../bindings/js/src/index.ts';

/** A pack records neither slide nor seam. */
export type Findings = Pick<
  Summary,
  'source' | 'reason' | 'notice' | 'stored' | 'pathLength' | 'cycleRotation'
> &
  Partial<Pick<Summary, 'slide' | 'seam'>>;

/** A flag's name and its value, which is "" for a switch. */
export type Flag = [string, string];

export interface ClipFacts {
  file: string;
  nameInFile: string;
  /** Its index in the model. */
  animation: number;
  /** Its index in the pack. */
  clip: number;
  /** Play starts with it. */
  steers: boolean;
  summary: Findings;
  flags: Flag[];
  /** Those that the page has no control for. A pack has none. */
  options?: ExtractOptions;
}

export interface Facts {
  file: string;
  clips: ClipFacts[];
  /** The match database is the user's own, and not one that was made for Play. */
  hadDatabase: boolean;
  /** Why there is none, or "". */
  noDatabase: string;
}

export function part(id: string): Uint8Array<ArrayBuffer> | undefined {
  const element = document.getElementById(id);
  if (!element) return undefined;
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function requiredPart(id: string): Uint8Array<ArrayBuffer> {
  const bytes = part(id);
  if (!bytes) throw new Error('the page is cut short; write it again with gait view');
  return bytes;
}

export const readFacts = () => JSON.parse(new TextDecoder().decode(requiredPart('facts'))) as Facts;
