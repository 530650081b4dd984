/** What a comparison needs to know about native queries, and about SQL. */
import type { Feature } from './generate/feature.js';
import { FEATURE_NAMES, selectFeatures } from './generate/features/index.js';
import { makeQuery } from './generate/query.js';
import { requestText } from './generate/request.js';
import * as statements from './generate/sql/statement.js';
import { makeTable, type Table } from './generate/table.js';
import { judge, type Verdict } from './judge.js';
import { smallerQueries } from './shrink.js';
import { judgeSql } from './sql/judge.js';
import type { Ask } from './system.js';
import { isDetermined } from './undetermined.js';

export interface Language<Query = object> {
  /** The groups that decide a table's columns and lookups. */
  tableFeatures: Feature[];
  queriesPerTable: number;
  makeTable(seed: string): Table;
  makeQuery(seed: string, table: Table): Query;
  textOf(query: Query): string;
  smallerQueries(query: Query, table: Table): Iterable<Query>;
  judge(query: Query, table: Table, askDruid: Ask, askSubject: Ask): Promise<Verdict>;
}

export function nativeLanguage(groups = FEATURE_NAMES): Language {
  const features = selectFeatures(groups);
  return {
    tableFeatures: features,
    queriesPerTable: 125,
    makeTable: (seed) => makeTable(seed, features),
    makeQuery: (seed, table) => makeQuery(seed, table, features),
    textOf: requestText,
    smallerQueries: (query, table) => [...smallerQueries(query)].filter((smaller) => isDetermined(smaller, table)),
    judge: (query, ...rest) => judge(requestText(query), ...rest),
  };
}

export function sqlLanguage(groups = statements.SQL_GROUP_NAMES): Language<statements.Statement> {
  return {
    tableFeatures: statements.SQL_TABLE_FEATURES,
    queriesPerTable: 500,
    makeTable: statements.makeSqlTable,
    makeQuery: (seed, table) => statements.makeStatement(seed, table, groups),
    textOf: statements.statementText,
    smallerQueries: statements.smallerStatements,
    judge: (statement, _, askDruid, askSubject) => judgeSql(statement, askDruid, askSubject),
  };
}
