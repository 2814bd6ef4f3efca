"""`python -m benchmarks.probes MODULE.FUNCTION ARGUMENTS` prints that function's figures. Both are JSON."""

import json
import sys

from benchmarks.probes.timing import finish, probe_named

finish(probe_named(sys.argv[1])(**json.loads(sys.argv[2])))
