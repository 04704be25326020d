/**
 * Reads C headers by running clang on them. Declarations and comments come from its JSON syntax
 * tree, and it computes every size, offset and enum value itself, for the target that it is given.
 */
import { execFileSync } from 'node:child_process';

/** A field or a parameter. Its type is spelled as clang prints it, such as "const int *". */
export interface Variable {
  name: string;
  type: string;
  comment: string;
}

export interface Struct {
  size: number;
  fields: (Variable & { offset: number })[];
}

export interface Prototype {
  comment: string;
  result: string;
  parameters: Variable[];
}

export interface Headers {
  typedefs: Map<string, string>;
  /** Those with plain fields. One with a bit field or an unnamed member is left out, as is a union. */
  structs: Map<string, Struct>;
  enums: Map<string, Map<string, number>>;
  functions: Map<string, Prototype>;
  /** The macros that are a number. */
  constants: Map<string, number>;
}

/** The parts of a node of clang's syntax tree that are used here. */
interface Node {
  kind: string;
  name?: string;
  type?: { qualType: string };
  inner?: Node[];
  text?: string;
  value?: string;
  tagUsed?: string;
  completeDefinition?: boolean;
  isBitfield?: boolean;
  variadic?: boolean;
}

const children = (node: Node, kind: string) => node.inner?.filter((n) => n.kind === kind) ?? [];
const descendants = (node: Node): Node[] => [node, ...(node.inner ?? []).flatMap(descendants)];

function commentOf(node: Node): string {
  const pieces = children(node, 'FullComment').flatMap(descendants);
  return pieces.flatMap(({ text }) => text?.trim() || []).join(' ');
}

const variableOf = (node: Node): Variable => ({
  name: node.name ?? '',
  type: node.type?.qualType ?? '',
  comment: commentOf(node),
});

function hasPlainFields(record: Node): boolean {
  const isPlain = (field: Node) => field.name !== undefined && !field.isBitfield;
  const isStruct = record.tagUsed === 'struct' && record.completeDefinition === true;
  return isStruct && children(record, 'FieldDecl').every(isPlain);
}

/** Finds what `paths` declare under the prefix gait_. `command` is clang and its flags. */
export function readHeaders(paths: string[], [clang = 'clang', ...flags]: string[]): Headers {
  const includes = paths.map((path) => `#include "${path}"\n`).join('');
  const run = (source: string, ...mode: string[]) =>
    execFileSync(clang, [...flags, '-std=c11', ...mode, '-xc', '-'], {
      input: includes + source,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
  const parse = (source: string, ...mode: string[]) =>
    JSON.parse(run(source, '-fsyntax-only', '-Xclang', '-ast-dump=json', ...mode)) as Node;

  const unit = parse('', '-fparse-all-comments');
  const declared = (kind: string) =>
    children(unit, kind).flatMap((node) =>
      node.name?.startsWith('gait_') ? [{ ...node, name: node.name }] : [],
    );
  const records = declared('RecordDecl').filter(hasPlainFields);
  const enums = declared('EnumDecl');
  const fieldsOf = (record: Node) => children(record, 'FieldDecl').map(variableOf);
  const namesOf = (node: Node) => children(node, 'EnumConstantDecl').map(({ name }) => name ?? '');

  // clang evaluates these expressions when they are given to it as the values of an enum.
  const sizeOf = (struct: string) => `sizeof(struct ${struct})`;
  const offsetOf = (struct: string, field: string) =>
    `__builtin_offsetof(struct ${struct}, ${field})`;
  const expressions = [
    ...records.map(({ name }) => sizeOf(name)),
    ...records.flatMap((record) => fieldsOf(record).map(({ name }) => offsetOf(record.name, name))),
    ...enums.flatMap(namesOf),
  ];
  const probe = `enum probe { ${expressions.map((each, i) => `probe_${i} = ${each}`).join()} };`;
  const values = children(
    parse(probe, '-Xclang', '-ast-dump-filter=probe'),
    'EnumConstantDecl',
  ).map((node) => Number(descendants(node).find(({ kind }) => kind === 'ConstantExpr')?.value));
  function valueOf(expression: string): number {
    const value = values[expressions.indexOf(expression)];
    if (value === undefined || Number.isNaN(value))
      throw new Error(`clang gave no value for ${expression}`);
    return value;
  }

  const structOf = (record: Node & { name: string }): Struct => ({
    size: valueOf(sizeOf(record.name)),
    fields: fieldsOf(record).map((field) => ({
      ...field,
      offset: valueOf(offsetOf(record.name, field.name)),
    })),
  });
  const prototypeOf = (node: Node): Prototype => ({
    comment: commentOf(node),
    result: variableOf(node).type.replace(/ ?\(.*/, ''),
    parameters: children(node, 'ParmVarDecl').map(variableOf),
  });
  const typedefs = children(unit, 'TypedefDecl').map(variableOf);
  const functions = declared('FunctionDecl').filter(({ variadic }) => !variadic);
  const macros = run('', '-E', '-dM').matchAll(/^#define (GAIT_\w+) \(?(-?\d+(?:\.\d+)?)\)?$/gm);
  return {
    typedefs: new Map(typedefs.map(({ name, type }) => [name, type])),
    structs: new Map(records.map((record) => [record.name, structOf(record)])),
    enums: new Map(enums.map((e) => [e.name, new Map(namesOf(e).map((n) => [n, valueOf(n)]))])),
    functions: new Map(functions.map((node) => [node.name, prototypeOf(node)])),
    constants: new Map([...macros].map(([, name = '', value]) => [name, Number(value)])),
  };
}
