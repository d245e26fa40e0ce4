# shellcheck shell=bash
# Unpacks Debian packages under .tools/. It needs no root and changes nothing outside that folder.

tools_dir="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools"

# debian_program PACKAGE PROGRAM
# Prints the path of PROGRAM, unpacking PACKAGE first if that has not been done. The package's other
# programs are in the same folder. Fails, with apt's reason on standard error, if it cannot be had.
debian_program() {
  local package=$1 program=$2
  local home="$tools_dir/$package"
  if [[ ! -d $home ]]; then
    command -v apt-get >/dev/null && command -v dpkg-deb >/dev/null || return 1
    echo "Unpacking the $package package into $home" >&2
    _unpack "$package" "$home" || return 1
  fi
  [[ -x $home/bin/$program ]] && echo "$home/bin/$program"
}

# Works in a scratch folder and renames it at the end, so an interrupted run leaves nothing half made.
_unpack() (
  local package=$1 home=$2 work deb
  mkdir -p "$tools_dir" && work=$(mktemp -d "$tools_dir/unpacking.XXXXXX") || exit 1
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/cache/archives/partial" "$work/lists/partial" "$work/home/bin"

  if ! _download "$package" "$work" >"$work/apt.log" 2>&1; then
    tail -n 5 "$work/apt.log" >&2
    exit 1
  fi
  for deb in "$work"/cache/archives/*.deb; do
    dpkg-deb --extract "$deb" "$work/home/root" || exit 1
  done
  _write_launchers "$work/home"
  # The rename fails when a run beside this one got there first, and its copy is as good as ours.
  mv -T "$work/home" "$home" 2>/dev/null || [[ -d $home ]]
)

# Downloads a package and whichever of its dependencies this machine lacks.
_download() {
  local package=$1 work=$2
  # The system's update hooks write to system folders, so they are switched off.
  cat >"$work/apt.conf" <<CONF
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Debug::NoLocking "true";
Dir::Cache "$work/cache";
Dir::Cache::Archives "$work/cache/archives";
Dir::Log "$work";
Dir::State::extended_states "$work/extended_states";
CONF
  local apt=(apt-get --config-file "$work/apt.conf" --quiet --yes)
  local fetch=(install --download-only --reinstall --no-install-recommends "$package")
  "${apt[@]}" "${fetch[@]}" && return

  # The system's package lists are absent or stale, so fetch private ones. One broken source fails
  # the update although the others are usable, so only the download decides.
  apt+=(--option "Dir::State::Lists=$work/lists")
  rm -f "$work"/cache/*.bin "$work"/cache/archives/*.deb
  "${apt[@]}" update || true
  "${apt[@]}" "${fetch[@]}"
}

# Gives each program a launcher that points it at the libraries unpacked with it.
_write_launchers() {
  local home=$1 program launcher
  for program in "$home"/root/usr/{bin,sbin,lib/postgresql/*/bin}/*; do
    [[ -e $program ]] || continue
    launcher="$home/bin/${program##*/}"
    cat >"$launcher" <<'LAUNCHER'
#!/bin/sh
root="$(dirname "$0")/../root"
for libraries in "$root"/usr/lib/*-linux-* "$root"/lib/*-linux-*; do
  [ -d "$libraries" ] && export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
LAUNCHER
    echo "exec \"\$root/${program#"$home"/root/}\" \"\$@\"" >>"$launcher"
    chmod +x "$launcher"
  done
}
