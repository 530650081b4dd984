/**
 * What a function takes in each place. Druid's own functions are strict: they convert nothing and refuse a bare NULL.
 * Those that it has from the SQL standard convert what they can.
 */
import { invalidInput } from '../../base/errors.js';
import { convertTo } from '../cast.js';
import {
  isSqlArray,
  isSqlComplex,
  isSqlInteger,
  isSqlNumber,
  isSqlText,
  isSqlTime,
  type SqlType,
  type Typed,
} from '../types.js';
import { isLiteral } from './constants.js';
import type { Session } from './definition.js';

export interface Operand {
  /** As a message names it. */
  readonly noun: string;
  fits(type: SqlType): boolean;
  /** The type that a value which does not fit is converted to, if any. */
  implicitType?(type: SqlType): SqlType | undefined;
  readonly mustBeLiteral?: boolean;
  /** The function's result is made of this argument's values, so it is a multi-value string if the argument is. */
  readonly isPassedOn?: boolean;
}

export const ANY: Operand = { noun: 'any value', fits: () => true };
export const TEXT: Operand = { noun: 'a string', fits: isSqlText };
export const INTEGER: Operand = { noun: 'an integer', fits: isSqlInteger };
export const NUMBER: Operand = { noun: 'a number', fits: isSqlNumber };
export const TIMESTAMP: Operand = { noun: 'a TIMESTAMP', fits: (type) => type === 'TIMESTAMP' };
export const TIME: Operand = { noun: 'a TIMESTAMP or a DATE', fits: isSqlTime };
export const ARRAY: Operand = { noun: 'an array', fits: isSqlArray };
export const CONDITION: Operand = { noun: 'a condition', fits: (type) => type === 'BOOLEAN' || type === 'NULL' };

export const AS_TEXT: Operand = {
  ...TEXT,
  implicitType: (type) => (isSqlArray(type) || isSqlComplex(type) ? undefined : 'VARCHAR'),
};

export const AS_NUMBER: Operand = {
  ...NUMBER,
  implicitType: (type) => (isSqlText(type) || type === 'NULL' ? 'DECIMAL' : undefined),
};

export function either(...choices: readonly Operand[]): Operand {
  return {
    noun: choices.map(({ noun }) => noun).join(' or '),
    fits: (type) => choices.some((choice) => choice.fits(type)),
    implicitType: choices.find((choice) => choice.implicitType)?.implicitType,
  };
}

export const orNull = (operand: Operand): Operand => ({
  ...operand,
  fits: (type) => type === 'NULL' || operand.fits(type),
});

export const literalOf = (operand: Operand): Operand => ({ ...operand, mustBeLiteral: true });

export const passedOn = (operand: Operand): Operand => ({ ...operand, isPassedOn: true });

const PARAMETER_TYPES: readonly SqlType[] = ['VARCHAR', 'BIGINT', 'TIMESTAMP'];

/** `position` counts from 1. */
export function conform(value: Typed, operand: Operand, position: number, session: Session): Typed {
  if (operand.mustBeLiteral && !isLiteral(value)) {
    throw invalidInput('', `argument ${position} differs from row to row; it must be a literal`);
  }
  if (value.typedAs && operand.fits !== ANY.fits) {
    const wanted = PARAMETER_TYPES.find(operand.fits);
    if (wanted) return value.typedAs(wanted);
  }
  if (operand.fits(value.type)) return value;
  const type = operand.implicitType?.(value.type);
  if (type) return convertTo(value, type, session);
  const given = value.type === 'NULL' ? 'a NULL without a type' : `of type ${value.type}`;
  throw invalidInput('', `argument ${position} is ${given}; give ${operand.noun}, with a CAST if need be`);
}
