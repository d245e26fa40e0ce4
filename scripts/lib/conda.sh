# shellcheck shell=bash
# Installs conda-forge packages under .tools/ with micromamba. It needs no root.

tools_dir="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools"

# conda_program PACKAGE VERSION [PROGRAM]
# Prints the path of PROGRAM, which is by default named after PACKAGE, installing that first if it has not been
# done. Fails, with micromamba's reason on standard error, if it cannot be had.
conda_program() {
  local package=$1 version=$2 program=${3:-$1}
  local home="$tools_dir/$package-$version"
  # An installation cannot be renamed into place, since it records its own path. A marker ends it instead.
  if [[ ! -e $home/.complete ]]; then
    command -v micromamba >/dev/null || return 1
    echo "Installing $package $version into $home" >&2
    rm -rf "$home"
    micromamba create --yes --quiet --root-prefix "$tools_dir/micromamba" --prefix "$home" \
      --override-channels --channel conda-forge "$package=$version" >&2 || return 1
    touch "$home/.complete"
  fi
  echo "$home/bin/$program"
}
