import { test } from 'node:test';
import { MiniDruid } from 'mini-druid';
import shortTour from './short-tour.cjs';
import tour from './tour.cjs';

test('the tour', () => tour(MiniDruid));

test('with fake timers', { timeout: 60_000 }, ({ mock }) => {
  mock.timers.enable();
  return shortTour(MiniDruid);
});
