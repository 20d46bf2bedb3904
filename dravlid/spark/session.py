"""A job's Spark session: dravlid's defaults under the user's settings, and a failure in one line."""

import logging
import os
import shutil
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import SparkSession

import dravlid
from dravlid.errors import DravlidError, Exit
from dravlid.io import store
from dravlid.settings import CONF

_SPARK_ERRORS = (PySparkException, Py4JError)
_NOT_THE_USERS = ("core-default.xml", "Set by Spark to default values")  # sources of a Hadoop setting


@contextmanager
def spark_context(name: str, master: str | None = None) -> Iterator[SparkContext]:
    """Run a job, without the seconds that Spark SQL takes to start. A running Spark is used, and left so."""
    context = running = SparkContext._active_spark_context
    try:
        context = running or _start(name, master, {})
        store.use_hadoop_settings(hadoop_settings(context))
        yield context
    except _SPARK_ERRORS as error:
        raise spark_failed(_cause(error)) from error
    except ConnectionError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise spark_failed("the connection to the JVM was lost") from error
    finally:
        store.use_hadoop_settings({})
        if context and not running:
            _stop(context)


@contextmanager
def spark_session(name: str, master: str | None = None) -> Iterator[SparkSession]:
    """`spark_context`, for a job that uses DataFrames."""
    with spark_context(name, master):
        yield SparkSession.Builder().getOrCreate()


def start_session(name: str, settings: dict[str, str] | None = None) -> SparkSession:
    """Start Spark. `settings` replace dravlid's defaults, but not what the user has set."""
    return SparkSession(_start(name, None, settings or {}))


def _start(name: str, master: str | None, settings: dict[str, str]) -> SparkContext:
    # The jobs are tested with pandas 3, and pandas 2 has no build for Python 3.15.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)
    _start_jvm(master)
    conf = SparkConf()
    if master:
        conf.setMaster(master)
    jvm: Any = SparkContext._jvm
    if any("???" in word for word in sys.argv) and jvm.System.getProperty("sun.jnu.encoding") != "UTF-8":
        raise DravlidError(
            "Java turned letters in the options into '???'. Set LC_ALL=C.UTF-8, or use ./spark-submit.sh"
        )
    # spark-submit gives Python a pipe, so there only the JVM knows of the terminal.
    defaults = _read_defaults() | _progress_bar(sys.stderr.isatty() or jvm.System.console() is not None)
    if conf.get("spark.master", "local").startswith("local"):
        defaults |= {
            "spark.ui.enabled": "false",  # it takes a second to start
            "spark.driver.host": "127.0.0.1",  # nothing has to reach this process from outside
            # A checkout need not be installed for workers to import it.
            "spark.executorEnv.PYTHONPATH": str(Path(dravlid.__file__).parents[1]),
            "spark.python.daemon.module": "dravlid.spark.daemon",
        }
    for key, value in (defaults | settings).items():
        conf.setIfMissing(key, value)
    if conf.get("spark.app.name", "pyspark-shell") == "pyspark-shell":
        conf.setAppName(f"dravlid {name}")
    if conf.get("spark.log.level") == "FATAL":
        for logger in ("py4j", "DataFrameQueryContextLogger", "SQLQueryContextLogger"):
            logging.getLogger(logger).disabled = True
    return SparkContext(conf=conf)


def _stop(context: SparkContext) -> None:
    # PySpark would wait a second for its accumulator server to notice.
    server = vars(context).pop("_accumulatorServer", None)
    with suppress(*_SPARK_ERRORS, OSError):  # the JVM may be what died
        context.stop()
    if server:
        threading.Thread(target=server.shutdown, daemon=True).start()


def hadoop_settings(context: SparkContext) -> dict[str, str]:
    """The default store, and the S3 settings that the user made. Hadoop's defaults would misdirect Arrow."""
    hadoop: Any = context._jsc.hadoopConfiguration()
    jvm: Any = context._jvm
    keys = jvm.String.join("\n", hadoop.getValByRegex(r"^fs\.s3a\.").keySet()).split()
    own = [key for key in keys if (hadoop.getPropertySources(key) or [""])[-1] not in _NOT_THE_USERS]
    values = {key: hadoop.get(key) for key in ("fs.defaultFS", *own)}
    return {key: value for key, value in values.items() if value and "${" not in value}


def _read_defaults() -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in _conf_lines("spark-defaults.conf"))


def _conf_lines(name: str) -> list[str]:
    lines = (CONF / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _start_jvm(master: str | None) -> None:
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
    # PySpark's launcher would turn the bar on, and YARN must be named before the JVM starts.
    early = _progress_bar(sys.stderr.isatty()) | ({"spark.master": master} if master else {})
    SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll(list(early.items())))


def _progress_bar(shown: bool) -> dict[str, str]:
    return {"spark.ui.showConsoleProgress": str(shown).lower()}


def reruns_a_failure() -> bool:
    """Whether this is a driver that YARN would start again if it gave any exit code but 0."""
    conf = SparkConf()
    on_yarn = (conf.get("spark.master"), conf.get("spark.submit.deployMode")) == ("yarn", "cluster")
    return on_yarn and conf.get("spark.yarn.maxAppAttempts") != "1"


def spark_failed(cause: str) -> DravlidError:
    cause = cause[:500]
    if cause.startswith("ModuleNotFoundError"):
        cause += ". On a cluster, ship the environment with ./spark-submit.sh --pack"
    return DravlidError(f"Spark failed: {cause} (for Spark's own log, set spark.log.level=WARN)", Exit.FAILED)


def _cause(error: Exception) -> str:
    """The innermost exception's own message, on one line."""
    message, in_python = str(error), isinstance(error, PythonException)
    try:
        if isinstance(error, Py4JJavaError):
            inner = error.java_exception
            while (deeper := inner.getCause()) and deeper.getMessage():
                inner = deeper
            message = inner.getMessage() or inner.toString()
            in_python = inner.getClass().getSimpleName() == "PythonException"
        elif isinstance(error, Py4JError):
            raise error
    except Py4JError, OSError:
        return "the connection to the JVM was lost"
    return (message.strip().splitlines() or [type(error).__name__])[-1 if in_python else 0]
