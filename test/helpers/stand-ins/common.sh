# Appends a call to tools/calls.tsv: the stage, the test bed's variables, then the arguments.
record() {
  local IFS=$'\t'
  local fields=("$1" "$BED_SET" "$BED_GENDER" "${@:2}")
  echo "${fields[*]}" >> tools/calls.tsv
}

behaviour() { [ -f "tools/$1.behaviour" ] && echo "$(< "tools/$1.behaviour")"; }

# Ends the script in the named way, if that is one of these.
misbehave() {
  local failed="{\"gate\": \"$1\", \"pass\": false, \"failures\": [{\"part\": \"Legs\", \"detail\": \"It did not load.\"}]}"
  case $2 in
    fail) echo "$failed" > "$report"; exit 2 ;;
    cannot) echo 'could not spawn the game' >&2; exit 3 ;;
    explained) echo "$failed" > "$report"; exit 3 ;;
    infinity) echo '{"pass": true, "metrics": {"psnr": Infinity}}' > "$report"; exit 0 ;;
    hang) sleep 300 & echo $! > tools/child.pid; echo waiting; wait ;;
    crash) kill -KILL $$ ;;
    silent) exit 0 ;;
    silent-2) exit 2 ;;
    odd-exit) echo "{\"pass\": true}" > "$report"; exit 1 ;;
    cut-short) printf '{"pass": tr' > "$report"; exit 0 ;;
    failed-report) echo "$failed" > "$report"; exit 0 ;;
    passed-report) echo "{\"pass\": true}" > "$report"; exit 2 ;;
    other-gate) echo '{"gate": "g5", "pass": true}' > "$report"; exit 0 ;;
  esac
}
