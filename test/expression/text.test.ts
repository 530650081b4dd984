/** The values are those that Apache Druid 33 gave. */
import { checkCases } from './support.js';

checkCases({
  strings: [
    ['concat(word, three, half, longs)', 'foo32.5[1, null, 3]'],
    ['concat(word, noText)', null],
    ['array(substring(word, 3, 1), substring(word, 1, -1), substring(word, noLong, 2))', [null, 'oo', 'fo']],
    ['array(left(word, 2), right(word, 2), right(word, 0), right(word, 9))', ['fo', 'oo', '', 'foo']],
    ["array(lpad(word, 6, 'xy'), rpad(word, 2, 'x'), lpad(word, 0, 'x'))", ['xyxfoo', 'fo', null]],
    ["array(trim(' a '), ltrim(word, 'f'), rtrim(word, 'o'), trim(word, noText))", ['a', 'oo', 'f', 'foo']],
    ["array(strpos(word, 'o'), strpos(word, 'o', 2), strpos(word, 'x'), strlen('a😀'))", [1, 2, -1, 3]],
    ["array(replace(word, '', '-'), replace(word, 'o', '$&'))", ['-f-o-o-', 'f$&$&']],
    [
      "array(upper('straße'), lower('ÀB'), reverse('a😀b'), repeat(word, 2), repeat(word, 0))",
      ['STRASSE', 'àb', 'b😀a', 'foofoo', null],
    ],
    [
      "array(parse_long('0xFF', 16), parse_long('12', 2), parse_long('+12'), parse_long('9223372036854775808'))",
      [255, null, 12, null],
    ],
    ["array(regexp_extract(word, 'o+'), regexp_extract(word, '(x)?f', 1))", ['oo', null]],
    ["regexp_replace(word, '(o)', '[$1]')", 'f[o][o]'],
    ["regexp_replace('1232', digit, word)", '1foo3foo'],
    ["decode_base64_utf8('aGk')", 'hi'],
    ['substring(word, -1, 1)', /the index -1 is negative/],
    ['left(word, minus)', /positive integer/],
    ["regexp_extract(word, 'o', 1)", /there is no group 1/],
    ['regexp_extract(word, digit)', /must be a literal/],
    ["decode_base64_utf8('aG k')", /is not base64/],
    ["complex_decode_base64('nothing', word)", /no complex type "nothing"/],
    ['repeat(word, 1000000000)', /3000000000 characters/],
  ],
  format: [
    ["format('%05d|%-5d|%+d|% d|%(d|%,010d', 42, 42, 42, 42, -42, -1234)", '00042|42   |+42| 42|(42)|-00001,234'],
    ["format('%x %X %o %#x %08x', 255, 255, 8, 255, -1)", 'ff FF 10 0xff ffffffffffffffff'],
    [
      "format('%.2f %f %.0f %,.2f %010.2f %.1f', 1.005, half, half, 1234567.891, below, -0.01)",
      '1.01 2.500000 3 1,234,567.89 -000003.50 -0.0',
    ],
    [
      "format('%e %.2E %g %g %.3g', 12345.678, 0.00099999, 12345.678, 0.00001234, 999.9)",
      '1.234568e+04 1.00E-03 12345.7 1.23400e-05 1.00e+03',
    ],
    ["format('%5s|%-5s|%.2s|%S|%s', 'a', 'b', word, word, noText)", '    a|b    |fo|FOO|null'],
    ["format('%2$s %1$s %<s %b%%', 'a', 'b')", 'b a a true%'],
    ["format('%d', half)", '%d; 2.5'],
    ["format('%s %s', three)", '%s %s; 3'],
  ],
  addresses: [
    [
      "array(ipv4_parse('192.168.001.1'), ipv4_parse('1.2.3'), ipv4_parse('1.2.3.256'), ipv4_parse(minus))",
      [3232235777, null, null, null],
    ],
    ['ipv4_stringify(3000000000)', '178.208.94.0'],
    [
      "array(ipv4_match('1.2.3.4', '0.0.0.0/0'), ipv4_match(three, '0.0.0.4/30'), ipv4_match(noText, '0.0.0.0/0'))",
      [1, 0, 0],
    ],
    ["ipv4_match('1.2.3.4', '1.2.0.0/255.255.0.0')", 1],
    ["array(ipv6_match('2001:db8::1', '2001:db8::/32'), ipv6_match('1.2.3.4', '::/0'))", [1, 0]],
    ["ipv4_match(word, '1.2.3.4/33')", /write it like 10\.0\.0\.0\/8/],
  ],
});
