/** The one evaluator: turns a bound expression into JavaScript text for the row numbered `row`. */
import { getOrCreate } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { portable } from '../base/portable.js';
import { type ColumnType, isNumeric, JSON_TYPE, type Value } from '../base/types.js';
import { ByteDictionary, type Dictionary, NULL_CODE } from '../segment/dictionary.js';
import { readingOf } from '../segment/entry-reader.js';
import type { Table } from '../segment/table.js';
import type { ListVector, Vector } from '../segment/vector.js';
import { type Bound, type BoundOf, childrenOf, vectorOfColumn } from './bound.js';
import { ALWAYS, anyOf, boxed, type Code, NEVER, testCode, unboxed } from './code.js';
import type { Plain } from './definition.js';
import { type Domain, DomainFinder, type Leaf } from './domain.js';
import { checkSourceLength, KernelBuilder, plainData, runKernel } from './kernel.js';
import {
  emptyArray,
  entryReader,
  entrySearcher,
  type HelperName,
  helper,
  MEMO_FALSE,
  MEMO_TRUE,
  MEMO_UNKNOWN,
  plainFunction,
} from './runtime.js';

export interface RowSource {
  readonly table: Table;
  readonly scope: Scope;
  /** How many rows the loop will visit, which decides whether remembering results pays. */
  readonly visits: number;
}

const LARGEST_MEMO = 2 ** 24;

export function evaluateConstant(bound: Bound): Value {
  const kernel = new KernelBuilder();
  const code = new Generator(kernel).generate(bound);
  return runKernel(kernel.build('constant', [], `return ${boxed(code)};`)) as Value;
}

/** Copying to another thread would turn the `WholeDouble`s inside such a value into plain objects. */
export function staysOnThread(type: ColumnType): boolean {
  return type.includes(JSON_TYPE);
}

export class Generator {
  private readonly domains: DomainFinder;
  private readonly columnLeaves = new Map<string, Leaf>();
  private readonly variables = new Map<number, { readonly leaf: Leaf; readonly name: string }>();
  private readonly computedTimes = new Map<Bound, Code>();
  private readonly costly = new Map<Bound, boolean>();
  /** The size of the memo whose entry is being generated. Only a smaller one helps inside it. */
  private memoLimit: number;

  /** Without a `source`, expressions must be constant. */
  constructor(
    readonly kernel: KernelBuilder,
    private readonly source?: RowSource,
  ) {
    this.domains = new DomainFinder(
      kernel,
      (bound, isTime) => this.leafOf(bound) ?? (isTime ? this.leafOfTime(bound) : undefined),
    );
    this.memoLimit = Math.min(LARGEST_MEMO, (source?.visits ?? 0) / 2);
  }

  generate(bound: Bound): Code {
    const tabulated = bound.kind === 'call' ? this.answerFromRange(bound) : undefined;
    if (tabulated) return tabulated;
    const domain = this.isCostly(bound) && bound.kind !== 'lambda' ? this.domainOf(bound) : undefined;
    const code = domain && domain.size < this.memoLimit ? this.memoized(bound, domain) : this.compute(bound);
    checkSourceLength(code.isNull.length + code.value.length);
    return code;
  }

  domainOf(bound: Bound): Domain {
    return this.domains.domainOf(bound);
  }

  leafOf(bound: Bound): Leaf | undefined {
    if (bound.kind === 'variable') return this.variables.get(bound.id)?.leaf;
    if (bound.kind !== 'column') return undefined;
    const key = JSON.stringify([bound.name, ...(bound.derivations ?? []).map((derivation) => derivation.key)]);
    return getOrCreate(this.columnLeaves, key, () => this.leafOfVector(this.vectorOf(bound)));
  }

  /** A time that is cheap to compute, such as a shifted column, can be counted in steps as the column itself can. */
  private leafOfTime(bound: Bound): Leaf | undefined {
    if (!bound.range || bound.kind !== 'call' || this.variables.size > 0 || this.isCostly(bound)) return undefined;
    const code = getOrCreate(this.computedTimes, bound, () => this.generate(bound));
    if (!code.isPure) return undefined;
    const isNullable = code.isNull !== NEVER;
    return { kind: 'numbers', range: bound.range, isNullable, value: () => code.value, isNull: () => code.isNull };
  }

  private vectorOf(column: BoundOf<'column'>): Vector {
    return vectorOfColumn(column, (this.source as RowSource).table);
  }

  private leafOfVector(vector: Vector): Leaf {
    const { kernel } = this;
    if (vector.kind === 'lists') return { kind: 'open' };
    if (vector.kind === 'coded') {
      return { kind: 'coded', dictionary: vector.dictionary, code: () => kernel.array(vector.codes)('row') };
    }
    const isNull = () => (vector.nulls ? `(${kernel.array(vector.nulls)('row')} !== 0)` : NEVER);
    const value = () => kernel.array(vector.values)('row');
    return { kind: 'numbers', range: vector.range, isNullable: vector.nulls !== undefined, value, isNull };
  }

  /** Whether the value takes more than arithmetic on arrays: a call, or decoding a dictionary entry. */
  private isCostly(bound: Bound): boolean {
    return getOrCreate(this.costly, bound, () => {
      const leaf = this.leafOf(bound);
      if (leaf || bound.kind === 'variable') return leaf?.kind === 'coded';
      if (bound.kind !== 'call') return bound.kind !== 'literal';
      if (this.storedDictionaryOf(bound) || this.isNullTestOfCodes(bound)) return false;
      return 'run' in bound.code || childrenOf(bound).some((child) => this.isCostly(child));
    });
  }

  private memoized(bound: Bound, domain: Domain): Code {
    const { kernel, memoLimit } = this;
    this.memoLimit = domain.size;
    const code = this.compute(bound);
    this.memoLimit = memoLimit;
    const index = kernel.temporary('0');
    const lookUp = `${index} = ${domain.index()}`;
    if (!bound.range || bound.range.min < 0 || bound.range.max > 1) {
      const cell = `${kernel.capture(portable(emptyArray, domain.size))}[${index}]`;
      return unboxed(`(${lookUp}, ${cell} === undefined ? (${cell} = ${boxed(code)}) : ${cell})`, kernel.temporary());
    }
    // Threads share this memo. Two that race to fill a byte write the same value.
    const cell = kernel.array((this.source as RowSource).scope.zeros(Uint8Array, domain.size))(index);
    const computed = `${code.isNull} ? ${MEMO_UNKNOWN} : ${code.value} + ${MEMO_FALSE}`;
    const state = kernel.temporary('0');
    const read = `(${lookUp}, ${state} = ${cell} || (${cell} = ${computed}))`;
    const truth = { isTrue: `(${read} === ${MEMO_TRUE})`, isFalse: `(${read} === ${MEMO_FALSE})` };
    return { isNull: `(${read} === ${MEMO_UNKNOWN})`, value: `(${state} - ${MEMO_FALSE})`, isPure: false, truth };
  }

  private compute(bound: Bound): Code {
    switch (bound.kind) {
      case 'literal':
        return this.literal(bound);
      case 'column':
      case 'variable':
        return this.read(bound);
      case 'lambda':
        return { isNull: NEVER, value: this.lambda(bound.parameters, bound.body), isPure: false };
      case 'each':
        return this.each(bound);
      case 'call':
        return this.call(bound);
    }
  }

  private literal({ type, constant }: BoundOf<'literal'>): Code {
    if (constant === null) return { isNull: ALWAYS, value: isNumeric(type) ? '0' : 'null', isPure: true };
    if (typeof constant === 'number') return { isNull: NEVER, value: this.kernel.number(constant), isPure: true };
    if (staysOnThread(type)) this.kernel.keepLocal();
    return { isNull: NEVER, value: this.kernel.capture(portable(plainData, constant)), isPure: true };
  }

  private read(bound: BoundOf<'column' | 'variable'>): Code {
    const leaf = this.leafOf(bound) as Leaf;
    if (leaf.kind === 'coded') {
      const value = `${this.readerOf(leaf.dictionary)}(${leaf.code()})`;
      return { isNull: `(${leaf.code()} === ${NULL_CODE})`, value, isPure: false };
    }
    if (leaf.kind === 'numbers') {
      const isWide = bound.type === 'LONG' && !leaf.range;
      const value = isWide ? `${this.helper('toLong')}(${leaf.value()})` : leaf.value();
      return { isNull: leaf.isNull(), value, isPure: !isWide };
    }
    if (bound.kind === 'column') return this.readList(this.vectorOf(bound) as ListVector);
    const name = this.variables.get(bound.id)?.name;
    return { isNull: `(${name} === null)`, value: `${name}`, isPure: false };
  }

  private readList(vector: ListVector): Code {
    const { kernel } = this;
    const offsets = kernel.array(vector.offsets);
    const value = `${this.readerOf(vector.dictionary)}(${kernel.array(vector.codes)('at')})`;
    const read = `(row) => {
      const values = [];
      for (let at = ${offsets('row')}; at < ${offsets('row + 1')}; at++) values.push(${value});
      return ${this.helper('listOrNull')}(values);
    }`;
    return unboxed(`${kernel.declare('readList', read)}(row)`, kernel.temporary());
  }

  /** The name of a function that gives the value of a code. */
  private readerOf(dictionary: Dictionary): string {
    if (!(dictionary instanceof ByteDictionary)) {
      return this.kernel.capture({ value: (code: number) => dictionary.get(code) }, 'values');
    }
    const { scope, visits } = this.source as RowSource;
    const reading = readingOf(dictionary, visits, scope);
    return this.kernel.capture(portable(entryReader, reading), reading.manner);
  }

  private helper(name: HelperName): string {
    return this.kernel.capture(portable(helper, name), name);
  }

  private lambda(parameters: readonly number[], body: Bound): string {
    const names = parameters.map(() => this.kernel.newName('v'));
    const leaves = names.map((name) => ({ name, leaf: { kind: 'open' } as Leaf }));
    return `((${names.join(', ')}) => ${boxed(this.withVariables(parameters, leaves, body))})`;
  }

  private withVariables(ids: readonly number[], variables: readonly { leaf: Leaf; name: string }[], body: Bound): Code {
    for (const [index, id] of ids.entries()) this.variables.set(id, variables[index]);
    this.domains.forget();
    const code = this.generate(body);
    for (const id of ids) this.variables.delete(id);
    this.domains.forget();
    return code;
  }

  private each({ result, lists, parameters, body }: BoundOf<'each'>): Code {
    const [first] = lists;
    if (result === 'any' && lists.length === 1 && first.kind === 'column' && this.variables.size === 0) {
      return this.anyOfColumn(this.vectorOf(first) as ListVector, parameters[0], body);
    }
    const args = [this.lambda(parameters, body), ...lists.map((list) => boxed(this.generate(list)))];
    return unboxed(`${this.helper(result)}(${args.join(', ')})`, this.kernel.temporary());
  }

  /** A filter on a multi-value column runs over the codes, and makes no strings. */
  private anyOfColumn(vector: ListVector, parameter: number, body: Bound): Code {
    const { kernel } = this;
    const leaf: Leaf = { kind: 'coded', dictionary: vector.dictionary, code: () => 'code' };
    const { isNull, value } = this.withVariables([parameter], [{ leaf, name: 'code' }], body);
    const offsets = kernel.array(vector.offsets);
    const test = `(row) => {
      const end = ${offsets('row + 1')};
      let at = ${offsets('row')};
      let result = 0;
      do {
        const code = at < end ? ${kernel.array(vector.codes)('at')} : ${NULL_CODE};
        if (${isNull}) result = null;
        else if (${value} > 0) return 1;
      } while (++at < end);
      return result;
    }`;
    return unboxed(`${kernel.declare('anyValue', test)}(row)`, kernel.temporary());
  }

  private call(bound: BoundOf<'call'>): Code {
    const { code } = bound;
    const dictionary = this.storedDictionaryOf(bound);
    if (dictionary) return this.answerFromDictionary(bound, dictionary);
    if (this.isNullTestOfCodes(bound)) return testCode(`(${this.codeOf(bound.args[0])} === ${NULL_CODE})`, NEVER, true);
    const args = bound.args.map((arg) => this.generate(arg));
    if ('emit' in code) return code.emit(args, this.kernel.temporary);
    if ('run' in code) return this.callPlain(bound, code, args);
    const isPure = args.every((arg) => arg.isPure);
    const isNull = anyOf(nullTestsOf(args), isPure);
    const text = `(${code.inline(...args.map((arg) => arg.value))})`;
    return code.isTest ? testCode(text, isNull, isPure) : { isNull, value: text, isPure };
  }

  private callPlain({ site }: BoundOf<'call'>, code: Plain, args: readonly Code[]): Code {
    const { kernel } = this;
    const isLocal = code.isLocal || site.args.some((arg) => arg.constant !== undefined && staysOnThread(arg.type));
    const recipe = isLocal ? undefined : { maker: plainFunction.name, input: site };
    const callee = kernel.capture({ value: code.run, recipe }, site.name.replace(/\W/g, '_'));
    const values = args.map((arg) => (code.acceptsNull ? boxed(arg) : arg.value));
    const result = unboxed(`${callee}(${values.join(', ')})`, kernel.temporary());
    return code.acceptsNull ? result : { ...result, isNull: anyOf([...nullTestsOf(args), result.isNull], false) };
  }

  private isNullTestOfCodes({ site, args }: BoundOf<'call'>): boolean {
    return site.name === 'isnull' && this.leafOf(args[0])?.kind === 'coded';
  }

  private codeOf(bound: Bound): string {
    return (this.leafOf(bound) as Extract<Leaf, { kind: 'coded' }>).code();
  }

  /** The dictionary that this call can answer for in one go, if there is one. */
  private storedDictionaryOf({ code, args: [first, ...rest] }: BoundOf<'call'>): ByteDictionary | undefined {
    if (!(code.overDictionary || code.search) || rest.some((arg) => arg.kind !== 'literal')) return undefined;
    const leaf = this.leafOf(first);
    return leaf?.kind === 'coded' && leaf.dictionary instanceof ByteDictionary ? leaf.dictionary : undefined;
  }

  private answerFromRange({ code: { overRange }, args: [argument] }: BoundOf<'call'>): Code | undefined {
    const range = overRange && argument.range;
    if (!range || range.max - range.min >= this.memoLimit) return undefined;
    const table = this.kernel.array(overRange(range, (this.source as RowSource).scope));
    const { isNull, value } = this.generate(argument);
    return { isNull, value: table(`((${value} - ${this.kernel.number(range.min)}) | 0)`), isPure: false };
  }

  private answerFromDictionary(
    { site, code: implementation, args }: BoundOf<'call'>,
    dictionary: ByteDictionary,
  ): Code {
    const { kernel } = this;
    const { scope } = this.source as RowSource;
    const answer = implementation.overDictionary?.(dictionary, scope);
    const code = this.codeOf(args[0]);
    const isNull = `(${code} === ${NULL_CODE})`;
    if (!answer) {
      const { offsets, bytes } = implementation.search?.prepare?.(dictionary, scope) ?? dictionary;
      const memo = scope.zeros(Uint8Array, dictionary.size).fill(MEMO_UNKNOWN, NULL_CODE, NULL_CODE + 1);
      const search = kernel.capture(portable(entrySearcher, { site, entries: { offsets, bytes }, memo }));
      const state = `(${kernel.array(memo)(code)} || ${search}(${code}))`;
      const truth = { isTrue: `(${state} === ${MEMO_TRUE})`, isFalse: `(${state} === ${MEMO_FALSE})` };
      return { isNull, value: `(+${truth.isTrue})`, isPure: true, truth };
    }
    if ('table' in answer) return { isNull, value: kernel.array(answer.table)(code), isPure: true };
    const from = Math.max(answer.from, NULL_CODE + 1);
    // One unsigned comparison checks both ends, and leaves null out.
    const isInside = `((${code} - ${kernel.number(from)}) >>> 0 < ${kernel.number(Math.max(0, answer.to - from))} >>> 0)`;
    const truth = { isTrue: isInside, isFalse: `(!${isNull} & !${isInside})` };
    return { isNull, value: `(+${isInside})`, isPure: true, truth };
  }
}

function nullTestsOf(args: readonly Code[]): string[] {
  return args.map((arg) => arg.isNull);
}
