#!/usr/bin/env python3
"""Compare ctisel's verdicts with the recorded ones: run_corpus.py [PART OF A CASE'S PATH...]"""

import json
import sys

sys.dont_write_bytecode = True

from judge import CORPUS, compare  # noqa: E402

BINDING = ("flags", "sched", "types")

if __name__ == "__main__":
    cases = [case for folder in BINDING for case in sorted((CORPUS / folder).glob("*.td"))
             if any(part in f"{folder}/{case.name}" for part in sys.argv[1:] or [""])]
    recorded = [json.loads(case.with_suffix(".json").read_text()) for case in cases]
    sys.exit(0 if compare(cases, recorded) else 1)
