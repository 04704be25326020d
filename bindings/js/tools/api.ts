/**
 * Decides how each C declaration looks from JavaScript: which values it takes and gives, and under
 * which names. A declaration with a type that has no mapping is left out, so that using it fails
 * the type check.
 */
import type { CType, FieldLayout, Scalar, Signature, StructLayout } from '../src/native/types.ts';
import { SPELLINGS, STRUCTS } from './annotations.ts';
import type { Headers, Prototype, Struct } from './headers.ts';

/** For wasm32, where a `long` has 32 bits. */
const SCALARS: Record<string, Scalar | 'bool' | undefined> = {
  _Bool: 'bool',
  bool: 'bool',
  'signed char': 'i8',
  'unsigned char': 'u8',
  short: 'i16',
  'unsigned short': 'u16',
  int: 'i32',
  'unsigned int': 'u32',
  long: 'i32',
  'unsigned long': 'u32',
  float: 'f32',
  double: 'f64',
};

export interface ApiStruct extends StructLayout {
  /** By the name of the field. */
  comments: Record<string, string>;
}

export interface ApiFunction extends Signature {
  comment: string;
  /** Of the parameters. */
  names: string[];
}

export const camelCase = (name: string) =>
  name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

export class Api {
  readonly enums = new Map<string, Record<string, number>>();
  readonly structs = new Map<string, ApiStruct>();
  readonly functions = new Map<string, ApiFunction>();
  /** JavaScript's name for each value of every enum. */
  readonly #shortNames = new Map<string, string>();

  constructor(private readonly headers: Headers) {
    for (const [name, values] of headers.enums) {
      const short = shortNamer([...values.keys()]);
      const entries = [...values].map(([cName, value]) => [short(cName), value] as const);
      this.enums.set(name, Object.fromEntries(entries));
      for (const cName of values.keys()) this.#shortNames.set(cName, short(cName));
    }
    for (const [name, struct] of headers.structs)
      this.structs.set(name, this.#struct(name, struct));
    for (const [name, prototype] of headers.functions) {
      const found = this.#function(prototype);
      if (found) this.functions.set(name, found);
    }
  }

  /** Maps a type as clang spells it. */
  #type(spelling: string): CType | undefined {
    if (spelling.includes('(*')) return { kind: 'pointer', name: 'function', isConst: true };

    const [, element, length] = /^(.*?) ?\[(\d+)\]$/.exec(spelling) ?? [];
    if (element === 'char') return { kind: 'chars', length: Number(length) };
    if (element) {
      const of = this.#type(element);
      return of && { kind: 'array', of, length: Number(length) };
    }

    const [, target] = /^(.*?) ?\*(?: ?const| ?restrict)*$/.exec(spelling) ?? [];
    if (target === 'const char') return { kind: 'text' };
    if (target) {
      const isConst = target.includes('*') ? target.endsWith('const') : target.startsWith('const ');
      const name = target.replace(/\b(const|struct)\b ?/g, '').trim();
      return { kind: 'pointer', name, isConst, to: this.#type(target) };
    }

    const name = spelling.replace(/^(const )?(struct |enum )?/, '');
    const scalar = SCALARS[name];
    if (scalar) return { kind: scalar };
    if (this.headers.enums.has(name)) return { kind: 'enum', name };
    if (this.headers.structs.has(name)) return { kind: 'struct', name };
    const definition = this.headers.typedefs.get(name);
    const isOpaque = definition === undefined || definition.endsWith(` ${name}`);
    return isOpaque ? undefined : this.#type(definition);
  }

  #struct(name: string, { size, fields }: Struct): ApiStruct {
    const init = this.headers.functions.has(`${name}_init`) ? `${name}_init` : undefined;
    const struct: ApiStruct = { size, init, fields: {}, comments: {} };
    for (const field of fields) {
      const type = this.#annotatedType(name, field.name) ?? this.#type(field.type);
      const isInternal = (init && field.name === 'size') || /^(unused|reserved)/.test(field.name);
      if (!type || isInternal) continue;
      const layout: FieldLayout = { offset: field.offset, type };
      const array = STRUCTS[name]?.lengths?.[field.name];
      if (array) layout.lengthOf = camelCase(array);
      struct.fields[camelCase(field.name)] = layout;
      struct.comments[camelCase(field.name)] = this.#translated(field.comment, type);
    }
    return struct;
  }

  /** A field's comment, with its values spelled as JavaScript spells them. */
  #translated(comment: string, type: CType): string {
    // A comment may shorten a value of the field's own enum, as in "OVER and ADD".
    const own = Object.keys((type.kind === 'enum' ? this.enums.get(type.name) : undefined) ?? {});
    const text = comment
      .replace('Default: NULL', 'Default: `undefined`')
      .replace(/\b[A-Z][A-Z\d_]*\b/g, (word) => {
        const name = this.#shortNames.get(word) ?? own.find((each) => each === word.toLowerCase());
        return name ? `\`'${name}'\`` : word;
      });
    if (type.kind !== 'flag') return text;
    const spelled = text
      .replace(/\bnonzero\b|(?<![\w.])1(?!\w|\.\d)/gi, '`true`')
      .replace(/(?<=\bIf )zero\b|(?<![\w.])0(?!\w|\.\d)/g, '`false`');
    return type.orAuto ? spelled.replaceAll('GAIT_AUTO', "`'auto'`") : spelled;
  }

  #annotatedType(struct: string, field: string): CType | undefined {
    const { flags = [], autoFlags = [], keyed = {} } = STRUCTS[struct] ?? {};
    const declared = this.headers.structs.get(struct)?.fields.find(({ name }) => name === field);
    if (declared?.type === 'int' && [...flags, ...autoFlags].includes(field))
      return { kind: 'flag', orAuto: autoFlags.includes(field) };
    const named = STRUCTS[struct]?.enums?.[field];
    if (named) return { kind: 'enum', name: named };
    const enums = keyed[field];
    if (!enums) return undefined;
    const keys = Object.keys(this.enums.get(enums.index) ?? {});
    if (!declared?.type.endsWith(`[${keys.length}]`))
      throw new Error(`${struct}.${field} does not have an element for each ${enums.index}`);
    return { kind: 'array', of: { kind: 'enum', name: enums.element }, length: keys.length, keys };
  }

  #function(prototype: Prototype): ApiFunction | undefined {
    const parameters: Signature['parameters'] = [];
    for (const { type } of prototype.parameters) {
      const mapped = this.#type(type);
      if (type === 'const gait_allocator *') parameters.push({ kind: 'allocator' });
      else if (type === 'gait_error *') parameters.push({ kind: 'error' });
      else if (this.#isPassable(mapped)) parameters.push(mapped);
      else return undefined;
    }
    const throws = prototype.result === 'gait_status' && parameters.at(-1)?.kind === 'error';
    const hasResult = !throws && prototype.result !== 'void';
    const result = hasResult ? this.#type(prototype.result) : undefined;
    if (hasResult && !this.#isPassable(result)) return undefined;
    const names = prototype.parameters.map(({ name }, i) => camelCase(name) || `argument${i}`);
    return { comment: prototype.comment, names, parameters, result };
  }

  /**
   * WebAssembly's C ABI passes a struct by pointer, unless it holds a single scalar. That exception
   * is not implemented.
   */
  #isPassable(type: CType | undefined): type is CType {
    if (type?.kind !== 'struct') return type !== undefined;
    const [first, second] = this.headers.structs.get(type.name)?.fields ?? [];
    return second !== undefined || /\[\d\d+\]$|\[[2-9]\]$/.test(first?.type ?? '');
  }
}

/** Drops the prefix that an enum's values share: GAIT_ERROR_NOT_FOUND becomes "not found". */
function shortNamer(names: string[]): (name: string) => string {
  const regular = names.filter((name) => !SPELLINGS[name]);
  let prefix = (regular[0] ?? '').replace(/[^_]*$/, '');
  while (!regular.every((name) => name.startsWith(prefix))) prefix = prefix.replace(/[^_]*_$/, '');
  return (name) => SPELLINGS[name] ?? name.slice(prefix.length).toLowerCase().replaceAll('_', ' ');
}
