# shellcheck shell=bash
# Builds libcamrail for each platform, and the packages around it. Source common.sh first.

platforms=${root:?}/build-platforms
dist=$root/build/dist
version=$(sed -En 's/^project\(camrail VERSION ([0-9.]+).*/\1/p' "$root/CMakeLists.txt")

# Builds build-platforms/NAME, and installs the C library under it in stage/.
build_runtime() {
  local name=$1 folder=$platforms/$1 library
  local tool=(cmake) targets=(camrail_c camrail_c_static) options=()
  case $name in
    linux-x64) options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=x86_64-linux-gnu-g++) ;;
    linux-arm64) options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++) ;;
    windows-x64) options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix) ;;
    wasm) tool=(emcmake cmake) targets=(camrail_wasm) options=(-DCMAKE_CXX_FLAGS=-fwasm-exceptions) ;;
  esac
  # All of /usr/include would hide the platform's own C library.
  mkdir -p "$platforms/headers"
  for library in boost glm fmt nlohmann protozero fast_float; do
    ln -sfn "/usr/include/$library" "$platforms/headers/$library"
  done
  say "building the runtime for $name"
  "${tool[@]}" -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DCAMRAIL_BUILD_CLIENT=OFF \
    -DCAMRAIL_BUILD_RUNTIME=ON -DCAMRAIL_HEADERS="$platforms/headers" -DCMAKE_INSTALL_LIBDIR=lib "${options[@]}" >&2
  ninja -C "$folder" -j "$(job_count)" "${targets[@]}" >&2
  [[ $name == wasm ]] || cmake --install "$folder" --component c --prefix "$folder/stage" >/dev/null
}

package_windows() {
  rm -f "$dist"/camrail-*-windows-x64.zip
  (cd "$platforms/windows-x64/stage" && zip -qr "$dist/camrail-$version-windows-x64.zip" .)
}

# package_wheel LIBRARY TAG
package_wheel() {
  (cd "$root" && CAMRAIL_LIBRARY=$1 /usr/bin/python3 -B -m build --wheel --no-isolation --outdir "$dist" \
    -C--build-option=--plat-name="$2" >"$platforms/wheel.log")
}

package_npm() {
  local folder=$platforms/npm
  npm_packages "$root/server/web"
  npm_packages "$root/client/js"
  rm -rf "$folder"
  "$root/server/web/node_modules/.bin/tsc" --project "$root/client/js" --outDir "$folder/dist"
  cp "$platforms/wasm/camrail.wasm" "$folder/dist"
  cp "$root"/client/js/{package.json,README.md} "$root/LICENSE" "$root/docs/licences.md" "$folder"
  (cd "$folder" && npm pkg set version="$version" && npm pkg delete devDependencies &&
    npm pack --silent --pack-destination "$dist" >/dev/null)
}

# Puts dotnet on the PATH. Debian has none, so unless it is there already it comes from conda-forge.
find_dotnet() {
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  command -v dotnet >/dev/null && return
  export DOTNET_ROOT=$platforms/dotnet/lib/dotnet
  if [[ ! -x $DOTNET_ROOT/dotnet ]]; then
    command -v micromamba >/dev/null || fail "the NuGet package needs the .NET 8 SDK, or micromamba to install it"
    micromamba create --quiet --yes --prefix "$platforms/dotnet" --channel conda-forge dotnet-sdk=8 >&2
  fi
  PATH=$DOTNET_ROOT:$PATH
}

package_nuget() {
  find_dotnet
  # It needs no other package, so its only source is a local one.
  dotnet pack "$root/client/csharp/Camrail.csproj" --disable-build-servers --source "$dist" --output "$dist" \
    --artifacts-path "$platforms/nuget" -p:Version="$version" -p:Platforms="$platforms" --verbosity quiet >&2
}

package_unity() {
  local folder=$platforms/unity/package path
  rm -rf "$folder"
  mkdir -p "$folder/Plugins/x86_64"
  cp -r "$root"/client/csharp/{Runtime,Unity,package.json,README.md} "$root/docs/licences.md" "$folder"
  cp "$root/LICENSE" "$folder/LICENSE.md"
  cp "$platforms"/{linux-x64/libcamrail.so,windows-x64/camrail.dll} "$folder/Plugins/x86_64"
  (cd "$folder" && npm pkg set version="$version")
  # Unity ignores a package's file that has no .meta. Scenes refer to these ids, so each comes from its path alone.
  (cd "$folder" && find . -mindepth 1 ! -name '*.meta') | while read -r path; do
    printf 'fileFormatVersion: 2\nguid: %s\n' "$(md5sum <<<"camrail $path" | cut -c1-32)" >"$folder/$path.meta"
  done
  tar -czf "$dist/org.camrail.runtime-$version.tgz" -C "$platforms/unity" package
}

# Everything but the .deb.
package_runtimes() {
  local name
  for name in linux-x64 linux-arm64 windows-x64 wasm; do
    build_runtime $name
  done
  say "packing them"
  package_windows
  package_wheel "$platforms/linux-x64/libcamrail.so" linux_x86_64
  package_wheel "$platforms/linux-arm64/libcamrail.so" linux_aarch64
  package_wheel "$platforms/windows-x64/camrail.dll" win_amd64
  package_npm
  package_nuget
  package_unity
}
