#!/usr/bin/env bash
# Stands in for a game's tools/clothing_motion_qa.sh. Every frame is a copy of tools/look.png.
. tools/common.sh
record verify "$@"
while [ $# -gt 1 ]; do
  case $1 in
    --clips) clips=$2 ;;
    --frames) frames=$2 ;;
    --report) report=$2 ;;
    --bless | --diff) mode=$1 baseline=$2 ;;
    *) exit 64 ;;
  esac
  shift 2
done
how=$(behaviour verify)
misbehave g6 "$how"
[ "$how" = no-frames ] && clips=
[ "$how" = no-bless ] && mode=
for clip in $clips; do
  for ((frame = 0; frame < frames; frame++)); do
    name=${clip}_$frame.png
    cp tools/look.png "$1/$name"
    [ "$mode" = --bless ] && mkdir -p "$baseline" && cp "$1/$name" "$baseline/"
    if [ "$mode" = --diff ] && [ -f "$baseline/$name" ] && ! cmp -s "$1/$name" "$baseline/$name"; then
      failures="$failures${failures:+,}{\"part\": \"$BED_SET\", \"frame\": \"$name\", \"detail\": \"Over --max-diff.\"}"
    fi
  done
done
pass=true
[ -n "$failures" ] && pass=false
echo "{\"gate\": \"g6\", \"pass\": $pass, \"metrics\": {\"load_errors\": 0}, \"failures\": [$failures]}" > "$report"
$pass || exit 2
