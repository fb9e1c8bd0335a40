#!/usr/bin/env bash
# The checks that scripts/test-install makes inside a new Debian system. They add and purge packages.
set -euxo pipefail
cd "$(dirname -- "$0")"

# Starts a daemon with the command given, and reads its addresses.
serve() {
  local ready
  exec 3< <(exec "$@" --tcp-port 0 --grpc-port 0 --http-port 0)
  daemon=$!
  read -r ready <&3
  IFS='"' read -r _ _ _ tcp _ _ _ grpc _ _ _ http _ <<<"$ready"
}

# Runs the unit's command as its user, since no systemd runs here.
serve_as_unit() {
  local command
  mapfile -t command < <(sed -n 's/^ExecStart=//p' /usr/lib/systemd/system/camrail.service | xargs -n 1)
  serve setpriv --reuid camrail --regid camrail --clear-groups env XDG_DATA_HOME=/var/lib "${command[@]}"
}

stop() {
  kill "$daemon"
  wait "$daemon"
}

# With the shell alone, so that no other package can make up for one that is missing.
get() {
  {
    printf 'GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' "$1" >&4
    timeout 60 cat <&4
  } 4<>"/dev/tcp/${http%:*}/${http##*:}"
}

check_page() {
  get / | grep -c 'src=.*app\.js'
  get /app.js | grep -c WebGLRenderer
}

add() {
  apt-get install --quiet --yes --no-install-recommends "$@"
}

case ${1:-} in
  run)
    serve ../../scripts/run
    check_page
    ../../build/camrail sample flythrough --time=0 --server "tcp://$tcp" | cut -d, -f1,4-6 | grep -x 0,0,0,60
    stop
    ;;
  deb)
    apt-get update --quiet
    add ./camrail_*.deb
    test -L /etc/systemd/system/multi-user.target.wants/camrail.service
    serve_as_unit
    check_page

    add python3-grpcio python3-protobuf protobuf-compiler protobuf-compiler-grpc
    protoc -I /usr/share/camrail/proto --python_out . --grpc_out . \
      --plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin /usr/share/camrail/proto/camrail/v1/*.proto
    python3 grpc_playheads.py "$grpc" | grep '^t=8.00 x=60.0000 y=-\?0.0000 z=8.0000'
    stop

    # An upgrade and a removal keep the settings. The rail that Python stored outlives a purge too.
    echo 'max-rails = 77' >>/etc/camrail/camrail.toml
    add --reinstall ./camrail_*.deb
    apt-get remove --yes camrail
    test ! -e /usr/bin/camrail
    grep max-rails /etc/camrail/camrail.toml
    apt-get purge --yes camrail
    test ! -e /etc/camrail
    test ! -L /etc/systemd/system/multi-user.target.wants/camrail.service
    add ./camrail_*.deb
    serve_as_unit
    camrail info example --server "tcp://$tcp"
    stop
    ;;
  *)
    echo "scripts/test-install runs this" >&2
    exit 2
    ;;
esac
