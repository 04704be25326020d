/** Numbers for people. */
export const DEGREE = Math.PI / 180;

/** With no "-0". What is not known is a dash. */
export function fixed(value: number | undefined, decimals: number): string {
  if (value === undefined || !Number.isFinite(value)) return '–';
  const text = value.toFixed(decimals);
  return Number(text) === 0 ? text.replace('-', '') : text.replace('-', '−');
}

/** A length or a speed, to the precision that suits a character of that height. */
export const length = (value: number, height: number) =>
  fixed(value, Math.min(Math.max(2 - Math.floor(Math.log10(height * 2)), 0), 6));

export const degrees = (radians: number) => `${fixed(radians / DEGREE, 0)}°`;

/** In character heights a second: below the first feet look planted; above the second they skate. */
export const SLIDE_LIMITS = [0.05, 0.15] as const;

/** The name of a CSS class, and of a colour. */
export function slideGrade(slide: number): 'good' | 'fair' | 'poor' {
  if (slide < SLIDE_LIMITS[0]) return 'good';
  return slide < SLIDE_LIMITS[1] ? 'fair' : 'poor';
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

export const sentence = (text: string) =>
  text && text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, '.');

export const clamp = (value: number, least: number, most: number) =>
  Math.min(Math.max(value, least), most);

/** The share of a gap that closes in `dt`, if it closes with that time constant. */
export const easing = (dt: number, seconds: number) => 1 - Math.exp(-dt / seconds);
