#!/usr/bin/env bash
# A tour of the HTTP door with curl. The argument is its HOST:PORT, or https://HOST:PORT for TLS.
# CAMRAIL_TOKEN and CAMRAIL_CA_FILE are used if they are set.
set -euo pipefail
api=${1:-127.0.0.1:7452}/v1

step() {
  printf '\n# %s\n' "$1"
  # The header comes on standard input, as other users can read a command line.
  curl --noproxy localhost,127.0.0.1 --silent --show-error --fail-with-body \
    ${CAMRAIL_CA_FILE:+--cacert "$CAMRAIL_CA_FILE"} --header @- "${@:2}" \
    <<<"${CAMRAIL_TOKEN:+Authorization: Bearer $CAMRAIL_TOKEN}"
}

step "Store a rail. For a file: curl -T FILE $api/rails/NAME" -X PUT "$api/rails/tour" --data-binary '{
  "curve": "linear",
  "points": [[0, 0, 2], {"position": [0, 6, 2], "marker": "door"}, [0, 10, 2]],
  "timing": {"duration_s": 5}
}'
step "The camera at 2 s, in Unreal's axes and centimetres" "$api/rails/tour/frame?time_s=2&space=unreal"
step "Loop it" -X POST "$api/playbacks/tour/configure?set.loop=loop"
step "Go to the marker" -X POST "$api/playbacks/tour/seek?marker=door"
step "Roll, for every client" -X POST "$api/playbacks/tour/play"
step "Where it has got to" "$api/playbacks/tour"
step "The rail as a file" "$api/rails/tour"
step "Delete it; its history is kept" -X DELETE "$api/rails/tour"
