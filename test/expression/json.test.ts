/** The values are those that Apache Druid 33 gave. */
import { checkCases } from './support.js';

checkCases({
  paths: [
    ["json_value(doc, '$.b')", 1],
    ["json_value(doc, '$.b', 'STRING')", '1'],
    ["json_value(doc, '$.m')", ['1', 'a']],
    ["json_value(doc, '$.a[-1]')", 2.5],
    ["json_value(doc, '$.o')", null],
    ["json_value(doc, '$.l', 'ARRAY<DOUBLE>')", [3]],
    ["json_value(doc, '$.o[\\'y z\\'][0].q')", 1],
    ["json_value(doc, concat('$.a[', three - 2, ']'))", 2.5],
    ["json_value(doc, '$.constructor')", null],
    ["json_value(longs, '$[2]')", 3],
    ["json_query(doc, '$.m')", [1, 'a']],
    ["json_query_array(doc, '$.m')", ['1', 'a']],
    ["json_query_array(doc, '$.o.y z')", [{ q: 1 }, 2]],
    ["json_keys(doc, '$')", ['l', 's', 'b', 'a', 'm', 'o', 'z']],
    ["json_keys(doc, '$.m')", ['0', '1']],
    ['json_paths(doc)', ['$.b', '$.s', '$.o.y z[1]', '$.z', '$.l', '$.m', '$.o.y z[0].q', '$.a']],
    ["json_value(doc, '$..l')", /invalid at character 2/],
    ["json_value(doc, 'l')", /invalid at character 1/],
  ],
  'values typed by row': [
    ["json_value(doc, '$.l') / 2", 1],
    ["json_value(doc, '$.a[1]') / 2", 1.25],
    ["json_value(doc, '$.s') + word", 'foofoo'],
    ["json_value(doc, '$.s') == word", 1],
    ["abs(json_value(doc, '$.s'))", null],
    ["greatest(json_value(doc, '$.l'), 10)", 10],
    ["array_contains(json_value(doc, '$.a'), 1)", 1],
    ["map(x -> x + 1, json_value(doc, '$.a'))", [2, 3.5]],
  ],
  'whole values': [
    [
      "to_json_string(json_object('zeta', 1, 'alpha', 2.0, 'm', longs, 'n', noLong))",
      '{"zeta":1,"alpha":2.0,"m":[1,null,3],"n":null}',
    ],
    [`json_merge('{"a":1,"b":2}', json_object('a', word))`, { a: 'foo', b: 2 }],
    ["json_merge('[1]', '[2]')", [1, 2]],
    [`parse_json('{"a":9007199254740993}')`, { a: 9007199254740993n }],
    ["try_parse_json('{')", null],
    ["parse_json('{')", /bad string input "\{"/],
    ['json_object(three, 1)', /must be a STRING, not 3/],
    ["json_merge('[1]', doc)", /only objects, or only arrays/],
  ],
});
