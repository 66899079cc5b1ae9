import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../store/package-path.js';

// Installs Spark, and runs the tests that need it on two executor processes. Options after the corpus go to vitest.
const PYSPARK = '4.3.0';
const TRIES_FOR_LEFTOVERS = 30;

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

/** Gives the Python of a virtual environment that has Spark. It is kept, as Spark is a large download. */
function installSpark(): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'trajscope', `pyspark-${PYSPARK}`);
  const [python, mark] = [join(folder, 'bin', 'python'), join(folder, 'installed')];
  if (existsSync(mark)) return python;
  execFileSync(process.env.PYTHON ?? 'python3', ['-m', 'venv', '--clear', folder], { stdio: 'inherit' });
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', `pyspark==${PYSPARK}`], { stdio: 'inherit' });
  writeFileSync(mark, '');
  return python;
}

function writeSettings(folder: string): void {
  // The folder also marks the processes as ours. The rest shortens the start of a JVM that lives for minutes.
  const java = `-Djava.io.tmpdir=${folder} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC`;
  const settings = {
    'spark.master': 'local-cluster[2,1,1024]',
    'spark.cores.max': 2,
    'spark.scheduler.minRegisteredResourcesRatio': 1,
    'spark.scheduler.maxRegisteredResourcesWaitingTime': '300s',
    'spark.locality.wait': 0,
    'spark.task.maxFailures': 3,
    'spark.driver.host': '127.0.0.1',
    'spark.ui.enabled': false,
    'spark.driver.extraJavaOptions': java,
    'spark.executor.extraJavaOptions': java,
    'spark.eventLog.enabled': true,
    'spark.eventLog.dir': join(folder, 'events'),
    'spark.eventLog.compress': false,
    'spark.eventLog.rolling.enabled': false,
    'spark.sql.ui.explainMode': 'simple',
    'spark.sql.shuffle.partitions': 2,
    'spark.sql.adaptive.enabled': false,
    'spark.sql.codegen.wholeStage': false,
    'spark.sql.codegen.factoryMode': 'NO_CODEGEN',
    'spark.sql.sources.parallelPartitionDiscovery.threshold': 1000,
    // A cluster may have these, and no figure may depend on them.
    'spark.sql.ansi.enabled': false,
    'spark.sql.parser.escapedStringLiterals': true,
  };
  mkdirSync(join(folder, 'events'));
  writeFileSync(
    join(folder, 'spark-defaults.conf'),
    Object.entries(settings)
      .map((pair) => `${pair.join(' ')}\n`)
      .join(''),
  );
}

async function listLeftovers(folder: string): Promise<string[]> {
  for (let tries = 1; ; tries++) {
    const all = execFileSync('ps', ['-Aww', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n');
    const ours = all.filter((line) => line.includes(`-Djava.io.tmpdir=${folder} `));
    if (ours.length === 0 || tries === TRIES_FOR_LEFTOVERS) return ours;
    await sleep(1000);
  }
}

const given = process.argv.slice(2);
const corpus = given[0] && !given[0].startsWith('-') ? resolve(process.env.INIT_CWD ?? '', given.shift() ?? '') : '';
if (corpus && !existsSync(join(corpus, 'expected.json'))) {
  fail('Usage: npm run test:spark [-- PATH], where PATH is the corpus folder, which holds expected.json');
}
const java = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, 'bin', 'java') : 'java';
if (spawnSync(java, ['-version']).status !== 0)
  fail("Spark needs Java 17 or later, such as Debian's default-jre-headless.");

const python = installSpark();
const folder = mkdtempSync(join(tmpdir(), 'trajscope-spark-'));
writeSettings(folder);
const inherited = Object.entries(process.env).filter(([name]) => !/^((PY)?SPARK_|MASTER$)/.test(name));
const { status } = spawnSync(
  process.execPath,
  [packagePath('node_modules', 'vitest', 'vitest.mjs'), 'run', '--project', 'spark', ...given],
  {
    stdio: 'inherit',
    cwd: packagePath(),
    env: {
      ...Object.fromEntries(inherited),
      ...{
        PYSPARK_PYTHON: python,
        SPARK_CONF_DIR: folder,
        SPARK_LOCAL_IP: '127.0.0.1',
        SPARK_LOCAL_HOSTNAME: '127.0.0.1',
      },
      TRAJSCOPE_CORPUS: corpus,
    },
  },
);
const leftovers = await listLeftovers(folder);
for (const line of leftovers) {
  console.error(`Spark left a process behind: ${line.slice(0, 200)}`);
  process.kill(Number.parseInt(line, 10), 'SIGKILL');
}
rmSync(folder, { recursive: true, force: true });
process.exitCode = leftovers.length > 0 ? 1 : (status ?? 1);
