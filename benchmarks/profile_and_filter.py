"""Time the profile and filter jobs as whole processes, beside the tagging job that made their input.

python benchmarks/profile_and_filter.py CORPUS/posts
"""

import argparse
import subprocess
import tempfile
import time

from spark_runs import submit

RULES = ("--min-cmi", "10", "--min-words", "5", "--drop-retweets")
JOBS = {
    "Tag": ("jobs/tag_corpus.py",),
    "Profile by language and script": ("jobs/profile_corpus.py", "--by", "language,script"),
    "Filter by CMI, length and retweets": ("jobs/filter_corpus.py", *RULES),
    "The same, and repeated ids": ("jobs/filter_corpus.py", *RULES, "--drop-repeated", "id"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", help="a table with id and text columns")
    posts, seconds = parser.parse_args().posts, []
    print("| Job | Seconds | Times the tagging job's |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for at, (name, job) in enumerate(JOBS.items()):
            command = submit(*job, "--input", f"{scratch}/0" if at else posts, "--output", f"{scratch}/{at}")
            started = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - started)
            print(f"| {name} | {seconds[-1]:.1f} | {seconds[-1] / seconds[0]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
