/** Clients choose their queries by this number, so it is that of the Druid whose answers mini-druid gives. */
export const DRUID_VERSION = '35.0.1';
