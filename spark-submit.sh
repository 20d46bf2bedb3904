#!/usr/bin/env bash
# Sets up the environment, then runs a job through spark-submit.
#
#   ./spark-submit.sh                          tag the sample dump into out/, and show the labels
#   ./spark-submit.sh jobs/JOB.py ARGS         run a job; add --help for its options
#   ./spark-submit.sh --master URL ...         options before the job go to spark-submit
#   ./spark-submit.sh --pack --master URL ...  also ship the environment to the executors
set -euo pipefail
ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
source "$ROOT/scripts/environment.sh"

options=() archives="" pack="" deploy_mode=client
while [ $# -gt 0 ] && [[ $1 == -* ]]; do
  case $1 in
    -h | --help) sed -n '2,7s/^# \{0,1\}//p' "${BASH_SOURCE[0]}" && exit ;;
    --pack) pack=1 ;;
    --archives=*) archives=${1#*=} ;;
    --*=* | -v | --verbose | --supervise | --version | --load-spark-defaults) options+=("$1") ;;
    *)
      [ $# -gt 1 ] || fail "$1 needs a value"
      [ "$1" = --deploy-mode ] && deploy_mode=$2
      if [ "$1" = --archives ]; then archives=$2; else options+=("$1" "$2"); fi
      shift
      ;;
  esac
  [ "$1" = --deploy-mode=cluster ] && deploy_mode=cluster
  shift
done

job=${1:-}
if [ -n "$job" ] && [ ! -e "$job" ] && [[ $job != *:/* ]]; then
  [ -e "$ROOT/$job" ] || fail "There is no job $job. The jobs are in $ROOT/jobs"
  job="$ROOT/$job"
fi
prepare ""

# Set here because the environment is not activated, and its path may hold spaces.
if [ -z "${SPARK_HOME:-}" ]; then
  SPARK_HOME=$("$PYTHON" -c 'from importlib.util import find_spec; print(find_spec("pyspark").submodule_search_locations[0])')
  if [ -z "${SPARK_CONF_DIR:-}" ]; then
    log_settings=${ROOT//%/%25}/conf/log4j2.properties
    SPARK_SUBMIT_OPTS="${SPARK_SUBMIT_OPTS:--Dlog4j2.configurationFile=file:${log_settings// /%20}}"
  fi
fi
export SPARK_HOME
SPARK_SUBMIT_OPTS="$(grep '^-' "$ROOT/conf/java-options" | tr '\n' ' ')${SPARK_SUBMIT_OPTS:-}"
export SPARK_SUBMIT_OPTS
export SPARK_DRIVER_MEMORY="${SPARK_DRIVER_MEMORY:-4g}" # in local mode, every task shares this heap
export PYSPARK_PYTHON="${PYSPARK_PYTHON:-$PYTHON}"
[ "$deploy_mode" = client ] && export PYSPARK_DRIVER_PYTHON="${PYSPARK_DRIVER_PYTHON:-$PYTHON}"

if [ -n "$pack" ]; then
  archive=$(cd "$ROOT" && "$PYTHON" -m dravlid.spark.pack "${DRAVLID_PACK_DIR:-$ROOT/build}")
  archives="${archives:+$archives,}$archive#environment"
  PYSPARK_PYTHON=./environment/python
  options=(--conf "spark.pyspark.python=$PYSPARK_PYTHON" ${options[@]+"${options[@]}"})
  [ "$deploy_mode" = client ] && options+=(--conf "spark.pyspark.driver.python=$PYSPARK_DRIVER_PYTHON")
fi
submit=("$SPARK_HOME/bin/spark-submit" ${archives:+--archives "$archives"} ${options[@]+"${options[@]}"})

[ -n "$job" ] && exec "${submit[@]}" "$job" "${@:2}"
"${submit[@]}" "$ROOT/jobs/tag_corpus.py" --input "$ROOT/samples/comments.jsonl" --output "$ROOT/out"
"$PYTHON" "$ROOT/scripts/show_tagged.py" "$ROOT/out"
