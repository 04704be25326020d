/** Formats numbers and messages for display. */
export const DEGREE = Math.PI / 180;

/** Formats a number, never as "-0". An unknown value becomes a dash. */
export function fixed(value: number | undefined, decimals: number): string {
  if (value === undefined || !Number.isFinite(value)) return '–';
  const text = value.toFixed(decimals);
  return Number(text) === 0 ? text.replace('-', '') : text.replace('-', '−');
}

/** Formats a length or a speed, with the precision that suits a character of that height. */
export const length = (value: number, height: number) =>
  fixed(value, Math.min(Math.max(2 - Math.floor(Math.log10(height * 2)), 0), 6));

export const degrees = (radians: number) => `${fixed(radians / DEGREE, 0)}°`;

/**
 * In character heights per second. Below the first, feet look planted; above the second, they
 * skate.
 */
export const SLIDE_LIMITS = [0.05, 0.15] as const;

/** Grades a slide figure. The result names both a CSS class and a colour. */
export function slideGrade(slide: number | undefined): 'good' | 'fair' | 'poor' | 'faint' {
  if (slide === undefined || Number.isNaN(slide)) return 'faint';
  if (slide < SLIDE_LIMITS[0]) return 'good';
  return slide < SLIDE_LIMITS[1] ? 'fair' : 'poor';
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

export const sentence = (text: string) =>
  text && text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, '.');

export const clamp = (value: number, min: number, max: number) =>
  Math.min(Math.max(value, min), max);

/** Exponential smoothing: the fraction of a gap that closes in `dt`, for a time constant. */
export const easing = (dt: number, seconds: number) => 1 - Math.exp(-dt / seconds);
