const { MiniDruid } = require('mini-druid');

test('the tour', () => require('./tour.cjs')(MiniDruid), 120_000);

test('with fake timers', () => {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask'] });
  return require('./short-tour.cjs')(MiniDruid);
}, 60_000);
