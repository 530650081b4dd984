const { MiniDruid } = require('mini-druid');

require('./tour.cjs')(MiniDruid);
