#!/bin/sh
# check_application.sh PROGRAM PYTHON: PROGRAM is application.cpp, with either Caliper.
set -eu
program=$1
inputs=$(dirname "$0")
profile=runtime-report,region.count

# Every launch is in the profile, settled or not.
CALI_CONFIG=$profile "$program" 2>&1 | FileCheck "$0" --check-prefix=TUNED
# TUNED:      {{^}}main
# TUNED-NEXT: step
# TUNED-NEXT: application.cpp:8{{.*}} 700

# A model follows the attribute from launch to launch, and unset is not zero.
CALI_CONFIG=$profile APOLLO_MODE=model APOLLO_MODEL="$inputs/by_level.json" "$program" 2>&1 |
  FileCheck "$0" --check-prefix=MODEL
# MODEL:      application.cpp:8{{.*}} 700
# MODEL-NEXT: seq{{( .*)?}} 600
# MODEL-NEXT: simd{{( .*)?}} 100

rm -rf "$program.samples"
APOLLO_MODE=record APOLLO_DIR="$program.samples" "$program"
"$2" - "$program.samples"/samples-*.csv <<'PYTHON'
import csv, sys
rows = list(csv.DictReader(open(sys.argv[1])))
assert {row["text.region"] for row in rows} == {"main/step"}
assert {row["app.level"] for row in rows} == {"", "0", "1", "2"}
assert sum(name.startswith(("app.", "text.")) for name in rows[0]) == 2, rows[0]
PYTHON
