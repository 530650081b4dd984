/** The ways in which Druid fails on a query that has an answer. Each is known by its message and by the query's form. */
import type { Comparison } from './explained.js';

interface Crash {
  message: RegExp;
  /** What the text of the query must have. */
  needs: RegExp;
}

const CRASHES: Record<string, Crash> = {
  'a range of arrays crashes in a segment where an auto column is all null': {
    message: /cannot cast \[ARRAY<\w+>\] to \[STRING\]/,
    needs: /"type":"range"[^{}]*"matchValueType":"ARRAY/,
  },
  'a constant `replace` with null crashes, even if no row is read': {
    message: /Cannot construct instance .* Function\[replace\] encountered unknown exception/,
    needs: /replace\(/,
  },
  'a bound filter crashes on the index of an mv-filtered column of unnested values': {
    message: /Index\[-1\] < 0/,
    needs: /"mv-filtered","delegate":"item".*"type":"bound"/,
  },
  'a theta sketch of a float column crashes': {
    message: /theta sketch merging \[class java.lang.Float\]/,
    needs: /"thetaSketch"/,
  },
  'a post-aggregator crashes on the sketch of a grand total without rows': {
    message: /Cannot invoke .*[sS]ketch.* is null/,
    needs: /"grandTotal":true/,
  },
  'an empty interval crashes a query of rows that are not stored': {
    message: /(reduced to a single segment interval, got |Should only have one interval, got)\[\[\]\]/,
    needs: /"dataSource":\{"type":"(query|inline)"/,
  },
  'an empty interval crashes the row that stands for no rows': {
    message: /cut short|NoSuchElementException/,
    needs: /"intervals":\["([^/]+)\/\1"\]/,
  },
  'an interval filter of only empty intervals crashes': {
    message: /IntervalDimFilter`, problem: OR operator requires at least one field/,
    needs: /"intervals":\["([^/]+)\/\1"/,
  },
  'grouping by strings crashes on an auto column that mixes arrays with single values': {
    message: /Unable to convert object of type\[java.lang.\w+\] to type Object\[\]/,
    needs: /"dimension":"tags"/,
  },
  'a filtered dimension spec crashes on a joined column': {
    message: /ArrayIndexOutOfBoundsException/,
    needs: /"delegate":(\{"type":"default","dimension":)?"[jl]\./,
  },
};

export const CRASH_RULES = Object.fromEntries(
  Object.entries(CRASHES).map(([name, { message, needs }]) => [
    `Druid's fault: ${name}`,
    ({ text, expected, actual }: Comparison) =>
      expected.status !== 200 && actual.status === 200 && message.test(expected.text) && needs.test(text),
  ]),
);
