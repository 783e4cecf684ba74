# shellcheck shell=bash
# Sourced by the other scripts. Installs what is missing into .tools (or $REGRADE_TOOLS), from conda-forge.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${REGRADE_TOOLS:-$repository/.tools}
mkdir -p "$tools/bin" "$tools/packages" "$tools/mirror"
tools=$(cd "$tools" && pwd)
export REGRADE_TOOLS=$tools PATH=$tools/bin:$PATH CHECKPOINT_DISABLE=1

say() { printf '%s\n' "$*" >&2; }
fail() { say "error: $*"; exit 2; }
has() { command -v "$1" >/dev/null; }
first_of() {
  local name
  for name; do command -v "$name" && return; done
}

platform() {
  case $(uname -sm) in
    'Linux x86_64') echo linux-64 linux_amd64 ;;
    'Linux aarch64') echo linux-aarch64 linux_arm64 ;;
    'Darwin x86_64') echo osx-64 darwin_amd64 ;;
    'Darwin arm64') echo osx-arm64 darwin_arm64 ;;
    *) fail "there are no packages for $(uname -sm)" ;;
  esac
}
platforms=$(platform)
read -r conda_platform go_platform <<<"$platforms"

download() {
  if has curl; then curl -fsSL --retry 2 -o "$2" "$1"; else wget -q -O "$2" "$1"; fi
}

# Any conda client will do. Without one, micromamba is fetched from its makers' releases.
conda_client() {
  local client url sum
  for client in micromamba mamba conda; do
    if has "$client"; then echo "$client"; return; fi
  done
  url=${MICROMAMBA_RELEASE:-https://github.com/mamba-org/micromamba-releases/releases/latest/download}/micromamba-$conda_platform
  say "downloading micromamba"
  if ! download "$url" "$tools/micromamba.part" || ! download "$url.sha256" "$tools/micromamba.sha256"; then
    fail "cannot download $url; install micromamba, mamba or conda, and run this again"
  fi
  if has sha256sum; then sum=$(sha256sum <"$tools/micromamba.part"); else sum=$(shasum -a 256 <"$tools/micromamba.part"); fi
  grep -qi "^${sum%% *}" "$tools/micromamba.sha256" || fail "the download of micromamba does not match its checksum"
  chmod +x "$tools/micromamba.part"
  mv "$tools/micromamba.part" "$tools/bin/micromamba"
  echo micromamba
}

# package NAME VERSION [--no-deps]: sets $prefix to the folder that holds the package.
package() {
  prefix=$tools/packages/$1-$2
  [ ! -e "$prefix/.complete" ] || return 0
  local client
  client=$(conda_client)
  say "installing $1 $2"
  rm -rf "$prefix"
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$tools/mamba} \
    "$client" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:3}" "$1=$2" >&2 ||
    fail "cannot install $1 $2 from conda-forge"
  touch "$prefix/.complete"
}

# program NAME PACKAGE VERSION [--no-deps]: puts that version first on PATH.
program() {
  package "${@:2}"
  ln -sf "$prefix/bin/$1" "$tools/bin/$1"
}

# provider NAMESPACE/NAME VERSION...: adds those releases to the mirror.
provider() {
  local name=${1#*/} version binary host slot
  for version in "${@:2}"; do
    package "terraform-provider-$name" "$version" --no-deps
    binary=$(find "$prefix" -type f -name "terraform-provider-$name*" -perm -u+x | head -n 1)
    for host in registry.terraform.io registry.opentofu.org; do
      slot=$tools/mirror/$host/$1/$version/$go_platform
      mkdir -p "$slot"
      [ -e "$slot/terraform-provider-${name}_v$version" ] || ln "$binary" "$slot/terraform-provider-${name}_v$version"
    done
  done
}

# python_program NAME PACKAGE VERSION: the same as `program`, from its makers' package on PyPI.
python_program() {
  local home=$tools/packages/${2%%[*}-$3 python=python3
  if [ ! -e "$home/.complete" ]; then
    if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
      package python 3.12
      python=$prefix/bin/python3
    fi
    say "installing $2 $3"
    "$python" -m venv --clear "$home"
    "$home/bin/pip" install --quiet --no-compile "$2==$3" >&2 || fail "cannot install $2 $3 from PyPI"
    touch "$home/.complete"
  fi
  ln -sf "$home/bin/$1" "$tools/bin/$1"
}

# moto VERSION: a stand-in for AWS.
moto() { python_program moto_server 'moto[server]' "$1"; }

# npm_file PACKAGE@VERSION PATH: puts one file of the package into the tools' folder.
npm_file() {
  local archive target=$tools/${2##*/}
  [ ! -e "$target" ] || return 0
  if ! has npm; then
    package nodejs 22
    PATH=$PATH:$prefix/bin
  fi
  say "installing $1"
  archive=$tools/$(cd "$tools" && npm pack --silent "$1")
  tar -xzOf "$archive" "package/$2" >"$target.part"
  mv "$target.part" "$target"
  rm "$archive"
}

# Links Chromium and its driver into the tools' folder. conda-forge has neither, so they are the system's.
browser() {
  local system=${PATH//$tools\/bin:/} chromium driver
  if ! PATH=$system has chromedriver && has apt-get && [ "$(id -u)" = 0 ]; then
    say "installing chromium and chromium-driver"
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium chromium-driver; } >/dev/null
  fi
  if ! chromium=$(PATH=$system first_of chromium chromium-browser google-chrome) || ! driver=$(PATH=$system first_of chromedriver); then
    fail "the browser tests need chromium and chromedriver on PATH; on Debian, install chromium and chromium-driver"
  fi
  ln -sf "$chromium" "$tools/bin/chromium"
  ln -sf "$driver" "$tools/bin/chromedriver"
}

# What both the demo and the tests need.
install_basics() {
  has cargo || fail "Rust is missing; see https://rustup.rs"
  has git || program git git 2
  if [ -z "${OPENSSL_DIR:-}" ] && ! pkg-config --exists openssl 2>/dev/null; then
    package openssl 3
    export OPENSSL_DIR=$prefix RUSTFLAGS="${RUSTFLAGS:-} -C link-arg=-Wl,-rpath,$prefix/lib"
  fi
  if ! has initdb && ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    program initdb postgresql 17
  fi
  program terraform terraform 1.15.5 --no-deps
  provider hashicorp/helm 2.17.0 3.1.2
  provider hashicorp/random 3.1.0 3.9.0
}

install_for_tests() {
  install_basics
  program tofu opentofu 1.11.5 --no-deps
  program gitea gitea 1.25.5 --no-deps
  program terragrunt terragrunt 1.0.6 --no-deps
  # It kills and stops regrade at a chosen system call.
  if [ "$(uname -s)" = Linux ] && ! has strace; then program strace strace 7.2; fi
  provider rancher/rancher2 13.1.4
  package terraform 0.11.14 --no-deps
  ln -sf "$prefix/bin/terraform" "$tools/bin/terraform-0.11"
  provider hashicorp/azuread 1.5.0 2.53.1
  provider hashicorp/google 1.20.0 2.18.1
  provider hashicorp/kubernetes 1.11.0 2.38.0
  provider hashicorp/random 2.3.0
  provider hashicorp/template 2.2.0
  # The stand-in for GitHub takes its routes and schemas from the description that GitHub publishes.
  npm_file @octokit/openapi@24.0.0 generated/api.github.com.json
  npm_file axe-core@4.14.1 axe.min.js
  npm_file @microsoft/jest-sarif@1.0.0-beta.0 lib/schemas/sarif-2.1.0-rtm.5.json
  browser
}

# The releases on both sides of each boundary that the packs cover. They take many gigabytes.
install_large_providers() {
  provider hashicorp/archive 1.3.0 2.8.0
  provider hashicorp/aws 2.70.0 3.74.1 4.67.0 5.100.0 6.46.0
  provider hashicorp/azuread 1.5.0 2.53.1 3.8.0
  provider hashicorp/azurerm 1.44.0 2.99.0 3.62.1 4.74.0
  provider hashicorp/google 2.18.1 3.90.0 4.84.0 5.42.0 6.49.2 7.33.0
  provider hashicorp/kubernetes 1.13.3 2.38.0 3.1.0
  provider hashicorp/local 1.4.0 2.9.0
  provider hashicorp/null 2.1.2 3.3.0
  provider hashicorp/random 2.3.0
  provider hashicorp/tls 3.1.0 4.3.0
  provider hashicorp/vault 3.0.1 5.8.0 5.9.0
  provider integrations/github 4.31.0 5.45.0
}

# node_program NAME VERSION: from its makers' package on npm, with the Node.js that Renovate asks for.
node_program() {
  local home=$tools/packages/$1-$2
  program node nodejs 24.16.0
  if [ ! -e "$home/.complete" ]; then
    say "installing $1 $2"
    mkdir -p "$home"
    PATH=$prefix/bin:$PATH npm install --prefix "$home" --ignore-scripts --no-audit --no-fund "$1@$2" >&2
    touch "$home/.complete"
  fi
  ln -sf "$home/node_modules/.bin/$1" "$tools/bin/$1"
}

# What everything on benches/rig needs.
install_for_rig() {
  install_basics
  program gitea gitea 1.25.5 --no-deps
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || program python3 python 3.12
}

# on_loopback COMMAND...: becomes the command, in a network of its own that has only loopback.
on_loopback() {
  local user=()
  if ! has unshare || ! has ip; then fail "this needs Linux, with unshare (util-linux) and ip (iproute2)"; fi
  [ "$(id -u)" = 0 ] || user=(--map-current-user --keep-caps)
  exec unshare --net "${user[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"
}
