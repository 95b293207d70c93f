#!/usr/bin/env python3
"""Compare ctisel's verdicts with the recorded ones: run_corpus.py [PART OF A CASE'S PATH...]"""

import json
import sys

sys.dont_write_bytecode = True

from judge import CORPUS, HERE, compare  # noqa: E402

FOLDERS = (CORPUS / "flags", CORPUS / "sched", CORPUS / "types", HERE / "cases")

if __name__ == "__main__":
    cases = [case for folder in FOLDERS for case in sorted(folder.glob("*.td"))
             if any(part in f"{folder.name}/{case.name}" for part in sys.argv[1:] or [""])]
    recorded = [json.loads(case.with_suffix(".json").read_text()) for case in cases]
    sys.exit(0 if compare(cases, recorded) else 1)
