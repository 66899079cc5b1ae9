import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { TrajscopeError, UsageError } from '../../model/errors.js';
import { excerpt } from '../../model/text.js';
import { packagePath } from '../package-path.js';

const OLDEST_SPARK = 4;
const LOG_KEPT = 4000;
const INSTALL = 'It needs Java 17 or later, and Python with `pip install pyspark`.';

const ANSWER = z.object({ result: z.unknown().optional(), error: z.string().optional() });
const ATTEMPT = z.object({ folder: z.string(), output: z.string() });
const OUTCOMES = z.array(z.union([ATTEMPT, z.object({ refusal: z.string() })]));

/** The attempt at a command that succeeded: the folder that it was given, and what it printed. */
export type Attempt = z.infer<typeof ATTEMPT>;

/** A Spark application, through `spark/driver.py`. Spark's own settings say where it runs. */
export class Spark {
  private readonly python = process.env.PYSPARK_DRIVER_PYTHON || process.env.PYSPARK_PYTHON || 'python3';
  private readonly child: ChildProcess;
  private readonly answers: AsyncIterator<string>;
  private readonly ended: Promise<unknown>;
  private started: Promise<number> | undefined;
  private log = '';

  private constructor() {
    this.child = spawn(this.python, [packagePath('spark', 'driver.py')], {
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      env: { PYSPARK_PYTHON: this.python, ...process.env },
    });
    const [input, output, errors, answers] = this.child.stdio;
    if (!(answers instanceof Readable)) throw new Error('The driver has no pipe for its answers');
    this.answers = createInterface({ input: answers })[Symbol.asyncIterator]();
    // The JVM shares the pipes, so they close only once it has ended too.
    this.ended = new Promise((resolve) => this.child.on('close', resolve).on('error', resolve));
    // A driver that has ended is reported by the answer that it fails to give.
    input?.on('error', () => undefined);
    for (const stream of [output, errors]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        if (process.env.TRAJSCOPE_DEBUG) process.stderr.write(text);
        this.log = (this.log + text).slice(-LOG_KEPT);
      });
    }
  }

  /** Spark starts when `work` first needs it, and has stopped by the time that this returns. */
  static async during<Result>(work: (spark: Spark) => Promise<Result>): Promise<Result> {
    const spark = new Spark();
    try {
      return await work(spark);
    } finally {
      spark.child.stdin?.end();
      await spark.ended;
    }
  }

  /** Gives the number of tasks that it can run at once. */
  start(): Promise<number> {
    this.started ??= this.exchange({ do: 'describe' }, (cause) => this.explainStart(cause)).then((result) => {
      const { version, cores } = z.object({ version: z.string(), cores: z.number() }).parse(result);
      if (Number.parseInt(version, 10) >= OLDEST_SPARK) return cores;
      throw new TrajscopeError(`--spark needs Spark ${OLDEST_SPARK} or later, and this is ${version}.`);
    });
    return this.started;
  }

  /** Runs each command as a task, with a new folder within `folder` as its last argument. Spark retries those that fail. */
  async run(commands: readonly (readonly string[])[], folder: string): Promise<Attempt[]> {
    const outcomes = await this.ask(OUTCOMES, { do: 'run', commands, folder, cwd: process.cwd() });
    return outcomes.map((outcome) => {
      if ('refusal' in outcome) throw new UsageError(withoutName(outcome.refusal));
      return outcome;
    });
  }

  /** Makes a view of the Parquet files under `path` whose names fit `pattern`, and counts them. */
  load(table: { name: string; path: string; schema: string; pattern: string }): Promise<number> {
    return this.ask(z.number(), { do: 'load', ...table });
  }

  /** The rows of a query in Spark's SQL, as plain JSON values. */
  async query<Row>(sql: string): Promise<Row[]> {
    return (await this.ask(z.array(z.string()), { do: 'query', sql })).map((row) => JSON.parse(row));
  }

  private async ask<Result>(shape: z.ZodType<Result>, request: object): Promise<Result> {
    await this.start();
    return shape.parse(await this.exchange(request, explainFailure));
  }

  /** The driver answers in order, and so each call takes the next line. */
  private async exchange(request: object, explain: (error: string) => string): Promise<unknown> {
    this.child.stdin?.write(`${JSON.stringify(request)}\n`);
    const line = await this.answers.next();
    const { result, error } = line.done
      ? { error: `its driver ended. ${this.lastWords}` }
      : ANSWER.parse(JSON.parse(line.value));
    if (error === undefined) return result;
    if (process.env.TRAJSCOPE_DEBUG) process.stderr.write(`${error}\n`);
    throw new TrajscopeError(explain(error));
  }

  private get lastWords(): string {
    const lines = this.log
      .split('\n')
      .filter((line) => /^\S/.test(line) && !/\b(WARN|INFO)|log level|log4j|logging level/.test(line));
    return excerpt(lines.slice(-3).join(' '), 600);
  }

  private explainStart(cause: string): string {
    if (this.child.pid === undefined) {
      return `--spark cannot run ${this.python}. ${INSTALL} PYSPARK_PYTHON names another Python.`;
    }
    if (cause.startsWith('ModuleNotFoundError')) {
      return `--spark finds no Spark in ${this.python}. ${INSTALL} PYSPARK_PYTHON names another Python, and SPARK_HOME an installed Spark.`;
    }
    if (cause.includes('JAVA_GATEWAY_EXITED')) {
      return `--spark could not start Spark's Java process: ${this.lastWords}\nIt needs Java 17 or later, on the PATH or in JAVA_HOME.`;
    }
    return explainFailure(cause);
  }
}

const withoutName = (message: string): string => message.replace(/^trajscope: /m, '');

/** Spark wraps a task's own words in two stack traces, the first of which quotes the driver's source. */
function explainFailure(error: string): string {
  const own = /RuntimeError: <failure>(.*?)<\/failure>/s.exec(error)?.[1];
  if (own) return `A task failed on Spark, each time that it was tried: ${withoutName(own)}`;
  const lines = error.split('\n');
  const cause =
    lines.findLast((line) => /^\w+Error: /.test(line) && !line.startsWith('Py4J')) ?? lines.slice(0, 2).join(' ');
  return `Spark failed: ${excerpt(cause, 600)}\nSet TRAJSCOPE_DEBUG=1 to see its log.`;
}
