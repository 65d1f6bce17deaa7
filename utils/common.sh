# shellcheck shell=bash
# What the set-up scripts share. Source it; it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

build_packages=(cmake ninja-build g++ clang-19 clang-tools-19 libclang-19-dev
  libclang-cpp19-dev llvm-19-dev libomp-19-dev nlohmann-json3-dev libcli11-dev
  libcsv-dev tao-pegtl-dev)

fail() {
  echo "error: $*" >&2
  exit 1
}

heading() {
  printf '\n== %s\n' "$*"
}

# Without a terminal there is nobody to ask.
confirm() {
  [[ -t 0 ]] || return 0
  local answer
  read -r -p "$1 [Y/n] " answer
  [[ -z $answer || $answer == [Yy]* ]]
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; assuming that the equivalents of these are installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  heading "These Debian packages are missing: ${missing[*]}"
  confirm "Install them with apt-get?" || fail "install them, then run this again"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "install them as root, then run this again"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Arguments go to CMake. A build folder that exists keeps its other settings.
build() {
  heading "Building"
  [[ -e build/CMakeCache.txt ]] ||
    set -- -G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 "$@"
  cmake -S . -B build --log-level=WARNING "$@"
  cmake --build build --parallel "$(nproc)"
}

build_product() {
  install_packages "${build_packages[@]}"
  if [[ -e build/CMakeCache.txt ]]; then build; else build -DAPOLLO_BUILD_TESTS=OFF; fi
}
