#!/usr/bin/env node
/** What the `mini-druid` command runs. */
import { runEntry } from './bytecode.js';

// For the libraries, such as Fastify, that Node loads itself.
process.getBuiltinModule('node:module').enableCompileCache();
runEntry('cli.js');
