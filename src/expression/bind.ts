/** Gives an expression its types, for the columns of one table. */
import { atField, DruidError, invalidInput } from '../base/errors.js';
import { arrayOf, type ColumnType, isArray, isNumeric, type Value } from '../base/types.js';
import { originOf, storesOnlyNulls, type Table } from '../segment/table.js';
import type { NumberVector } from '../segment/vector.js';
import {
  type Bound,
  type BoundOf,
  type CallSite,
  childrenOf,
  columnIn,
  describe,
  type InputKey,
  inputsOf,
} from './bound.js';
import { CONDITION, type Implementation, type Lookups, type Primitive } from './definition.js';
import type { Expr } from './expr.js';
import { checkArity, functionNamed } from './functions/index.js';
import { evaluateConstant } from './generate.js';
import { expressionTooLarge } from './kernel.js';

type ExprOf<Kind extends Expr['kind']> = Extract<Expr, { kind: Kind }>;

type EachResult = ExprOf<'each'>['result'];

/** A shared subtree counts again in each lambda that it is in, so even a short query can reach this. */
const MOST_CALLS = 2 ** 17;
/** Just within what JavaScript allows in one call. */
export const MOST_ARGUMENTS = 65_000;

/** The body of one lambda, or all that is in none. */
interface Block {
  readonly variables: ReadonlyMap<string, Bound>;
  /** By body. */
  readonly eaches: Record<EachResult, Map<Expr, Bound>>;
}

/** What the expressions at one place in the tree can refer to. */
interface Context {
  readonly block: Block;
  /** The multi-value strings that the nearest `each` runs over, with the variable for each. */
  readonly lists: Map<unknown, { readonly list: Bound; readonly variable: BoundOf<'variable'> }>;
  readonly done: Map<Expr, Bound>;
}

/** A column that the table lacks is null, as in Druid. */
export function bind(expr: Expr, table: Table, lookups: Lookups): Bound {
  return new Binder(table, lookups).bindRoot('list', expr);
}

/** Binds a filter. The result is a number, which is above zero for a row that passes. */
export function bindCondition(expr: Expr, table: Table, lookups: Lookups): Bound {
  return new Binder(table, lookups).bindRoot('any', expr);
}

type VariableType = Pick<Bound, 'type' | 'range'>;

/** Binds a lambda that may also read columns. Its body must use no multi-value string as a single value. */
export function bindFunction(lambda: Expr, types: readonly VariableType[], table: Table, lookups: Lookups) {
  return new Binder(table, lookups).bindLambda(lambda as ExprOf<'lambda'>, types, newContext(newBlock(new Map())));
}

function boundLiteral(type: ColumnType, constant: Value, isMultiValue?: boolean): Bound {
  const number = constant ?? 0;
  const range = type === 'LONG' && typeof number === 'number' ? { min: number, max: number } : undefined;
  return { kind: 'literal', type, constant, range, isMultiValue };
}

class Binder {
  private variableCount = 0;
  private callCount = 0;
  /** Constants that were computed from a null. */
  private readonly fromNull = new Set<Bound>();
  private readonly inputs = new Map<Bound, Set<InputKey>>();

  constructor(
    private readonly table: Table,
    private readonly lookups: Lookups,
  ) {}

  bindRoot(result: EachResult, expr: Expr): Bound {
    const bound = this.bindEach(result, expr, newBlock(new Map()));
    if (!this.isFoldable(bound)) return bound;
    // An error that `fold` put off is certain now, unless the table is empty. One without columns stands for a constant.
    const isEmpty = this.table.rowCount === 0 && this.table.columns.size > 0;
    return isEmpty ? boundLiteral(bound.type, null, bound.isMultiValue) : literalOf(bound);
  }

  private bindEach(result: EachResult, body: Expr, block: Block): Bound {
    const bound = block.eaches[result].getOrInsertComputed(body, () => this.bindNewEach(result, body, block));
    // Two virtual columns with the same values still combine as two, and `oneValueOf` tells them apart by identity.
    return bound.isMultiValue ? { ...bound } : bound;
  }

  private bindNewEach(result: EachResult, expr: Expr, block: Block): Bound {
    const context = newContext(block);
    const whole = this.bind(expr, context);
    const body = result === 'any' ? this.convert(this.oneValueOf(whole, context), 'CONDITION') : whole;
    if (context.lists.size === 0) return body;
    const givesArrays = isArray(body.type);
    const each = {
      kind: 'each',
      result,
      body: result === 'any' || givesArrays ? body : this.convert(this.oneValueOf(body, context), 'STRING'),
      lists: [...context.lists.values()].map(({ list }) => list),
      parameters: [...context.lists.values()].map(({ variable }) => variable.id),
    } as const;
    if (givesArrays) return this.fold({ ...each, type: arrayOf(body.type) });
    return this.fold(result === 'any' ? { ...each, ...CONDITION } : { ...each, type: 'STRING', isMultiValue: true });
  }

  private bind(expr: Expr, context: Context): Bound {
    return context.done.getOrInsertComputed(expr, () => {
      switch (expr.kind) {
        case 'literal':
          return boundLiteral(expr.type, expr.value);
        case 'column':
          return this.bindColumn(expr.name);
        case 'variable':
          return context.block.variables.get(expr.name) as Bound;
        case 'each':
          return this.bindEach(expr.result, expr.body, context.block);
        case 'call':
          return this.bindCall(expr, context);
        case 'lambda':
          throw invalidInput('', 'a lambda can only be the first argument of a function such as map or filter');
      }
    });
  }

  private bindColumn(name: string): Bound {
    const column = this.table.columns.get(name);
    // Null has no type in Druid's expressions, so stored strings that are all null must not make a number into text.
    if (!column || storesOnlyNulls(column)) return boundLiteral('STRING', null);
    const vector = originOf(column);
    const range = vector.kind === 'numbers' ? vector.range : undefined;
    return { kind: 'column', name, type: vector.type, range, isMultiValue: vector.kind === 'lists' };
  }

  private bindCall({ name, args, options }: ExprOf<'call'>, context: Context): Bound {
    if (++this.callCount > MOST_CALLS || args.length > MOST_ARGUMENTS) throw expressionTooLarge();
    const definition = functionNamed(name);
    checkArity(definition, args.length);
    if ('expand' in definition) {
      const macroContext = {
        table: this.table,
        lookups: this.lookups,
        describe: (arg: Expr) => describe(this.bind(arg, context)),
      };
      return this.bind(definition.expand(args, macroContext, options as never), context);
    }
    const lambda = definition.lambdaParameters && args[0].kind === 'lambda' ? args[0] : undefined;
    const values = args.flatMap((arg, index) => {
      if (arg === lambda) return [];
      if (!definition.takesArray?.(index)) return this.oneValueOf(this.bind(arg, context), context);
      // The values of `concat(tags, '!')` are gathered first, and then passed on as one array.
      return asArray(this.bindEach('list', arg, context.block));
    });
    if (lambda) values.unshift(this.bindLambda(lambda, parameterTypes(lambda, definition, values), context));
    return this.apply(definition, values, options);
  }

  bindLambda(lambda: ExprOf<'lambda'>, types: readonly VariableType[], context: Context): BoundOf<'lambda'> {
    const parameters = types.map((type) => this.newVariable(type));
    const named = lambda.parameters.map((name, at) => [name, parameters[at]] as const);
    const block = newBlock(new Map([...context.block.variables, ...named]));
    const inner = { block, lists: context.lists, done: new Map() };
    const body = this.oneValueOf(this.bind(lambda.body, inner), inner);
    return { kind: 'lambda', type: body.type, parameters: parameters.map(({ id }) => id), body };
  }

  private apply(definition: Primitive, given: readonly Bound[], options: unknown): Bound {
    const site = { name: definition.name, args: given.map(describe), options };
    const code = atField(definition.name, () => definition.implement(site.args, options as never));
    const { type, range, isMultiValue, argTypes = [] } = code;
    const args = given.map((arg, index) => this.convert(arg, argTypes[Math.min(index, argTypes.length - 1)]));
    if ('emit' in code && code.isIdentity) return args[0];
    if (passesNullOn(code) && args.some((arg) => arg.constant === null)) return boundLiteral(type, null);
    return (
      this.derived(site, code, args[0]) ?? this.fold({ kind: 'call', type, range, isMultiValue, site, code, args })
    );
  }

  /** A field of a stored JSON column is read as a column in its own right. */
  private derived({ name, options }: CallSite, { type, recode }: Implementation, source: Bound): Bound | undefined {
    if (!recode || source.kind !== 'column' || !this.table.columns.get(source.name)?.derive) return undefined;
    const derivations = [...(source.derivations ?? []), { key: JSON.stringify([name, options]), recode }];
    const column = { kind: 'column', name: source.name, type, derivations } as const;
    if (type !== 'LONG') return column;
    return { ...column, range: (originOf(columnIn(this.table, column)) as NumberVector).range };
  }

  private convert(value: Bound, type: ColumnType | 'CONDITION' | undefined): Bound {
    if (type === undefined || type === value.type || (type === 'CONDITION' && isNumeric(value.type))) return value;
    if (value.kind === 'lambda') {
      const body = this.convert(value.body, type);
      return { ...value, type: body.type, body };
    }
    if (type === 'CONDITION') return this.apply(functionNamed('truthy') as Primitive, [value], undefined);
    return this.apply(functionNamed('implicit') as Primitive, [value], type);
  }

  private isFoldable(bound: Bound): boolean {
    return bound.kind !== 'literal' && inputsOf(bound, this.inputs).size === 0;
  }

  /** A null may be a column that only this table lacks, so an error that comes of one waits for a row to reach it. */
  private fold(bound: Bound): Bound {
    if (!this.isFoldable(bound)) return bound;
    const isFromNull = childrenOf(bound).some((child) => child.constant === null || this.fromNull.has(child));
    if (!isFromNull) return literalOf(bound);
    const folded = literalUnlessFailing(bound);
    this.fromNull.add(folded);
    return folded;
  }

  /** A multi-value string that is used as a single value becomes a variable of the nearest `each`. */
  private oneValueOf(value: Bound, { lists }: Context): Bound {
    if (!value.isMultiValue) return value;
    const key = value.kind === 'column' ? value.name : value;
    return lists.getOrInsertComputed(key, () => ({ list: value, variable: this.newVariable({ type: 'STRING' }) }))
      .variable;
  }

  private newVariable({ type, range }: VariableType): BoundOf<'variable'> {
    return { kind: 'variable', type, range, id: this.variableCount++ };
  }
}

function parameterTypes({ parameters }: ExprOf<'lambda'>, definition: Primitive, rest: readonly Bound[]) {
  const types = definition.lambdaParameters?.(rest) ?? [];
  if (types.length === parameters.length) return types.map((type) => ({ type }));
  throw invalidInput(definition.name, `the lambda has ${parameters.length} parameters; give it ${types.length}`);
}

function newBlock(variables: Block['variables']): Block {
  return { variables, eaches: { list: new Map(), any: new Map() } };
}

function newContext(block: Block): Context {
  return { block, lists: new Map(), done: new Map() };
}

function literalOf(bound: Bound): Bound {
  return boundLiteral(bound.type, evaluateConstant(bound), bound.isMultiValue);
}

function literalUnlessFailing(bound: Bound): Bound {
  try {
    return literalOf(bound);
  } catch (error) {
    if (error instanceof DruidError) return bound;
    throw error;
  }
}

function asArray(value: Bound): Bound {
  return value.isMultiValue ? { ...value, type: 'ARRAY<STRING>', isMultiValue: false } : value;
}

function passesNullOn(code: Implementation): boolean {
  return 'inline' in code || ('run' in code && !code.acceptsNull);
}
