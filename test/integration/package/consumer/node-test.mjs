import { test } from 'node:test';
import { MiniDruid } from 'mini-druid';
import tour from './tour.cjs';

test('the tour', () => tour(MiniDruid));
