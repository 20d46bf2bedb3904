# Sourced by spark-submit.sh and test.sh, with ROOT set to the checkout.
# `prepare EXTRAS` leaves PYTHON pointing at an environment that has dravlid's dependencies.
# Set DRAVLID_VENV to use an environment of your own, as it is.

fail() {
  echo "$1" >&2
  exit 2
}

has_java() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p') || true
  [ "${version:-0}" -ge 17 ]
}

needs_java() {
  local install="sudo apt install default-jre-headless"
  [ "$(uname)" = Darwin ] && install="brew install openjdk@17"
  command -v dnf >/dev/null && install="sudo dnf install java-21-openjdk-headless"
  echo "Spark needs Java 17 or later${JAVA_HOME:+ in JAVA_HOME}: $install"
}

is_recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null; }

# An environment keeps its Python unless that is too old. A new one prefers the version in .python-version.
create_environment() {
  local python afresh=--clear
  is_recent "$1/bin/python" && afresh=""
  for python in "$1/bin/python" "python$(cat "$ROOT/.python-version")" python3 python3.15; do
    if is_recent "$python"; then
      "$python" -m venv $afresh "$1" >&2 && return
      fail "Python could not make $1. On Debian or Ubuntu: sudo apt install python3-venv"
    fi
  done
  fail "dravlid needs Python 3.14 or later"
}

prepare() {
  # cron sets no locale, and Java would then garble an Indic name in the options.
  [ "$(locale charmap 2>/dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8
  local venv="${DRAVLID_VENV:-$ROOT/.venv}"
  PYTHON="$venv/bin/python"
  if [ -n "${DRAVLID_VENV:-}" ]; then
    [ -x "$PYTHON" ] || fail "DRAVLID_VENV is $venv, which has no bin/python"
    is_recent "$PYTHON" || fail "dravlid needs Python 3.14 or later, and $PYTHON is older"
    return
  fi
  # Written last, so an interrupted install is repeated. So is one whose setup.py or place has changed.
  local stamp="$venv/installed-${1:-core}" wanted
  wanted="$ROOT $(cksum <"$ROOT/setup.py")"
  if [ ! -x "$PYTHON" ] || [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "Setting up $venv (once; this takes a few minutes)" >&2
    create_environment "$venv"
    (cd "$ROOT" && "$PYTHON" -m pip install --quiet --disable-pip-version-check --editable ".${1:+[$1]}" >&2) ||
      fail "pip could not install dravlid's dependencies"
    echo "$wanted" >"$venv/installed-core"
    echo "$wanted" >"$stamp"
  fi
}
