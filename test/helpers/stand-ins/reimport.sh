#!/usr/bin/env bash
# Stands in for a game's tools/targeted_reimport.sh.
. tools/common.sh
record import "$@"
report=$2
if [ "$3" = --dry-run ]; then
  echo "would delete .godot/imported/$(basename "$4")-0123.scn"
  echo '{"gate": "g7", "pass": true}' > "$report"
  exit 0
fi
echo "reimporting $(($# - 2)) assets"
misbehave g7 "$(behaviour import)"
echo "{\"gate\": \"g7\", \"pass\": true, \"metrics\": {\"reimported\": $(($# - 2))}, \"failures\": []}" > "$report"
