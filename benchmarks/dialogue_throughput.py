"""How near generate-dialogues comes to the calls a second that its concurrency allows.

    python benchmarks/dialogue_throughput.py [--seconds 120] [--concurrency 8,32]

The server is the tests' scripted one, on loopback, and takes 200 ms a call.
"""

import argparse
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRIPTED = runpy.run_path(str(ROOT / "tests" / "dialogue" / "scripted_server.py"))
DELAY = 0.2
VARIETIES = ["ta-roman", "ta-native", "kn-native", "hi-roman"]
CALLS_A_DOCUMENT = 1 + 7 * len(VARIETIES)


def measure(concurrency: int, seconds: float) -> str:
    with tempfile.TemporaryDirectory() as name, SCRIPTED["ScriptedServer"](DELAY) as server:
        folder = Path(name)
        (folder / "docs").mkdir()
        for number in range(max(1, round(seconds * concurrency / DELAY / CALLS_A_DOCUMENT))):
            text = SCRIPTED["article"](f"road{number}", 60)
            page = f"<html><body><article><p>{text}</p></article></body></html>"
            (folder / "docs" / f"{number}.html").write_text(page)
        command = [sys.executable, ROOT / "jobs/generate_dialogues.py", "--varieties", ",".join(VARIETIES)]
        command += ["--input", folder / "docs", "--output", folder / "out", "--cache", folder / "cache"]
        command += ["--base-url", server.url, "--llm", "scripted", "--concurrency", str(concurrency)]
        started = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        whole = time.monotonic() - started
    calls, calling = len(server.times), server.times[-1] - server.times[0] + DELAY
    ideal = calls * DELAY / concurrency
    return (
        f"| {concurrency} | {server.most_in_flight} | {calls:,} | {whole:.0f} "
        f"| {ideal / whole:.0%} | {ideal / calling:.0%} |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="each run's length at the full rate")
    parser.add_argument("--concurrency", default="8,32")
    args = parser.parse_args()
    print("| Concurrency | Most in flight | Calls | Seconds | Share, whole process | First call to last |")
    print("|---|---|---|---|---|---|")
    for concurrency in args.concurrency.split(","):
        print(measure(int(concurrency), args.seconds), flush=True)
