# shellcheck shell=bash
# Shared by quickstart and .ci/run, which source it from the top of the tree.

cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

say() {
    printf '==> %s\n' "$*"
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        die "failed: $*"
    }
}

has_program() {
    command -v "${1%% *}" >/dev/null
}

has_module() {
    pkg-config --exists "$1"
}

has_header() {
    ${CC:-cc} -E -x c - <<<"#include <$1>"
}

# Looks for Python where configure does.
has_python_module() {
    PATH=/usr/bin:$PATH "${PYTHON:-python3}" -c "import $1"
}

# missing_packages GROUP: those of GROUP and the groups before it, on one line.
missing_packages() {
    local wanted package group probe missing=
    case $1 in
    demo) wanted=" demo " ;;
    check) wanted=" demo check " ;;
    ci) wanted=" demo check ci " ;;
    platforms) wanted=" demo check ci platforms " ;;
    esac
    while read -r package group probe; do
        if [[ $package != '#'* && $wanted == *" $group "* ]]; then
            eval "$probe" </dev/null >/dev/null 2>&1 || missing+=" $package"
        fi
    done <.ci/packages
    echo "${missing# }"
}

# install_packages GROUP: installs what is missing on Debian and its derivatives. Elsewhere it names
# what is missing, and fails.
install_packages() {
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    missing=$(missing_packages "$1")
    [[ $missing ]] || return 0
    if ! has_program apt-get || ! has_program dpkg; then
        echo "Missing, by their Debian names: $missing" >&2
        return 1
    fi
    if [[ $(id -u) == 0 ]]; then
        say "Installing with apt-get: $missing"
    elif has_program sudo; then
        say "Installing with sudo apt-get: $missing"
        apt=(sudo "${apt[@]}")
    else
        echo "There is no sudo. As root, run: apt-get install $missing" >&2
        return 1
    fi
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update || true
    # shellcheck disable=SC2086 # a list of words
    "${apt[@]}" install -y --no-install-recommends $missing >/dev/null || {
        echo "apt-get could not install: $missing" >&2
        return 1
    }
    missing=$(missing_packages "$1")
    [[ -z $missing ]] || {
        echo "Installed, but still not found (see .ci/packages): $missing" >&2
        return 1
    }
}

# conda_install PREFIX PACKAGE...
conda_install() {
    say "Installing from conda-forge with micromamba: ${*:2}"
    quietly micromamba create --yes --prefix "$1" --channel conda-forge "${@:2}"
}

# configure_in DIRECTORY ARGUMENT...: make does not notice new flags, so a directory that was
# configured with other arguments is cleaned.
configure_in() {
    local directory=$1 arguments
    shift
    arguments="$* CC=${CC-} CXX=${CXX-} CFLAGS=${CFLAGS-} CXXFLAGS=${CXXFLAGS-}"
    say "Configuring in $directory/: $*"
    [[ -x configure && -f Makefile.in ]] || quietly autoreconf --install
    mkdir -p "$directory"
    (
        cd "$directory" || exit
        quietly ../configure "$@"
        if [[ -f arguments && $(<arguments) != "$arguments" ]]; then
            quietly make clean
        fi
        echo "$arguments" >arguments
    )
}

# make_in DIRECTORY ARGUMENT...
make_in() {
    make --silent --no-print-directory --jobs="$cores" --directory="$1" "${@:2}"
}
