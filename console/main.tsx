/** The web console. It knows the server only through the HTTP API (`api/`), and has a folder for each view. */
import { render } from 'preact';
import { watchCatalog } from './api/catalog.js';
import { App } from './shell/app.js';

watchCatalog();
render(<App />, document.getElementById('app') as HTMLElement);
