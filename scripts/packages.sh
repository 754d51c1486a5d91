# shellcheck shell=bash

# Installs those of the named Debian packages that are missing. Root is needed only if some are.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Without apt-get, provide the equivalents of these Debian packages: $*" >&2
        return 1
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if [[ -n ${CONDA_PREFIX-} && -e $CONDA_PREFIX/bin/mpicc ]]; then
        echo "In a conda environment no Debian package is installed. environment.yml lists what the build needs." >&2
        return 1
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Ask an administrator to run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# For root: as install_packages, but the services named like these packages start neither now nor at boot.
install_without_services() (
    policy=/usr/sbin/policy-rc.d
    if [[ ! -e $policy ]]; then
        trap 'rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' >"$policy" && chmod +x "$policy" || exit 1
    fi
    new=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || new+=("$package")
    done
    install_packages "$@" || exit 1
    for package in "${new[@]}"; do
        [[ ! -e /etc/init.d/$package ]] || update-rc.d "$package" disable >&2 || true
    done
)
