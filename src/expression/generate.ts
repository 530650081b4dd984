/** The one evaluator: turns a bound expression into JavaScript text for the row numbered `row`. */
import { portable } from '../base/portable.js';
import { type ColumnType, isArray, isNumeric, JSON_TYPE, type Value } from '../base/types.js';
import { ByteDictionary, NULL_CODE } from '../segment/dictionary.js';
import type { ListVector } from '../segment/vector.js';
import { type Bound, type BoundOf, childrenOf } from './bound.js';
import { ALWAYS, anyOf, boxed, type Code, longestTextOf, NEVER, testCode, unboxed } from './code.js';
import type { Plain } from './definition.js';
import { answerFromDictionary, type StoredCodes } from './dictionary-answer.js';
import { type Domain, DomainFinder, type Leaf } from './domain.js';
import { captureHelper, Inputs, type RowSource, type Variable } from './inputs.js';
import { expressionTooLarge, KernelBuilder, plainData, runKernel } from './kernel.js';
import { declareRemembering, rememberTruths, rememberValues } from './memo.js';
import { plainFunction } from './runtime.js';

const LARGEST_MEMO = 2 ** 24;
const LONGEST_INLINE_OPERAND = 2 ** 15;
const LONGEST_REPEATED_OPERAND = 2 ** 11;
const MOST_NODES = 2 ** 21;
/** Few enough that no operand becomes a function, which one generator might do and another not. */
const MOST_NODES_IN_A_TIME = 32;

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
  private readonly inputs: Inputs;
  private readonly domains: DomainFinder;
  private readonly computedTimes = new Map<Bound, Code>();
  private readonly costly = new Map<Bound, boolean>();
  private readonly inlined = new Set<Bound>();
  /** The operands that have a function of their own. */
  private readonly declared = new Map<Bound, { readonly name: string; readonly args: string }>();
  /** The size of the memo whose entry is being generated. Only a smaller one helps inside it. */
  private memoLimit: number;
  private nodeCount = 0;

  /** Without a `source`, expressions must be constant. */
  constructor(
    readonly kernel: KernelBuilder,
    source?: RowSource,
  ) {
    this.inputs = new Inputs(kernel, source);
    this.domains = new DomainFinder(
      kernel,
      (bound, isTime) => this.inputs.leafOf(bound) ?? (isTime ? this.leafOfTime(bound) : undefined),
    );
    this.memoLimit = Math.min(LARGEST_MEMO, (source?.visits ?? 0) / 2);
  }

  generate(bound: Bound): Code {
    if (++this.nodeCount > MOST_NODES) throw expressionTooLarge();
    const tabulated = bound.kind === 'call' ? this.answerFromRange(bound) : undefined;
    if (tabulated) return tabulated;
    const domain = this.isCostly(bound) && bound.kind !== 'lambda' ? this.domainOf(bound) : undefined;
    return domain && domain.size < this.memoLimit ? this.memoized(bound, domain) : this.compute(bound);
  }

  /** The body of a lambda, with its arguments in the variables of these names. */
  apply({ parameters, body }: Pick<BoundOf<'lambda'>, 'parameters' | 'body'>, names: readonly string[]): Code {
    const variables = names.map((name): Variable => ({ name, leaf: { kind: 'open' } }));
    return this.withVariables(parameters, variables, body);
  }

  /** Every generator over the same table numbers an expression's inputs in the same way. */
  domainOf(bound: Bound): Domain {
    return this.domains.domainOf(bound);
  }

  /** The step within which the value cannot change, if it reads nothing but this column. */
  stepOfOnlyInput(bound: Bound, column: Bound): number | undefined {
    const steps = this.domains.stepsOf(bound);
    return steps.size === 1 ? steps.get(this.inputs.leafOf(column) as Leaf) : undefined;
  }

  /** A time that is cheap to compute, such as a shifted column, can be counted in steps as the column itself can. */
  private leafOfTime(bound: Bound): Leaf | undefined {
    if (!bound.range || bound.kind !== 'call' || !this.isShortArithmetic(bound)) return undefined;
    const code = this.computedTimes.getOrInsertComputed(bound, () => this.generate(bound));
    if (!code.isPure) return undefined;
    const isNullable = code.isNull !== NEVER;
    return { kind: 'numbers', range: bound.range, isNullable, value: () => code.value, isNull: () => code.isNull };
  }

  private isShortArithmetic(root: Bound): boolean {
    const nodes = [root];
    for (const bound of nodes) {
      const isOperator = bound.kind === 'call' && 'inline' in bound.code && !bound.code.isTest;
      const isNumber = bound.kind === 'literal' || this.inputs.leafOf(bound)?.kind === 'numbers';
      if (!(isOperator || isNumber) || nodes.push(...childrenOf(bound)) > MOST_NODES_IN_A_TIME) return false;
    }
    return true;
  }

  /** Whether the value takes more than arithmetic on arrays: a call, or decoding a dictionary entry. */
  isCostly(bound: Bound): boolean {
    return this.costly.getOrInsertComputed(bound, () => {
      const leaf = this.inputs.leafOf(bound);
      if (leaf || bound.kind === 'variable') return leaf?.kind === 'coded';
      if (bound.kind !== 'call') return bound.kind !== 'literal';
      if (this.storedCodesOf(bound) || this.codesTestedForNull(bound)) return false;
      return 'run' in bound.code || childrenOf(bound).some((child) => this.isCostly(child));
    });
  }

  private memoized(bound: Bound, domain: Domain): Code {
    const { kernel, memoLimit } = this;
    this.memoLimit = domain.size;
    const code = this.compute(bound);
    this.memoLimit = memoLimit;
    const isCondition = bound.range && bound.range.min >= 0 && bound.range.max <= 1;
    if (isCondition) return rememberTruths(code, domain, kernel, this.inputs.source.scope);
    return rememberValues(code, domain, kernel);
  }

  private compute(bound: Bound): Code {
    switch (bound.kind) {
      case 'literal':
        return this.literal(bound);
      case 'column':
      case 'variable':
        return this.inputs.read(bound);
      case 'lambda':
        return { isNull: NEVER, value: this.lambda(bound.parameters, bound.body), isPure: false };
      case 'each':
        return this.each(bound);
      case 'call':
        return this.call(bound);
    }
  }

  /** Text that is repeated at each level of a tree would grow exponentially, so a long operand becomes a function. */
  private operand(bound: Bound): Code {
    const declared = this.declared.get(bound);
    if (declared && declared.args === this.inputs.namesReadBy(bound).join()) {
      return unboxed(`${declared.name}(${declared.args})`, this.kernel.temporary());
    }
    const code = this.generate(bound);
    const longest = this.inlined.has(bound) ? LONGEST_REPEATED_OPERAND : LONGEST_INLINE_OPERAND;
    if (bound.kind === 'lambda' || longestTextOf(code) <= longest) {
      this.inlined.add(bound);
      return code;
    }
    const parameters = this.inputs.namesReadBy(bound);
    this.declared.set(bound, { name: declareRemembering(code, parameters, this.kernel), args: parameters.join() });
    return this.operand(bound);
  }

  private literal({ type, constant }: BoundOf<'literal'>): Code {
    if (constant === null) return { isNull: ALWAYS, value: isNumeric(type) ? '0' : 'null', isPure: true };
    if (typeof constant === 'number') return { isNull: NEVER, value: this.kernel.number(constant), isPure: true };
    if (staysOnThread(type)) this.kernel.keepLocal();
    return { isNull: NEVER, value: this.kernel.capture(portable(plainData, constant)), isPure: true };
  }

  private lambda(parameters: readonly number[], body: Bound): string {
    const names = parameters.map(() => this.kernel.newName('v'));
    return `((${names.join(', ')}) => ${boxed(this.apply({ parameters, body }, names))})`;
  }

  private withVariables(ids: readonly number[], variables: readonly Variable[], body: Bound): Code {
    for (const [index, id] of ids.entries()) this.inputs.variables.set(id, variables[index]);
    this.domains.forget();
    const code = this.generate(body);
    for (const id of ids) this.inputs.variables.delete(id);
    this.domains.forget();
    return code;
  }

  private each({ result, lists, parameters, body }: BoundOf<'each'>): Code {
    const [first] = lists;
    if (result === 'any' && lists.length === 1 && first.kind === 'column' && this.inputs.variables.size === 0) {
      return this.anyOfColumn(this.inputs.vectorOf(first) as ListVector, parameters[0], body);
    }
    const args = [this.lambda(parameters, body), ...lists.map((list) => boxed(this.operand(list)))];
    const helper = isArray(body.type) ? 'arrays' : result;
    return unboxed(`${captureHelper(helper, this.kernel)}(${args.join(', ')})`, this.kernel.temporary());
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
    const stored = this.storedCodesOf(bound);
    if (stored) return answerFromDictionary(bound, stored, this.kernel, this.inputs.source.scope);
    const tested = this.codesTestedForNull(bound);
    if (tested) return testCode(`(${tested.code()} === ${NULL_CODE})`, NEVER, true);
    if (bound.site.name === 'is_empty_list' && bound.args[0].kind === 'column') return this.isEmptyList(bound.args[0]);

    const { code } = bound;
    const args = bound.args.map((arg) => this.operand(arg));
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

  /** Only the offsets tell an empty list from a null, as both read as null. */
  private isEmptyList(column: BoundOf<'column'>): Code {
    const vector = this.inputs.vectorOf(column);
    if (vector.kind !== 'lists') return testCode('false', NEVER, true);
    const offsets = this.kernel.array(vector.offsets);
    return testCode(`(${offsets('row')} === ${offsets('row + 1')})`, NEVER, true);
  }

  private codesTestedForNull({ site, args }: BoundOf<'call'>) {
    const leaf = site.name === 'isnull' ? this.inputs.leafOf(args[0]) : undefined;
    return leaf?.kind === 'coded' ? leaf : undefined;
  }

  /** The column whose dictionary this call can answer for in one go, if there is one. */
  private storedCodesOf({ code, args: [first, ...rest] }: BoundOf<'call'>): StoredCodes | undefined {
    if (!(code.overDictionary || code.search) || rest.some((arg) => arg.kind !== 'literal')) return undefined;
    const leaf = this.inputs.leafOf(first);
    if (leaf?.kind !== 'coded' || !(leaf.dictionary instanceof ByteDictionary)) return undefined;
    return { dictionary: leaf.dictionary, code: leaf.code };
  }

  private answerFromRange({ code: { overRange }, args: [argument] }: BoundOf<'call'>): Code | undefined {
    const range = overRange && argument.range;
    if (!range || range.max - range.min >= this.memoLimit) return undefined;
    const table = this.kernel.array(overRange(range, this.inputs.source.scope));
    const { isNull, value } = this.generate(argument);
    return { isNull, value: table(`((${value} - ${this.kernel.number(range.min)}) | 0)`), isPure: false };
  }
}

function nullTestsOf(args: readonly Code[]): string[] {
  return args.map((arg) => arg.isNull);
}
