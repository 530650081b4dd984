import { MiniDruid } from 'mini-druid';
import { test } from 'vitest';
import tour from './tour.cjs';

test('the tour', () => tour(MiniDruid), 120_000);
