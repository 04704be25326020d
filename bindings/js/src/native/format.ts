/** vsnprintf for libgait's messages. libc's would be a twentieth of the module. */
import { data, heap } from './memory.ts';

const CONVERSION = /%(0?)(\d*)(?:\.(\d+|\*))?(ll|l|z)?([a-zA-Z%])/g;
const DEFAULT_PRECISION = 6;

/** A character for each byte, since C counts and cuts in bytes. */
function bytesAt(pointer: number, most = Infinity): string {
  let text = '';
  for (let at = pointer, byte; text.length < most && (byte = heap()[at]); at++)
    text += String.fromCharCode(byte);
  return text;
}

function real(value: number, kind: string, precision = DEFAULT_PRECISION): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'inf').toLowerCase();
  if (kind === 'f') return value.toFixed(precision);
  return String(Number(value.toPrecision(Math.max(precision, 1))));
}

/** `values` is a va_list: the arguments in a row, each aligned to its size. */
export function format(text: number, size: number, pattern: number, values: number): number {
  let next = values;
  const take = (bytes: number) => (next = Math.ceil(next / bytes) * bytes + bytes) - bytes;
  const word = () => data().getInt32(take(4), true);

  function convert(kind: string, isLong: boolean, precision: number | undefined): string {
    if (kind === '%') return kind;
    if (kind === 's') return bytesAt(word(), precision);
    if (kind === 'c') return String.fromCharCode(word());
    if ('efg'.includes(kind)) return real(data().getFloat64(take(8), true), kind, precision);
    const whole = isLong ? data().getBigInt64(take(8), true) : BigInt(word());
    if (kind === 'd') return String(whole);
    return BigInt.asUintN(isLong ? 64 : 32, whole).toString(kind === 'u' ? 10 : 16);
  }

  const whole = bytesAt(pattern).replace(CONVERSION, (_, ...parts: (string | undefined)[]) => {
    const [zero, width, digits, length, kind = ''] = parts;
    const precision = digits === '*' ? word() : digits === undefined ? digits : Number(digits);
    return convert(kind, length === 'll', precision).padStart(Number(width), zero ? '0' : ' ');
  });
  if (size > 0) {
    const kept = whole.slice(0, size - 1) + '\0';
    heap().set(
      Uint8Array.from(kept, (byte) => byte.charCodeAt(0)),
      text,
    );
  }
  return whole.length;
}
