import { Braces, Clock, Hash, Type } from 'lucide-preact';
import { kindOfType } from './column-kind.js';

const ICONS = { time: Clock, number: Hash, text: Type, other: Braces };

export function TypeIcon({ type }: { type: string }) {
  const kind = kindOfType(type);
  const Icon = ICONS[kind];
  return <Icon class={`type-icon kind-${kind}`} />;
}
