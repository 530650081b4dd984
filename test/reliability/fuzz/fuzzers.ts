import { binaryFile, csv, json, jsonFile, segment, spec } from './loads.js';
import { expression, joda, query, sql } from './queries.js';

export const FUZZERS = { sql, expression, query, joda, json, spec, csv, jsonFile, binaryFile, segment };
