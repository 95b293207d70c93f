"""Other programs can read what inspection writes: formats.py INSPECTION_EXAMPLE"""

import json
import shutil
import subprocess
import sys
import unittest

EXAMPLE = sys.argv.pop(1)


def output_of(*command, given=None):
    return subprocess.run(command, input=given, text=True, capture_output=True, check=True).stdout


class Formats(unittest.TestCase):
    def test_json(self):
        target = json.loads(output_of(EXAMPLE, "json"))
        flags = {each["name"]: each.get("flags") for each in target["instructions"]}
        self.assertEqual(flags["ADDM"], ["may_load", "may_store"])

    @unittest.skipUnless(shutil.which("dot"), "Graphviz is not installed")
    def test_graphviz(self):
        for picture, name in ("cover", "ADDM"), ("tree", "times_power"):
            self.assertIn(name, output_of("dot", "-Tsvg", given=output_of(EXAMPLE, picture)))


if __name__ == "__main__":
    unittest.main()
