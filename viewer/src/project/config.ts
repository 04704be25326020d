/**
 * Edits a config (docs/config.md), which holds every choice that the user has made. Each function
 * returns a new one. What the keys mean, and which values are valid, only libgait knows.
 */
export type Settings = Readonly<Record<string, unknown>>;

/** The patterns of an entry. Without `clip`, it is for a whole file. */
export interface Patterns {
  file?: string;
  clip?: string;
}

export type ConfigEntry = Patterns & Settings;

export interface Config {
  version: number;
  defaults?: Settings;
  clips?: readonly ConfigEntry[];
  match?: unknown;
}

/** A joint of the character, and the joint of a clip's file that it follows, if any. */
export interface Pair {
  joint: string;
  source: string | null;
}

export const EMPTY_CONFIG: Config = { version: 1 };

export const configText = (config: Config): string => `${JSON.stringify(config, null, 2)}\n`;

export const isEmptyConfig = (config: Config): boolean => Object.keys(config).length === 1;

/** A hand-written config may spell `center` as `noCenter`, and `snapDegrees` as `snap`. */
function spellings(key: string): string[] {
  const opposite = `no${key.charAt(0).toUpperCase()}${key.slice(1)}`;
  const rival = { scale: 'height', height: 'scale' }[key] ?? key;
  return [key, opposite, rival, key.replace(/Degrees$/, '')];
}

function without(settings: Settings, changes: Settings): Settings {
  const keys = Object.keys(changes).flatMap(spellings);
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key)));
}

/** A change to `undefined` removes the key. */
function changed(settings: Settings, changes: Settings): Settings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...without(settings, changes), ...Object.fromEntries(given) };
}

const setsAnything = (entry: Settings): boolean =>
  Object.keys(entry).some((key) => key !== 'file' && key !== 'clip');

function tidied({ version, defaults = {}, clips = [], ...others }: Config): Config {
  const kept = clips.filter(setsAnything);
  return {
    version,
    ...(setsAnything(defaults) && { defaults }),
    ...(kept.length > 0 && { clips: kept }),
    ...others,
  };
}

const hasPatterns = (entry: ConfigEntry, { file, clip }: Patterns): boolean =>
  entry.file === file && entry.clip === clip;

/** The entry with exactly these patterns. */
export const entryFor = (config: Config, patterns: Patterns): ConfigEntry | undefined =>
  config.clips?.findLast((entry) => hasPatterns(entry, patterns));

/** Sets options in the entry with these patterns. It becomes the last, so that they win. */
export function withSettings(config: Config, { file, clip }: Patterns, changes: Settings): Config {
  const patterns = { ...(file !== undefined && { file }), ...(clip !== undefined && { clip }) };
  const clips = (config.clips ?? []).map((entry) =>
    hasPatterns(entry, patterns) ? without(entry, changes) : entry,
  );
  const last = clips.at(-1);
  const extendsLast = last !== undefined && hasPatterns(last, patterns);
  const entry = changed(extendsLast ? last : patterns, changes);
  return tidied({ ...config, clips: [...(extendsLast ? clips.slice(0, -1) : clips), entry] });
}

/** Sets options for all clips, in place of whatever any entry says about them. */
export const withDefaults = (config: Config, changes: Settings): Config =>
  tidied({
    ...config,
    defaults: changed(config.defaults ?? {}, changes),
    clips: config.clips?.map((entry) => without(entry, changes)),
  });

export const withoutEntries = (config: Config, patterns: Patterns): Config =>
  tidied({ ...config, clips: config.clips?.filter((entry) => !hasPatterns(entry, patterns)) });

/** The pairs that have been corrected for a file. */
export const pairsOf = (config: Config, file: string): Pair[] =>
  (config.clips ?? [])
    .filter((entry) => hasPatterns(entry, { file }))
    .flatMap((entry) => (entry.pairs ?? []) as Pair | Pair[]);
