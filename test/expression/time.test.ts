/** The values are those that Apache Druid 33 gave. */
import { checkCases } from './support.js';

checkCases({
  'reading and writing': [
    ["timestamp('12/09/2015', 'dd/MM/yyyy')", 1442016000000],
    ["unix_timestamp('1969-12-31T23:59:58.5')", -1],
    ["timestamp_parse('2015-09-12T01:00+02', null, 'Asia/Tokyo')", 1442012400000],
    ["timestamp_parse('2015-03-08T02:30', null, 'America/Los_Angeles')", null],
    ['timestamp_parse(word)', null],
    ["timestamp_format(time, null, 'Asia/Kolkata')", '2015-09-12T06:16:58.771+05:30'],
    ["timestamp_format(time, 'EEE d MMM', null)", 'Sat 12 Sep'],
    ['timestamp(word)', /invalid value "foo"; use timestamp_parse/],
  ],
  'buckets and shifts': [
    ["timestamp_floor(time, 'P1W')", 1441584000000],
    ["timestamp_floor(time, 'PT5H', time - 7)", 1442018818764],
    ["timestamp_floor(time, 'P1D', '2000-01-01T03', 'Asia/Tokyo')", 1441994400000],
    ["timestamp_floor(time, concat('P', three, 'D'))", 1441929600000],
    ["timestamp_floor(huge, 'P1D')", 9223372036828800000n],
    ["timestamp_ceil(time, 'P3M')", 1443657600000],
    ["timestamp_ceil(zero, 'P1Y')", 0],
    ["timestamp_shift(time, 'P1M', minus, 'Europe/Paris')", 1423705618771],
    ["timestamp_shift(noLong, 'P1D', 1)", null],
    ["subtract_months(zero, time, 'Asia/Tokyo')", -548],
    ["timestamp_floor(time, 'P0D')", /makes no buckets/],
    ["timestamp_floor(time, 'P1D', null, 'Europe/Pariss')", /did you mean "Europe\/Paris"/],
  ],
  parts: [
    ["timestamp_extract(time, 'epoch')", 1442018818],
    ["timestamp_extract(time, 'DOW', '-08:00')", 5],
    ["timestamp_extract(time, 'CENTURY')", 21],
    ["timestamp_extract('2015-09-12T23', 'HOUR', 'Asia/Tokyo')", 23],
    ["timestamp_extract(time, 'HOUR', concat('+0', digit, ':00'))", 2],
    ["timestamp_extract(time, 'HOURS')", /did you mean "HOUR"/],
  ],
});
