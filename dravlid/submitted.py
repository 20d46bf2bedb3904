"""What the files in `jobs/` run under spark-submit."""

import sys

from dravlid.errors import Exit


def main(command: str) -> int:
    if sys.version_info < (3, 14):  # noqa: UP036 (spark-submit runs a checkout on any Python)
        print(f"dravlid needs Python 3.14 or later, and {sys.executable} is older", file=sys.stderr)
        return Exit.BAD_INPUT
    from dravlid import cli

    code = cli.main([command, *sys.argv[1:]])
    if code == Exit.INCOMPLETE:
        from dravlid.spark.session import reruns_a_failure

        if reruns_a_failure():  # the output is published, and a second run would replace its record
            print(f"Exiting with 0, or YARN would run this again. _run.json has the exit_code {code}")
            return Exit.DONE
    return code
