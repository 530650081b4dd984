/** Three-valued logic, and the functions that choose which argument to evaluate. */
import { JSON_TYPE } from '../../base/types.js';
import { coverRanges } from '../../segment/vector.js';
import { ALWAYS, allOf, anyOf, type Code, NEVER, negate, testCode, truthCode, truthOf } from '../code.js';
import {
  type Argument,
  CONDITION,
  commonTypeOf,
  type FunctionDefinition,
  isNullConstant,
  MANY,
} from '../definition.js';
import { call, isNull, not } from '../expr.js';
import { documented } from './define.js';

function connective(name: '&&' | '||', summary: string): FunctionDefinition {
  const [joinTrue, joinFalse] = name === '&&' ? [allOf, anyOf] : [anyOf, allOf];
  const emit = (args: readonly Code[], temporary: () => string) => {
    const isPure = args.every((arg) => arg.isPure);
    const trueTests = args.map((arg) => truthOf(arg).isTrue);
    const falseTests = args.map((arg) => truthOf(arg).isFalse);
    const truth = { isTrue: joinTrue(trueTests, isPure), isFalse: joinFalse(falseTests, isPure) };
    return truthCode(truth, args.some(isNullable), isPure, temporary);
  };
  return {
    name,
    arity: [2, MANY],
    doc: { usage: `a ${name} b`, summary },
    implement: () => ({ ...CONDITION, argTypes: ['CONDITION'], emit }),
  };
}

function isNullable(code: Code): boolean {
  return code.isNull !== NEVER;
}

/** The type and bounds of a result that is one of `choices`. Among strings, a number stays a number. */
function eitherOf(choices: readonly Argument[]): Argument {
  const type = commonTypeOf(choices);
  const typed = choices.filter((choice) => !isNullConstant(choice));
  if (type === 'STRING' && typed.some((choice) => choice.type !== type)) return { type: JSON_TYPE };
  return { type, range: type === 'LONG' ? coverRanges(typed.map((choice) => choice.range)) : undefined };
}

interface Branch {
  readonly test: string;
  readonly result: Code;
  readonly isPure: boolean;
}

type Temporary = (initial?: string) => string;

function emitEither({ test, result, isPure }: Branch, otherwise: Code, temporary: Temporary): Code {
  if (!isNullable(result) && !isNullable(otherwise)) {
    const value = `(${test} ? ${result.value} : ${otherwise.value})`;
    return { isNull: NEVER, value, isPure: isPure && result.isPure && otherwise.isPure };
  }
  const chosen = temporary();
  return {
    isNull: `((${chosen} = ${test}) ? ${result.isNull} : ${otherwise.isNull})`,
    value: `(${chosen} ? ${result.value} : ${otherwise.value})`,
    isPure: false,
  };
}

/** The result of the first branch whose test holds. Many make one flat chain of `||`, which no length can overflow. */
function emitFirst(branches: readonly Branch[], otherwise: Code, temporary: Temporary): Code {
  if (branches.length === 0) return otherwise;
  if (branches.length === 1) return emitEither(branches[0], otherwise, temporary);
  const [isMissing, found] = [temporary(NEVER), temporary('0')];
  const take = ({ isNull, value }: Code) => `((${isMissing} = ${isNull}) || (${found} = ${value}, true))`;
  const chain = [...branches.map(({ test, result }) => `${test} && ${take(result)}`), take(otherwise)].join(' || ');
  const mayBeNull = isNullable(otherwise) || branches.some(({ result }) => isNullable(result));
  if (mayBeNull) return { isNull: `(${chain}, ${isMissing})`, value: found, isPure: false };
  return { isNull: NEVER, value: `(${chain}, ${found})`, isPure: false };
}

function emitCase(args: readonly Code[], temporary: Temporary): Code {
  const branches = Array.from({ length: Math.floor(args.length / 2) }, (_, index): Branch => {
    const [condition, result] = args.slice(2 * index, 2 * index + 2);
    return { test: truthOf(condition).isTrue, result, isPure: condition.isPure };
  });
  const otherwise = args.at(2 * branches.length) ?? { isNull: ALWAYS, value: '0', isPure: true };
  return emitFirst(branches, otherwise, temporary);
}

function emitCoalesce(args: readonly Code[], temporary: Temporary): Code {
  const branches = args
    .slice(0, -1)
    .map(({ isNull, value, isPure }) => ({ test: negate(isNull), result: { isNull: NEVER, value, isPure }, isPure }));
  return isNullable(args[0]) ? emitFirst(branches, args[args.length - 1], temporary) : args[0];
}

export const LOGIC: readonly FunctionDefinition[] = [
  connective('&&', 'Both are true. Unknown when neither is false and one is null.'),
  connective('||', 'One is true. Unknown when neither is true and one is null.'),
  {
    name: '!',
    arity: [1, 1],
    doc: { usage: '!a', summary: 'The opposite of a condition. Null stays null.' },
    implement: () => ({
      ...CONDITION,
      argTypes: ['CONDITION'],
      emit: ([condition], temporary) => {
        const { isTrue, isFalse } = truthOf(condition);
        return truthCode({ isTrue: isFalse, isFalse: isTrue }, isNullable(condition), condition.isPure, temporary);
      },
    }),
  },
  {
    ...documented('istrue(a)', '1 when the condition is true, and 0 when it is false or null.'),
    implement: () => ({
      ...CONDITION,
      argTypes: ['CONDITION'],
      emit: ([condition]) => testCode(truthOf(condition).isTrue, NEVER, condition.isPure),
    }),
  },
  {
    ...documented('isfalse(a)', '1 when the condition is false, and 0 when it is true or null.'),
    expand: ([condition]) => call('istrue', [not(condition)]),
  },
  {
    ...documented('nottrue(a)', '1 when the condition is false or null, and 0 when it is true.'),
    expand: (args) => not(call('istrue', args)),
  },
  {
    ...documented('notfalse(a)', '1 when the condition is true or null, and 0 when it is false.'),
    expand: (args) => not(call('isfalse', args)),
  },
  {
    ...documented('isnull(a)', '1 when the value is null, and 0 otherwise.'),
    implement: () => ({ ...CONDITION, emit: ([value]) => testCode(value.isNull, NEVER, value.isPure) }),
  },
  {
    ...documented('notnull(a)', '0 when the value is null, and 1 otherwise.'),
    expand: ([value]) => not(isNull(value)),
  },
  {
    ...documented('if(condition, a, b)', '`a` when the condition is true, and otherwise `b`.'),
    expand: (args) => call('case_searched', args),
  },
  {
    ...documented(
      'case_searched(condition, result, ...)',
      'The result after the first true condition. A last argument on its own is the default.',
    ),
    implement: (args) => {
      const isCondition = (index: number) => index % 2 === 0 && index < args.length - 1;
      const result = eitherOf(args.filter((_, index) => !isCondition(index)));
      const argTypes = args.map((_, index) => (isCondition(index) ? 'CONDITION' : result.type));
      return { ...result, argTypes, emit: emitCase };
    },
  },
  {
    ...documented(
      'case_simple(a, value, result, ...)',
      'The result after the first value that equals `a`. A last argument on its own is the default.',
    ),
    expand: ([subject, ...cases]) => {
      const isValue = (index: number) => index % 2 === 0 && index < cases.length - 1;
      return call(
        'case_searched',
        cases.map((arg, index) => (isValue(index) ? call('==', [subject, arg]) : arg)),
      );
    },
  },
  {
    ...documented('coalesce(a, ...)', 'The first value that is not null.'),
    implement: (args) => {
      const result = eitherOf(args);
      return { ...result, argTypes: [result.type], emit: emitCoalesce };
    },
  },
  {
    ...documented('nvl(a, fallback)', '`a`, or `fallback` when `a` is null.'),
    expand: (args) => call('coalesce', args),
  },
];
