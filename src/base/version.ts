/** Clients choose their queries by this number, so it is that of the Druid whose answers mini-druid gives. */
export const DRUID_VERSION = '35.0.1';

/** Listed by `/status`, so that a client can tell this server from Druid. */
export const OWN_MODULE = { name: 'mini-druid', artifact: 'mini-druid', version: DRUID_VERSION };
