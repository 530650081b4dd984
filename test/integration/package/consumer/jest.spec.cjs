const { MiniDruid } = require('mini-druid');

test('the tour', () => require('./tour.cjs')(MiniDruid), 120_000);
