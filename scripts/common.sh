# shellcheck shell=bash
# What the scripts share. Progress goes to standard error, which leaves standard output to results.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build

say() {
  printf 'camrail: %s\n' "$*" >&2
}

fail() {
  say "$@"
  exit 1
}

# Prints the name of each installed package, and each name that it provides: some builds of nodejs include npm.
present_packages() {
  dpkg-query --show --showformat='${db:Status-Status} ${Package}, ${Provides}\n' |
    sed -En 's/ \([^)]*\)//g; s/, /\n/g; s/^installed //p'
}

# Prints the packages of the groups given that are not present.
missing_packages() {
  local group package present
  present=$(present_packages)
  while read -r group package _; do
    if [[ -n $package && " $* " == *" $group "* ]] && ! grep -qxF -- "$package" <<<"$present"; then
      echo "$package"
    fi
  done <"$root/scripts/packages.txt"
}

# Installs what is missing from the groups given, and from "web" if the build has the page; see packages.txt.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this system has no dpkg: install its equivalents of scripts/packages.txt ($*) yourself"
    return
  fi
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  grep -Eqsi '^CAMRAIL_WEB:[a-z]+=(off|no|false|0)$' "$build/CMakeCache.txt" || set -- "$@" web
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ((EUID == 0)); then
    say "installing ${missing[*]}"
  else
    command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    say "installing, through sudo, ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the packages may all come from another.
  "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists at hand"
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
}

# Installs the npm packages of a folder, unless they are current.
npm_packages() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    (cd "$1" && npm ci --include=dev --prefer-offline --loglevel=error >&2)
}

# Prints the bytes of memory that are free, within a container's limit if there is one.
available_memory() {
  local bytes file limit
  bytes=$(($(awk '$1 == "MemAvailable:" { print $2 }' /proc/meminfo) * 1024))
  for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    if [[ -r $file ]] && read -r limit <"$file" && [[ $limit != max ]] && ((limit < bytes)); then
      bytes=$limit
    fi
  done
  echo "$bytes"
}

# Prints how many jobs to run at once: one a core, as long as each has the memory of a heavy compile.
job_count() {
  local bytes_per_job=$((1536 * 1024 * 1024)) cores count
  cores=$(nproc)
  count=$(($(available_memory) / bytes_per_job))
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((count < 1 ? 1 : count < cores ? count : cores))}"
}

# Configures build/, keeping every earlier setting that the arguments do not name.
configure() {
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "$@" >&2
}

# Turns to build-KIND/, and configures it with that value of CAMRAIL_SANITIZE and without the page.
configure_instrumented() {
  build=$root/build-$1
  install_packages run test sanitize
  configure -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-16 -DCAMRAIL_SANITIZE="$1" \
    -DCAMRAIL_BUILD_TESTS=ON -DCAMRAIL_WEB=OFF
  # Clang refuses a precompiled header once a package replaces one of its files, which Ninja misses: a
  # package's files keep their old dates.
  [[ ! -e /var/lib/dpkg/status ]] || find "$build" -name '*.pch' ! -newer /var/lib/dpkg/status -delete
}

build_targets() {
  ninja -C "$build" -j "$(job_count)" "$@" >&2
}

# Prints the files of the build, relative to build/, that match an extended regular expression.
list_targets() {
  ninja -C "$build" -t targets all | sed -En "s#^($1): .*#\\1#p"
}
