/** Renders result rows as objects for the library, or straight to JSON text, where key order and `1.0` survive. */
import { converter } from '../base/cast.js';
import { shortestFloat } from '../base/double.js';
import { doubleToJsonText, escapeSurrogates, type Json, setField, stringifyJson, toPlainJson } from '../base/json.js';
import { type ColumnType, elementOf, isArray, isSketch, JSON_TYPE, type Value } from '../base/types.js';
import { lengthOf, type Vector, valueAt } from '../segment/vector.js';
import { sketchToJson } from '../sketch/formats.js';
import type { Rows, Shape } from './shape.js';

export type Renderer<T> = (rows: Rows) => T;

/** What a rendered value is, and how bigger ones are made of smaller. */
interface Format<T> {
  /** Whether a rendered value may appear in several rows. */
  canShare(type: ColumnType): boolean;
  valueOf(type: ColumnType): (value: Value) => T;
  json(value: unknown): T;
  list(items: T[]): T;
  object(names: readonly string[], fields: readonly ((row: number) => T)[]): (row: number) => T;
}

export function jsonOf(type: ColumnType): (value: Value) => Json {
  if (isArray(type) && isSketch(elementOf(type))) {
    const toJson = sketchToJson(elementOf(type));
    return (sketches) => (sketches as Value[]).map((sketch) => (sketch === null ? null : toJson(sketch)));
  }
  return isSketch(type) ? sketchToJson(type) : (converter(type, JSON_TYPE) as (value: Value) => Json);
}

const OBJECTS: Format<unknown> = {
  canShare: (type) => type === 'STRING',
  valueOf: (type) => {
    if (type === 'STRING' || type === 'LONG' || type === 'DOUBLE') return (value) => value;
    if (type === 'FLOAT') return (value) => shortestFloat(value as number);
    const toJson = jsonOf(type);
    return (value) => toPlainJson(toJson(value));
  },
  json: (value) => toPlainJson(value as Json),
  list: (items) => items,
  object: (names, fields) => (row) => {
    const object: Record<string, unknown> = {};
    for (let i = 0; i < names.length; i++) setField(object, names[i], fields[i](row));
    return object;
  },
};

const TEXT: Format<string> = {
  canShare: () => true,
  valueOf: (type) => {
    if (type === 'STRING') return JSON.stringify;
    if (type === 'LONG') return String;
    if (type === 'DOUBLE') return (value) => doubleToJsonText(value as number);
    const toJson = jsonOf(type);
    return (value) => stringifyJson(toJson(value));
  },
  json: stringifyJson,
  list: (items) => `[${items.join(',')}]`,
  object: (names, fields) => {
    const prefixes = names.map((name, index) => `${index === 0 ? '' : ','}${JSON.stringify(name)}:`);
    return (row) => {
      let text = '{';
      for (let i = 0; i < prefixes.length; i++) text += prefixes[i] + fields[i](row);
      return `${text}}`;
    };
  },
};

function rendererOf<T>(format: Format<T>): Renderer<T[]> {
  const compiled = new Map<Shape, (row: number) => T>();
  const renderRows = (runs: readonly Rows[]): T[] => {
    const items: T[] = [];
    for (const { shape, from, to } of runs) {
      const render = compiled.getOrInsertComputed(shape, () => compile(shape));
      for (let row = from; row < to; row++) items.push(render(row));
    }
    return items;
  };
  const compile = (shape: Shape): ((row: number) => T) => {
    switch (shape.kind) {
      case 'column':
        return compileColumn(shape.vector, format);
      case 'json':
        return (row) => format.json(shape.valueAt(row));
      case 'rows':
        return (row) => format.list(renderRows(shape.rowsAt(row)));
      case 'list': {
        const items = shape.items.map(compile);
        return (row) => format.list(items.map((item) => item(row)));
      }
      case 'object':
        return format.object(
          shape.fields.map(([name]) => name),
          shape.fields.map(([, field]) => compile(field)),
        );
    }
  };
  return (rows) => renderRows([rows]);
}

const LARGEST_REMEMBERED_DICTIONARY = 4096;

function compileColumn<T>(vector: Vector, format: Format<T>): (row: number) => T {
  const renderValue = format.valueOf(vector.type);
  const renderedNull = format.json(null);
  const render = (row: number) => {
    const value = valueAt(vector, row);
    return value === null ? renderedNull : renderValue(value);
  };
  if (vector.kind !== 'coded' || !format.canShare(vector.type)) return render;
  if (vector.dictionary.size > Math.min(LARGEST_REMEMBERED_DICTIONARY, lengthOf(vector))) return render;
  const byCode = new Array<T>(vector.dictionary.size);
  return (row) => {
    byCode[vector.codes[row]] ??= render(row);
    return byCode[vector.codes[row]];
  };
}

export const asObjects: Renderer<unknown[]> = (rows) => rendererOf(OBJECTS)(rows);

export const asJsonTexts: Renderer<string[]> = (rows) => rendererOf(TEXT)(rows);

/** The rows joined by commas, without brackets. */
export const asJsonText: Renderer<string> = (rows) => escapeSurrogates(asJsonTexts(rows).join(','));
