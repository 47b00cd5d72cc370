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
    wordy)
      echo said > "$1.log"; echo drew > "$(dirname "$report")/$1.txt"; touch -t 202001010000 old.log
      echo "{\"pass\": false, \"godot\": \"4.4\", \"frames\": 7, \"failures\": [{\"detail\": \"No.\", \"asset\": \"a.glb\", \"at\": 3}],
        \"artifacts\": [\"$1.log\", \"qc/$1.txt\", \"old.log\", \"gone.png\"]}" > "$report"; exit 2 ;;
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
