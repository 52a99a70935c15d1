#!/bin/sh
# Builds the plugin from this checkout, adds it to a DSH profile, reads the result back and installs LoopX.
set -eu

PACKAGE=dsh-loopx-plugin
OLDEST_DSH=0.1.0-rc.8

usage() {
  cat <<EOF
Usage: ./install.sh [--profile NAME] [--no-init]

  --profile NAME   The DSH profile to add the plugin to (default: web)
  --no-init        Leave installing LoopX to DSH's next start

DSH_BIN names the dsh command, if it is not on PATH. DSH_HOME is DSH's home (default: ~/.dsh).
EOF
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

# Runs a step, and shows its output only if it fails.
step() {
  title=$1
  shift
  printf '%s...\n' "$title"
  output=$("$@" 2>&1 </dev/null) || fail "$title failed:
$output"
}

profile=web
init=yes
while [ $# -gt 0 ]; do
  case $1 in
    --profile) profile=${2:-} && [ $# -gt 1 ] && shift ;;
    --profile=*) profile=${1#*=} ;;
    --no-init) init=no ;;
    -h | --help) usage && exit 0 ;;
    *) fail "Unknown argument: $1. See ./install.sh --help." 2 ;;
  esac
  shift
done
case $profile in
  '' | -* | .* | */*) fail '--profile needs the name of a DSH profile, such as web.' 2 ;;
esac

# The host is checked first, so that a machine which cannot run the plugin is left as it was.
dsh=${DSH_BIN:-dsh}
command -v "$dsh" >/dev/null || fail "Cannot find $dsh. Install DeepSeek Harness, or set DSH_BIN to its dsh command."
command -v node >/dev/null || fail 'Cannot find node. Install Node.js 24.'
node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 1000 + b >= 22019 ? 0 : 1)' ||
  fail "The plugin needs Node.js 22.19 or newer, and this is $(node --version). Install Node.js 24."
command -v pnpm >/dev/null || fail 'Cannot find pnpm, with which DSH adds plugins. Run: npm install --global pnpm@10'

# DSH from the Python wheel has no default home. The path is made absolute because pnpm runs in other folders.
DSH_HOME=$(node -p 'path.resolve(process.argv[1].replace(/^~(?=$|\/)/, () => os.homedir()))' -- "${DSH_HOME:-$HOME/.dsh}")
export DSH_HOME
version=$("$dsh" --version 2>&1 </dev/null) || fail "$dsh --version failed: $version"
node -e '
  const parse = (text) => /(\d+)\.(\d+)\.(\d+)(?:-?(a|b|rc)[a-z]*\.?(\d+))?/.exec(text)?.slice(1)
  const key = ([a, b, c, stage = "zz", n = 0]) => [a, b, c, stage, n].map((part) => `${part}`.padStart(6)).join()
  const [found, oldest] = process.argv.slice(1).map(parse)
  process.exit(found && key(found) >= key(oldest) ? 0 : 1)
' -- "$version" "$OLDEST_DSH" || fail "The plugin needs DSH $OLDEST_DSH or newer, and $dsh --version says: $version"

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
# The profile goes on naming the tarball, so it is kept. DSH keeps the old files when a name comes twice.
packages=$DSH_HOME/loopx-plugin/packages
mkdir -p "$packages" || fail "Cannot write $packages. Make DSH_HOME a writable folder."
fresh=$packages/building-$$.tgz
trap 'rm -f "$fresh"' EXIT
trap 'exit 130' INT TERM HUP

step 'Installing the build tools' pnpm --dir "$checkout" install --frozen-lockfile --config.confirm-modules-purge=false
step 'Building the plugin' pnpm --dir "$checkout" pack --out "$fresh"
built=$(node -p 'require(process.argv[1]).version' "$checkout/package.json")
tarball=$packages/$PACKAGE-$built-$(cksum <"$fresh" | cut -d ' ' -f 1).tgz
mv "$fresh" "$tarball"
step "Adding it to the $profile profile" "$dsh" plugin --profile "$profile" add "$tarball"

# An add that succeeds proves little: DSH skips a bundle that it does not accept.
installed=$DSH_HOME/profiles/$profile/node_modules/$PACKAGE
diff -r "$checkout/lib" "$installed/lib" >/dev/null 2>&1 ||
  fail "The profile does not hold this build. Run: $dsh plugin --profile $profile remove $PACKAGE, then this script again."
step "Reading DSH's configuration back" "$dsh" --profile "$profile" --dump-config
for row in $(sed -n 's/^ *- id: //p' "$checkout/cordis.patch.yml"); do
  printf '%s\n' "$output" | grep -q "id: $row\$" ||
    fail "DSH does not list the row $row. To see why, run: $dsh --profile $profile --dump-config"
done
printf '%s %s is in the %s profile of DSH %s.\n' "$PACKAGE" "$built" "$profile" "$version"

if [ "$init" = yes ]; then
  node "$installed/lib/cli.js" init || fail 'The plugin is added, but LoopX is not ready. DSH tries again at each start.'
fi
printf 'Start or restart DSH: %s --profile %s\n' "$dsh" "$profile"
