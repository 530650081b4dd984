/** The values are those that Apache Druid 33 gave. */
import { checkCases } from './support.js';

checkCases({
  precedence: [
    ['-2^2', 4],
    ['2^3^2', 512],
    ['1 + 2 * 3 - 4 % 3', 6],
    ['1 || 0 && 0', 0],
    ['1 < 2 == 1', 1],
    ['!0 + 1', 2],
    ['- -three', 3],
  ],
  'literals and names': [
    ['-9223372036854775808', -9223372036854775808n],
    ['1.e2', 100],
    ['1e-2', 0.01],
    [`'a\\u00e9\\n\\'"'`, `aé\n'"`],
    ['[1, 2.5]', [1, 2.5]],
    ['[null]', [null]],
    ['<LONG>[1.9, null]', [1, null]],
    ["<STRING>[1, 2.50, 'a']", ['1', '2.50', 'a']],
    ["ARRAY<LONG>['1', 2]", [1, 2]],
    ['"three" + 1', 4],
    ['UPPER(word)', 'FOO'],
    ['absent', null],
    ['map(three -> three + half, single)', [4.5]],
  ],
  mistakes: [
    ['three = 3', /character 7: unexpected "="; write ==/],
    ['(three', /character 7: expected "\)" but got the end/],
    ['three +', /expected a value/],
    ["'open", /never closed/],
    ["'a\\d'", /no escape sequence/],
    ['uper(word)', /did you mean "upper"/],
    ['upper(word, 1)', /needs 1 argument but got 2/],
    ['9223372036854775808', /does not fit in a long/],
    ['[-1, 2]', /array\(\.\.\.\) takes any value/],
    ["[1, 'a']", /mixes strings with numbers/],
    ['map(word, longs)', /expected "->"/],
    ['map((x, y) -> x, longs)', /the lambda has 2 parameters; give it 1/],
  ],
});
