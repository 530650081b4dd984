/** IP addresses. An IPv4 address is dotted text or a LONG; any other value is no address. */
import { BlockList, isIPv6 } from 'node:net';
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import type { ColumnType, Value } from '../../base/types.js';
import { type Argument, CONDITION, type FunctionDefinition } from '../definition.js';
import { constantText, documented } from './define.js';
import { byRowType } from './row-type.js';

const IPV4 = { type: 'LONG', range: { min: 0, max: 2 ** 32 - 1 } } as const;
const DOTTED = /^(\d+)\.(\d+)\.(\d+)\.(\d+)$/;

function parseIpv4(value: Value, type: ColumnType): number | null {
  if (type === 'LONG') return typeof value === 'number' && value >= 0 && value <= IPV4.range.max ? value : null;
  const octets = typeof value === 'string' ? DOTTED.exec(value.trim())?.slice(1).map(Number) : undefined;
  if (!octets || octets.some((octet) => octet > 255)) return null;
  return octets.reduce((address, octet) => address * 256 + octet);
}

function formatIpv4(value: Value, type: ColumnType): Value {
  const address = parseIpv4(value, type);
  if (address === null) return null;
  return type === 'STRING' ? value : [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}

/** After the slash comes the length of the prefix, or a mask such as 255.255.0.0. */
function parseSubnet(subnet: Argument, bits: number, isAddress: (text: string) => boolean, example: string) {
  const text = constantText(subnet, 'subnet');
  const [, address = '', extent = ''] = /^([^/]+)\/([\d.]+)$/.exec(text.trim()) ?? [];
  const mask = parseIpv4(extent, 'STRING');
  const prefix = mask === null ? Number(extent) : 32 - Math.log2(2 ** 32 - mask);
  if (isAddress(address) && Number.isInteger(prefix) && prefix <= bits) return { address, prefix };
  throw invalidInput('', `the subnet ${show(text)} has an invalid format; write it like ${example}`);
}

export const IP_ADDRESSES: readonly FunctionDefinition[] = [
  {
    ...documented('ipv4_parse(address)', 'An IPv4 address as a LONG, or null.'),
    implement: byRowType(([{ type }]) => ({ ...IPV4, run: (value: Value) => parseIpv4(value, type) }), IPV4),
  },
  {
    ...documented('ipv4_stringify(address)', 'An IPv4 address as dotted text, or null.'),
    implement: byRowType(([{ type }]) => ({ type: 'STRING', run: (value: Value) => formatIpv4(value, type) }), {
      type: 'STRING',
    }),
  },
  {
    ...documented('ipv4_match(address, subnet)', "1 when the address is in a subnet such as `'192.168.0.0/16'`."),
    implement: byRowType(([{ type }, subnet]) => {
      const { address, prefix } = parseSubnet(subnet, 32, (text) => parseIpv4(text, 'STRING') !== null, '10.0.0.0/8');
      const networkOf = (host: number | null) => (host === null ? null : Math.floor(host / 2 ** (32 - prefix)));
      const network = networkOf(parseIpv4(address, 'STRING'));
      const run = (value: Value) => Number(networkOf(parseIpv4(value, type)) === network);
      return { ...CONDITION, acceptsNull: true, run };
    }, CONDITION),
  },
  {
    ...documented('ipv6_match(address, subnet)', "1 when the address is in a subnet such as `'2001:db8::/32'`."),
    implement: ([, subnet]) => {
      const { address, prefix } = parseSubnet(subnet, 128, isIPv6, '2001:db8::/32');
      const network = new BlockList();
      network.addSubnet(address, prefix, 'ipv6');
      const run = (value: Value) => Number(typeof value === 'string' && network.check(value.trim(), 'ipv6'));
      return { ...CONDITION, acceptsNull: true, run };
    },
  },
];
