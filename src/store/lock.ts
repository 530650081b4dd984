/**
 * Keeps a data folder to one instance at a time.
 *
 * Each contender listens on a socket of its own in the lock folder, puts a claim beside it, and only then looks at the
 * other claims. Of two contenders at least one therefore sees the other, and withdraws. A claim is live while its
 * socket accepts connections. The kernel ends that with the process, however it dies, so neither a reused process id
 * nor a container in which every server is process 1 can mislead the check.
 */
import { once } from 'node:events';
import * as fs from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { DruidError } from '../base/errors.js';
import { sleep } from '../base/timer.js';

const LOCK_FOLDER = 'mini-druid.lock';
const CLAIM_SUFFIX = '.claim';
const DRAFT_SUFFIX = '.draft';
/** A contender that is killed before it has a claim leaves files. No live one takes this long to make its claim. */
const MILLIS_UNTIL_ABANDONED = 3_600_000;
const MOST_ATTEMPTS = 50;
const LONGEST_PAUSE_MILLIS = 40;
/** The room in a socket address on macOS, which has the least. */
const LONGEST_SOCKET_PATH = 103;
/** Linux's numbers for the file systems that several machines may share. */
const SHARED_FILE_SYSTEMS = {
  nfs: 0x6969,
  smb: 0x517b,
  smb2: 0xfe534d42,
  cifs: 0xff534d42,
  ceph: 0x00c36400,
  lustre: 0x0bd00bd0,
  fuse: 0x65735546,
  plan9: 0x01021997,
  gfs2: 0x01161970,
  ocfs2: 0x7461636f,
  gpfs: 0x47504653,
  beegfs: 0x19830326,
  openAfs: 0x5346414f,
  kernelAfs: 0x6b414653,
};

interface Claim {
  readonly pid: number;
  readonly host: string;
  /** False while the contender is still looking at the other claims. */
  readonly isHeld: boolean;
  /** Set where the lock folder cannot hold a socket: on Windows, and on some mounts of virtual machines. */
  readonly outsideSocket?: string;
  readonly url?: string;
}

export class FolderInUseError extends DruidError {
  /** Where the holder serves HTTP, if it does and can be reached from here. */
  readonly url: string | undefined;

  constructor(dataDir: string, holder: Claim) {
    const isHere = holder.host === hostname();
    const url = isHere ? holder.url : undefined;
    const who = `process ${holder.pid}${isHere ? '' : ` on ${holder.host}`}${url ? `, which serves ${url}` : ''}`;
    const ifGone = isOutOfReach(holder, dataDir)
      ? `. If that process has ended, delete ${join(dataDir, LOCK_FOLDER)}`
      : '';
    super(
      'CONFLICT',
      `The data folder ${dataDir} is in use by ${who}; close it there, or use another folder${ifGone}`,
      'folderInUse',
    );
    this.url = url;
  }
}

export class FolderLock {
  private readonly name = randomName();
  private readonly listener: Server = createServer((connection) => connection.destroy()).unref();
  private claim: Claim = { pid: process.pid, host: hostname(), isHeld: false };

  private constructor(private readonly folder: string) {}

  /** Throws a `FolderInUseError` if another instance has it. */
  static async acquire(dataDir: string): Promise<FolderLock> {
    const folder = join(dataDir, LOCK_FOLDER);
    fs.mkdirSync(folder, { recursive: true });
    for (let attempt = 1; ; attempt++) {
      const lock = new FolderLock(folder);
      const rivals = await lock.contend();
      if (rivals.length === 0) return lock;
      const holder = rivals.find((rival) => rival.isHeld);
      if (holder || attempt === MOST_ATTEMPTS) throw new FolderInUseError(dataDir, holder ?? rivals[0]);
      // The others may have withdrawn too. A random pause lets one go first.
      await sleep(Math.random() * LONGEST_PAUSE_MILLIS);
    }
  }

  /** Tells those who find the folder in use where they can send their requests instead. */
  advertise(url: string | undefined): void {
    this.publish({ url });
  }

  release(): void {
    removeFiles(this.folder, this.name);
    this.listener.close();
  }

  /** Holds the lock if there is no rival, and withdraws otherwise. */
  private async contend(): Promise<Claim[]> {
    try {
      await this.listen();
      this.publish({});
      const rivals = await liveClaims(this.folder, this.name);
      if (rivals.length === 0) this.publish({ isHeld: true });
      else this.release();
      return rivals;
    } catch (error) {
      this.release();
      throw error;
    }
  }

  private async listen(): Promise<void> {
    // Connecting takes write permission, and the next contender may be another user.
    const listenAt = (path: string) =>
      once(this.listener.listen({ path, exclusive: true, writableAll: true }), 'listening');
    try {
      await throughShortPath(join(this.folder, this.name), listenAt);
    } catch {
      const outsideSocket = join(process.platform === 'win32' ? '\\\\.\\pipe' : tmpdir(), `mini-druid-${this.name}`);
      await listenAt(outsideSocket);
      this.claim = { ...this.claim, outsideSocket };
    }
  }

  private publish(change: Partial<Claim>): void {
    this.claim = { ...this.claim, ...change };
    const draft = join(this.folder, this.name + DRAFT_SUFFIX);
    fs.writeFileSync(draft, JSON.stringify(this.claim));
    fs.renameSync(draft, join(this.folder, this.name + CLAIM_SUFFIX));
  }
}

/** Clears away the dead ones. No name is ever used twice, so this cannot remove the claim of a newcomer. */
async function liveClaims(folder: string, ownName: string): Promise<Claim[]> {
  const files = fs.readdirSync(folder);
  const claimFiles = files.filter((file) => file.endsWith(CLAIM_SUFFIX));
  for (const file of files) {
    const [name] = file.split('.');
    if (!files.includes(name + CLAIM_SUFFIX) && isAbandoned(join(folder, file))) removeFiles(folder, name);
  }
  const live: Claim[] = [];
  for (const name of claimFiles.map((file) => basename(file, CLAIM_SUFFIX))) {
    if (name === ownName) continue;
    const claim = readClaim(join(folder, name + CLAIM_SUFFIX));
    if (claim && (await isLive(claim, join(folder, name)))) live.push(claim);
    else removeFiles(folder, name);
  }
  return live;
}

function isAbandoned(path: string): boolean {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && Date.now() - stats.mtimeMs > MILLIS_UNTIL_ABANDONED;
}

/** Gives nothing for a claim that was just withdrawn, or that a power cut tore. */
function readClaim(path: string): Claim | undefined {
  try {
    return JSON.parse(fs.readFileSync(path, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

async function isLive(claim: Claim, socket: string): Promise<boolean> {
  // Guessing that it is dead could lose data.
  if (isOutOfReach(claim, dirname(socket))) return true;
  return claim.outsideSocket ? isListening(claim.outsideSocket) : throughShortPath(socket, isListening);
}

/** Whether the claim's socket may be in another container's own folder, or belong to another machine's kernel. */
function isOutOfReach({ host, outsideSocket }: Claim, folder: string): boolean {
  if (host === hostname()) return false;
  if (outsideSocket !== undefined || process.platform !== 'linux') return true;
  return Object.values(SHARED_FILE_SYSTEMS).includes(fs.statfsSync(folder).type);
}

async function isListening(path: string): Promise<boolean> {
  const connection = connect(path);
  try {
    await once(connection, 'connect');
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code !== 'ECONNREFUSED' && code !== 'ENOENT';
  } finally {
    connection.destroy();
  }
}

/** A path that is too long for a socket address is reached through a link in the temporary folder. */
async function throughShortPath<T>(socket: string, use: (path: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(socket) <= LONGEST_SOCKET_PATH) return use(socket);
  const link = join(tmpdir(), `mini-druid-${randomName()}`);
  fs.symlinkSync(dirname(socket), link);
  try {
    return await use(join(link, basename(socket)));
  } finally {
    fs.unlinkSync(link);
  }
}

function removeFiles(folder: string, name: string): void {
  for (const file of [name + CLAIM_SUFFIX, name + DRAFT_SUFFIX, name]) fs.rmSync(join(folder, file), { force: true });
}

function randomName(): string {
  return crypto.getRandomValues(new Uint8Array(8)).toHex();
}
