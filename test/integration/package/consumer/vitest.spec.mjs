import { MiniDruid } from 'mini-druid';
import { test, vi } from 'vitest';
import shortTour from './short-tour.cjs';
import tour from './tour.cjs';

test('the tour', () => tour(MiniDruid), 120_000);

test('with fake timers', () => {
  vi.useFakeTimers();
  return shortTour(MiniDruid);
}, 60_000);
