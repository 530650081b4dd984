import { MiniDruid } from 'mini-druid';
import tour from './tour.cjs';

await tour(MiniDruid);
