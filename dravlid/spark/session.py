"""A job's Spark session: dravlid's defaults under the user's settings, and Spark's errors in plain words."""

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

import dravlid
from dravlid.errors import DravlidError
from dravlid.settings import CONF

SPARK_FAILED = 1  # the exit code
SPARK_ERRORS = (PySparkException, Py4JError)


@contextmanager
def spark_session(name: str) -> Iterator[SparkSession]:
    """Run a job. A session that is already running is used as it is, and left running."""
    running = SparkSession.getActiveSession() if SparkContext._active_spark_context else None
    spark = running
    try:
        spark = running or start_session(name)
        yield spark
    except (*SPARK_ERRORS, ConnectionError) as error:
        if isinstance(error, BrokenPipeError):
            raise
        cause = root_cause(error)
        if cause.startswith("ModuleNotFoundError"):
            cause += ". On a cluster, ship the environment with ./spark-submit.sh --pack"
        raise DravlidError(
            f"Spark failed: {cause} (for Spark's own log, set spark.log.level=WARN)", SPARK_FAILED
        ) from error
    finally:
        if spark and not running:
            with suppress(*SPARK_ERRORS, OSError):  # the JVM may be what died
                spark.stop()


def start_session(name: str, settings: dict[str, str] | None = None) -> SparkSession:
    """Start Spark. `settings` replace dravlid's defaults, but not what the user has set."""
    _start_jvm()
    conf = SparkConf()
    local = conf.get("spark.master", "local").startswith("local")
    jvm: Any = SparkContext._jvm
    # spark-submit gives Python a pipe, so there only the JVM knows of the terminal.
    defaults = read_defaults() | _progress_bar(sys.stderr.isatty() or jvm.System.console() is not None)
    if local:
        defaults |= {
            "spark.ui.enabled": "false",  # it takes a second to start
            "spark.driver.host": "127.0.0.1",  # nothing has to reach this process from outside
            # A checkout need not be installed for workers to import it.
            "spark.executorEnv.PYTHONPATH": str(Path(dravlid.__file__).parents[1]),
        }
    for key, value in (defaults | (settings or {})).items():
        conf.setIfMissing(key, value)
    if conf.get("spark.app.name", "pyspark-shell") == "pyspark-shell":
        conf.setAppName(f"dravlid {name}")
    if conf.get("spark.log.level") == "FATAL":
        for logger in ("py4j", "DataFrameQueryContextLogger", "SQLQueryContextLogger"):
            logging.getLogger(logger).disabled = True
    return SparkSession.Builder().config(conf=conf).getOrCreate()


def read_defaults() -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in _conf_lines("spark-defaults.conf"))


def _conf_lines(name: str) -> list[str]:
    lines = (CONF / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _start_jvm() -> None:
    """Connect to spark-submit's JVM or start one, so that the user's settings can be read."""
    # Under cron the environment is not activated, and `python3` is another Python.
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        home = os.environ.get("JAVA_HOME")
        if not shutil.which(str(Path(home, "bin", "java")) if home else "java"):
            raise DravlidError(
                f"there is no Java in JAVA_HOME ({home})"
                if home
                else "Spark needs Java 17 or later: sudo apt install default-jre-headless "
                "(macOS: brew install openjdk@17)"
            )
        os.environ.setdefault("SPARK_DRIVER_MEMORY", "4g")  # in local mode, every task shares this heap
        if "SPARK_CONF_DIR" not in os.environ and "SPARK_HOME" not in os.environ:
            quiet = f"-Dlog4j2.configurationFile={(CONF / 'log4j2.properties').as_uri()}"
            os.environ.setdefault("SPARK_SUBMIT_OPTS", quiet)
        options = [*_conf_lines("java-options"), os.environ.get("SPARK_SUBMIT_OPTS", "")]
        os.environ["SPARK_SUBMIT_OPTS"] = " ".join(options)
    progress = list(_progress_bar(sys.stderr.isatty()).items())  # PySpark's launcher would turn it on
    SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll(progress))


def _progress_bar(shown: bool) -> dict[str, str]:
    return {"spark.ui.showConsoleProgress": str(shown).lower()}


def error_text(error: BaseException) -> str:
    """Everything Spark said, with the chain of causes."""
    trace = getattr(error, "getStackTrace", lambda: None)()
    return f"{error}\n{trace or ''}"


def root_cause(error: BaseException) -> str:
    """The innermost cause of a Spark error, on one line."""
    if isinstance(error, ConnectionError | Py4JError) and not isinstance(error, Py4JJavaError):
        return "the connection to the JVM was lost"
    text = error_text(error)
    in_python = re.findall(r"^(?:\w+\.)*(\w+(?:Error|Exception): .+)", text.partition("\tat ")[0], re.M)
    in_java = re.findall(r"^(?:Caused by)?: (?:[\w$]+\.)*(.+)", text, re.M)
    causes = in_python if "Traceback" in text and in_python else in_java
    return str(causes[-1] if causes else text.strip().splitlines()[0])[:500]


@contextmanager
def sql_settings(spark: SparkSession, settings: dict[str, str]) -> Iterator[None]:
    """Change SQL settings for the actions inside the block."""
    before = {key: spark.conf.get(key, None) for key in settings}
    for key, value in settings.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, old in before.items():
            if old is None:
                spark.conf.unset(key)
            else:
                spark.conf.set(key, old)
