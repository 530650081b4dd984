/** Three-valued logic, and the functions that choose which argument to evaluate. */
import { coverRanges } from '../../segment/vector.js';
import { allOf, anyOf, type Code, NEVER, testCode, truthCode, truthOf } from '../code.js';
import {
  type Argument,
  CONDITION,
  commonTypeOf,
  type FunctionDefinition,
  isNullConstant,
  MANY,
} from '../definition.js';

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

/** The type and bounds of a result that is one of `choices`. */
function eitherOf(choices: readonly Argument[]) {
  const type = commonTypeOf(choices);
  const ranges = choices.filter((choice) => !isNullConstant(choice)).map((choice) => choice.range);
  return { type, range: type === 'LONG' ? coverRanges(ranges) : undefined };
}

function emitIf([condition, ifTrue, otherwise]: readonly Code[], temporary: () => string): Code {
  const { isTrue } = truthOf(condition);
  if (!isNullable(ifTrue) && !isNullable(otherwise)) {
    const isPure = condition.isPure && ifTrue.isPure && otherwise.isPure;
    return { isNull: NEVER, value: `(${isTrue} ? ${ifTrue.value} : ${otherwise.value})`, isPure };
  }
  const chosen = temporary();
  return {
    isNull: `((${chosen} = ${isTrue}) ? ${ifTrue.isNull} : ${otherwise.isNull})`,
    value: `(${chosen} ? ${ifTrue.value} : ${otherwise.value})`,
    isPure: false,
  };
}

function emitCoalesce(args: readonly Code[], temporary: () => string): Code {
  return args.reduceRight((fallback, first) => {
    if (!isNullable(first)) return first;
    if (!isNullable(fallback)) {
      const value = `(${first.isNull} ? ${fallback.value} : ${first.value})`;
      return { isNull: NEVER, value, isPure: first.isPure && fallback.isPure };
    }
    const isMissing = temporary();
    return {
      isNull: `((${isMissing} = ${first.isNull}) && ${fallback.isNull})`,
      value: `(${isMissing} ? ${fallback.value} : ${first.value})`,
      isPure: false,
    };
  });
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
    name: 'istrue',
    arity: [1, 1],
    doc: { usage: 'istrue(a)', summary: '1 when the condition is true, and 0 when it is false or null.' },
    implement: () => ({
      ...CONDITION,
      argTypes: ['CONDITION'],
      emit: ([condition]) => testCode(truthOf(condition).isTrue, NEVER, condition.isPure),
    }),
  },
  {
    name: 'isnull',
    arity: [1, 1],
    doc: { usage: 'isnull(a)', summary: '1 when the value is null, and 0 otherwise.' },
    implement: () => ({ ...CONDITION, emit: ([value]) => testCode(value.isNull, NEVER, value.isPure) }),
  },
  {
    name: 'if',
    arity: [3, 3],
    doc: { usage: 'if(condition, a, b)', summary: '`a` when the condition is true, and otherwise `b`.' },
    implement: ([, ...choices]) => {
      const result = eitherOf(choices);
      return { ...result, argTypes: ['CONDITION', result.type], emit: emitIf };
    },
  },
  {
    name: 'coalesce',
    arity: [1, MANY],
    doc: { usage: 'coalesce(a, b, ...)', summary: 'The first value that is not null.' },
    implement: (args) => {
      const result = eitherOf(args);
      return { ...result, argTypes: [result.type], emit: emitCoalesce };
    },
  },
];
