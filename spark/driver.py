"""Spark's driver for trajscope, which starts it. See docs/spark.md.

Each line of the standard input is a request in JSON, and each gets one line on descriptor 3, as the JVM shares the
standard output. It ends when its input does.
"""

import glob
import json
import os
import queue
import subprocess
import sys
import threading
import uuid

# The translated SQL means what DuckDB's does only with these, whatever the cluster's defaults are.
SQL_SETTINGS = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.ansi.enforceReservedKeywords": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.jsonGenerator.ignoreNullFields": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
    "spark.sql.variable.substitute": "false",
}
WRONG_CALL = 2


def start():
    home = os.environ.get("SPARK_HOME")
    if home:
        sys.path[:0] = [os.path.join(home, "python"), *glob.glob(os.path.join(home, "python", "lib", "py4j-*.zip"))]
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.appName("trajscope").config("spark.ui.showConsoleProgress", "false").getOrCreate()
    for name, value in SQL_SETTINGS.items():
        spark.conf.set(name, value)
    return spark


def describe(spark):
    return {"version": spark.version, "cores": spark.sparkContext.defaultParallelism}


def attempt(command, folder, cwd):
    """Each attempt at a task writes in a folder of its own, so one that failed or lost a race is simply never used."""
    own = os.path.join(folder, uuid.uuid4().hex)
    done = subprocess.run([*command, own], cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    error = done.stderr.decode(errors="replace").strip()
    if done.returncode == WRONG_CALL:
        return {"refusal": error}
    if done.returncode != 0:
        raise RuntimeError(f"<failure>{error[-2000:] or f'it ended with {done.returncode}'}</failure>")
    return {"folder": own, "output": done.stdout.decode()}


def run(spark, commands, folder, cwd):
    tasks = spark.sparkContext.parallelize(commands, len(commands))
    return tasks.map(lambda command: attempt(command, folder, cwd)).collect()


def load(spark, name, path, schema, pattern):
    table = spark.read.schema(schema).option("pathGlobFilter", pattern).parquet(path)
    table.createOrReplaceTempView(name)
    return len(table.inputFiles())


def query(spark, sql):
    return [row[0] for row in spark.sql(sql).selectExpr("to_json(struct(*))").collect()]


def serve(answers):
    """Another thread does the work, so that this one sees at once when trajscope has gone, and stops the job."""
    handlers = {"describe": describe, "run": run, "load": load, "query": query}
    requests = queue.SimpleQueue()
    spark = None

    def work():
        nonlocal spark
        while True:
            request = json.loads(requests.get())
            try:
                spark = spark or start()
                answer = {"result": handlers[request.pop("do")](spark, **request)}
            except Exception as error:
                answer = {"error": f"{type(error).__name__}: {error}"}
            print(json.dumps(answer), file=answers, flush=True)

    threading.Thread(target=work, daemon=True).start()
    try:
        for line in sys.stdin.buffer:
            requests.put(line)
    finally:
        if spark:
            spark.stop()


if __name__ == "__main__":
    os.set_inheritable(3, False)
    serve(os.fdopen(3, "w"))
