/** Opens the engine in its argument, and answers its parent's questions until the parent disconnects. */
/** @import { Engine, Question, Settings } from './protocol.js' */
import { importEngine } from './import-engine.mjs';

/** @type {Settings} */
const settings = JSON.parse(process.argv[2]);
const { open } = await importEngine(settings.engine);
/** @type {Engine} */
const engine = await open(settings);

process.on('message', async (/** @type {Question} */ question) => {
  try {
    process.send?.({ value: await engine.ask(question) });
  } catch (error) {
    process.send?.({ error: String(error) });
  }
});
process.on('disconnect', () => engine.close());
process.send?.({ url: engine.url });
