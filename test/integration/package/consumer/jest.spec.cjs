const { MiniDruid } = require('mini-druid');

test('the tour', () => require('./tour.cjs')(MiniDruid), 120_000);

test('with fake timers', () => {
  jest.useFakeTimers();
  return require('./short-tour.cjs')(MiniDruid);
}, 60_000);
