/** Prints the API as TypeScript: types for the compiler, and tables for values.ts and call.ts. */
import type { CType, StructLayout } from '../src/native/types.ts';
import { STRUCTS } from './annotations.ts';
import { camelCase, type Api, type ApiFunction, type ApiStruct } from './api.ts';

type Direction = 'Inputs' | 'Outputs';

const isNumber = ({ kind }: CType) => /^[iuf]\d+$/.test(kind);
const quoted = (text: string) => JSON.stringify(text);
const documented = (comment: string | undefined, code: string) =>
  comment ? `/** ${comment} */\n${code}` : code;
const block = (lines: string[]) => `{\n${lines.join('\n').replace(/^/gm, '  ')}\n}`;

/** The type of a value that is written to C (`Inputs`) or read from it (`Outputs`). */
function valueType(type: CType, direction: Direction): string {
  switch (type.kind) {
    case 'bool':
      return 'boolean';
    case 'flag':
      return type.orAuto ? 'boolean | "auto"' : 'boolean';
    case 'text':
    case 'chars':
      return 'string';
    case 'enum':
      return `Enums[${quoted(type.name)}]`;
    case 'struct':
      return `${direction}[${quoted(type.name)}]`;
    case 'pointer':
      return `Pointer<${quoted(type.name)}>`;
    case 'array': {
      const element = valueType(type.of, direction);
      if (!type.keys) return `readonly (${element})[]`;
      const record = `Record<${type.keys.map(quoted).join(' | ')}, ${element}>`;
      return direction === 'Inputs' ? `Partial<${record}>` : record;
    }
    default:
      return 'number';
  }
}

/** A pointer field takes a handle, or something to copy: an array, or nested options. */
function inputFieldType(api: Api, type: CType): string {
  if (type.kind !== 'pointer') return valueType(type, 'Inputs');
  const { to, isConst, name } = type;
  if (isConst && to && isNumber(to)) return 'ArrayLike<number>';
  const handle = `Handle<${quoted(name)}>`;
  if (!isConst || to?.kind !== 'struct') return handle;
  return api.structs.get(to.name)?.init ? valueType(to, 'Inputs') : `${handle} | ArrayBufferView`;
}

function inputType(api: Api, { fields, comments, init }: ApiStruct): string {
  const written = Object.entries(fields).filter(([, field]) => !field.lengthOf);
  return block(
    written.map(([name, { type }]) =>
      documented(comments[name], `${name}${init ? '?' : ''}: ${inputFieldType(api, type)};`),
    ),
  );
}

function outputType({ fields, comments }: ApiStruct): string {
  const read = Object.entries(fields).filter(([, field]) => field.type.kind !== 'pointer');
  return block(
    read.map(([name, { type }]) =>
      documented(comments[name], `${name}: ${valueType(type, 'Outputs')};`),
    ),
  );
}

/** A pointer to const also takes a value or an array, which is copied for the call. */
function parameterType(type: CType): string {
  if (type.kind === 'text') return 'string | undefined';
  if (type.kind !== 'pointer') return valueType(type, 'Inputs');
  const { to, isConst, name } = type;
  const reference = name === 'void' ? 'Reference' : `Reference<${quoted(name)}>`;
  if (isConst && name === 'void') return `${reference} | ArrayBufferView`;
  if (!isConst || !to) return reference;
  if (to.kind === 'struct') return `${reference} | ${valueType(to, 'Inputs')} | ArrayBufferView`;
  if (to.kind === 'text') return `${reference} | readonly string[]`;
  if (to.kind === 'pointer') return `${reference} | readonly Handle<${quoted(to.name)}>[]`;
  return isNumber(to) ? `${reference} | ArrayLike<number>` : reference;
}

/** The parameters that the caller supplies, with their names. */
const suppliedBy = ({ parameters, names }: ApiFunction) =>
  parameters.flatMap((type, i) =>
    type.kind === 'allocator' || type.kind === 'error'
      ? []
      : [{ name: names[i] ?? '', type: type as CType }],
  );

function functionType(found: ApiFunction): string {
  // The underscore keeps a parameter such as `in` from being a keyword.
  const list = suppliedBy(found).map(({ name, type }) => `${name}_: ${parameterType(type)}`);
  return `(${list.join(', ')}) => ${found.result ? valueType(found.result, 'Outputs') : 'void'}`;
}

/** The type that a function stores through its last parameter, if it can. */
function storedType(found: ApiFunction): string | undefined {
  const last = suppliedBy(found).at(-1)?.type;
  if (last?.kind !== 'pointer' || last.isConst || !last.to) return undefined;
  return valueType(last.to, 'Outputs');
}

/** A reference to each annotated field, so that one that has left its header fails the type check. */
function annotatedFields(): string[] {
  return Object.entries(STRUCTS).flatMap(([struct, annotation = {}]) => {
    const { flags = [], autoFlags = [], lengths = {}, keyed = {} } = annotation;
    const field = (direction: Direction) => (name: string) =>
      `${direction}[${quoted(struct)}][${quoted(camelCase(name))}]`;
    return [
      ...[...flags, ...autoFlags, ...Object.keys(keyed), ...Object.values(lengths)].map(
        field('Inputs'),
      ),
      ...Object.keys(lengths).map(field('Outputs')),
    ];
  });
}

/** The types cover the whole API. The table of signatures has only the `exported` functions. */
export function declarations(api: Api, constants: Map<string, number>, exported: string[]): string {
  const members = <T>(items: Map<string, T>, typeOf: (item: T) => string | undefined) =>
    block(
      [...items].flatMap(([name, item]) => {
        const type = typeOf(item);
        return type ? `${name}: ${type};` : [];
      }),
    );
  const table = (rows: [string, unknown][]) =>
    block(rows.map(([name, value]) => `${name}: ${JSON.stringify(value)},`));
  const layouts = [...api.structs].map(([name, { size, init, fields }]): [string, StructLayout] => [
    name,
    { size, init, fields },
  ]);
  const signatures = [...api.functions]
    .filter(([name]) => exported.includes(name))
    .map(([name, { parameters, result }]): [string, unknown] => [name, { parameters, result }]);
  const functions = [...api.functions].map(([name, found]) =>
    documented(found.comment, `${name}: ${functionType(found)};`),
  );
  return `// Generated from the C headers by bindings/js/tools/generate.ts. Do not edit.
import type { Handle, Pointer, Reference, Signature, StructLayout } from './types.ts';

${[...constants].map(([name, value]) => `export const ${name} = ${value};`).join('\n')}

export interface Enums ${members(api.enums, (values) => Object.keys(values).map(quoted).join(' | '))}

/** Each struct as JavaScript writes it. */
export interface Inputs ${members(api.structs, (struct) => inputType(api, struct))}

/** Each struct as JavaScript reads it. */
export interface Outputs ${members(api.structs, outputType)}

export interface Functions ${block(functions)}

/** What each function stores through its last parameter. */
export interface Stored ${members(api.functions, storedType)}

export type Annotated = [\n  ${annotatedFields().join(',\n  ')},\n];

export const ENUMS: Record<string, Record<string, number>> = ${table([...api.enums])};

export const LAYOUTS: Record<string, StructLayout> = ${table(layouts)};

export const SIGNATURES: Record<string, Signature> = ${table(signatures)};
`;
}
