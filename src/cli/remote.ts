/** The server that a command goes through: mini-druid's, or Druid's own. */
import { messageOf } from '../base/errors.js';
import { DruidHttp, type SettingNames } from '../cluster/http.js';
import { runRemoteStatement, runRemoteTask } from '../cluster/remote-tasks.js';
import { credentialsOf, refuseEngineFlags, type SharedFlags, UsageError } from './flags.js';
import { noteWarning } from './terminal.js';

export { runRemoteStatement, runRemoteTask };

/** `urlName` is the usage's name for the address. */
export function clientFor(url: string, flags: SharedFlags, urlName: string): DruidHttp {
  return clientWith(url, credentialsOf(flags), { url: urlName, auth: '--credentials or MINI_DRUID_CREDENTIALS' });
}

export function clientWith(url: string, auth: string | undefined, names: SettingNames): DruidHttp {
  if (auth?.includes(':') === false) throw new UsageError(`${names.auth} takes USER:PASSWORD`);
  try {
    return new DruidHttp(url, { auth, onWarning: noteWarning }, names);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

/** For a command whose work the server does. */
export function serverAt(url: string, flags: SharedFlags): DruidHttp {
  const server = clientFor(url, flags, '--url');
  refuseEngineFlags(flags, server.url);
  return server;
}
